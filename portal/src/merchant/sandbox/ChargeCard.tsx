import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/queries';
import type { Charge } from '../../api/types';
import { t } from '../../i18n';
import { fieldError } from '../../i18n/errors';
import { changeQuery } from '../../lib/router';
import { Button } from '../../ui/Button';
import { TextField } from '../../ui/Fields';
import { Card } from '../../ui/Layout';
import { Refusal } from '../../ui/Notice';
import { AmountField, useAmount } from './AmountField';
import { TestCharge } from './TestCharge';

export function ChargeCard({ chargeId }: { chargeId?: string }): ReactNode {
  const amount = useAmount(t('99.90'));
  const [order, setOrder] = useState('');
  const create = useWrite<Charge>(
    () => ['POST', '/v1/sandbox/charges', { amount: amount.cents, external_id: order.trim() || undefined }],
    ({ id }) => changeQuery({ charge: id, watch: id }),
  );
  return (
    <Card title={t('Test charge')}>
      <form
        className="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          amount.submit(create.run);
        }}
      >
        <AmountField amount={amount} />
        <TextField
          label={t('Order (optional)')}
          value={order}
          onChange={setOrder}
          error={fieldError(create.error, 'external_id')}
        />
        <Button type="submit" variant={chargeId ? 'plain' : 'primary'} busy={create.isPending}>
          {t('Create charge')}
        </Button>
      </form>
      <Refusal error={create.error} fields={['external_id']} />
      {chargeId && <TestCharge key={chargeId} id={chargeId} onStep={() => changeQuery({ watch: chargeId })} />}
    </Card>
  );
}

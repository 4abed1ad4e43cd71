import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/queries';
import type { Payout } from '../../api/types';
import { t } from '../../i18n';
import { formatMoney } from '../../lib/format';
import { Button } from '../../ui/Button';
import { Select } from '../../ui/Fields';
import { Card } from '../../ui/Layout';
import { Refusal } from '../../ui/Notice';
import { PaymentBadge } from '../../ui/Statuses';
import { AmountField, useAmount } from './AmountField';

export function PayoutCard({ onCreated }: { onCreated(id: string): void }): ReactNode {
  const amount = useAmount(t('250.00'));
  const [outcome, setOutcome] = useState('paid');
  const simulate = useWrite<Payout>(
    () => ['POST', '/v1/sandbox/payouts', { amount: amount.cents, outcome }],
    ({ id }) => onCreated(id),
  );
  const payout = simulate.data;
  return (
    <Card title={t('Test payout')}>
      <form
        className="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          amount.submit(simulate.run);
        }}
      >
        <AmountField amount={amount} />
        <Select
          label={t('Outcome')}
          value={outcome}
          onChange={setOutcome}
          options={[
            ['paid', t('Paid')],
            ['failed', t('Failed')],
            ['returned', t('Returned')],
            ['cancelled', t('Cancelled|payment')],
          ]}
        />
        <Button type="submit" busy={simulate.isPending}>
          {t('Simulate payout')}
        </Button>
      </form>
      <Refusal error={simulate.error} />
      {payout && (
        <p className="row" role="status">
          <strong>{formatMoney(payout.amount, payout.currency)}</strong>
          <PaymentBadge status={payout.status} />
          <code className="muted">{payout.id}</code>
        </p>
      )}
    </Card>
  );
}

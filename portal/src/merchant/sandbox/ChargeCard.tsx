import { QRCodeSVG } from 'qrcode.react';
import { type ReactNode, useState } from 'react';
import { request } from '../../api/client';
import { useRead, useWrite } from '../../api/queries';
import type { Charge } from '../../api/types';
import { t } from '../../i18n';
import { fieldError } from '../../i18n/errors';
import { formatMoney } from '../../lib/format';
import { path } from '../../lib/url';
import { Button } from '../../ui/Button';
import { CopyableId, CopyButton } from '../../ui/Copy';
import { TextField } from '../../ui/Fields';
import { Card } from '../../ui/Layout';
import { Refusal } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { PaymentBadge } from '../../ui/Statuses';
import { AmountField, useAmount } from './AmountField';

export const AS_TEST_KEY = { 'x-arauto-mode': 'test' };

type Step = 'pay' | 'expire' | 'fail' | 'refund' | 'dispute';
const NEXT_STEPS: Record<Charge['status'], Step[]> = {
  pending: ['pay', 'expire', 'fail'],
  expired: ['pay'],
  failed: ['pay'],
  cancelled: ['pay'],
  paid: ['refund', 'dispute'],
  disputed: [],
  refunded: [],
};

export function ChargeCard({ chargeId, onCreated }: { chargeId?: string; onCreated(id: string): void }): ReactNode {
  const amount = useAmount(t('99.90'));
  const [order, setOrder] = useState('');
  const create = useWrite(
    (cents: number) =>
      request<Charge>('POST', '/v1/sandbox/charges', {
        body: { amount: cents, external_id: order.trim() || undefined },
      }),
    ({ id }) => onCreated(id),
  );
  return (
    <Card title={t('Test charge')}>
      <form
        className="inline-form"
        onSubmit={(event) => {
          event.preventDefault();
          amount.submit(create.mutate);
        }}
      >
        <AmountField amount={amount} error={fieldError(create.error, 'amount')} />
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
      <Refusal error={create.error} fields={['amount', 'external_id']} />
      {chargeId && <TestCharge key={chargeId} id={chargeId} />}
    </Card>
  );
}

function TestCharge({ id }: { id: string }): ReactNode {
  const charge = useRead<Charge>(path`/v1/charges/${id}`, { headers: AS_TEST_KEY });
  const advance = useWrite((step: Step) => request('POST', path`/v1/sandbox/charges/${id}/${step}`));
  const labels: Record<Step, string> = {
    pay: t('Pay'),
    expire: t('Expire'),
    fail: t('Fail'),
    refund: t('Refund'),
    dispute: t('Open a dispute'),
  };
  return (
    <Loaded query={charge}>
      {({ amount, currency, status, pix }) => (
        <div className="test-charge">
          {pix?.qr_code && (
            <QRCodeSVG value={pix.qr_code} size={156} marginSize={4} title={t('Pix QR code of the test charge')} />
          )}
          <div className="stack">
            <p className="row" aria-live="polite">
              <strong className="amount">{formatMoney(amount, currency)}</strong>
              <PaymentBadge status={status} />
            </p>
            <CopyableId value={id} />
            <div className="row">
              {NEXT_STEPS[status].map((step) => (
                <Button
                  key={step}
                  variant={step === 'pay' ? 'primary' : 'plain'}
                  busy={advance.isPending && advance.variables === step}
                  onClick={() => advance.mutate(step)}
                >
                  {labels[step]}
                </Button>
              ))}
            </div>
            {pix?.qr_code && (
              <div>
                <CopyButton variant="quiet" text={pix.qr_code} label={t('Copy the Pix code')} />
              </div>
            )}
            <Refusal error={advance.error} />
          </div>
        </div>
      )}
    </Loaded>
  );
}

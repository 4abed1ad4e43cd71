import { QRCodeSVG } from 'qrcode.react';
import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../../api/queries';
import type { Charge } from '../../api/types';
import { t } from '../../i18n';
import { formatAmount, formatMoney } from '../../lib/format';
import { path } from '../../lib/url';
import { Button } from '../../ui/Button';
import { CopyableId, CopyButton } from '../../ui/Copy';
import { Dialog } from '../../ui/Dialog';
import { Refusal } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { PaymentBadge } from '../../ui/Statuses';
import { AmountField, useAmount } from './AmountField';
import { useTestPayment } from './Arrivals';

type Step = 'pay' | 'expire' | 'fail' | 'refund' | 'dispute' | 'win' | 'lose';
const NEXT_STEPS: Record<Charge['status'], Step[]> = {
  pending: ['pay', 'expire', 'fail'],
  expired: ['pay'],
  failed: ['pay'],
  cancelled: ['pay'],
  paid: ['refund', 'dispute'],
  disputed: ['win', 'lose'],
  refunded: [],
};

const movedOn = () => ({ CONFLICT: t('The charge has changed meanwhile, so this no longer applies.') });

export function TestCharge({ id, onStep }: { id: string; onStep(): void }): ReactNode {
  const charge = useRead<Charge>(path`/v1/charges/${id}`, { headers: { 'x-arauto-mode': 'test' } });
  const dispute = useTestPayment(id).data?.data.findLast(({ kind }) => kind === 'med_case');
  const [isRefunding, setRefunding] = useState(false);
  const advance = useWrite<unknown, Step>((step) => {
    if (step !== 'win' && step !== 'lose') return ['POST', path`/v1/sandbox/charges/${id}/${step}`];
    const outcome = step === 'win' ? 'refunded_to_merchant' : 'lost';
    return ['POST', path`/v1/sandbox/disputes/${dispute?.id ?? ''}/close`, { outcome }];
  });
  const labels: Record<Step, string> = {
    pay: t('Pay'),
    expire: t('Expire'),
    fail: t('Fail'),
    refund: t('Refund'),
    dispute: t('Open a dispute'),
    win: t('Win the dispute'),
    lose: t('Lose the dispute'),
  };
  function take(step: Step): void {
    onStep();
    if (step === 'refund') setRefunding(true);
    else advance.run(step);
  }
  return (
    <Loaded query={charge}>
      {({ amount, amount_refunded: refunded, currency, status, pix }) => (
        <div className="test-charge">
          {pix?.qr_code && (
            <QRCodeSVG value={pix.qr_code} size={156} marginSize={4} title={t('Pix QR code of the test charge')} />
          )}
          <div className="stack">
            <p className="row" aria-live="polite">
              <strong className="amount">{formatMoney(amount, currency)}</strong>
              <PaymentBadge status={status} />
              {refunded > 0 && (
                <span className="hint">{t('{amount} refunded', { amount: formatMoney(refunded, currency) })}</span>
              )}
            </p>
            <CopyableId value={id} />
            <div className="row">
              {(status === 'disputed' && !dispute ? [] : NEXT_STEPS[status]).map((step) => (
                <Button
                  key={step}
                  variant={step === 'pay' ? 'primary' : 'plain'}
                  busy={advance.isPending && advance.input === step}
                  onClick={() => take(step)}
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
            <Refusal error={advance.error} reasons={movedOn()} />
          </div>
          {isRefunding && <Refund id={id} left={amount - refunded} onClose={() => setRefunding(false)} />}
        </div>
      )}
    </Loaded>
  );
}

function Refund({ id, left, onClose }: { id: string; left: number; onClose(): void }): ReactNode {
  const amount = useAmount(formatAmount(left), left);
  const write = useWrite(() => ['POST', path`/v1/sandbox/charges/${id}/refund`, { amount: amount.cents }], onClose);
  return (
    <Dialog
      title={t('Refund the test charge')}
      onClose={onClose}
      submit={{ label: t('Refund'), write, run: () => amount.submit(write.run), reasons: movedOn() }}
    >
      <AmountField amount={amount} hint={t('All that is left, or a part of it.')} />
    </Dialog>
  );
}

import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/queries';
import type { Endpoint, RotatedSecret } from '../../api/types';
import { t } from '../../i18n';
import { formatTime } from '../../lib/format';
import { Dialog } from '../../ui/Dialog';
import { GraceSelect } from '../../ui/GraceSelect';
import { Notice } from '../../ui/Notice';
import { showOnce } from '../../ui/ShownOnce';
import { useAccount } from '../account';
import { routeOf, takenAmong } from './subscription';

/** Without an endpoint it rotates the account's secret. */
export function RotateSecret({ endpoint, onClose }: { endpoint?: Endpoint; onClose(): void }): ReactNode {
  const account = useAccount();
  const { brand } = account;
  const { secretGraceUntil } = endpoint ?? account;
  const [graceSeconds, setGraceSeconds] = useState(0);
  const write = useWrite<RotatedSecret>(
    () => ['POST', `${endpoint ? routeOf(endpoint) : '/v1/webhooks'}/rotate-secret`, { graceSeconds }],
    ({ secret }) => {
      onClose();
      showOnce({ title: t('Secret rotated'), secrets: [[t('Signing secret'), secret]] });
    },
  );
  // The account's secret signs only the events of charges and payouts, and each of those has both signatures.
  const signedOnce = endpoint ? takenAmong(brand.singleSignatureEvents, endpoint, brand) : [];
  return (
    <Dialog title={t('Rotate secret')} onClose={onClose} submit={{ label: t('Rotate secret'), write }}>
      {secretGraceUntil && (
        <Notice tone="bad" title={t('A grace period is running')}>
          {t(
            'The previous secret was to sign until {time}. Rotating again stops it at once, even if your server still uses it.',
            {
              time: formatTime(secretGraceUntil),
            },
          )}
        </Notice>
      )}
      <GraceSelect label={t('The current secret stops signing')} seconds={graceSeconds} onChange={setGraceSeconds} />
      {graceSeconds === 0 ? (
        <Notice tone="warn">
          {t('Your server will reject deliveries until it has the new secret. They are retried meanwhile.')}
        </Notice>
      ) : (
        <Notice tone={signedOnce.length > 0 ? 'warn' : 'info'}>{describeGrace(brand.dialect, signedOnce)}</Notice>
      )}
    </Dialog>
  );
}

function describeGrace(dialect: string, signedOnce: string[]): string {
  if (dialect === 'custom') return t('Until then either secret may sign a delivery, so have your server accept both.');
  if (signedOnce.length === 0)
    return t('Until then both secrets sign each delivery, so you can deploy in your own time.');
  return t(
    'Until then both secrets sign, except on {events}: their sha256= signature has only the old one. Have your server accept both.',
    { events: signedOnce.join(', ') },
  );
}

export function GraceNotice({ until }: { until: string | null }): ReactNode {
  if (!until) return null;
  return (
    <Notice tone="info" title={t('A grace period is running')}>
      {t('The previous secret also signs until {time}. Deploy the new one before then.', { time: formatTime(until) })}
    </Notice>
  );
}

import type { ReactNode } from 'react';
import type { Pix, PixStatus } from '../api/types';
import { t } from '../i18n';
import { formatMoney } from '../lib/format';
import { Link } from '../lib/router';
import { withQuery } from '../lib/url';
import { Code } from '../ui/Code';
import { CopyableId } from '../ui/Copy';
import { Icon } from '../ui/Icon';
import { Facts, Time } from '../ui/Layout';
import { Badge, type Tone } from '../ui/Notice';

export function pixLooks(): Record<PixStatus, [Tone, string]> {
  return {
    held: ['warn', t('Held')],
    unmatched: ['info', t('Unmatched')],
    invalid: ['bad', t('Invalid')],
    applied: ['good', t('Applied')],
  };
}

function explainHold(reason: string): string {
  const reasons = new Map([
    ['wrong_amount', t('The amount differs from the charge')],
    ['wrong_payer', t('The payer is not the expected one')],
    ['charge_refunded', t('The charge was already refunded')],
    ['paid_by_another_pix', t('Another Pix paid the charge')],
  ]);
  return reasons.get(reason) ?? reason;
}

export function PixList({ items }: { items: Pix[] }): ReactNode {
  return items.map((pix) => {
    const [tone, label] = pixLooks()[pix.status];
    const refunds = pix.refunds.map(({ amount, status }) => `${formatMoney(amount)} (${status})`).join(', ');
    return (
      <details key={`${pix.endToEndId} ${pix.receivedAt} ${pix.raw}`} className="fold">
        <summary>
          <Icon name="forward" />
          <Badge tone={tone}>{label}</Badge>
          {pix.amount !== null && <strong>{formatMoney(pix.amount)}</strong>}
          {pix.reason ? (
            <span>{explainHold(pix.reason)}</span>
          ) : (
            <code className="muted">{pix.txid ?? pix.endToEndId}</code>
          )}
          <Time at={pix.receivedAt} />
        </summary>
        <div className="stack spread">
          <Facts
            facts={[
              ['endToEndId', pix.endToEndId && <CopyableId value={pix.endToEndId} />],
              ['txid', pix.txid && <CopyableId value={pix.txid} />],
              [t('Payer'), pix.payerDocument],
              [
                t('Charge'),
                pix.chargeId && (
                  <Link to={withQuery('/console/timeline', { tenant: pix.tenant, q: pix.chargeId })}>
                    {pix.chargeId}
                  </Link>
                ),
              ],
              [t('Refunds'), refunds],
            ]}
          />
          {pix.raw && <Code title={t('As it came')} text={pix.raw} />}
        </div>
      </details>
    );
  });
}

import { type ReactNode, useState } from 'react';
import type { DeskAction, Pix } from '../../api/types';
import { t } from '../../i18n';
import { describeRefund, explainPix, pixLooks } from '../../i18n/pix';
import { formatMoney, formatTime } from '../../lib/format';
import { Link } from '../../lib/router';
import { path, withQuery } from '../../lib/url';
import { ErrorRecord } from '../../merchant/deliveries/FailureNotice';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { CopyableId } from '../../ui/Copy';
import { Facts, Fold, Time } from '../../ui/Layout';
import { Badge } from '../../ui/Notice';
import { useMay } from '../role';
import { TenantName } from '../tenants/TenantFilter';
import { Decision } from './Decision';
import { ProviderName } from './ProviderFilter';

function actionsOn({ open, status, remaining, resolution }: Pix): DeskAction[] {
  if (!open) return resolution?.action === 'dismiss' ? ['reopen'] : [];
  return (status === 'held' || status === 'unmatched') && remaining ? ['accept', 'dismiss'] : ['dismiss'];
}

export function PixList({ items }: { items: Pix[] }): ReactNode {
  const mayDecide = useMay('decide');
  // Kept here and not in a row, which leaves the list as soon as anyone settles its Pix.
  const [deciding, setDeciding] = useState<{ action: DeskAction; pix: Pix }>();
  const labels = { accept: t('Accept'), dismiss: t('Dismiss'), reopen: t('Reopen') };
  return (
    <>
      <ul className="cases">
        {items.map((pix) => (
          <li key={pix.id}>
            <div className="case-head">
              <Headline pix={pix} />
              <div className="row">
                {(mayDecide ? actionsOn(pix) : []).map((action) => (
                  <Button key={action} onClick={() => setDeciding({ action, pix })}>
                    {labels[action]}
                  </Button>
                ))}
              </div>
            </div>
            <Details pix={pix} />
          </li>
        ))}
      </ul>
      {deciding && <Decision {...deciding} onClose={() => setDeciding(undefined)} />}
    </>
  );
}

function Headline({ pix }: { pix: Pix }): ReactNode {
  const { status, amount, remaining, payerName, payerDocument, tenant, paidAt, resolution } = pix;
  const [tone, label] = pixLooks()[status];
  const payer = payerName ?? payerDocument;
  return (
    <div>
      <p className="row">
        {amount !== null && <strong>{formatMoney(amount)}</strong>}
        <Badge tone={tone}>{label}</Badge>
        {resolution?.action === 'dismiss' && <Badge>{t('Dismissed')}</Badge>}
        {remaining !== null && remaining !== amount && (
          <Badge>{t('{amount} left', { amount: formatMoney(remaining) })}</Badge>
        )}
        <span>{explainPix(pix)}</span>
      </p>
      <p className="hint">
        <Time at={paidAt} />
        {payer && ` · ${payer}`}
        {tenant && ' · '}
        {tenant && (
          <Link to={path`/console/tenants/${tenant}`}>
            <TenantName id={tenant} />
          </Link>
        )}
      </p>
    </div>
  );
}

function Details({ pix }: { pix: Pix }): ReactNode {
  const { endToEndId, txid, chargeId, tenant, resolution } = pix;
  const refunds = pix.refunds
    .map(({ amount, status }) => `${formatMoney(amount)} (${describeRefund(status)})`)
    .join(', ');
  const done = { accept: t('Accepted'), dismiss: t('Dismissed'), reopen: t('Reopened') };
  return (
    <Fold
      summary={
        <>
          <span className="muted">{t('Details')}</span> <code className="hint">{endToEndId}</code>
        </>
      }
    >
      <div className="spread">
        <Facts
          facts={[
            ['endToEndId', endToEndId && <CopyableId value={endToEndId} />],
            ['txid', txid && <CopyableId value={txid} />],
            [t('Provider'), <ProviderName id={pix.provider} />],
            [t('Pix key'), pix.receiverKey],
            [t('Payer'), [pix.payerName, pix.payerDocument].filter(Boolean).join(' · ')],
            [t('Payer’s message'), pix.message],
            [
              t('Charge'),
              chargeId && <Link to={withQuery('/console/timeline', { tenant, q: chargeId })}>{chargeId}</Link>,
            ],
            [t('Refunds'), refunds],
            [
              t('Decision'),
              resolution &&
                `${done[resolution.action]} · ${resolution.by} · ${formatTime(resolution.at)} · ${resolution.note}`,
            ],
          ]}
        />
      </div>
      {pix.status === 'invalid' && <ErrorRecord text={pix.reason} />}
      {pix.raw && <Code title={t('As it came')} text={pix.raw} />}
    </Fold>
  );
}

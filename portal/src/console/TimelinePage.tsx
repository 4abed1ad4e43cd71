import { type ReactNode, useId, useState } from 'react';
import { useRead } from '../api/queries';
import type { Charge, Delivery, FailureCode, TenantPage, Timeline, TimelineEntry } from '../api/types';
import { t } from '../i18n';
import { explainCancellation, explainFailure } from '../i18n/failures';
import { formatMoney } from '../lib/format';
import { toJsonText } from '../lib/json-text';
import { navigate, useRoute } from '../lib/router';
import { path, shortUrl, withQuery } from '../lib/url';
import { Button } from '../ui/Button';
import { Code } from '../ui/Code';
import { TextField } from '../ui/Fields';
import { Icon } from '../ui/Icon';
import { Card, Page, Time, WrappingUrl } from '../ui/Layout';
import { Badge } from '../ui/Notice';
import { Empty, Loaded } from '../ui/States';
import { DeliveryBadge, PaymentBadge, TestBadge } from '../ui/Statuses';
import { PixList } from './PixList';

export function TimelinePage(): ReactNode {
  const { tenant = '', q = '' } = useRoute().query;
  return (
    <Page title={t('Timeline')} subtitle={t('Answers “I never got order 10442”.')}>
      <TimelineSearch key={`${tenant} ${q}`} asked={{ tenant, q }} />
      {tenant && q ? (
        <Results tenant={tenant} q={q} />
      ) : (
        <Card flush>
          <Empty icon="search" title={t('Trace a payment')}>
            {t('Search by its id, external_id, txid, end_to_end_id or a metadata value.')}
          </Empty>
        </Card>
      )}
    </Page>
  );
}

function TimelineSearch({ asked }: { asked: { tenant: string; q: string } }): ReactNode {
  const listId = useId();
  const [tenant, setTenant] = useState(asked.tenant);
  const [q, setQ] = useState(asked.q);
  const suggestions = useRead<TenantPage>(withQuery('/admin/v1/tenants', { q: tenant.trim(), limit: 20 }), {
    keepPrevious: true,
  });
  return (
    <form
      className="inline-form"
      onSubmit={(event) => {
        event.preventDefault();
        navigate(withQuery('/console/timeline', { tenant: tenant.trim(), q: q.trim() }));
      }}
    >
      <TextField required label={t('Tenant id')} list={listId} value={tenant} onChange={setTenant} />
      <TextField required label={t('Order or payment')} value={q} onChange={setQ} />
      <Button type="submit" variant="primary" icon="search">
        {t('Search')}
      </Button>
      <datalist id={listId}>
        {suggestions.data?.data.map(({ id, name }) => (
          <option key={id} value={id} label={name} />
        ))}
      </datalist>
    </form>
  );
}

function Results({ tenant, q }: { tenant: string; q: string }): ReactNode {
  const timeline = useRead<Timeline>(withQuery(path`/admin/v1/tenants/${tenant}/timeline`, { q }));
  const isUnknownTenant = timeline.error?.status === 404;
  if (isUnknownTenant || timeline.data?.data.length === 0) {
    return (
      <Card flush>
        <Empty icon="search" title={isUnknownTenant ? t('No tenant matches') : t('No payment matches')}>
          {!isUnknownTenant && t('Nothing with this value was reported for this tenant.')}
        </Empty>
      </Card>
    );
  }
  return (
    <Loaded query={timeline}>
      {({ data }) => data.map((entry) => <Entry key={`${entry.kind} ${entry.test} ${entry.id}`} entry={entry} />)}
    </Loaded>
  );
}

function Entry({ entry }: { entry: TimelineEntry }): ReactNode {
  const { amount, currency, status } = entry.state as unknown as Pick<Charge, 'amount' | 'currency' | 'status'>;
  const kind = { charge: t('Charge'), payout: t('Payout'), med_case: t('Dispute') }[entry.kind];
  return (
    <Card
      flush
      title={`${kind} ${entry.id}`}
      actions={
        <>
          {entry.test && <TestBadge />}
          <strong>{formatMoney(amount, currency)}</strong>
          <PaymentBadge status={status} />
        </>
      }
    >
      <div className="card-body">
        <ol className="timeline">
          {entry.events.map(({ id, type, createdAt, deliveries, reason }) => (
            <li key={id}>
              <p className="row">
                <strong>{type}</strong>
                <span className="hint">
                  <Time at={createdAt} />
                </span>
              </p>
              {deliveries.map((delivery) => (
                <DeliveryLine key={delivery.id} delivery={delivery} />
              ))}
              {reason && (
                <p className="timeline-line">
                  <Badge tone="warn">{t('Not sent')}</Badge>
                  {reason}
                </p>
              )}
            </li>
          ))}
          {entry.ignored.map(({ type, reason }) => (
            <li key={`${type} ${reason}`}>
              <strong>{type}</strong>
              <p className="timeline-line">
                <Badge>{t('Ignored')}</Badge>
                {reason}
              </p>
            </li>
          ))}
        </ol>
      </div>
      <PixList items={entry.pix} />
      <details className="fold">
        <summary>
          <Icon name="forward" />
          {t('Current state')}
        </summary>
        <div className="stack">
          <Code title="JSON" text={toJsonText(entry.state)} />
        </div>
      </details>
    </Card>
  );
}

/** The portal's words for an answer or a timeout speak of "your server", which the operator's is not. */
function describeFailure(code: FailureCode, statusCode: number | null): string {
  if (statusCode) return `HTTP ${statusCode}`;
  return code === 'TIMEOUT' ? t('No answer') : explainFailure(code, statusCode).title;
}

function DeliveryLine({ delivery }: { delivery: Delivery }): ReactNode {
  const { status, url, cancelReason, lastErrorCode, lastStatusCode } = delivery;
  const failure = status !== 'DELIVERED' && lastErrorCode && describeFailure(lastErrorCode, lastStatusCode);
  return (
    <p className="timeline-line">
      <DeliveryBadge delivery={delivery} />
      <span>
        <WrappingUrl url={shortUrl(url)} />{' '}
        <span className="hint">{cancelReason ? explainCancellation(cancelReason) : failure}</span>
      </span>
    </p>
  );
}

import type { ReactNode } from 'react';
import { TenantContext, useRead, useWrite } from '../../api/queries';
import type { Charge, Delivery, EndpointList, SearchResult, Tenant } from '../../api/types';
import { t } from '../../i18n';
import { formatMoney } from '../../lib/format';
import { toJsonText } from '../../lib/json-text';
import { Link } from '../../lib/router';
import { path } from '../../lib/url';
import { isReplayable } from '../../merchant/deliveries/DeliveryPage';
import { EventLines } from '../../merchant/deliveries/EventLines';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { Card, Fold } from '../../ui/Layout';
import { Notice, Refusal } from '../../ui/Notice';
import { PaymentBadge, TestBadge } from '../../ui/Statuses';
import { toast } from '../../ui/Toasts';
import { PixList } from '../desk/PixList';

type Entry = SearchResult['data'][number];

/** All that happened to one payment. */
export function PaymentCard({ entry }: { entry: Entry }): ReactNode {
  return (
    <TenantContext value={entry.tenant}>
      <Story entry={entry} />
    </TenantContext>
  );
}

function Story({ entry }: { entry: Entry }): ReactNode {
  const { amount, currency, status } = entry.state as Partial<Charge>;
  const kinds: Record<string, string> = { charge: t('Charge'), payout: t('Payout'), med_case: t('Dispute') };
  const tenant = useRead<Tenant>(path`/admin/v1/tenants/${entry.tenant}`).data;
  const queued = entry.events
    .flatMap(({ deliveries }) => deliveries)
    .filter(({ status }) => status === 'PENDING' || status === 'FAILED');
  const replay = useWrite<unknown, Delivery>(
    ({ id }) => ['POST', path`/v1/webhooks/deliveries/${id}/replay`],
    () => toast(t('Queued again')),
  );
  return (
    <Card
      flush
      title={`${kinds[entry.kind] ?? t('Event')} ${entry.id}`}
      actions={
        <>
          <Link to={path`/console/tenants/${entry.tenant}`}>{tenant?.name ?? entry.tenant}</Link>
          {entry.test && <TestBadge />}
          {entry.kind in kinds && amount !== undefined && <strong>{formatMoney(amount, currency)}</strong>}
          {entry.kind in kinds && status && <PaymentBadge status={status} />}
        </>
      }
    >
      <div className="card-body stack">
        {tenant && queued.length > 0 && <WhyWaiting tenant={tenant} queued={queued} />}
        <EventLines
          entries={[entry]}
          tenant={entry.tenant}
          extra={(delivery) =>
            isReplayable(delivery) && (
              <Button busy={replay.isPending && replay.input?.id === delivery.id} onClick={() => replay.run(delivery)}>
                {t('Replay')}
              </Button>
            )
          }
        />
        <Refusal error={replay.error} />
      </div>
      <PixList items={entry.pix} />
      <Fold summary={t('Current state')}>
        <Code title="JSON" text={toJsonText(entry.state)} />
      </Fold>
    </Card>
  );
}

function WhyWaiting({ tenant, queued }: { tenant: Tenant; queued: Delivery[] }): ReactNode {
  const endpoints = useRead<EndpointList>('/v1/webhooks/endpoints').data?.data ?? [];
  const isAtPaused = endpoints.some(({ id, paused }) => paused && queued.some(({ endpointId }) => endpointId === id));
  let reason: string | undefined;
  if (tenant.status === 'SUSPENDED') reason = t('The tenant is suspended, so its deliveries wait.');
  else if (tenant.deliveriesPaused) reason = t('The tenant’s deliveries are paused, so they wait.');
  else if (isAtPaused) reason = t('The endpoint is paused, so its deliveries wait.');
  return reason && <Notice tone="warn">{reason}</Notice>;
}

import type { ReactNode } from 'react';
import { LIVE_MS, useRead } from '../../api/queries';
import type { Delivery, DeliveryPage } from '../../api/types';
import { t } from '../../i18n';
import { Link } from '../../lib/router';
import { path, type Query, shortUrl, withQuery } from '../../lib/url';
import { Time } from '../../ui/Layout';
import { Empty, Loaded } from '../../ui/States';
import { DeliveryBadge, TestBadge } from '../../ui/Statuses';
import { type Column, Table } from '../../ui/Table';
import { amountOf } from './payload';

interface DeliveryTableProps {
  deliveries: Delivery[];
  /** For half a page: this goes under the event, in place of the columns for the payment and the endpoint. */
  note?(delivery: Delivery): ReactNode;
  empty: ReactNode;
}

const paymentOf = ({ externalId, resourceId }: Delivery): ReactNode => externalId ?? resourceId;

export function DeliveryTable({ deliveries, note, empty }: DeliveryTableProps): ReactNode {
  const event = (delivery: Delivery): ReactNode => (
    <>
      <Link className="row-link" to={path`/deliveries/${delivery.id}`}>
        {delivery.eventType}
      </Link>{' '}
      {delivery.test && <TestBadge />}
      {note && <span className="hint from-tablet">{note(delivery)}</span>}
      <span className="hint phone-only">
        <Time at={delivery.createdAt} /> · {(note ?? paymentOf)(delivery)}
      </span>
    </>
  );
  const wideColumns: Column<Delivery>[] = [
    {
      header: t('Order or payment'),
      from: 'tablet',
      cell: (delivery) => <span className="clip">{paymentOf(delivery)}</span>,
    },
    { header: t('Amount'), from: 'tablet', numeric: true, cell: amountOf },
    { header: t('Endpoint'), from: 'desktop', cell: ({ url }) => <span className="clip muted">{shortUrl(url)}</span> },
  ];
  return (
    <Table
      label={t('Deliveries')}
      rows={deliveries}
      rowKey={({ id }) => id}
      empty={empty}
      columns={[
        { header: t('Status'), cell: (delivery) => <DeliveryBadge delivery={delivery} /> },
        { header: t('Event'), grow: true, cell: event },
        ...(note ? [] : wideColumns),
        { header: 'HTTP', from: 'tablet', numeric: true, cell: ({ lastStatusCode }) => lastStatusCode },
        { header: t('Created'), from: 'tablet', numeric: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
      ]}
    />
  );
}

export function NoDeliveries(): ReactNode {
  return (
    <Empty icon="send" title={t('No deliveries yet')}>
      {t('Each event that we send appears here within seconds.')}
    </Empty>
  );
}

export function RecentDeliveries({ filters }: { filters: Query }): ReactNode {
  const page = useRead<DeliveryPage>(withQuery('/v1/webhooks/deliveries', { ...filters, limit: 8 }), {
    refreshMs: LIVE_MS,
  });
  return (
    <Loaded query={page}>
      {({ data }) => <DeliveryTable note={paymentOf} deliveries={data} empty={<NoDeliveries />} />}
    </Loaded>
  );
}

import { type ReactNode, useContext } from 'react';
import { LIVE_MS, type Read, useRead } from '../../api/queries';
import type { Delivery, DeliveryPage } from '../../api/types';
import { t } from '../../i18n';
import { Link } from '../../lib/router';
import { path, type Query, shortUrl, withQuery } from '../../lib/url';
import { Clipped, Time } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Pager } from '../../ui/Paged';
import { Empty, Loaded } from '../../ui/States';
import { DeliveryBadge, TestBadge } from '../../ui/Statuses';
import { type Column, Table } from '../../ui/Table';
import { AccountContext } from '../account';
import { amountOf } from './payload';

/** A listing across tenants names each one's tenant. */
type Row = Delivery & { tenant?: string };

export const addressOf = ({ id, tenant }: Pick<Row, 'id' | 'tenant'>): string =>
  (tenant ? path`/console/tenants/${tenant}` : '') + path`/deliveries/${id}`;

function paymentOf({ externalId, resourceId }: Delivery): ReactNode {
  const id = externalId ?? resourceId;
  return id && <Clipped text={id} />;
}

interface DeliveryTableProps {
  deliveries: Row[];
  /** For half a page: the payment goes under the event, and so does the endpoint if there are several. */
  narrow?: boolean;
  /** For a listing across tenants. */
  showTenant?(id: string): ReactNode;
  empty: ReactNode;
}

export function DeliveryTable({ deliveries, narrow, showTenant, empty }: DeliveryTableProps): ReactNode {
  const account = useContext(AccountContext);
  const event = (delivery: Row): ReactNode => (
    <>
      <Link className="row-link" to={addressOf(delivery)}>
        {delivery.eventType}
      </Link>{' '}
      {delivery.test && <TestBadge />}
      <span className={narrow ? 'hint' : 'hint phone-only'}>{paymentOf(delivery)}</span>
      {(!narrow || deliveries.some(({ url }) => url !== delivery.url)) && (
        <span className={narrow ? 'hint' : 'hint below-desktop'}>
          <Clipped text={shortUrl(delivery.url)} />
        </span>
      )}
      <span className="hint phone-only">
        <Time at={delivery.createdAt} />
        {delivery.tenant && showTenant && <span className="name">{showTenant(delivery.tenant)}</span>}
      </span>
    </>
  );
  const wideColumns: (Column<Row> | false)[] = [
    showTenant !== undefined && {
      header: t('Tenant'),
      from: 'tablet',
      cell: ({ tenant = '' }) => <span className="name">{showTenant(tenant)}</span>,
    },
    { header: t('Order or payment'), from: 'tablet', clip: true, cell: paymentOf },
    // A gateway's own format may count in another unit.
    account !== null &&
      account.brand.dialect !== 'custom' && { header: t('Amount'), from: 'tablet', numeric: true, cell: amountOf },
    { header: t('Endpoint'), from: 'desktop', clip: true, cell: ({ url }) => <Clipped text={shortUrl(url)} /> },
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
        ...(narrow ? [] : wideColumns),
        { header: 'HTTP', from: 'tablet', numeric: true, cell: ({ lastStatusCode }) => lastStatusCode },
        { header: t('Created'), from: 'tablet', numeric: true, cell: ({ createdAt }) => <Time at={createdAt} /> },
      ]}
    />
  );
}

function NoDeliveries(): ReactNode {
  return (
    <Empty icon="send" title={t('No deliveries yet')}>
      {t('Each event that we send appears here within seconds.')}
    </Empty>
  );
}

interface DeliveryListProps extends Pick<DeliveryTableProps, 'showTenant'> {
  page: Read<DeliveryPage>;
  /** Set when there are filters: the same page without them. */
  unfiltered?: string;
}

export function DeliveryList({ page, unfiltered, showTenant }: DeliveryListProps): ReactNode {
  const noMatches = unfiltered && (
    <Empty
      icon="search"
      title={t('No delivery matches')}
      action={
        <Link className="button" to={unfiltered}>
          {t('Clear filters')}
        </Link>
      }
    >
      {t('Search by the id of an order, payment, event or delivery.')}
    </Empty>
  );
  return (
    <Loaded query={page}>
      {({ data, offset, nextOffset, warnings }) => (
        <>
          {warnings?.[0] && (
            <Notice tone="warn" title={t('A filter was ignored')}>
              {warnings.map((warning) => warning.split(' ')[0]).join(', ')}
            </Notice>
          )}
          <DeliveryTable deliveries={data} showTenant={showTenant} empty={noMatches || <NoDeliveries />} />
          <Pager offset={offset} shown={data.length} nextOffset={nextOffset} />
        </>
      )}
    </Loaded>
  );
}

export function RecentDeliveries({ filters }: { filters?: Query }): ReactNode {
  const page = useRead<DeliveryPage>(withQuery('/v1/webhooks/deliveries', { ...filters, limit: 8 }), {
    refreshMs: LIVE_MS,
  });
  return (
    <Loaded query={page}>{({ data }) => <DeliveryTable narrow deliveries={data} empty={<NoDeliveries />} />}</Loaded>
  );
}

import { type ReactNode, useState } from 'react';
import { LIVE_MS, useRead } from '../../api/queries';
import type { DeliveryPage } from '../../api/types';
import { t } from '../../i18n';
import { formatCount } from '../../lib/format';
import { Link, navigate, useRoute } from '../../lib/router';
import { shortUrl, withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { type Options, Search, Select, TextField, Toggles } from '../../ui/Fields';
import { Card, LiveMark, Page } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Empty, Loaded } from '../../ui/States';
import { useAccount, useCatalog, useEndpoints, useStats } from '../account';
import { BulkReplay } from './BulkReplay';
import { DeliveryTable, NoDeliveries } from './DeliveryTable';
import { apiFilters, type Filters, readFilters, STATUSES } from './filters';

const PAGE_SIZE = 25;

export function DeliveriesPage(): ReactNode {
  const { canManage } = useAccount().access;
  const { query } = useRoute();
  const filters = readFilters(query);
  const offset = Math.max(Number.parseInt(query.offset ?? '', 10) || 0, 0);
  const [isReplaying, setReplaying] = useState(false);
  const page = useRead<DeliveryPage>(
    withQuery('/v1/webhooks/deliveries', { ...apiFilters(filters), limit: PAGE_SIZE, offset }),
    { refreshMs: LIVE_MS, keepPrevious: true },
  );

  const change = (changes: Partial<Filters>): void =>
    navigate(withQuery('/deliveries', { ...filters, ...changes }), { replace: true });
  const turnTo = (offset: number): void => navigate(withQuery('/deliveries', { ...filters, offset }));
  const isFiltered = offset > 0 || Object.values(filters).some(Boolean);
  const canReplay = Boolean(page.data?.data.length) && filters.status !== 'PENDING' && filters.status !== 'PROCESSING';

  return (
    <Page
      title={t('Deliveries')}
      badges={!page.error && <LiveMark />}
      actions={
        canManage && (
          <Button icon="replay" disabled={!canReplay} onClick={() => setReplaying(true)}>
            {t('Replay all that match')}
          </Button>
        )
      }
    >
      <StatusTiles filters={filters} onChange={change} />
      <FilterBar filters={filters} onChange={change} />
      <Card flush>
        <Loaded query={page}>
          {({ data, offset, hasMore, warnings }) => (
            <>
              {warnings?.[0] && (
                <Notice tone="warn" title={t('A filter was ignored')}>
                  {warnings.join(' ')}
                </Notice>
              )}
              <DeliveryTable deliveries={data} empty={isFiltered ? <NoMatches /> : <NoDeliveries />} />
              {data.length > 0 && (
                <div className="card-foot">
                  <span className="hint">
                    {t('Showing {first}–{last}', { first: offset + 1, last: offset + data.length })}
                  </span>
                  <div className="row">
                    <Button disabled={offset === 0} onClick={() => turnTo(Math.max(offset - PAGE_SIZE, 0))}>
                      {t('Previous')}
                    </Button>
                    <Button disabled={!hasMore} onClick={() => turnTo(offset + PAGE_SIZE)}>
                      {t('Next')}
                    </Button>
                  </div>
                </div>
              )}
            </>
          )}
        </Loaded>
      </Card>
      {isReplaying && <BulkReplay filters={apiFilters(filters)} onClose={() => setReplaying(false)} />}
    </Page>
  );
}

interface FilterProps {
  filters: Filters;
  onChange(changes: Partial<Filters>): void;
}

function StatusTiles({ filters, onChange }: FilterProps): ReactNode {
  const stats = useStats().data;
  const names = {
    total: t('All'),
    DELIVERED: t('Delivered|plural'),
    FAILED: t('Failing'),
    CANCELLED: t('Cancelled|plural'),
    PENDING: t('Pending|plural'),
    PROCESSING: t('Sending'),
  };
  const tile = (name: keyof typeof names): ReactNode => (
    <>
      {names[name]} <strong>{stats ? formatCount(stats[name]) : '—'}</strong>
    </>
  );
  return (
    <Toggles
      look="tiles"
      label={t('Status')}
      value={filters.status}
      onChange={(status) => onChange({ status })}
      options={[['', tile('total')], ...STATUSES.map((status) => [status, tile(status)] as const)]}
    />
  );
}

/** A link may filter by a deleted endpoint or a retired name, and the list must still show that it does. */
function including(value: string, options: Options<string>): Options<string> {
  return options.some(([option]) => option === value) ? options : [...options, [value, value]];
}

function FilterBar({ filters, onChange }: FilterProps): ReactNode {
  const endpoints = useEndpoints().data?.data ?? [];
  const catalog = useCatalog().data ?? [];
  const eventNames = new Set([...catalog.map(({ name }) => name), ...endpoints.flatMap(({ events }) => events)]);
  return (
    <search className="filters">
      <Search label={t('Order or payment id')} value={filters.q} onSearch={(q) => onChange({ q })} />
      <Select
        bare
        label={t('Event')}
        value={filters.eventType}
        onChange={(eventType) => onChange({ eventType })}
        options={including(filters.eventType, [
          ['', t('All events')],
          ...[...eventNames].map((name) => [name, name] as const),
        ])}
      />
      <Select
        bare
        label={t('Endpoint')}
        value={filters.endpointId}
        onChange={(endpointId) => onChange({ endpointId })}
        options={including(filters.endpointId, [
          ['', t('All endpoints')],
          ...endpoints.map(({ id, url }) => [id, shortUrl(url)] as const),
        ])}
      />
      <div className="date-range">
        <TextField type="date" label={t('From')} value={filters.from} onChange={(from) => onChange({ from })} />
        <TextField type="date" label={t('To')} value={filters.to} onChange={(to) => onChange({ to })} />
      </div>
    </search>
  );
}

function NoMatches(): ReactNode {
  return (
    <Empty
      icon="search"
      title={t('No delivery matches')}
      action={
        <Link className="button" to="/deliveries">
          {t('Clear filters')}
        </Link>
      }
    >
      {t('A search needs the whole id of an order, payment, event or delivery.')}
    </Empty>
  );
}

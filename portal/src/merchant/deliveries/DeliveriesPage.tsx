import { type ReactNode, useState } from 'react';
import { LIVE_MS, useRead } from '../../api/queries';
import type { DeliveryPage, Stats } from '../../api/types';
import { t } from '../../i18n';
import { formatCount } from '../../lib/format';
import { useRoute } from '../../lib/router';
import { shortUrl, withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { DateRange, Search, Select, Toggles } from '../../ui/Fields';
import { Card, LiveMark, Page } from '../../ui/Layout';
import { ModeFilter } from '../../ui/Mode';
import { PAGE_SIZE } from '../../ui/Paged';
import { useCanReplay, useCatalog, useEndpoints, useStats } from '../account';
import { RecentJobs } from '../replays/Jobs';
import { BulkReplay } from '../replays/ReplayDialog';
import { DeliveryList } from './DeliveryTable';
import { apiFilters, changeFilters, type Filters, readFilters, STATUSES, statusNames } from './filters';

export function DeliveriesPage(): ReactNode {
  const canReplay = useCanReplay();
  const { query } = useRoute();
  const filters = readFilters(query);
  const [isReplaying, setReplaying] = useState(false);
  const page = useRead<DeliveryPage>(
    withQuery('/v1/webhooks/deliveries', { ...apiFilters(filters), limit: PAGE_SIZE, offset: query.offset }),
    { refreshMs: LIVE_MS, keepPrevious: true },
  );
  const isFiltered = query.offset || Object.values(filters).some(Boolean);
  const hasAnyToReplay = page.data?.data.length && filters.status !== 'PENDING' && filters.status !== 'PROCESSING';

  return (
    <Page
      title={t('Deliveries')}
      badges={!page.error && <LiveMark />}
      actions={
        <>
          <ModeFilter value={filters.mode} onChange={(mode) => changeFilters({ mode })} />
          {canReplay && (
            <Button icon="replay" disabled={!hasAnyToReplay} onClick={() => setReplaying(true)}>
              {t('Replay all that match')}
            </Button>
          )}
        </>
      }
    >
      <RecentJobs readOnly={!canReplay} />
      <StatusTiles status={filters.status} mode={filters.mode} />
      <FilterBar filters={filters} />
      <Card flush>
        <DeliveryList page={page} unfiltered={isFiltered ? '/deliveries' : undefined} />
      </Card>
      {isReplaying && <BulkReplay filters={apiFilters(filters)} onClose={() => setReplaying(false)} />}
    </Page>
  );
}

/** Tests never add to a live figure: while the list has both, they are counted beside it. */
function StatusTiles({ status, mode }: Pick<Filters, 'status' | 'mode'>): ReactNode {
  const [live, test] = [useStats('live').data, useStats('test').data];
  const stats = mode === 'test' ? test : live;
  const tile = (caption: string, field: keyof Stats): ReactNode => (
    <>
      {caption} <strong>{stats ? formatCount(stats[field]) : '—'}</strong>
      {!mode && test && test[field] > 0 && ` ${t('+{count} test', { count: test[field] })}`}
    </>
  );
  return (
    <Toggles
      look="tiles"
      label={t('Status')}
      value={status}
      onChange={(status) => changeFilters({ status })}
      options={[
        ['', tile(t('All'), 'total')],
        ...STATUSES.map((each) => [each, tile(statusNames()[each], each)] as const),
      ]}
    />
  );
}

function FilterBar({ filters }: { filters: Filters }): ReactNode {
  const endpoints = useEndpoints().data?.data ?? [];
  const catalog = useCatalog().data ?? [];
  const subscribed = endpoints.flatMap(({ events }) => events).filter((name) => !name.endsWith('*'));
  const eventNames = new Set([...catalog.map(({ name }) => name), ...subscribed]);
  return (
    <search className="filters" aria-label={t('Filters')}>
      <Search label={t('Order or payment id')} value={filters.q} onSearch={(q) => changeFilters({ q })} />
      <Select
        bare
        label={t('Event')}
        value={filters.eventType}
        onChange={(eventType) => changeFilters({ eventType })}
        options={[['', t('All events')], ...[...eventNames].map((name) => [name, name] as const)]}
      />
      <Select
        bare
        label={t('Endpoint')}
        value={filters.endpointId}
        onChange={(endpointId) => changeFilters({ endpointId })}
        options={[['', t('All endpoints')], ...endpoints.map(({ id, url }) => [id, shortUrl(url)] as const)]}
      />
      <DateRange from={filters.from} to={filters.to} onChange={changeFilters} />
    </search>
  );
}

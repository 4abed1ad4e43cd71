import { type ReactNode, useState } from 'react';
import { useRead } from '../api/queries';
import type { DeliveryPage } from '../api/types';
import { t } from '../i18n';
import { useRoute } from '../lib/router';
import { withQuery } from '../lib/url';
import { DeliveryList } from '../merchant/deliveries/DeliveryTable';
import { apiFilters, changeFilters, readFilters, STATUSES, statusNames } from '../merchant/deliveries/filters';
import { RecentJobs } from '../merchant/replays/Jobs';
import { BulkReplay } from '../merchant/replays/ReplayDialog';
import { Button } from '../ui/Button';
import { DateRange, Search, Select } from '../ui/Fields';
import { Card, LiveMark, Page } from '../ui/Layout';
import { ModeFilter } from '../ui/Mode';
import { PAGE_SIZE } from '../ui/Paged';
import { TenantFilter, TenantName } from './tenants/TenantFilter';

const JOBS = '/admin/v1/replays';

export function AllDeliveriesPage(): ReactNode {
  const { query } = useRoute();
  const { tenant = '', host = '' } = query;
  const filters = { ...readFilters(query), tenant, host };
  const asked = apiFilters(filters);
  const [isReplaying, setReplaying] = useState(false);
  const page = useRead<DeliveryPage>(
    withQuery('/admin/v1/deliveries', { ...asked, limit: PAGE_SIZE, offset: query.offset }),
    { keepPrevious: true },
  );
  const hasAnyToReplay = page.data?.data.length && filters.status !== 'PENDING' && filters.status !== 'PROCESSING';
  return (
    <Page
      title={t('Deliveries')}
      subtitle={t('After an outage at one host, filter by it and replay for every tenant at once.')}
      badges={!page.error && <LiveMark />}
      actions={
        <>
          <ModeFilter value={filters.mode} onChange={(mode) => changeFilters({ mode })} />
          <Button icon="replay" disabled={!hasAnyToReplay} onClick={() => setReplaying(true)}>
            {t('Replay all that match')}
          </Button>
        </>
      }
    >
      <RecentJobs jobs={JOBS} />
      <search className="filters" aria-label={t('Filters')}>
        <Search label={t('Host, such as shop.example')} value={host} onSearch={(host) => changeFilters({ host })} />
        <TenantFilter value={tenant} onChange={(tenant) => changeFilters({ tenant })} />
        <Select
          bare
          label={t('Status')}
          value={filters.status}
          onChange={(status) => changeFilters({ status })}
          options={[['', t('Any status')], ...STATUSES.map((status) => [status, statusNames()[status]] as const)]}
        />
        <DateRange from={filters.from} to={filters.to} onChange={changeFilters} />
      </search>
      <Card flush>
        <DeliveryList
          page={page}
          showTenant={(id) => <TenantName id={id} />}
          unfiltered={query.offset || Object.keys(asked).length > 0 ? '/console/deliveries' : undefined}
        />
      </Card>
      {isReplaying && <BulkReplay filters={asked} jobs={JOBS} onClose={() => setReplaying(false)} />}
    </Page>
  );
}

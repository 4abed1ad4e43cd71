import type { ReactNode } from 'react';
import { t } from '../i18n';
import { actionNames } from '../i18n/audit';
import { periodOf } from '../lib/format';
import { changeQuery, useRoute } from '../lib/router';
import { AuditList } from '../merchant/audit/AuditList';
import { DateRange, Search, Select } from '../ui/Fields';
import { Page } from '../ui/Layout';
import { TenantFilter, TenantName } from './tenants/TenantFilter';

/** The whole trail, or with `tenant` that tenant's. */
export function AuditPage({ tenant }: { tenant?: string }): ReactNode {
  const { action = '', actor = '', from = '', to = '', tenant: chosen = '' } = useRoute().query;
  return (
    <Page title={t('Audit trail')} subtitle={t('Every change, and who made it.')}>
      <search className="filters" aria-label={t('Filters')}>
        <Search label={t('Key name or id')} value={actor} onSearch={(actor) => changeQuery({ actor })} />
        {!tenant && <TenantFilter value={chosen} onChange={(tenant) => changeQuery({ tenant })} />}
        <Select
          bare
          label={t('Action')}
          value={action}
          onChange={(action) => changeQuery({ action })}
          options={[['', t('All actions')], ...Object.entries(actionNames())]}
        />
        <DateRange from={from} to={to} onChange={changeQuery} />
      </search>
      <AuditList
        route="/admin/v1/audit"
        filters={{ tenant: tenant ?? chosen, action, actor, ...periodOf(from, to) }}
        showTenant={tenant ? undefined : (id) => <TenantName id={id} />}
      />
    </Page>
  );
}

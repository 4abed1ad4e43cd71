import { type ReactNode, useState } from 'react';
import { refresh, useRead } from '../../api/queries';
import type { SearchResult, TenantPage } from '../../api/types';
import { t } from '../../i18n';
import { changeQuery, Link, navigate, useRoute } from '../../lib/router';
import { path, withQuery } from '../../lib/url';
import { Icon } from '../../ui/Icon';
import { Card, Page } from '../../ui/Layout';
import { Empty, Loaded } from '../../ui/States';
import { PixList } from '../desk/PixList';
import { TenantFilter } from '../tenants/TenantFilter';
import { TenantBadge } from '../tenants/TenantsPage';
import { PaymentCard } from './PaymentCard';

const ADDRESS = '/console/timeline';

/** Stands above every page of the console. */
export function SearchBox(): ReactNode {
  const { segments, query } = useRoute();
  const { q = '', tenant } = segments[1] === 'timeline' ? query : {};
  const [typed, setTyped] = useState({ over: q, text: q });
  const text = typed.over === q ? typed.text : q;
  const label = t('Search orders, Pix, CPFs and tenants');
  return (
    <search className="toolbar" aria-label={t('All tenants')}>
      <form
        className="search"
        onSubmit={(event) => {
          event.preventDefault();
          setTyped({ over: text.trim(), text });
          navigate(withQuery(ADDRESS, { tenant, q: text.trim() }));
          // The same search again is a wish to see what has changed.
          refresh();
        }}
      >
        <Icon name="search" />
        <input
          type="search"
          aria-label={label}
          placeholder={label}
          spellCheck={false}
          value={text}
          onChange={(event) => setTyped({ over: q, text: event.target.value })}
        />
      </form>
    </search>
  );
}

export function SearchPage(): ReactNode {
  const { tenant = '', q = '', cursor } = useRoute().query;
  return (
    <Page
      title={t('Timeline')}
      subtitle={t('Answers “I never got order 10442”.')}
      actions={<TenantFilter value={tenant} onChange={(tenant) => changeQuery({ tenant, cursor: null })} />}
    >
      {q ? (
        <Results tenant={tenant} q={q} cursor={cursor} />
      ) : (
        <Card flush>
          <Empty icon="search" title={t('Trace a payment')}>
            {t('Search above by its id, order, txid, end-to-end id, a metadata value, or the payer’s CPF or CNPJ.')}
          </Empty>
        </Card>
      )}
    </Page>
  );
}

function Results({ tenant, q, cursor }: { tenant: string; q: string; cursor?: string }): ReactNode {
  const result = useRead<Omit<SearchResult, 'pix'> & Partial<SearchResult>>(
    withQuery(tenant ? path`/admin/v1/tenants/${tenant}/timeline` : '/admin/v1/search', { q, cursor }),
  );
  const named = useRead<TenantPage>(
    tenant ? undefined : withQuery('/admin/v1/tenants', { q: q.slice(0, 200), limit: 5 }),
  );
  const tenants = named.data?.data ?? [];
  return (
    <Loaded query={result}>
      {({ data, pix = [], nextCursor }) => (
        <>
          {tenants.length > 0 && (
            <Card flush title={t('Tenants')}>
              <ul className="items">
                {tenants.map((each) => (
                  <li key={each.id}>
                    <div>
                      <Link to={path`/console/tenants/${each.id}`}>{each.name}</Link>
                    </div>
                    <TenantBadge tenant={each} />
                  </li>
                ))}
              </ul>
            </Card>
          )}
          {data.map((entry) => (
            <PaymentCard key={`${entry.tenant} ${entry.kind} ${entry.test} ${entry.id}`} entry={entry} />
          ))}
          {nextCursor && (
            <div>
              <Link className="button" to={withQuery(ADDRESS, { tenant, q, cursor: nextCursor })}>
                {t('Next')}
              </Link>
            </div>
          )}
          {pix.length > 0 && (
            <Card flush title={t('Pix with no charge')}>
              <PixList items={pix} />
            </Card>
          )}
          {data.length + pix.length + tenants.length === 0 && (
            <Card flush>
              <Empty icon="search" title={t('No payment matches')}>
                {tenant
                  ? t('Nothing with this value was reported for this tenant.')
                  : t('Nothing with this value was reported.')}
              </Empty>
            </Card>
          )}
        </>
      )}
    </Loaded>
  );
}

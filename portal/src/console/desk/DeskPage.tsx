import type { ReactNode } from 'react';
import { useRead } from '../../api/queries';
import type { Pix, PixPage, PixStatus } from '../../api/types';
import { t } from '../../i18n';
import { pixLooks } from '../../i18n/pix';
import { formatCount } from '../../lib/format';
import { changeQuery, useRoute } from '../../lib/router';
import { type Query, withQuery } from '../../lib/url';
import { Search, Toggles } from '../../ui/Fields';
import { Card, Page, Tabs } from '../../ui/Layout';
import { Paged } from '../../ui/Paged';
import { Empty } from '../../ui/States';
import { useMay } from '../role';
import { TenantFilter } from '../tenants/TenantFilter';
import { Callbacks } from './Callbacks';
import { PixList } from './PixList';
import { ProviderFilter } from './ProviderFilter';
import { Reconciliation } from './Reconciliation';

const HOME = '/console/pix';
const OPEN_STATUSES: PixStatus[] = ['held', 'unmatched', 'invalid'];
const MAX_COUNTED = 200;

export function DeskPage({ tab }: { tab?: string }): ReactNode {
  const mayDecide = useMay('decide');
  const shown = mayDecide && (tab === 'reconciliation' || tab === 'callbacks') ? tab : undefined;
  return (
    <Page title={t('Pix desk')} subtitle={t('Money that came in, and that no rule could place.')}>
      {mayDecide && (
        <Tabs
          label={t('Pix desk')}
          current={shown ? `${HOME}/${shown}` : HOME}
          tabs={[
            [HOME, 'Pix'],
            [`${HOME}/reconciliation`, t('Reconciliation')],
            [`${HOME}/callbacks`, t('Unread callbacks')],
          ]}
        />
      )}
      {shown === 'reconciliation' && <Reconciliation />}
      {shown === 'callbacks' && <Callbacks />}
      {!shown && <PixQueue />}
    </Page>
  );
}

function PixQueue(): ReactNode {
  const { q = '', provider = '', tenant = '', status = '' } = useRoute().query;
  const scope = { q, provider, tenant };
  const isOpenOnly = status === '' || OPEN_STATUSES.some((each) => each === status);
  const filters = isOpenOnly ? { ...scope, open: 'true', status } : { ...scope, open: 'false' };
  return (
    <>
      <CountTiles scope={scope} status={isOpenOnly ? status : 'settled'} />
      <search className="filters" aria-label={t('Filters')}>
        <Search label={t('End-to-end id, txid or CPF')} value={q} onSearch={(q) => changeQuery({ q })} />
        <ProviderFilter value={provider} />
        <TenantFilter value={tenant} onChange={(tenant) => changeQuery({ tenant })} />
      </search>
      <Card flush>
        <Paged<Pix> route="/admin/v1/pix" filters={filters} pageSize={25}>
          {(items) => (
            <>
              <PixList items={items} />
              {items.length === 0 && (
                <NoPix isFiltered={Boolean(q || provider || tenant || status)} isOpenOnly={isOpenOnly} />
              )}
            </>
          )}
        </Paged>
      </Card>
    </>
  );
}

function NoPix({ isFiltered, isOpenOnly }: { isFiltered: boolean; isOpenOnly: boolean }): ReactNode {
  if (!isFiltered) {
    return (
      <Empty icon="done" title={t('The desk is clear')}>
        {t('Every Pix has paid its charge, gone back or been dismissed.')}
      </Empty>
    );
  }
  return (
    <Empty icon="pix" title={isOpenOnly ? t('No open Pix matches') : t('No settled Pix matches')}>
      {isOpenOnly && t('One that has paid, gone back or been dismissed is under Settled.')}
    </Empty>
  );
}

function CountTiles({ scope, status }: { scope: Query; status: string }): ReactNode {
  const open = useRead<PixPage>(withQuery('/admin/v1/pix', { ...scope, open: 'true', limit: MAX_COUNTED }), {
    keepPrevious: true,
  }).data;
  const tile = (caption: string, status?: PixStatus): ReactNode => (
    <>
      {caption}{' '}
      <strong>
        {open ? formatCount(open.data.filter((pix) => !status || pix.status === status).length) : '—'}
        {open?.nextCursor && '+'}
      </strong>
    </>
  );
  return (
    <Toggles
      look="tiles"
      label={t('Status')}
      value={status}
      onChange={(status) => changeQuery({ status })}
      options={[
        ['', tile(t('Open|plural'))],
        ...OPEN_STATUSES.map((each) => [each, tile(pixLooks()[each][1], each)] as const),
        [
          'settled',
          <>
            {t('Settled')} <strong>{t('See all|Pix')}</strong>
          </>,
        ],
      ]}
    />
  );
}

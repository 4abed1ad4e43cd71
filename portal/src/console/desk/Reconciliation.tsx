import type { ReactNode } from 'react';
import { download } from '../../api/client';
import { useAction, useRead } from '../../api/queries';
import type { Reconciliation as Totals } from '../../api/types';
import { t } from '../../i18n';
import { formatMoney, localTime, periodOf } from '../../lib/format';
import { changeQuery, useRoute } from '../../lib/router';
import { withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { DayField } from '../../ui/Fields';
import { Card, Figures } from '../../ui/Layout';
import { Refusal } from '../../ui/Notice';
import { Empty, Loaded } from '../../ui/States';
import { Table } from '../../ui/Table';
import { TenantName } from '../tenants/TenantFilter';
import { ProviderName } from './ProviderFilter';

export function Reconciliation(): ReactNode {
  const day = useRoute().query.day ?? localTime(Date.now()).slice(0, 10);
  const period = periodOf(day, day);
  const totals = useRead<Totals>(withQuery('/admin/v1/reconciliation', period));
  const csv = useAction(() =>
    download(['GET', withQuery('/admin/v1/pix', { ...period, format: 'csv' })], `pix-${day}.csv`),
  );
  const parts = [
    ['received', t('Received')],
    ['applied', t('Paid to charges')],
    ['returned', t('Returned')],
    ['open', t('Still open')],
    ['dismissed', t('Dismissed')],
  ] as const;
  return (
    <>
      <div className="filters">
        <DayField label={t('Day')} value={day} onChange={(day) => day && changeQuery({ day })} />
        <Button icon="download" busy={csv.isPending} onClick={() => csv.run()}>
          {t('Download CSV')}
        </Button>
        <span className="hint">
          {t('The Pix paid on this day, in {zone}.', { zone: Intl.DateTimeFormat().resolvedOptions().timeZone })}
        </span>
      </div>
      <Refusal error={csv.error} />
      <Loaded query={totals}>
        {(data) => (
          <>
            <Figures figures={parts.map(([part, name]) => [name, formatMoney(data[part])])} />
            <Card flush title={t('By provider and tenant')}>
              <Table
                roomy
                label={t('By provider and tenant')}
                rows={data.rows}
                rowKey={({ provider, tenant }) => `${provider} ${tenant}`}
                empty={<Empty icon="pix" title={t('No Pix was paid on this day')} />}
                columns={[
                  {
                    header: t('Tenant'),
                    grow: true,
                    cell: ({ provider, tenant }) => (
                      <>
                        {tenant ? <TenantName id={tenant} /> : t('No tenant')}
                        <span className="hint">
                          <ProviderName id={provider} />
                        </span>
                      </>
                    ),
                  },
                  ...parts.map(([part, header]) => ({
                    header,
                    numeric: true,
                    from: part === 'received' || part === 'open' ? undefined : ('tablet' as const),
                    cell: (row: Totals['rows'][number]) => formatMoney(row[part]),
                  })),
                ]}
              />
            </Card>
          </>
        )}
      </Loaded>
    </>
  );
}

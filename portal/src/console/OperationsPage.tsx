import type { ReactNode } from 'react';
import { useRead } from '../api/queries';
import { queued } from '../api/stats';
import type { OperatorOverview } from '../api/types';
import { t } from '../i18n';
import { formatCount, formatRelative } from '../lib/format';
import { Link, useRoute } from '../lib/router';
import { path, shortUrl, withQuery } from '../lib/url';
import { addressOf } from '../merchant/deliveries/DeliveryTable';
import { describeFailure } from '../merchant/deliveries/EventLines';
import { Card, Clipped, Figures, LiveMark, Page, Time } from '../ui/Layout';
import { ModeToggles, useMode } from '../ui/Mode';
import { Badge, Notice } from '../ui/Notice';
import { PAGE_SIZE, Pager } from '../ui/Paged';
import { Empty, Loaded } from '../ui/States';
import { Table } from '../ui/Table';
import { useMay } from './role';

export function OperationsPage(): ReactNode {
  const isOwner = useMay('own');
  const mode = useMode();
  const offset = Math.max(Number.parseInt(useRoute().query.offset ?? '', 10) || 0, 0);
  const overview = useRead<OperatorOverview>(withQuery('/admin/v1/overview', { mode, limit: PAGE_SIZE, offset }), {
    keepPrevious: true,
  });
  return (
    <Page
      title={t('Overview')}
      subtitle={mode === 'live' ? t('Live deliveries across all tenants.') : t('Test deliveries across all tenants.')}
      badges={!overview.error && <LiveMark />}
      actions={
        <>
          <ModeToggles />
          {isOwner && (
            <Link className="button" to="/console/tenants/operator">
              {t('Set up alerts')}
            </Link>
          )}
        </>
      }
    >
      <Loaded query={overview}>
        {({ paused, stats, oldestDueAt, backlog }) => (
          <>
            {paused && (
              <Notice tone="warn" title={t('Sending is paused')}>
                {t('The server runs with --paused: it accepts reports and sends nothing.')}
              </Notice>
            )}
            <Figures
              figures={[
                [
                  t('Pending|plural'),
                  formatCount(stats.PENDING + stats.PROCESSING),
                  oldestDueAt && t('Oldest due {when}', { when: formatRelative(oldestDueAt) }),
                ],
                [t('Failing'), formatCount(stats.FAILED), t('Awaiting a retry')],
                [t('Cancelled|plural'), formatCount(stats.CANCELLED), t('Exhausted, moved or ended')],
                [t('Successful deliveries'), formatCount(stats.DELIVERED), t('Within retention')],
              ]}
            />
            {overview.data && <Failing overview={overview.data} offset={offset} />}
            <Backlog rows={backlog} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** The metrics role sees the overview alone, so for it the rows lead nowhere. */
function RowLink({ to, children }: { to: string; children: ReactNode }): ReactNode {
  if (!useMay('read')) return children;
  return (
    <Link className="row-link" to={to}>
      {children}
    </Link>
  );
}

function Failing({ overview, offset }: { overview: OperatorOverview; offset: number }): ReactNode {
  const { failingEndpoints, failingWebhookUrls, failingCount } = overview;
  const rows = [...failingEndpoints, ...failingWebhookUrls].sort((a, b) => b.failures - a.failures);
  const end = offset + rows.length;
  const title = t('Failing endpoints');
  return (
    <Card flush title={title} actions={failingCount > 0 && <Badge tone="bad">{formatCount(failingCount)}</Badge>}>
      <Table
        roomy
        label={title}
        rows={rows}
        rowKey={(row) => `${row.tenant} ${'endpointId' in row ? row.endpointId : row.url}`}
        empty={failingCount === 0 && <Empty icon="done" title={t('No endpoint is failing')} />}
        columns={[
          {
            header: t('Tenant'),
            grow: true,
            cell: (row) => (
              <>
                <RowLink
                  to={
                    row.deliveryId
                      ? addressOf({ id: row.deliveryId, tenant: row.tenant })
                      : path`/console/tenants/${row.tenant}`
                  }
                >
                  {row.tenantName}
                </RowLink>{' '}
                {!('endpointId' in row) && <Badge>webhook_url</Badge>}
                <span className="hint">
                  <Clipped text={shortUrl(row.url)} />
                </span>
              </>
            ),
          },
          {
            header: t('Last error'),
            from: 'tablet',
            cell: ({ lastErrorCode, lastStatusCode }) =>
              lastErrorCode && describeFailure(lastErrorCode, lastStatusCode),
          },
          { header: t('Failures'), numeric: true, cell: ({ failures }) => formatCount(failures) },
          {
            header: t('Failing since'),
            from: 'tablet',
            numeric: true,
            cell: ({ failingSince }) => <Time at={failingSince} />,
          },
        ]}
      />
      <Pager offset={offset} shown={rows.length} nextOffset={end < failingCount ? end : null} />
    </Card>
  );
}

function Backlog({ rows }: { rows: OperatorOverview['backlog'] }): ReactNode {
  const title = t('Backlog by tenant');
  return (
    <Card flush title={title}>
      <Table
        roomy
        label={title}
        rows={rows}
        rowKey={({ tenant }) => tenant}
        empty={<Empty icon="done" title={t('Nothing is waiting')} />}
        columns={[
          {
            header: t('Tenant'),
            grow: true,
            cell: ({ tenant, name }) => <RowLink to={path`/console/tenants/${tenant}`}>{name}</RowLink>,
          },
          {
            header: t('Pending|plural'),
            from: 'tablet',
            numeric: true,
            cell: ({ stats }) => formatCount(stats.PENDING),
          },
          { header: t('Sending'), from: 'tablet', numeric: true, cell: ({ stats }) => formatCount(stats.PROCESSING) },
          { header: t('Failing'), numeric: true, cell: ({ stats }) => formatCount(stats.FAILED) },
          { header: t('In the queue'), numeric: true, cell: ({ stats }) => formatCount(queued(stats)) },
        ]}
      />
    </Card>
  );
}

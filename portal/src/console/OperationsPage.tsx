import type { ReactNode } from 'react';
import { CALM_MS, useRead } from '../api/queries';
import { queued } from '../api/stats';
import type { OperatorOverview } from '../api/types';
import { t } from '../i18n';
import { formatCount, formatRelative } from '../lib/format';
import { Link } from '../lib/router';
import { path, shortUrl } from '../lib/url';
import { Card, Figures, LiveMark, Page, Time } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Empty, Loaded } from '../ui/States';
import { Table } from '../ui/Table';

export function OperationsPage(): ReactNode {
  const overview = useRead<OperatorOverview>('/admin/v1/overview', { refreshMs: CALM_MS });
  return (
    <Page
      title={t('Overview')}
      subtitle={t('Deliveries across all tenants.')}
      badges={!overview.error && <LiveMark />}
      actions={
        <Link className="button" to="/console/tenants/operator">
          {t('Set up alerts')}
        </Link>
      }
    >
      <Loaded query={overview}>
        {({ paused, stats, oldestDueAt, backlog, failingEndpoints }) => (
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
            <FailingEndpoints rows={failingEndpoints} />
            <Backlog rows={backlog} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function FailingEndpoints({ rows }: { rows: OperatorOverview['failingEndpoints'] }): ReactNode {
  const title = t('Failing endpoints');
  return (
    <Card flush title={title}>
      <Table
        roomy
        label={title}
        rows={rows}
        rowKey={({ tenant, endpointId }) => `${tenant} ${endpointId}`}
        empty={<Empty icon="done" title={t('No endpoint is failing')} />}
        columns={[
          {
            header: 'URL',
            grow: true,
            cell: ({ tenant, url }) => (
              <Link className="row-link" to={path`/console/tenants/${tenant}`}>
                {shortUrl(url)}
              </Link>
            ),
          },
          { header: t('Tenant'), from: 'tablet', cell: ({ tenant }) => <code className="clip">{tenant}</code> },
          { header: t('Failures'), numeric: true, cell: ({ failures }) => formatCount(failures) },
          {
            header: t('Failing since'),
            from: 'tablet',
            numeric: true,
            cell: ({ failingSince }) => <Time at={failingSince} />,
          },
        ]}
      />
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
            cell: ({ tenant, name }) => (
              <Link className="row-link" to={path`/console/tenants/${tenant}`}>
                {name}
              </Link>
            ),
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

import type { ReactNode } from 'react';
import { queued } from '../../api/stats';
import type { Endpoint, EndpointActivity } from '../../api/types';
import { t } from '../../i18n';
import { formatCount, formatDuration, formatShare } from '../../lib/format';
import { Link } from '../../lib/router';
import { path, shortUrl } from '../../lib/url';
import { Clipped } from '../../ui/Layout';
import { Badge } from '../../ui/Notice';
import { Empty, Loaded } from '../../ui/States';
import { Table } from '../../ui/Table';
import { useAccount, useEndpoints } from '../account';
import { modeLabel, retiredNames } from './subscription';

export function HealthBadge({ endpoint, activity }: { endpoint: Endpoint; activity?: EndpointActivity }): ReactNode {
  if (endpoint.status === 'INACTIVE') return <Badge>{t('Inactive')}</Badge>;
  if (endpoint.paused) return <Badge tone="warn">{t('Paused')}</Badge>;
  if (activity?.failingSince) return <Badge tone="bad">{t('Failing')}</Badge>;
  return <Badge tone="good">{t('Active')}</Badge>;
}

export function EndpointTable({ activity = [] }: { activity?: EndpointActivity[] }): ReactNode {
  const { brand, access } = useAccount();
  const endpoints = useEndpoints();
  const activityOf = new Map(activity.map((entry) => [entry.id, entry]));
  const empty = (
    <Empty
      icon="plug"
      title={t('No endpoints yet')}
      action={
        access.canManage && (
          <Link className="button primary" to="/endpoints?new=1">
            {t('Add your first endpoint')}
          </Link>
        )
      }
    >
      {t('Give us one URL on your server, and we will post to it whenever a payment changes.')}
    </Empty>
  );
  return (
    <Loaded query={endpoints}>
      {({ data }) => (
        <Table
          label={t('Endpoints')}
          rows={data.map((endpoint) => ({ endpoint, activity: activityOf.get(endpoint.id) }))}
          rowKey={({ endpoint }) => endpoint.id}
          empty={empty}
          columns={[
            {
              header: 'URL',
              grow: true,
              cell: ({ endpoint }) => (
                <>
                  <Link className="row-link" aria-label={shortUrl(endpoint.url)} to={path`/endpoints/${endpoint.id}`}>
                    <Clipped text={shortUrl(endpoint.url)} />
                  </Link>
                  {endpoint.description && <span className="hint">{endpoint.description}</span>}
                </>
              ),
            },
            { header: t('Status'), cell: (row) => <HealthBadge {...row} /> },
            {
              header: t('Events'),
              from: 'tablet',
              cell: ({ endpoint }) => (
                <>
                  {endpoint.events.some((name) => name.endsWith('*')) ? (
                    <code>
                      {endpoint.events.find((name) => name.endsWith('*'))}
                      {endpoint.events.length > 1 && ` +${endpoint.events.length - 1}`}
                    </code>
                  ) : (
                    endpoint.events.length
                  )}{' '}
                  {retiredNames(brand, endpoint).length > 0 && <Badge tone="warn">{t('Retired names')}</Badge>}
                </>
              ),
            },
            { header: t('Mode'), from: 'desktop', cell: ({ endpoint }) => modeLabel(endpoint.mode) },
            {
              header: t('Success'),
              from: 'tablet',
              numeric: true,
              cell: ({ activity }) => activity && formatShare(activity.delivered, activity.delivered + activity.failed),
            },
            {
              header: t('Response time'),
              from: 'desktop',
              numeric: true,
              cell: ({ activity }) => activity && formatDuration(activity.averageDurationMs),
            },
            {
              header: t('In the queue'),
              from: 'tablet',
              numeric: true,
              cell: ({ activity }) => activity && formatCount(queued(activity.stats)),
            },
          ]}
        />
      )}
    </Loaded>
  );
}

import type { ReactNode } from 'react';
import { queued } from '../../api/stats';
import type { Overview } from '../../api/types';
import { t } from '../../i18n';
import { formatCount, formatDuration, formatRelative, formatShare } from '../../lib/format';
import { Link, navigate, useRoute } from '../../lib/router';
import { shortUrl, withQuery } from '../../lib/url';
import { Toggles } from '../../ui/Fields';
import { Card, Figures, Page } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Empty, Loaded } from '../../ui/States';
import { useEndpoints, useOverview, useStats } from '../account';
import { EndpointTable } from '../endpoints/EndpointTable';
import { AttemptsChart, LatencyChart } from './Charts';
import { inSpans, sumUp } from './series';

const PERIOD_HOURS = { '24h': 24, '7d': 168, '30d': 720 };

export function OverviewPage(): ReactNode {
  const asked = useRoute().query.period;
  const period = asked === '7d' || asked === '30d' ? asked : '24h';
  const overview = useOverview(PERIOD_HOURS[period]);
  return (
    <Page
      title={t('Overview')}
      subtitle={t('How your webhooks are doing.')}
      actions={
        <Toggles
          label={t('Period')}
          value={period}
          onChange={(period) => navigate(withQuery('/', { period }), { replace: true })}
          options={[
            ['24h', t('24 hours')],
            ['7d', t('7 days')],
            ['30d', t('30 days')],
          ]}
        />
      }
    >
      <Loaded query={overview}>
        {(data) => (
          <>
            <FailingNotice overview={data} />
            <Totals overview={data} />
            <Trends overview={data} />
            <Card title={t('Endpoint health')} flush>
              <EndpointTable activity={data.endpoints} />
            </Card>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function FailingNotice({ overview }: { overview: Overview }): ReactNode {
  const endpoints = useEndpoints().data?.data ?? [];
  const failing = overview.endpoints.flatMap(({ id, failingSince }) => {
    const endpoint = endpoints.find((candidate) => candidate.id === id);
    return failingSince && endpoint?.status === 'ACTIVE' ? [{ ...endpoint, failingSince }] : [];
  });
  const [first] = failing;
  if (!first) return null;
  const alone = failing.length === 1;
  return (
    <Notice
      tone="warn"
      title={alone ? t('An endpoint is failing') : t('{count} endpoints are failing', { count: failing.length })}
      action={
        <Link
          className="button"
          to={withQuery('/deliveries', { status: 'FAILED', endpointId: alone ? first.id : null })}
        >
          {t('See the failures')}
        </Link>
      }
    >
      {t('{url} began to fail {when}.', { url: shortUrl(first.url), when: formatRelative(first.failingSince) })}
    </Notice>
  );
}

function Totals({ overview }: { overview: Overview }): ReactNode {
  const { delivered, failed, averageDurationMs } = sumUp(overview.series);
  const stats = useStats().data;
  return (
    <Figures
      figures={[
        [
          t('Successful deliveries'),
          formatCount(delivered),
          delivered > 0 && t('{share} of attempts', { share: formatShare(delivered, delivered + failed) }),
        ],
        [t('Failed attempts'), formatCount(failed), stats && t('Awaiting a retry: {count}', { count: stats.FAILED })],
        [t('Response time'), formatDuration(averageDurationMs), t('Mean of all attempts')],
        [t('In the queue'), stats ? formatCount(queued(stats)) : '—', t('Right now')],
      ]}
    />
  );
}

function Trends({ overview: { series } }: { overview: Overview }): ReactNode {
  if (series.every(({ delivered, failed }) => delivered + failed === 0)) {
    return (
      <Card flush>
        <Empty icon="chart" title={t('Nothing was sent in this period')}>
          {t('The charts fill in as events reach your endpoints.')}
        </Empty>
      </Card>
    );
  }
  // By the series and not the period, which is ahead of it while the next one loads.
  const hoursPerSpan = [1, 6].find((hours) => series.length / hours <= 31) ?? 24;
  const spans = inSpans(series, hoursPerSpan);
  const legend = (
    <>
      <span className="legend">
        <i className="series-delivered" />
        {t('Delivered|plural')}
      </span>
      <span className="legend">
        <i className="series-failed" />
        {t('Failed|plural')}
      </span>
    </>
  );
  return (
    <div className="charts">
      <Card title={t('Attempts')} actions={legend}>
        <AttemptsChart spans={spans} hoursPerSpan={hoursPerSpan} />
      </Card>
      <Card title={t('Response time')}>
        <LatencyChart spans={spans} hoursPerSpan={hoursPerSpan} />
      </Card>
    </div>
  );
}

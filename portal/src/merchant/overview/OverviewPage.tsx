import type { ReactNode } from 'react';
import { queued } from '../../api/stats';
import type { Overview } from '../../api/types';
import { t } from '../../i18n';
import { formatCount, formatDuration, formatMinute, formatRelative, formatShare } from '../../lib/format';
import { changeQuery, Link, useRoute } from '../../lib/router';
import { shortUrl, withQuery } from '../../lib/url';
import { Toggles } from '../../ui/Fields';
import { Card, Figures, Page } from '../../ui/Layout';
import { type Mode, ModeToggles, useMode } from '../../ui/Mode';
import { Notice } from '../../ui/Notice';
import { Empty, Loaded } from '../../ui/States';
import { useAccount, useOverview, useStats } from '../account';
import { EndpointTable } from '../endpoints/EndpointTable';
import { AttemptsChart, LatencyChart } from './Charts';
import { inSpans, sumUp } from './series';

const PERIOD_HOURS = { '24h': 24, '7d': 168, '30d': 720 };
const MAX_FAILING_SHOWN = 3;

export function OverviewPage(): ReactNode {
  const { query } = useRoute();
  const period = query.period === '7d' || query.period === '30d' ? query.period : '24h';
  const isTestCaller = useAccount().access.mode === 'test';
  const chosenMode = useMode();
  const mode = isTestCaller ? 'test' : chosenMode;
  const overview = useOverview(PERIOD_HOURS[period], mode);
  const since = overview.data?.series[0]?.at;
  return (
    <Page
      title={t('Overview')}
      subtitle={since ? t('From {time} until now.', { time: formatMinute(since) }) : t('How your webhooks are doing.')}
      actions={
        <>
          {!isTestCaller && <ModeToggles />}
          <Toggles
            label={t('Period')}
            value={period}
            onChange={(period) => changeQuery({ period })}
            options={[
              ['24h', t('24 hours')],
              ['7d', t('7 days')],
              ['30d', t('30 days')],
            ]}
          />
        </>
      }
    >
      <Loaded query={overview}>
        {(data) => (
          <>
            <FailingNotices overview={data} />
            <Totals overview={data} mode={mode} />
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

export function FailingNotices({ overview: { failing, failingCount } }: { overview: Overview }): ReactNode {
  const shown = failing.slice(0, MAX_FAILING_SHOWN);
  return (
    <>
      {shown.map((each) => (
        <FailingNotice key={each.endpointId ?? each.url} failing={each} />
      ))}
      {failingCount > shown.length && (
        <p className="muted">{t('Also failing: {count} more.', { count: failingCount - shown.length })}</p>
      )}
    </>
  );
}

function FailingNotice({ failing }: { failing: Overview['failing'][number] }): ReactNode {
  const { endpointId, url, failingSince, awaitingRetry } = failing;
  // Once the last retry has failed, the failures are among the cancelled deliveries.
  const status = awaitingRetry > 0 ? 'FAILED' : 'CANCELLED';
  return (
    <Notice
      tone="warn"
      title={endpointId ? t('An endpoint is failing') : t('A webhook_url is failing')}
      action={
        <Link className="button" to={withQuery('/deliveries', { status, endpointId })}>
          {t('See the failures')}
        </Link>
      }
    >
      {t('{url} began to fail {when}.', { url: shortUrl(url), when: formatRelative(failingSince) })}
    </Notice>
  );
}

function Totals({ overview, mode }: { overview: Overview; mode: Mode }): ReactNode {
  const { delivered, failed, averageDurationMs } = sumUp(overview.series);
  const stats = useStats(mode).data;
  return (
    <Figures
      figures={[
        [
          t('Successful deliveries'),
          formatCount(delivered),
          delivered > 0 && t('{share} of attempts', { share: formatShare(delivered, delivered + failed) }),
        ],
        [t('Failed attempts'), formatCount(failed), t('Retries included')],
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

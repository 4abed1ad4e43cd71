import type { ReactNode } from 'react';
import { ApiError } from '../../api/client';
import type { Delivery, FailureCode, TimelineEntry } from '../../api/types';
import { t } from '../../i18n';
import { explainError } from '../../i18n/errors';
import { explainCancellation, explainFailure } from '../../i18n/failures';
import { explainIgnored, explainUnsent } from '../../i18n/timeline';
import { Link } from '../../lib/router';
import { path, shortUrl, withQuery } from '../../lib/url';
import { RelativeTime, Time, WrappingUrl } from '../../ui/Layout';
import { Badge } from '../../ui/Notice';
import { DeliveryBadge } from '../../ui/Statuses';
import { addressOf } from './DeliveryTable';

interface EventLinesProps {
  entries: (Pick<TimelineEntry, 'events' | 'ignored'> & Partial<Pick<TimelineEntry, 'refused'>>)[];
  /** In the console: whose deliveries these are. */
  tenant?: string;
  /** Goes at the end of a delivery's line. */
  extra?(delivery: Delivery): ReactNode;
}

/** A payment's events in order, each with its deliveries or why it had none. */
export function EventLines({ entries, tenant, extra }: EventLinesProps): ReactNode {
  const events = entries.flatMap(({ events }) => events).sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  return (
    <ol className="timeline">
      {events.map(({ id, type, createdAt, deliveries, moreDeliveries, reasonCode }) => (
        <li key={id}>
          <p className="row">
            <strong>{type}</strong>
            <span className="hint">
              <Time at={createdAt} />
            </span>
          </p>
          {deliveries.map((delivery) => (
            <div key={delivery.id} className="timeline-line">
              <DeliveryBadge delivery={delivery} />
              <div>
                <Link to={addressOf({ id: delivery.id, tenant })}>
                  <WrappingUrl url={shortUrl(delivery.url)} />
                </Link>
                <Progress delivery={delivery} />
              </div>
              {extra?.(delivery)}
            </div>
          ))}
          {moreDeliveries && (
            <p className="hint">
              {t('It has more deliveries than fit here.')}{' '}
              <Link to={withQuery(`${tenant ? path`/console/tenants/${tenant}` : ''}/deliveries`, { q: id })}>
                {t('See them all')}
              </Link>
            </p>
          )}
          {reasonCode && (
            <p className="timeline-line">
              <Badge tone="warn">{t('Not sent')}</Badge>
              {explainUnsent(reasonCode)}
            </p>
          )}
        </li>
      ))}
      {entries
        .flatMap(({ ignored }) => ignored)
        .map((report, position) => (
          <li key={position}>
            <strong>{report.type}</strong>
            <p className="timeline-line">
              <Badge>{t('Ignored')}</Badge>
              {explainIgnored(report)}
            </p>
          </li>
        ))}
      {entries
        .flatMap(({ refused = [] }) => refused)
        .map(({ type, at, code, reason }, position) => (
          <li key={position}>
            <p className="row">
              <strong>{type}</strong>
              <span className="hint">
                <Time at={at} />
              </span>
            </p>
            <p className="timeline-line">
              <Badge tone="bad">{t('Refused')}</Badge>
              {explainError(new ApiError(400, { code, message: reason }))}
            </p>
          </li>
        ))}
    </ol>
  );
}

/** The portal's words for an answer or a timeout speak of "your server", which the operator's is not. */
export function describeFailure(code: FailureCode, statusCode: number | null): string {
  if (statusCode && code !== 'FIREWALL_CHALLENGE') return `HTTP ${statusCode}`;
  return code === 'TIMEOUT' ? t('No answer') : explainFailure(code, statusCode).title;
}

function Progress({ delivery }: { delivery: Delivery }): ReactNode {
  const { status, cancelReason, lastErrorCode, lastStatusCode, attempts, maxAttempts, nextRetryAt } = delivery;
  if (cancelReason) return <p className="hint">{explainCancellation(cancelReason)}</p>;
  if (status === 'DELIVERED' || !lastErrorCode) return null;
  return (
    <p className="hint">
      {describeFailure(lastErrorCode, lastStatusCode)} · {t('Attempts')}:{' '}
      {t('{attempts} of {maxAttempts}', { attempts, maxAttempts })}
      {nextRetryAt && (
        <>
          {' · '}
          {t('Next attempt')}: <RelativeTime at={nextRetryAt} />
        </>
      )}
    </p>
  );
}

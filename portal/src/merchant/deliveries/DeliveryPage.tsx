import type { ReactNode } from 'react';
import { LIVE_MS, useRead, useWrite } from '../../api/queries';
import type { Delivery, DeliveryDetail } from '../../api/types';
import { t } from '../../i18n';
import { explainCancellation } from '../../i18n/failures';
import { formatRelative, formatTime } from '../../lib/format';
import { bodyText } from '../../lib/json-text';
import { changeQuery, Link, navigate, useRoute } from '../../lib/router';
import { path, withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { CopyableId } from '../../ui/Copy';
import { Card, Facts, Page, Time, useTick } from '../../ui/Layout';
import { Badge, Notice, Refusal } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { DeliveryBadge, TestBadge } from '../../ui/Statuses';
import { toast } from '../../ui/Toasts';
import { useAccount, useCanReplay, useEndpoints } from '../account';
import { Attempts } from './Attempts';
import { FailureNotice } from './FailureNotice';
import { amountOf } from './payload';

/** A moved delivery lives on in its successor, so that is the one to replay. */
export const isReplayable = ({ status, supersededById }: Delivery): boolean =>
  (status === 'FAILED' || status === 'CANCELLED') && !supersededById;

export function DeliveryPage({ id }: { id: string }): ReactNode {
  const { logsBefore } = useRoute().query;
  const query = useRead<DeliveryDetail>(withQuery(`/v1/webhooks/deliveries/${id}`, { logsBefore }), {
    refreshMs: LIVE_MS,
  });
  const delivery = query.data;
  const replay = useWrite<Delivery>(
    () => ['POST', `/v1/webhooks/deliveries/${id}/replay`],
    (replayed) => {
      toast(t('Queued again'));
      if (replayed.id !== delivery?.id) navigate(path`/deliveries/${replayed.id}`);
    },
  );
  const canReplay = useCanReplay() && delivery && isReplayable(delivery);

  return (
    <Page
      back={['/deliveries', t('Deliveries')]}
      title={delivery?.eventType ?? t('Delivery')}
      badges={
        delivery && (
          <>
            <DeliveryBadge delivery={delivery} />
            {delivery.test && <TestBadge />}
          </>
        )
      }
      actions={
        canReplay && (
          <Button variant="primary" icon="replay" busy={replay.isPending} onClick={() => replay.run()}>
            {t('Replay')}
          </Button>
        )
      }
    >
      <Refusal error={replay.error} />
      <Loaded query={query}>
        {(delivery) => (
          <div className="columns">
            <div className="stack">
              {delivery.status !== 'DELIVERED' && (
                <FailureNotice
                  code={delivery.lastErrorCode}
                  statusCode={delivery.lastStatusCode}
                  detail={delivery.lastError}
                />
              )}
              <WhatNext delivery={delivery} />
              <Card title={t('Attempts')} flush>
                <Attempts attempts={delivery.logs} />
                <AttemptPager isNewest={!logsBefore} next={delivery.nextLogsBefore} />
              </Card>
              {delivery.logs.length === 0 && <Code title={t('Request body')} text={bodyText(delivery.payload)} />}
            </div>
            <Details delivery={delivery} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

/** Each attempt repeats the body, so one answer may hold only some of them. */
function AttemptPager({ isNewest, next }: { isNewest: boolean; next: number | null }): ReactNode {
  const turnTo = (logsBefore: number | null): void => changeQuery({ logsBefore }, { replace: false });
  if (isNewest && next === null) return null;
  return (
    <div className="card-foot">
      <Button disabled={isNewest} onClick={() => turnTo(null)}>
        {t('Newest attempts')}
      </Button>
      <Button disabled={next === null} onClick={() => turnTo(next)}>
        {t('Older attempts')}
      </Button>
    </div>
  );
}

function WhatNext({
  delivery: { status, endpointId, nextRetryAt, supersededById, cancelReason, exhausted },
}: {
  delivery: Delivery;
}): ReactNode {
  useTick();
  const { deliveriesPaused } = useAccount();
  const isAtPaused = useEndpoints().data?.data.some(({ id, paused }) => paused && id === endpointId);
  if ((status === 'PENDING' || status === 'FAILED') && (isAtPaused || deliveriesPaused)) {
    return (
      <Notice tone="neutral">
        {isAtPaused
          ? t('The endpoint is paused, so its deliveries wait.')
          : t('The account’s deliveries are paused, so this one waits.')}
      </Notice>
    );
  }
  if (status === 'FAILED' && nextRetryAt) {
    const when = Date.parse(nextRetryAt) > Date.now() ? formatRelative(nextRetryAt) : t('as soon as possible');
    return (
      <Notice tone="neutral" title={t('Next attempt {when}', { when })}>
        {t('Scheduled for {time}.', { time: formatTime(nextRetryAt) })}
      </Notice>
    );
  }
  if (status !== 'CANCELLED') return null;
  const successor = supersededById && (
    <Link className="button" to={path`/deliveries/${supersededById}`}>
      {t('Open the new delivery')}
    </Link>
  );
  return (
    <Notice
      tone={successor ? 'info' : 'neutral'}
      title={successor ? t('Moved to another endpoint') : t('No more attempts will be made')}
      action={successor}
    >
      {cancelReason
        ? explainCancellation(cancelReason)
        : exhausted && t('Every attempt failed. Mend the cause, then replay it.')}
    </Notice>
  );
}

function Destination({ delivery: { endpointId, endpoint, url } }: { delivery: DeliveryDetail }): ReactNode {
  if (!endpointId)
    return (
      <>
        {url} <Badge>webhook_url</Badge>
      </>
    );
  if (endpoint.status === 'DELETED')
    return (
      <>
        {url} <Badge>{t('Deleted')}</Badge>
      </>
    );
  return <Link to={path`/endpoints/${endpointId}`}>{endpoint.url}</Link>;
}

function Details({ delivery }: { delivery: DeliveryDetail }): ReactNode {
  const { dialect } = useAccount().brand;
  const { resourceId, externalId, attempts, maxAttempts } = delivery;
  return (
    <Card title={t('Details')}>
      <Facts
        facts={[
          [t('Endpoint'), <Destination delivery={delivery} />],
          [t('Amount'), dialect !== 'custom' && amountOf(delivery)],
          [t('Order'), externalId && <CopyableId value={externalId} />],
          [t('Payment'), resourceId && <CopyableId value={resourceId} />],
          [t('Event'), <CopyableId value={delivery.eventId} />],
          [t('Delivery'), <CopyableId value={delivery.id} />],
          [t('Attempts'), t('{attempts} of {maxAttempts}', { attempts, maxAttempts })],
          [t('Created'), <Time at={delivery.createdAt} />],
          [t('Delivered'), delivery.deliveredAt && <Time at={delivery.deliveredAt} />],
        ]}
      />
      {resourceId && (
        <Link to={withQuery('/deliveries', { q: resourceId })}>{t('All deliveries of this payment')}</Link>
      )}
    </Card>
  );
}

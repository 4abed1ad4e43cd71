import { Fragment, type ReactNode, useState } from 'react';
import { useRead } from '../../api/queries';
import type { Endpoint, EndpointActivity } from '../../api/types';
import { t } from '../../i18n';
import { formatCount, formatDuration, formatShare } from '../../lib/format';
import { Link } from '../../lib/router';
import { shortUrl, withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { CopyableId } from '../../ui/Copy';
import { Card, Chips, Facts, Page, Time, WrappingUrl } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { useAccount, useActivity, useCanReplay } from '../account';
import { RecentDeliveries } from '../deliveries/DeliveryTable';
import { CheckUpCard, TestCard } from './Diagnostics';
import { EndpointForm } from './EndpointForm';
import { HealthBadge } from './EndpointTable';
import { optionFieldsOf } from './options';
import { ExhaustedNotice, Recover } from './Recovery';
import { GraceNotice, RotateSecret } from './RotateSecret';
import { Activate, Deactivate, Delete, Pause } from './StatusDialogs';
import { modeLabel, retiredNames } from './subscription';

type Change =
  'edit' | 'replace-retired' | 'rotate' | 'recover' | 'pause' | 'resume' | 'activate' | 'deactivate' | 'delete';

export function EndpointPage({ id }: { id: string }): ReactNode {
  const { canManage } = useAccount().access;
  const canReplay = useCanReplay();
  const query = useRead<Endpoint>(`/v1/webhooks/endpoints/${id}`);
  const endpoint = query.data;
  const activity = useActivity(endpoint?.id);
  const [change, setChange] = useState<Change | null>(null);

  const actions = endpoint && canManage && (
    <>
      <Button onClick={() => setChange('edit')}>{t('Edit')}</Button>
      <Button onClick={() => setChange('rotate')}>{t('Rotate secret')}</Button>
      {endpoint.status === 'ACTIVE' && (
        <>
          <Button onClick={() => setChange('recover')}>{t('Recover')}</Button>
          {!endpoint.paused && <Button onClick={() => setChange('pause')}>{t('Pause')}</Button>}
        </>
      )}
      <Button onClick={() => setChange(endpoint.status === 'ACTIVE' ? 'deactivate' : 'activate')}>
        {endpoint.status === 'ACTIVE' ? t('Deactivate') : t('Activate')}
      </Button>
      <Button onClick={() => setChange('delete')}>{t('Delete')}</Button>
    </>
  );
  return (
    <Page
      back={['/endpoints', t('Endpoints')]}
      title={endpoint ? <WrappingUrl url={shortUrl(endpoint.url)} /> : t('Endpoint')}
      subtitle={
        endpoint && (
          <span className="row">
            <HealthBadge endpoint={endpoint} activity={activity} />
            {endpoint.description}
          </span>
        )
      }
      actions={actions}
    >
      <Loaded query={query}>
        {(endpoint) => (
          <>
            {endpoint.settling && (
              <Notice tone="info">{t('Queued deliveries are still following the last change.')}</Notice>
            )}
            {endpoint.paused && (
              <Notice
                tone="warn"
                title={t('This endpoint is paused')}
                action={canManage && <Button onClick={() => setChange('resume')}>{t('Resume')}</Button>}
              >
                {t('Its deliveries wait in the queue, and use no attempts.')}
              </Notice>
            )}
            {canReplay && <ExhaustedNotice endpoint={endpoint} cancelled={activity?.stats.CANCELLED ?? 0} />}
            <GraceNotice until={endpoint.secretGraceUntil} />
            <RetiredNotice endpoint={endpoint} onReplace={() => setChange('replace-retired')} />
            <div className="columns">
              <div className="stack">
                {canManage && (
                  // A result belongs to the URL, secret and options that gave it, so any change clears it.
                  <Fragment key={`${endpoint.updatedAt} ${endpoint.secretGraceUntil}`}>
                    <TestCard endpoint={endpoint} />
                    <CheckUpCard endpoint={endpoint} />
                  </Fragment>
                )}
                <Card
                  flush
                  title={t('Recent deliveries')}
                  actions={<Link to={withQuery('/deliveries', { endpointId: endpoint.id })}>{t('See all')}</Link>}
                >
                  <RecentDeliveries filters={{ endpointId: endpoint.id }} />
                </Card>
              </div>
              <Details endpoint={endpoint} activity={activity} />
            </div>
            {change && <ChangeDialog change={change} endpoint={endpoint} onClose={() => setChange(null)} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function RetiredNotice({ endpoint, onReplace }: { endpoint: Endpoint; onReplace(): void }): ReactNode {
  const { brand, access } = useAccount();
  const retired = retiredNames(brand, endpoint);
  if (retired.length === 0) return null;
  return (
    <Notice
      tone="warn"
      title={t('This endpoint uses retired event names')}
      action={access.canManage && <Button onClick={onReplace}>{t('Replace them')}</Button>}
    >
      <p>
        {t(
          'They are still delivered. Their replacements have another body and signature, so update your server first.',
        )}
      </p>
      <ul>
        {retired.map(([name, replacement]) => (
          <li key={name}>
            <code>{name}</code> → <code>{replacement}</code>
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function Details({ endpoint, activity }: { endpoint: Endpoint; activity?: EndpointActivity }): ReactNode {
  const { filter, headers, oauth2, tls, rateLimit, ordered } = endpoint;
  const hasAttempts = activity && activity.delivered + activity.failed > 0;
  return (
    <Card title={t('Details')}>
      <Facts
        facts={[
          [t('Failing since'), activity?.failingSince && <Time at={activity.failingSince} />],
          [
            t('Success in 24 hours'),
            hasAttempts && formatShare(activity.delivered, activity.delivered + activity.failed),
          ],
          [t('Response time'), hasAttempts && formatDuration(activity.averageDurationMs)],
          [t('Mode'), modeLabel(endpoint.mode)],
          [t('Events'), <Chips items={endpoint.events} />],
          [t('Filter'), filter && <Chips items={optionFieldsOf(endpoint).filter.map((pair) => pair.join(' = '))} />],
          [t('Extra headers'), headers && <Chips items={Object.keys(headers)} />],
          ['OAuth 2.0', oauth2?.tokenUrl],
          [
            'TLS',
            [tls?.certificate && t('Client certificate'), tls?.ca && t('Certificate authority')]
              .filter(Boolean)
              .join(', '),
          ],
          [t('Requests a second, at most'), rateLimit && formatCount(rateLimit)],
          [t('Order of arrival'), ordered && t('In order, for each payment')],
          ['ID', <CopyableId value={endpoint.id} />],
          [t('Created'), <Time at={endpoint.createdAt} />],
        ]}
      />
    </Card>
  );
}

function ChangeDialog({ change, ...props }: { change: Change; endpoint: Endpoint; onClose(): void }): ReactNode {
  const replacements = new Map(retiredNames(useAccount().brand, props.endpoint));
  switch (change) {
    case 'edit':
      return <EndpointForm {...props} />;
    case 'replace-retired': {
      const events = new Set(props.endpoint.events.map((name) => replacements.get(name) ?? name));
      return <EndpointForm {...props} proposedEvents={[...events]} />;
    }
    case 'rotate':
      return <RotateSecret {...props} />;
    case 'recover':
      return <Recover {...props} />;
    case 'pause':
    case 'resume':
      return <Pause {...props} paused={change === 'pause'} />;
    case 'activate':
      return <Activate {...props} />;
    case 'deactivate':
      return <Deactivate {...props} />;
    case 'delete':
      return <Delete {...props} />;
  }
}

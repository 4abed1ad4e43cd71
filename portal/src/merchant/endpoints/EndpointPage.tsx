import { type ReactNode, useState } from 'react';
import { CALM_MS, useRead } from '../../api/queries';
import type { Endpoint, EndpointActivity } from '../../api/types';
import { t } from '../../i18n';
import { formatDuration, formatShare } from '../../lib/format';
import { Link } from '../../lib/router';
import { path, shortUrl, withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { CopyableId } from '../../ui/Copy';
import { Card, Facts, Page, Time, WrappingUrl } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { toast } from '../../ui/Toasts';
import { useAccount, useActivity } from '../account';
import { RecentDeliveries } from '../deliveries/DeliveryTable';
import { CheckUpCard, TestCard } from './Diagnostics';
import { EndpointForm } from './EndpointForm';
import { HealthBadge } from './EndpointTable';
import { RotateSecret } from './RotateSecret';
import { Activate, Deactivate, Delete } from './StatusDialogs';
import { modeLabel, retiredNames } from './subscription';

type Change = 'edit' | 'replace-retired' | 'rotate' | 'activate' | 'deactivate' | 'delete';

export function EndpointPage({ id }: { id: string }): ReactNode {
  const { canManage } = useAccount().access;
  const query = useRead<Endpoint>(`/v1/webhooks/endpoints/${id}`, { refreshMs: CALM_MS });
  const endpoint = query.data;
  const activity = useActivity(endpoint?.id);
  const [change, setChange] = useState<Change | null>(null);

  const actions = endpoint && canManage && (
    <>
      <Button onClick={() => setChange('edit')}>{t('Edit')}</Button>
      <Button onClick={() => setChange('rotate')}>{t('Rotate secret')}</Button>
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
            <RetiredNotice endpoint={endpoint} onReplace={() => setChange('replace-retired')} />
            <div className="columns">
              {/* A result belongs to the URL that gave it. */}
              <div className="stack" key={endpoint.url}>
                {canManage && <TestCard endpoint={endpoint} />}
                {canManage && <CheckUpCard endpoint={endpoint} />}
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
  const hasAttempts = activity && activity.delivered + activity.failed > 0;
  const events = (
    <span className="chips">
      {endpoint.events.map((name) => (
        <code key={name}>{name}</code>
      ))}
    </span>
  );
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
          [t('Events'), events],
          ['ID', <CopyableId value={endpoint.id} />],
          [t('Created'), <Time at={endpoint.createdAt} />],
        ]}
      />
    </Card>
  );
}

function ChangeDialog({ change, ...props }: { change: Change; endpoint: Endpoint; onClose(): void }): ReactNode {
  const replacements = new Map(retiredNames(useAccount().brand, props.endpoint));
  function onSaved(): void {
    props.onClose();
    toast(t('Endpoint saved'));
  }
  switch (change) {
    case 'edit':
      return <EndpointForm {...props} onSaved={onSaved} />;
    case 'replace-retired': {
      const events = new Set(props.endpoint.events.map((name) => replacements.get(name) ?? name));
      return <EndpointForm {...props} proposedEvents={[...events]} onSaved={onSaved} />;
    }
    case 'rotate':
      return (
        <RotateSecret route={path`/v1/webhooks/endpoints/${props.endpoint.id}/rotate-secret`} onClose={props.onClose} />
      );
    case 'activate':
      return <Activate {...props} />;
    case 'deactivate':
      return <Deactivate {...props} />;
    case 'delete':
      return <Delete {...props} />;
  }
}

import { type ReactNode, useState } from 'react';
import { TenantContext, useRead, useWrite } from '../../api/queries';
import type { Account, Tenant } from '../../api/types';
import { t } from '../../i18n';
import { requiredError } from '../../i18n/errors';
import { asLastSeen, Link, useRoute } from '../../lib/router';
import { withQuery } from '../../lib/url';
import { AccountContext, useOverview } from '../../merchant/account';
import { RecentDeliveries } from '../../merchant/deliveries/DeliveryTable';
import { EndpointTable } from '../../merchant/endpoints/EndpointTable';
import { FailingNotices } from '../../merchant/overview/OverviewPage';
import { MerchantScreen } from '../../merchant/Portal';
import { Button } from '../../ui/Button';
import { CopyableId } from '../../ui/Copy';
import { Confirm, Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Fields';
import { Card, Facts, Page, Tabs, Time } from '../../ui/Layout';
import { Notice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { AuditPage } from '../AuditPage';
import { useMay } from '../role';
import { Keys } from './Keys';
import { PortalLinks } from './PortalLinks';
import { TenantBadge } from './TenantsPage';

/** Under its tabs are the merchant's own screens, which call the merchant's routes in this tenant's name. */
export function TenantPage({ id }: { id: string }): ReactNode {
  const query = useRead<Tenant>(`/admin/v1/tenants/${id}`);
  const tenant = query.data;
  if (!tenant) {
    return (
      <Page back={['/console/tenants', t('Tenants')]} title={t('Tenant')}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  }
  return (
    <TenantContext value={tenant.id}>
      <TenantScreens tenant={tenant} home={`/console/tenants/${id}`} />
    </TenantContext>
  );
}

function TenantScreens({ tenant, home }: { tenant: Tenant; home: string }): ReactNode {
  const account = useRead<Account>('/v1/account');
  const isOwner = useMay('own');
  const [, , , section = '', id] = useRoute().segments;
  function screen(): ReactNode {
    if (!section) return <Summary tenant={tenant} />;
    if (section === 'audit') return <AuditPage tenant={tenant.id} />;
    return <MerchantScreen key={`${section}/${id}`} section={section === 'activity' ? '' : section} id={id} />;
  }
  return (
    <>
      <div className="tenant-bar">
        <p className="hint">
          <Link to={asLastSeen('/console/tenants')}>{t('Tenants')}</Link> / {tenant.name}
        </p>
        <Tabs
          label={tenant.name}
          current={section ? `${home}/${section}` : home}
          tabs={[
            [home, t('Summary')],
            [`${home}/activity`, t('Activity')],
            [`${home}/endpoints`, t('Endpoints')],
            [`${home}/deliveries`, t('Deliveries')],
            isOwner && [`${home}/audit`, t('Audit trail')],
          ]}
        />
      </div>
      <Loaded query={account}>{(data) => <AccountContext value={data}>{screen()}</AccountContext>}</Loaded>
    </>
  );
}

type Change = 'rename' | 'suspend' | 'reactivate' | 'pause' | 'resume';

function Summary({ tenant }: { tenant: Tenant }): ReactNode {
  const { id, name, brand, status, deliveriesPaused, createdAt } = tenant;
  const route = `/admin/v1/tenants/${encodeURIComponent(id)}`;
  const isOwner = useMay('own');
  const isReserved = id === 'operator';
  const overview = useOverview(24, 'all').data;
  const [change, setChange] = useState<Change | null>(null);
  const offer = (change: Change, label: string): ReactNode => (
    <Button onClick={() => setChange(change)}>{label}</Button>
  );
  return (
    <Page
      title={name}
      badges={<TenantBadge tenant={tenant} />}
      actions={
        <>
          <Link className="button" to={withQuery('/console/timeline', { tenant: id })}>
            {t('Trace a payment')}
          </Link>
          {isOwner && offer('rename', t('Rename'))}
          {isOwner &&
            (deliveriesPaused ? offer('resume', t('Resume deliveries')) : offer('pause', t('Pause deliveries')))}
          {isOwner &&
            !isReserved &&
            (status === 'ACTIVE' ? offer('suspend', t('Suspend')) : offer('reactivate', t('Reactivate')))}
        </>
      }
    >
      {isReserved && (
        <Notice tone="info">{t('Alerts are the events of this reserved tenant. Add an endpoint to get them.')}</Notice>
      )}
      {overview && <FailingNotices overview={overview} />}
      <Card flush title={t('Endpoint health')}>
        <EndpointTable activity={overview?.endpoints} />
      </Card>
      <div className="columns">
        <div className="stack">
          <Card flush title={t('Recent deliveries')} actions={<Link to="/deliveries">{t('See all')}</Link>}>
            <RecentDeliveries />
          </Card>
          {(isOwner || !isReserved) && <PortalLinks route={`${route}/portal-links`} />}
          {isOwner && <Keys route={`${route}/keys`} />}
        </div>
        <Card title={t('Details')}>
          <Facts
            facts={[
              ['ID', <CopyableId value={id} />],
              [t('Brand'), brand],
              [t('Created'), <Time at={createdAt} />],
            ]}
          />
        </Card>
      </div>
      {change === 'rename' && <Rename route={route} name={name} onClose={() => setChange(null)} />}
      {change && change !== 'rename' && <StatusChange change={change} route={route} onClose={() => setChange(null)} />}
    </Page>
  );
}

interface ChangeProps {
  route: string;
  onClose(): void;
}

function Rename({ route, onClose, ...stored }: ChangeProps & { name: string }): ReactNode {
  const [name, setName] = useState(stored.name);
  const write = useWrite(() => ['PATCH', route, { name }], onClose);
  return (
    <Dialog title={t('Rename this tenant')} onClose={onClose} submit={{ label: t('Save'), write, fields: ['name'] }}>
      <TextField label={t('Name')} value={name} onChange={setName} error={requiredError(write.error, 'name', name)} />
    </Dialog>
  );
}

function StatusChange({ change, route, onClose }: ChangeProps & { change: Exclude<Change, 'rename'> }): ReactNode {
  const changes: Record<typeof change, [title: string, label: string, effect: string, body: object]> = {
    suspend: [
      t('Suspend this tenant?'),
      t('Suspend'),
      t(
        'Its keys and portal links stop working. Its events are still recorded, and their deliveries wait without using attempts.',
      ),
      { status: 'SUSPENDED' },
    ],
    reactivate: [
      t('Reactivate this tenant?'),
      t('Reactivate'),
      t('Its keys work again, and the deliveries that were waiting go out.'),
      { status: 'ACTIVE' },
    ],
    pause: [
      t('Pause this tenant’s deliveries?'),
      t('Pause deliveries'),
      t('They wait without using attempts. Its keys and reports go on working.'),
      { deliveriesPaused: true },
    ],
    resume: [
      t('Resume this tenant’s deliveries?'),
      t('Resume deliveries'),
      t('The deliveries that were waiting go out.'),
      { deliveriesPaused: false },
    ],
  };
  const [title, label, effect, body] = changes[change];
  return (
    <Confirm title={title} label={label} danger={change === 'suspend'} call={['PATCH', route, body]} onClose={onClose}>
      <p>{effect}</p>
    </Confirm>
  );
}

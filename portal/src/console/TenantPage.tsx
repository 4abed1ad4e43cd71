import { type ReactNode, useState } from 'react';
import { request } from '../api/client';
import { useRead } from '../api/queries';
import type { Tenant } from '../api/types';
import { t } from '../i18n';
import { Link } from '../lib/router';
import { withQuery } from '../lib/url';
import { Button } from '../ui/Button';
import { CopyableId } from '../ui/Copy';
import { Confirm } from '../ui/Dialog';
import { Card, Facts, Page, Time } from '../ui/Layout';
import { Notice } from '../ui/Notice';
import { Loaded } from '../ui/States';
import { Keys } from './Keys';
import { PortalLinks } from './PortalLinks';
import { TenantBadge } from './TenantsPage';

export function TenantPage({ id }: { id: string }): ReactNode {
  const route = `/admin/v1/tenants/${id}`;
  const query = useRead<Tenant>(route);
  const tenant = query.data;
  const [nextStatus, setNextStatus] = useState<Tenant['status'] | null>(null);
  const isActive = tenant?.status === 'ACTIVE';
  const confirmation = {
    action: () => request('PATCH', route, { body: { status: nextStatus } }),
    onClose: () => setNextStatus(null),
  };

  return (
    <Page
      back={['/console/tenants', t('Tenants')]}
      title={tenant?.name ?? t('Tenant')}
      badges={tenant && <TenantBadge tenant={tenant} />}
      actions={
        tenant && (
          <>
            <Link className="button" to={withQuery('/console/timeline', { tenant: tenant.id })}>
              {t('Trace a payment')}
            </Link>
            <Button onClick={() => setNextStatus(isActive ? 'SUSPENDED' : 'ACTIVE')}>
              {isActive ? t('Suspend') : t('Reactivate')}
            </Button>
          </>
        )
      }
    >
      <Loaded query={query}>
        {({ id, brand, createdAt }) => (
          <div className="columns">
            <div className="stack">
              {id === 'operator' && (
                <Notice tone="info">
                  {t('Alerts are the events of this reserved tenant. Open its portal and add an endpoint to get them.')}
                </Notice>
              )}
              <PortalLinks route={`${route}/portal-links`} />
              <Keys route={`${route}/keys`} />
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
        )}
      </Loaded>
      {nextStatus === 'SUSPENDED' && (
        <Confirm title={t('Suspend this tenant?')} label={t('Suspend')} danger {...confirmation}>
          <p>
            {t(
              'Its keys and portal links stop working. Its events are still recorded, and their deliveries wait without using attempts.',
            )}
          </p>
        </Confirm>
      )}
      {nextStatus === 'ACTIVE' && (
        <Confirm title={t('Reactivate this tenant?')} label={t('Reactivate')} {...confirmation}>
          <p>{t('Its keys work again, and the deliveries that were waiting go out.')}</p>
        </Confirm>
      )}
    </Page>
  );
}

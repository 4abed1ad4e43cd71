import { type ReactNode, useEffect, useLayoutEffect } from 'react';
import { onSessionEnd, queryClient, useRead } from '../api/queries';
import { portalToken } from '../api/session';
import type { Account } from '../api/types';
import { t } from '../i18n';
import { formatRelative } from '../lib/format';
import { ROOT } from '../lib/root';
import { Link, useRoute } from '../lib/router';
import { applyBrand } from '../lib/theme';
import { useTick } from '../ui/Layout';
import { Badge, Notice } from '../ui/Notice';
import { Gate, Shell } from '../ui/Shell';
import { Loaded, NoSuchPage } from '../ui/States';
import { AccountContext } from './account';
import { MerchantAuditPage } from './audit/AuditList';
import { CatalogPage } from './catalog/CatalogPage';
import { DeliveriesPage } from './deliveries/DeliveriesPage';
import { DeliveryPage } from './deliveries/DeliveryPage';
import { EndpointPage } from './endpoints/EndpointPage';
import { EndpointsPage } from './endpoints/EndpointsPage';
import { OverviewPage } from './overview/OverviewPage';
import { SandboxPage } from './sandbox/SandboxPage';

const ACCOUNT = '/v1/account';

export function Portal(): ReactNode {
  if (portalToken.get()) return <SignedIn />;
  return (
    <Gate icon="lock" title={t('Open the portal from your dashboard')}>
      <p className="muted">{t('This page opens through a personal link, which your payment provider gives you.')}</p>
      <Link to="/console">{t('Operator? Go to the console')}</Link>
      <a href={`${ROOT}/docs`}>{t('API reference')}</a>
    </Gate>
  );
}

function SignedIn(): ReactNode {
  const query = useRead<Account>(ACCOUNT);
  const [section = '', id] = useRoute().segments;
  const { data: account, error } = query;
  const isRefused = error?.endsSession;
  // Another read may be the first to be turned down. The account's own answer then decides which screen shows.
  useEffect(() => {
    const queryKey = ['read', undefined, ACCOUNT];
    if (!isRefused) return onSessionEnd(() => queryClient.refetchQueries({ queryKey }, { cancelRefetch: false }));
  }, [isRefused]);
  useLayoutEffect(() => {
    if (account) applyBrand(account.brand.color, account.brand.logo);
  }, [account]);

  if (error?.body.code === 'TENANT_SUSPENDED') {
    return (
      <Gate icon="lock" title={t('This account is suspended')}>
        <p className="muted">{t('Its deliveries wait until it is active again. Contact your payment provider.')}</p>
      </Gate>
    );
  }
  if (isRefused) {
    return (
      <Gate icon="clock" title={t('This link has expired')}>
        <p className="muted">
          {t(
            'Portal links last a short while. Open the portal from your dashboard again for a new one. Your webhooks are not affected.',
          )}
        </p>
      </Gate>
    );
  }
  if (!account) {
    return (
      <main className="page">
        <Loaded query={query}>{() => null}</Loaded>
      </main>
    );
  }
  const { canManage, expiresAt } = account.access;
  return (
    <AccountContext value={account}>
      <Shell
        name={account.brand.name}
        detail={account.name}
        logo={account.brand.logo}
        current={`/${section}`}
        sections={[
          { to: '/', icon: 'chart', label: t('Overview') },
          { to: '/endpoints', icon: 'plug', label: t('Endpoints') },
          { to: '/deliveries', icon: 'send', label: t('Deliveries') },
          { to: '/sandbox', icon: 'flask', label: t('Sandbox'), keepsQuery: true },
          { to: '/events', icon: 'book', label: t('Events') },
          { to: '/audit', icon: 'list', label: t('Audit trail') },
        ]}
        footer={
          <>
            {!canManage && <Badge tone="info">{t('Read-only')}</Badge>}
            {expiresAt && <LinkExpiry at={expiresAt} />}
          </>
        }
      >
        {account.deliveriesPaused && (
          <div className="page banner">
            <Notice tone="warn" role="status" title={t('Deliveries paused')}>
              {t('Your payment provider has paused them. They wait without using attempts, and none is lost.')}
            </Notice>
          </div>
        )}
        <MerchantScreen key={`${section}/${id}`} section={section} id={id} />
      </Shell>
    </AccountContext>
  );
}

function LinkExpiry({ at }: { at: string }): ReactNode {
  useTick();
  return <p className="hint">{t('This link expires {when}', { when: formatRelative(at) })}</p>;
}

/** The console shows these too, under a tenant's page. */
export function MerchantScreen({ section, id }: { section: string; id?: string }): ReactNode {
  switch (section) {
    case '':
      return <OverviewPage />;
    case 'endpoints':
      return id ? <EndpointPage id={id} /> : <EndpointsPage />;
    case 'deliveries':
      return id ? <DeliveryPage id={id} /> : <DeliveriesPage />;
    case 'sandbox':
      return <SandboxPage />;
    case 'events':
      return <CatalogPage />;
    case 'audit':
      return <MerchantAuditPage />;
    default:
      return <NoSuchPage home="/" />;
  }
}

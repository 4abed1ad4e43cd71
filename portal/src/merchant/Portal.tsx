import { type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import type { ApiError } from '../api/client';
import { onSessionEnd, useRead } from '../api/queries';
import { portalToken } from '../api/session';
import type { Account } from '../api/types';
import { t } from '../i18n';
import { formatRelative } from '../lib/format';
import { Link, useRoute } from '../lib/router';
import { applyBrand } from '../lib/theme';
import { Badge } from '../ui/Notice';
import { Gate, Shell } from '../ui/Shell';
import { Loaded, NoSuchPage } from '../ui/States';
import { AccountContext } from './account';
import { CatalogPage } from './catalog/CatalogPage';
import { DeliveriesPage } from './deliveries/DeliveriesPage';
import { DeliveryPage } from './deliveries/DeliveryPage';
import { EndpointPage } from './endpoints/EndpointPage';
import { EndpointsPage } from './endpoints/EndpointsPage';
import { OverviewPage } from './overview/OverviewPage';
import { SandboxPage } from './sandbox/SandboxPage';

const ACCOUNT_REFRESH_MS = 60_000;

export function Portal(): ReactNode {
  const [refusal, setRefusal] = useState<ApiError | null>(null);
  useEffect(() => onSessionEnd(setRefusal), []);

  if (!portalToken.get()) {
    return (
      <Gate icon="lock" title={t('Open the portal from your dashboard')}>
        <p className="muted">{t('This page opens through a personal link, which your payment provider gives you.')}</p>
        <Link to="/console">{t('Operator? Go to the console')}</Link>
      </Gate>
    );
  }
  if (refusal?.body.code === 'TENANT_SUSPENDED') {
    return (
      <Gate icon="lock" title={t('This account is suspended')}>
        <p className="muted">{t('Its deliveries wait until it is active again. Contact your payment provider.')}</p>
      </Gate>
    );
  }
  if (refusal) {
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
  return <SignedIn />;
}

function SignedIn(): ReactNode {
  const query = useRead<Account>('/v1/account', { refreshMs: ACCOUNT_REFRESH_MS });
  const [section = '', id] = useRoute().segments;
  const account = query.data;
  useLayoutEffect(() => {
    if (account) applyBrand(account.brand.color, account.brand.logo);
  }, [account]);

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
          { to: '/sandbox', icon: 'flask', label: t('Sandbox') },
          { to: '/events', icon: 'book', label: t('Events') },
        ]}
        footer={
          <>
            {!canManage && <Badge tone="info">{t('Read-only')}</Badge>}
            {expiresAt && <p className="hint">{t('This link expires {when}', { when: formatRelative(expiresAt) })}</p>}
          </>
        }
      >
        <Screen key={`${section}/${id}`} section={section} id={id} />
      </Shell>
    </AccountContext>
  );
}

function Screen({ section, id }: { section: string; id?: string }): ReactNode {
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
    default:
      return <NoSuchPage home="/" />;
  }
}

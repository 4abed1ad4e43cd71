import { type ReactNode, useEffect } from 'react';
import { onSessionEnd, queryClient } from '../api/queries';
import { adminKey } from '../api/session';
import { t } from '../i18n';
import { useRoute } from '../lib/router';
import { useStore } from '../lib/store';
import { Button } from '../ui/Button';
import { Shell } from '../ui/Shell';
import { NoSuchPage } from '../ui/States';
import { OperationsPage } from './OperationsPage';
import { PixPage } from './PixPage';
import { ProvidersPage } from './ProvidersPage';
import { SignIn } from './SignIn';
import { TenantPage } from './TenantPage';
import { TenantsPage } from './TenantsPage';
import { TimelinePage } from './TimelinePage';

function signOut(): void {
  adminKey.set('');
  queryClient.clear();
}

export default function Console(): ReactNode {
  const key = useStore(adminKey);
  const [, section, id] = useRoute().segments;
  useEffect(() => onSessionEnd(signOut), []);

  if (!key) return <SignIn />;
  return (
    <Shell
      name="Arauto"
      detail={t('Operator console')}
      current={section ? `/console/${section}` : '/console'}
      sections={[
        { to: '/console', icon: 'chart', label: t('Overview') },
        { to: '/console/tenants', icon: 'store', label: t('Tenants') },
        { to: '/console/timeline', icon: 'search', label: t('Timeline') },
        { to: '/console/providers', icon: 'plug', label: t('Providers') },
        { to: '/console/pix', icon: 'pix', label: 'Pix' },
      ]}
      footer={
        <Button variant="quiet" icon="exit" onClick={signOut}>
          {t('Sign out')}
        </Button>
      }
    >
      <Screen key={`${section}/${id}`} section={section} id={id} />
    </Shell>
  );
}

function Screen({ section, id }: { section?: string; id?: string }): ReactNode {
  switch (section) {
    case undefined:
      return <OperationsPage />;
    case 'tenants':
      return id ? <TenantPage id={id} /> : <TenantsPage />;
    case 'timeline':
      return <TimelinePage />;
    case 'providers':
      return <ProvidersPage />;
    case 'pix':
      return <PixPage />;
    default:
      return <NoSuchPage home="/console" />;
  }
}

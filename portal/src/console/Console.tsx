import { type ReactNode, useEffect } from 'react';
import { onSessionEnd, queryClient, useRead } from '../api/queries';
import { adminKey } from '../api/session';
import type { Me } from '../api/types';
import { t } from '../i18n';
import { useRoute } from '../lib/router';
import { useStore } from '../lib/store';
import { Button } from '../ui/Button';
import { Card, Page } from '../ui/Layout';
import { type Section, Shell } from '../ui/Shell';
import { Empty, Loaded, NoSuchPage } from '../ui/States';
import { AllDeliveriesPage } from './AllDeliveriesPage';
import { AuditPage } from './AuditPage';
import { DeskPage } from './desk/DeskPage';
import { OperationsPage } from './OperationsPage';
import { PrivacyPage } from './PrivacyPage';
import { ProvidersPage } from './providers/ProvidersPage';
import { type Ability, describeRoles, may, RoleContext } from './role';
import { SignIn } from './SignIn';
import { StaffKeysPage } from './StaffKeysPage';
import { SearchBox, SearchPage } from './search/SearchPage';
import { TenantPage } from './tenants/TenantPage';
import { TenantsPage } from './tenants/TenantsPage';

interface Screen extends Omit<Section, 'to'> {
  /** Its address after /console. */
  name: string;
  /** Any one of these opens it. */
  needs: Ability[];
  show(id: string | undefined): ReactNode;
}

const screens = (): Screen[] => [
  { name: '', icon: 'chart', label: t('Overview'), needs: ['overview'], show: () => <OperationsPage /> },
  {
    name: 'tenants',
    icon: 'store',
    label: t('Tenants'),
    needs: ['read', 'createTenants'],
    show: (id) => (id ? <TenantPage key={id} id={id} /> : <TenantsPage />),
  },
  { name: 'deliveries', icon: 'send', label: t('Deliveries'), needs: ['read'], show: () => <AllDeliveriesPage /> },
  { name: 'pix', icon: 'pix', label: t('Pix desk'), needs: ['read'], show: (tab) => <DeskPage tab={tab} /> },
  { name: 'timeline', icon: 'search', label: t('Timeline'), needs: ['read'], show: () => <SearchPage /> },
  { name: 'providers', icon: 'plug', label: t('Providers'), needs: ['own'], show: () => <ProvidersPage /> },
  { name: 'privacy', icon: 'shield', label: t('Personal data'), needs: ['own'], show: () => <PrivacyPage /> },
  { name: 'keys', icon: 'key', label: t('Staff keys'), needs: ['own'], show: () => <StaffKeysPage /> },
  { name: 'audit', icon: 'list', label: t('Audit trail'), needs: ['own'], show: () => <AuditPage /> },
];

const addressOf = (name: string): string => (name ? `/console/${name}` : '/console');

function signOut(): void {
  adminKey.set('');
  queryClient.clear();
}

export default function Console(): ReactNode {
  useEffect(() => onSessionEnd(({ status }) => status === 401 && signOut()), []);
  return useStore(adminKey) ? <SignedIn /> : <SignIn />;
}

function SignedIn(): ReactNode {
  const query = useRead<Me>('/admin/v1/me');
  const [, asked, id] = useRoute().segments;
  if (!query.data) {
    return (
      <main className="page">
        <Loaded query={query}>{() => null}</Loaded>
      </main>
    );
  }
  const { name, role } = query.data;
  const allowed = screens().filter(({ needs }) => needs.some((ability) => may(role, ability)));
  const current = asked ?? allowed[0]?.name ?? '';
  const exists = screens().some((screen) => screen.name === current);
  const screen = allowed.find((screen) => screen.name === current);
  return (
    <RoleContext value={role}>
      <Shell
        name="Arauto"
        detail={t('Operator console')}
        current={addressOf(current)}
        sections={allowed.map(({ name, icon, label }) => ({ to: addressOf(name), icon, label }))}
        toolbar={may(role, 'read') && <SearchBox />}
        footer={
          <>
            <p className="hint">
              {name} · {describeRoles()[role][0]}
            </p>
            <Button variant="quiet" icon="exit" onClick={signOut}>
              {t('Sign out')}
            </Button>
          </>
        }
      >
        {screen?.show(id) ??
          (exists ? <BeyondRole reach={describeRoles()[role][1]} /> : <NoSuchPage home="/console" />)}
      </Shell>
    </RoleContext>
  );
}

function BeyondRole({ reach }: { reach: string }): ReactNode {
  return (
    <Page title={t('Operator console')}>
      <Card flush>
        <Empty icon="lock" title={t('Your role does not allow this.')}>
          {reach}
        </Empty>
      </Card>
    </Page>
  );
}

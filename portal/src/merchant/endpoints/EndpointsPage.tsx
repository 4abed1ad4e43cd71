import { type ReactNode, useState } from 'react';
import type { CreatedEndpoint } from '../../api/types';
import { t } from '../../i18n';
import { navigate, useRoute } from '../../lib/router';
import { path } from '../../lib/url';
import { Button } from '../../ui/Button';
import { ShownOnce } from '../../ui/Dialog';
import { Card, Page } from '../../ui/Layout';
import { useAccount, useOverview } from '../account';
import { EndpointForm } from './EndpointForm';
import { EndpointTable } from './EndpointTable';
import { RotateSecret } from './RotateSecret';

export function EndpointsPage(): ReactNode {
  const { access } = useAccount();
  const isAdding = Boolean(useRoute().query.new) && access.canManage;
  const [created, setCreated] = useState<CreatedEndpoint | null>(null);
  const [isRotating, setRotating] = useState(false);
  const overview = useOverview();
  const closeForm = (): void => navigate('/endpoints', { replace: true });

  return (
    <Page
      title={t('Endpoints')}
      subtitle={t('The URLs that receive your events. Figures cover the last 24 hours.')}
      actions={
        access.canManage && (
          <Button variant="primary" icon="plus" onClick={() => navigate('/endpoints?new=1', { replace: true })}>
            {t('New endpoint')}
          </Button>
        )
      }
    >
      <Card flush>
        <EndpointTable activity={overview.data?.endpoints} />
      </Card>
      {access.canManage && access.mode === 'live' && (
        <Card
          title={t('A URL for one payment')}
          actions={<Button onClick={() => setRotating(true)}>{t('Rotate the account secret')}</Button>}
        >
          <p className="muted">
            {t(
              'A payment created with webhook_url sends its events there instead. They are signed with the secret of your oldest active live endpoint or, if you have none, with the account secret.',
            )}
          </p>
        </Card>
      )}
      {isAdding && (
        <EndpointForm
          onClose={closeForm}
          onSaved={(endpoint) => {
            closeForm();
            setCreated(endpoint as CreatedEndpoint);
          }}
        />
      )}
      {created && (
        <ShownOnce
          title={t('Endpoint created')}
          secrets={[[t('Signing secret'), created.secret]]}
          onClose={() => navigate(path`/endpoints/${created.id}`)}
        >
          <p>{t('Your server needs this secret to verify that each delivery comes from us.')}</p>
        </ShownOnce>
      )}
      {isRotating && <RotateSecret route="/v1/webhooks/rotate-secret" onClose={() => setRotating(false)} />}
    </Page>
  );
}

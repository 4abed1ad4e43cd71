import { type ReactNode, useState } from 'react';
import { t } from '../../i18n';
import { changeQuery, useRoute } from '../../lib/router';
import { Button } from '../../ui/Button';
import { Card, Page } from '../../ui/Layout';
import { useAccount, useOverview } from '../account';
import { EndpointForm } from './EndpointForm';
import { EndpointTable } from './EndpointTable';
import { GraceNotice, RotateSecret } from './RotateSecret';

export function EndpointsPage(): ReactNode {
  const { access, secretGraceUntil } = useAccount();
  const isAdding = Boolean(useRoute().query.new) && access.canManage;
  const [isRotating, setRotating] = useState(false);
  const overview = useOverview(24, 'all');

  return (
    <Page
      title={t('Endpoints')}
      subtitle={t('The URLs that receive your events. Figures cover the last 24 hours.')}
      actions={
        access.canManage && (
          <Button variant="primary" icon="plus" onClick={() => changeQuery({ new: 1 })}>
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
              'A payment created with webhook_url sends its events there instead. They are signed with the secret of your oldest active live endpoint. If you have none, or once it has signed one, the account secret signs them.',
            )}
          </p>
          <GraceNotice until={secretGraceUntil} />
        </Card>
      )}
      {isAdding && <EndpointForm onClose={() => changeQuery({ new: null })} />}
      {isRotating && <RotateSecret onClose={() => setRotating(false)} />}
    </Page>
  );
}

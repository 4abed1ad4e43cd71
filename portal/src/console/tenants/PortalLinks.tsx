import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/queries';
import type { PortalLink } from '../../api/types';
import { t } from '../../i18n';
import { formatTime } from '../../lib/format';
import { Button } from '../../ui/Button';
import { Secret } from '../../ui/Copy';
import { Confirm } from '../../ui/Dialog';
import { Select } from '../../ui/Fields';
import { Icon } from '../../ui/Icon';
import { Card } from '../../ui/Layout';
import { Refusal } from '../../ui/Notice';
import { toast } from '../../ui/Toasts';
import { useMay } from '../role';

type Access = 'manage' | 'read';

export function PortalLinks({ route }: { route: string }): ReactNode {
  const isOwner = useMay('own');
  const mayWrite = useMay('writableLinks');
  const [access, setAccess] = useState<Access>(mayWrite ? 'manage' : 'read');
  const [lifetime, setLifetime] = useState('3600');
  const [isEnding, setEnding] = useState(false);
  const create = useWrite<PortalLink, Access>((access) => [
    'POST',
    route,
    { canManage: access === 'manage', expiresInSeconds: Number(lifetime) },
  ]);
  const link = create.data;
  const names = { manage: t('Read and write'), read: t('Read-only') };
  const offered: Access[] = mayWrite ? ['manage', 'read'] : ['read'];

  function onEnded(): void {
    create.reset();
    toast(t('All links were ended'));
  }

  return (
    <Card
      title={t('Portal links')}
      actions={isOwner && <Button onClick={() => setEnding(true)}>{t('End all links')}</Button>}
    >
      <div className="inline-form">
        <Select
          label={t('Access')}
          value={access}
          onChange={setAccess}
          options={offered.map((each) => [each, names[each]])}
        />
        <Select
          label={t('Expires')}
          value={lifetime}
          onChange={setLifetime}
          options={[
            ['3600', t('In 1 hour')],
            ['86400', t('In 24 hours')],
            ['604800', t('In 7 days')],
          ]}
        />
        <Button variant={link ? 'plain' : 'primary'} busy={create.isPending} onClick={() => create.run(access)}>
          {t('Create link')}
        </Button>
      </div>
      <Refusal error={create.error} />
      {link && (
        <>
          <Secret
            label={`${names[create.input ?? access]}: ${t('anyone with this link gets in until {time}', { time: formatTime(link.expiresAt) })}`}
            value={link.url}
          />
          <div>
            <a className="button primary" href={link.url} target="_blank" rel="noreferrer">
              <Icon name="external" />
              {t('Open their portal')}
            </a>
          </div>
        </>
      )}
      {isEnding && (
        <Confirm
          title={t('End all portal links?')}
          label={t('End all links')}
          danger
          call={['DELETE', route]}
          onDone={onEnded}
          onClose={() => setEnding(false)}
        >
          <p>{t('Anyone who has this tenant’s portal open will need a new link.')}</p>
        </Confirm>
      )}
    </Card>
  );
}

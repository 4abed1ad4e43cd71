import { type ReactNode, useState } from 'react';
import { request } from '../api/client';
import { useWrite } from '../api/queries';
import type { PortalLink } from '../api/types';
import { t } from '../i18n';
import { formatTime } from '../lib/format';
import { Button } from '../ui/Button';
import { Secret } from '../ui/Copy';
import { Confirm } from '../ui/Dialog';
import { Select } from '../ui/Fields';
import { Icon } from '../ui/Icon';
import { Card } from '../ui/Layout';
import { Refusal } from '../ui/Notice';
import { toast } from '../ui/Toasts';

export function PortalLinks({ route }: { route: string }): ReactNode {
  const [access, setAccess] = useState('manage');
  const [lifetime, setLifetime] = useState('3600');
  const [isEnding, setEnding] = useState(false);
  const create = useWrite(() =>
    request<PortalLink>('POST', route, {
      body: { canManage: access === 'manage', expiresInSeconds: Number(lifetime) },
    }),
  );
  const link = create.data;

  async function endAll(): Promise<void> {
    await request('DELETE', route);
    create.reset();
    toast(t('All links were ended'));
  }

  return (
    <Card title={t('Portal links')} actions={<Button onClick={() => setEnding(true)}>{t('End all links')}</Button>}>
      <div className="inline-form">
        <Select
          label={t('Access')}
          value={access}
          onChange={setAccess}
          options={[
            ['manage', t('Read and write')],
            ['read', t('Read-only')],
          ]}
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
        <Button variant={link ? 'plain' : 'primary'} busy={create.isPending} onClick={() => create.mutate()}>
          {t('Create link')}
        </Button>
      </div>
      <Refusal error={create.error} />
      {link && (
        <>
          <Secret
            label={t('Anyone with this link gets in until {time}', { time: formatTime(link.expiresAt) })}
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
          action={endAll}
          onClose={() => setEnding(false)}
        >
          <p>{t('Anyone who has this tenant’s portal open will need a new link.')}</p>
        </Confirm>
      )}
    </Card>
  );
}

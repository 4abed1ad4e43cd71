import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../../api/queries';
import type { CreatedProvider, Provider, ProviderList } from '../../api/types';
import { t } from '../../i18n';
import { Link } from '../../lib/router';
import { path, withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { CopyableId } from '../../ui/Copy';
import { Confirm, Dialog } from '../../ui/Dialog';
import { GraceSelect } from '../../ui/GraceSelect';
import { Card, Chips, Facts, Page, RelativeTime } from '../../ui/Layout';
import { Badge, Notice } from '../../ui/Notice';
import { Empty, Loaded } from '../../ui/States';
import { providerKinds } from './kinds';
import { ProviderForm, showCallbackUrl } from './ProviderForm';

type Change = { action: 'create' } | { action: 'edit' | 'rotate' | 'revoke'; provider: Provider };

export function ProvidersPage(): ReactNode {
  const providers = useRead<ProviderList>('/admin/v1/providers');
  const [change, setChange] = useState<Change>();
  const onClose = (): void => setChange(undefined);
  return (
    <Page
      title={t('Providers')}
      subtitle={t('The payment providers that post Pix callbacks here.')}
      actions={
        <Button variant="primary" icon="plus" onClick={() => setChange({ action: 'create' })}>
          {t('New provider')}
        </Button>
      }
    >
      <Loaded query={providers}>
        {({ data }) =>
          data.length === 0 ? (
            <Card flush>
              <Empty icon="plug" title={t('No providers yet')}>
                {t('Each provider gets a secret URL to register as its Pix webhook.')}
              </Empty>
            </Card>
          ) : (
            data.map((provider) => <ProviderCard key={provider.id} provider={provider} onChange={setChange} />)
          )
        }
      </Loaded>
      {change?.action === 'create' && <ProviderForm onClose={onClose} />}
      {change?.action === 'edit' && <ProviderForm provider={change.provider} onClose={onClose} />}
      {change?.action === 'rotate' && <RotateUrl provider={change.provider} onClose={onClose} />}
      {change?.action === 'revoke' && (
        <Confirm
          title={t('Revoke this provider?')}
          label={t('Revoke')}
          danger
          call={['DELETE', path`/admin/v1/providers/${change.provider.id}`]}
          onClose={onClose}
        >
          <p>
            {t(
              'Callbacks from {name} will be refused, and its waiting Pix are held on the desk. If its URL has leaked, rotate that instead.',
              { name: change.provider.name },
            )}
          </p>
        </Confirm>
      )}
    </Page>
  );
}

function ProviderCard({ provider, onChange }: { provider: Provider; onChange(change: Change): void }): ReactNode {
  const { id, name, kind, hasSecret, pixKeys, lastCallbackAt, rejectedCallbacks } = provider;
  const [kindName, secretHint] = providerKinds()[kind];
  const offers = [
    ['edit', t('Edit')],
    ['rotate', t('Rotate URL')],
    ['revoke', t('Revoke')],
  ] as const;
  return (
    <Card
      title={name}
      actions={offers.map(([action, label]) => (
        <Button key={action} onClick={() => onChange({ action, provider })}>
          {label} <span className="unseen">{name}</span>
        </Button>
      ))}
    >
      <div className="spread">
        <Facts
          facts={[
            [t('Kind'), kindName],
            [
              t('Secret'),
              secretHint &&
                (hasSecret ? (
                  <Badge tone="good">{t('Checked on each callback')}</Badge>
                ) : (
                  <Badge tone="warn">{t('None: the URL alone')}</Badge>
                )),
            ],
            [t('Pix keys'), pixKeys.length > 0 ? <Chips items={pixKeys} /> : t('Any')],
            [t('Last callback'), lastCallbackAt ? <RelativeTime at={lastCallbackAt} /> : t('Never')],
            [t('Rejected callbacks'), rejectedCallbacks > 0 && <Badge tone="bad">{rejectedCallbacks}</Badge>],
            ['ID', <CopyableId value={id} />],
          ]}
        />
      </div>
      <div>
        <Link to={withQuery('/console/pix', { provider: id })}>{t('See its Pix')}</Link>
      </div>
    </Card>
  );
}

function RotateUrl({ provider, onClose }: { provider: Provider; onClose(): void }): ReactNode {
  const [graceSeconds, setGraceSeconds] = useState(3600);
  const write = useWrite<CreatedProvider>(
    () => ['POST', path`/admin/v1/providers/${provider.id}/rotate-url`, { graceSeconds }],
    ({ url }) => {
      onClose();
      showCallbackUrl(t('URL rotated'), url);
    },
  );
  return (
    <Dialog title={t('Rotate URL')} onClose={onClose} submit={{ label: t('Rotate URL'), write }}>
      <p>
        {t(
          '{name} gets a new URL, and its charges stay bound to it. An older URL that is still in its grace period stops at once.',
          { name: provider.name },
        )}
      </p>
      <GraceSelect label={t('The current URL stops working')} seconds={graceSeconds} onChange={setGraceSeconds} />
      {graceSeconds === 0 && (
        <Notice tone="warn">
          {t('Callbacks are refused until the provider has the new URL. Choose this after a leak.')}
        </Notice>
      )}
    </Dialog>
  );
}

import { type ReactNode, useState } from 'react';
import { request } from '../api/client';
import { useRead, useWrite } from '../api/queries';
import type { CreatedProvider, Provider, ProviderList } from '../api/types';
import { t } from '../i18n';
import { nameError } from '../i18n/errors';
import { Link } from '../lib/router';
import { path, withQuery } from '../lib/url';
import { Button } from '../ui/Button';
import { Confirm, Dialog, ShownOnce } from '../ui/Dialog';
import { TextField } from '../ui/Fields';
import { Card, Page, Time } from '../ui/Layout';
import { Refusal } from '../ui/Notice';
import { Empty, Loaded } from '../ui/States';
import { Table } from '../ui/Table';

export function ProvidersPage(): ReactNode {
  const providers = useRead<ProviderList>('/admin/v1/providers');
  const [isAdding, setAdding] = useState(false);
  const [doomed, setDoomed] = useState<Provider | null>(null);
  return (
    <Page
      title={t('Providers')}
      subtitle={t('The payment providers that post Pix callbacks here.')}
      actions={
        <Button variant="primary" icon="plus" onClick={() => setAdding(true)}>
          {t('New provider')}
        </Button>
      }
    >
      <Card flush>
        <Loaded query={providers}>
          {({ data }) => (
            <Table
              roomy
              label={t('Providers')}
              rows={data}
              rowKey={({ id }) => id}
              empty={
                <Empty icon="plug" title={t('No providers yet')}>
                  {t('Each provider gets a secret URL to register as its Pix webhook.')}
                </Empty>
              }
              columns={[
                {
                  header: t('Name'),
                  grow: true,
                  cell: ({ id, name }) => <Link to={withQuery('/console/pix', { provider: id })}>{name}</Link>,
                },
                { header: 'ID', from: 'desktop', cell: ({ id }) => <code>{id}</code> },
                { header: t('Created'), from: 'tablet', cell: ({ createdAt }) => <Time at={createdAt} /> },
                {
                  header: t('Action'),
                  numeric: true,
                  cell: (provider) => (
                    <Button onClick={() => setDoomed(provider)}>
                      {t('Revoke')} <span className="unseen">{provider.name}</span>
                    </Button>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {isAdding && <NewProvider onClose={() => setAdding(false)} />}
      {doomed && (
        <Confirm
          title={t('Revoke this provider?')}
          label={t('Revoke')}
          danger
          action={() => request('DELETE', path`/admin/v1/providers/${doomed.id}`)}
          onClose={() => setDoomed(null)}
        >
          <p>
            {t('Callbacks from {name} will be refused, and its Pix will no longer pay charges.', { name: doomed.name })}
          </p>
        </Confirm>
      )}
    </Page>
  );
}

function NewProvider({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const create = useWrite(() => request<CreatedProvider>('POST', '/admin/v1/providers', { body: { name } }));
  if (create.data) {
    return (
      <ShownOnce title={t('Provider created')} secrets={[[t('Callback URL'), create.data.url]]} onClose={onClose}>
        <p>{t('Register this URL with the provider. Whoever has it can mark charges as paid.')}</p>
      </ShownOnce>
    );
  }
  return (
    <Dialog
      title={t('New provider')}
      onClose={onClose}
      submit={{ label: t('Create provider'), run: create.mutate, busy: create.isPending }}
    >
      <TextField label={t('Name')} value={name} onChange={setName} error={nameError(create.error, name)} />
      <Refusal error={create.error} fields={['name']} />
    </Dialog>
  );
}

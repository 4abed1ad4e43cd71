import { type ReactNode, useState } from 'react';
import { request } from '../api/client';
import { useRead, useWrite } from '../api/queries';
import type { BrandList, CreatedTenant, Tenant } from '../api/types';
import { t } from '../i18n';
import { fieldError, nameError } from '../i18n/errors';
import { Link, navigate, useRoute } from '../lib/router';
import { path, withQuery } from '../lib/url';
import { Button } from '../ui/Button';
import { Dialog, ShownOnce } from '../ui/Dialog';
import { Search, Select, TextField } from '../ui/Fields';
import { Card, Page, Time } from '../ui/Layout';
import { Badge, Refusal } from '../ui/Notice';
import { Empty } from '../ui/States';
import { Table } from '../ui/Table';
import { Paged } from './Paged';

export function TenantBadge({ tenant }: { tenant: Tenant }): ReactNode {
  return tenant.status === 'ACTIVE' ? (
    <Badge tone="good">{t('Active')}</Badge>
  ) : (
    <Badge tone="bad">{t('Suspended')}</Badge>
  );
}

export function TenantsPage(): ReactNode {
  const { q = '' } = useRoute().query;
  const [isAdding, setAdding] = useState(false);
  return (
    <Page
      title={t('Tenants')}
      actions={
        <Button variant="primary" icon="plus" onClick={() => setAdding(true)}>
          {t('New tenant')}
        </Button>
      }
    >
      <Search
        label={t('Search by name or id')}
        value={q}
        onSearch={(q) => navigate(withQuery('/console/tenants', { q }), { replace: true })}
      />
      <Card flush>
        <Paged<Tenant> route="/admin/v1/tenants" filters={{ q }}>
          {(tenants) => (
            <Table
              roomy
              label={t('Tenants')}
              rows={tenants}
              rowKey={({ id }) => id}
              empty={<Empty icon="store" title={q ? t('No tenant matches') : t('No tenants yet')} />}
              columns={[
                {
                  header: t('Name'),
                  grow: true,
                  cell: ({ id, name }) => (
                    <Link className="row-link" to={path`/console/tenants/${id}`}>
                      {name}
                    </Link>
                  ),
                },
                { header: t('Status'), cell: (tenant) => <TenantBadge tenant={tenant} /> },
                { header: 'ID', from: 'tablet', cell: ({ id }) => <code className="clip">{id}</code> },
                { header: t('Brand'), from: 'tablet', cell: ({ brand }) => brand },
                {
                  header: t('Created'),
                  from: 'desktop',
                  numeric: true,
                  cell: ({ createdAt }) => <Time at={createdAt} />,
                },
              ]}
            />
          )}
        </Paged>
      </Card>
      {isAdding && <NewTenant onClose={() => setAdding(false)} />}
    </Page>
  );
}

function NewTenant({ onClose }: { onClose(): void }): ReactNode {
  const brands = useRead<BrandList>('/admin/v1/brands').data;
  const [name, setName] = useState('');
  const [id, setId] = useState('');
  const [brand, setBrand] = useState<string>();
  const create = useWrite(() =>
    request<CreatedTenant | Tenant>('POST', '/admin/v1/tenants', { body: { name, brand, id: id.trim() || undefined } }),
  );

  const tenant = create.data;
  if (tenant && 'keys' in tenant) {
    return (
      <ShownOnce
        title={t('Tenant created')}
        secrets={[
          [t('Live key'), tenant.keys.live],
          [t('Test key'), tenant.keys.test],
          [t('Account secret'), tenant.webhookSecret],
        ]}
        onClose={() => navigate(path`/console/tenants/${tenant.id}`)}
      />
    );
  }
  // The API takes a known id for a repeated import: it changes nothing, and gives no keys.
  const idError = tenant ? t('A tenant already has this id.') : fieldError(create.error, 'id');
  return (
    <Dialog
      title={t('New tenant')}
      onClose={onClose}
      submit={{ label: t('Create tenant'), run: create.mutate, busy: create.isPending }}
    >
      <TextField label={t('Name')} value={name} onChange={setName} error={nameError(create.error, name)} />
      <TextField
        label={t('ID (optional)')}
        value={id}
        onChange={setId}
        hint={t('The merchant’s id in your own system, to use in reports.')}
        error={idError}
      />
      <Select
        label={t('Brand')}
        value={brand ?? brands?.defaultBrand ?? ''}
        onChange={setBrand}
        options={brands?.data.map(({ id, name }) => [id, `${name} (${id})`] as const) ?? []}
        hint={t('Sets the wire format, and cannot be changed later.')}
        error={fieldError(create.error, 'brand')}
      />
      <Refusal error={create.error} fields={['name', 'id', 'brand']} />
    </Dialog>
  );
}

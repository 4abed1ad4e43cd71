import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../../api/queries';
import type { BrandList, CreatedTenant, Tenant } from '../../api/types';
import { t } from '../../i18n';
import { fieldError, requiredError } from '../../i18n/errors';
import { changeQuery, Link, navigate, useRoute } from '../../lib/router';
import { path } from '../../lib/url';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Search, Select, TextField } from '../../ui/Fields';
import { Card, Clipped, Page, Time } from '../../ui/Layout';
import { Badge } from '../../ui/Notice';
import { Paged } from '../../ui/Paged';
import { showOnce } from '../../ui/ShownOnce';
import { Empty } from '../../ui/States';
import { Table } from '../../ui/Table';
import { useMay } from '../role';

export function TenantBadge({ tenant }: { tenant: Tenant }): ReactNode {
  if (tenant.status === 'SUSPENDED') return <Badge tone="bad">{t('Suspended')}</Badge>;
  if (tenant.deliveriesPaused) return <Badge tone="warn">{t('Deliveries paused')}</Badge>;
  return <Badge tone="good">{t('Active')}</Badge>;
}

export function TenantsPage(): ReactNode {
  const mayRead = useMay('read');
  const mayCreate = useMay('createTenants');
  const [isAdding, setAdding] = useState(false);
  return (
    <Page
      title={t('Tenants')}
      actions={
        mayCreate && (
          <Button variant="primary" icon="plus" onClick={() => setAdding(true)}>
            {t('New tenant')}
          </Button>
        )
      }
    >
      {mayRead ? (
        <TenantList />
      ) : (
        <Card flush>
          <Empty icon="lock" title={t('Your role creates tenants, and does not list them.')} />
        </Card>
      )}
      {isAdding && <NewTenant onClose={() => setAdding(false)} />}
    </Page>
  );
}

function TenantList(): ReactNode {
  const { q = '' } = useRoute().query;
  return (
    <>
      <Search label={t('Search by name or id')} value={q} onSearch={(q) => changeQuery({ q })} />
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
                { header: 'ID', from: 'tablet', clip: true, cell: ({ id }) => <Clipped text={id} /> },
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
    </>
  );
}

function NewTenant({ onClose }: { onClose(): void }): ReactNode {
  const brands = useRead<BrandList>('/admin/v1/brands').data;
  const [name, setName] = useState('');
  const [id, setId] = useState('');
  const [brand, setBrand] = useState<string>();
  const mayRead = useMay('read');
  const write = useWrite<CreatedTenant | Tenant>(
    () => ['POST', '/admin/v1/tenants', { name, brand, id: id.trim() || undefined }],
    (tenant) => {
      if (!('keys' in tenant)) return;
      onClose();
      showOnce({
        title: t('Tenant created'),
        secrets: [
          ['ID', tenant.id],
          [t('Live key'), tenant.keys.live],
          [t('Test key'), tenant.keys.test],
          [t('Account secret'), tenant.webhookSecret],
        ],
        onSaved: () => mayRead && navigate(path`/console/tenants/${tenant.id}`),
      });
    },
  );
  // The API takes a known id for a repeated import: it changes nothing, and gives no keys.
  const idError = write.data ? t('A tenant already has this id.') : fieldError(write.error, 'id');
  return (
    <Dialog
      title={t('New tenant')}
      onClose={onClose}
      submit={{ label: t('Create tenant'), write, fields: ['name', 'id', 'brand'] }}
    >
      <TextField label={t('Name')} value={name} onChange={setName} error={requiredError(write.error, 'name', name)} />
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
        error={fieldError(write.error, 'brand')}
      />
    </Dialog>
  );
}

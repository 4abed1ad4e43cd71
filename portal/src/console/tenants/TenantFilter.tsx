import { type ReactNode, useState } from 'react';
import { useRead } from '../../api/queries';
import type { Tenant, TenantPage } from '../../api/types';
import { t } from '../../i18n';
import { path, withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { Dialog } from '../../ui/Dialog';
import { Search } from '../../ui/Fields';
import { Empty, Loaded } from '../../ui/States';

/** A tenant's name where only its id is at hand. The id stands in until the name has come. */
export function useTenantName(id: string | null | undefined): string | undefined {
  const tenant = useRead<Tenant>(id ? path`/admin/v1/tenants/${id}` : undefined, { refreshMs: false }).data;
  return tenant?.name ?? id ?? undefined;
}

export function TenantName({ id }: { id: string }): ReactNode {
  return useTenantName(id);
}

/** Chooses one tenant by its name, or all of them with an empty `value`. */
export function TenantFilter({ value, onChange }: { value: string; onChange(id: string): void }): ReactNode {
  const name = useTenantName(value);
  const [isOpen, setOpen] = useState(false);
  function choose(id: string): void {
    setOpen(false);
    onChange(id);
  }
  return (
    <>
      <Button icon="store" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <span className="name">{name || t('All tenants')}</span>
      </Button>
      {isOpen && (
        <Dialog title={t('Choose a tenant')} onClose={() => setOpen(false)}>
          <Matches onChoose={choose} />
          {value && <Button onClick={() => choose('')}>{t('All tenants')}</Button>}
        </Dialog>
      )}
    </>
  );
}

function Matches({ onChoose }: { onChoose(id: string): void }): ReactNode {
  const [q, setQ] = useState('');
  const tenants = useRead<TenantPage>(withQuery('/admin/v1/tenants', { q, limit: 8 }), { keepPrevious: true });
  return (
    <>
      <Search label={t('Search by name or id')} value={q} onSearch={setQ} />
      <Loaded query={tenants}>
        {({ data }) =>
          data.length === 0 ? (
            <Empty icon="store" title={t('No tenant matches')} />
          ) : (
            <div className="choices">
              {data.map(({ id, name }) => (
                <button key={id} type="button" onClick={() => onChoose(id)}>
                  <strong>{name}</strong> <code className="muted">{id}</code>
                </button>
              ))}
            </div>
          )
        }
      </Loaded>
    </>
  );
}

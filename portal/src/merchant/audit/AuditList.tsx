import type { ReactNode } from 'react';
import type { AuditEntry } from '../../api/types';
import { t } from '../../i18n';
import { actionNames, describeActor } from '../../i18n/audit';
import { toJsonText } from '../../lib/json-text';
import type { Query } from '../../lib/url';
import { CopyableId } from '../../ui/Copy';
import { Card, Facts, Fold, Page, Time } from '../../ui/Layout';
import { Paged } from '../../ui/Paged';
import { Empty } from '../../ui/States';

interface AuditListProps {
  route: string;
  filters?: Query;
  /** In the console's trail of all tenants. */
  showTenant?(id: string): ReactNode;
}

export function AuditList({ route, filters = {}, showTenant }: AuditListProps): ReactNode {
  const isFiltered = Object.values(filters).some(Boolean);
  return (
    <Card flush>
      <Paged<AuditEntry> route={route} filters={filters}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty icon="list" title={isFiltered ? t('No change matches') : t('No changes yet')} />
          ) : (
            entries.map((entry) => <Entry key={entry.id} entry={entry} showTenant={showTenant} />)
          )
        }
      </Paged>
    </Card>
  );
}

function Value({ value }: { value: unknown }): ReactNode {
  if (value === null || value === undefined) return <span className="muted">—</span>;
  return <code>{typeof value === 'string' ? value : toJsonText(value)}</code>;
}

function Entry({ entry, showTenant }: { entry: AuditEntry } & Pick<AuditListProps, 'showTenant'>): ReactNode {
  const { at, actor, action, tenant, target, changes } = entry;
  return (
    <Fold
      summary={
        <>
          <strong>{actionNames()[action]}</strong>
          {tenant && showTenant && <span>{showTenant(tenant)}</span>}
          <span className="muted">{describeActor(actor)}</span>
          <Time at={at} />
        </>
      }
    >
      <div className="spread">
        <Facts
          facts={[
            [t('Target'), target && <CopyableId value={target} />],
            [t('Key'), <CopyableId value={actor.id} />],
            ...Object.entries(changes).map(([field, change]): [string, ReactNode] => [
              field,
              <>
                {change.old !== null && (
                  <>
                    <Value value={change.old} /> →{' '}
                  </>
                )}
                <Value value={change.new} />
              </>,
            ]),
          ]}
        />
      </div>
    </Fold>
  );
}

export function MerchantAuditPage(): ReactNode {
  return (
    <Page title={t('Audit trail')} subtitle={t('Who changed an endpoint, rotated a secret or replayed deliveries.')}>
      <AuditList route="/v1/webhooks/audit" />
    </Page>
  );
}

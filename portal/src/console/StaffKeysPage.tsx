import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../api/queries';
import type { CreatedStaffKey, StaffKey, StaffKeyList, StaffRole } from '../api/types';
import { t } from '../i18n';
import { requiredError } from '../i18n/errors';
import { path } from '../lib/url';
import { Button } from '../ui/Button';
import { Confirm, Dialog } from '../ui/Dialog';
import { Select, TextField } from '../ui/Fields';
import { Card, Page, RelativeTime, Time } from '../ui/Layout';
import { Badge } from '../ui/Notice';
import { showOnce } from '../ui/ShownOnce';
import { Empty, Loaded } from '../ui/States';
import { Table } from '../ui/Table';
import { describeRoles } from './role';

const ROUTE = '/admin/v1/keys';
const DAY_MS = 86_400_000;

export function StaffKeysPage(): ReactNode {
  const keys = useRead<StaffKeyList>(ROUTE);
  const [isAdding, setAdding] = useState(false);
  const [doomed, setDoomed] = useState<StaffKey | null>(null);
  function action(key: StaffKey): ReactNode {
    if (key.revokedAt) return <Badge>{t('Revoked')}</Badge>;
    if (key.expiresAt && Date.parse(key.expiresAt) <= Date.now()) return <Badge>{t('Expired')}</Badge>;
    return (
      <Button onClick={() => setDoomed(key)}>
        {t('Revoke')} <span className="unseen">{key.name}</span>
      </Button>
    );
  }
  return (
    <Page
      title={t('Staff keys')}
      subtitle={t('One key for each person or program, with only the role that it needs.')}
      actions={
        <Button variant="primary" icon="plus" onClick={() => setAdding(true)}>
          {t('New key')}
        </Button>
      }
    >
      <Card flush>
        <Loaded query={keys}>
          {({ data }) => (
            <Table
              roomy
              label={t('Staff keys')}
              rows={data}
              rowKey={({ id }) => id}
              empty={
                <Empty icon="key" title={t('No keys yet')}>
                  {t('Until there is one, everyone shares the admin key, and the audit trail cannot tell them apart.')}
                </Empty>
              }
              columns={[
                {
                  header: t('Name'),
                  grow: true,
                  cell: ({ name, role, last4 }) => (
                    <>
                      <strong>{name}</strong>
                      <span className="hint">
                        {describeRoles()[role][0]} · <code>…{last4}</code>
                      </span>
                    </>
                  ),
                },
                {
                  header: t('Last used'),
                  from: 'tablet',
                  cell: ({ lastUsedAt }) => lastUsedAt && <RelativeTime at={lastUsedAt} />,
                },
                { header: t('Expires'), from: 'tablet', cell: ({ expiresAt }) => expiresAt && <Time at={expiresAt} /> },
                { header: t('Created'), from: 'desktop', cell: ({ createdAt }) => <Time at={createdAt} /> },
                { header: t('Action'), numeric: true, cell: action },
              ]}
            />
          )}
        </Loaded>
      </Card>
      {isAdding && <NewStaffKey onClose={() => setAdding(false)} />}
      {doomed && (
        <Confirm
          title={t('Revoke this key?')}
          label={t('Revoke')}
          danger
          call={['DELETE', path`/admin/v1/keys/${doomed.id}`]}
          onClose={() => setDoomed(null)}
        >
          <p>
            {t('The key of {name} stops working within a second, and so do the portal links that it made.', {
              name: doomed.name,
            })}
          </p>
        </Confirm>
      )}
    </Page>
  );
}

function NewStaffKey({ onClose }: { onClose(): void }): ReactNode {
  const [name, setName] = useState('');
  const [role, setRole] = useState<StaffRole>('support');
  const [days, setDays] = useState('');
  // Counted from when the form opened, so that a second try after a lost answer is the same request.
  const [openedAt] = useState(Date.now);
  const write = useWrite<CreatedStaffKey>(
    () => ['POST', ROUTE, { name, role, expiresAt: days ? new Date(openedAt + Number(days) * DAY_MS) : undefined }],
    ({ key }) => {
      onClose();
      showOnce({ title: t('Key created'), secrets: [[t('Staff key'), key]] });
    },
  );
  const roles = describeRoles();
  return (
    <Dialog title={t('New key')} onClose={onClose} submit={{ label: t('Create key'), write, fields: ['name'] }}>
      <TextField
        label={t('Name')}
        hint={t('Who or what holds it. The audit trail shows this name.')}
        value={name}
        onChange={setName}
        error={requiredError(write.error, 'name', name)}
      />
      <Select
        label={t('Role')}
        hint={roles[role][1]}
        value={role}
        onChange={setRole}
        options={(Object.keys(roles) as StaffRole[]).map((each) => [each, roles[each][0]])}
      />
      <Select
        label={t('Expires')}
        value={days}
        onChange={setDays}
        options={[
          ['', t('Never')],
          ['1', t('In 24 hours')],
          ['7', t('In 7 days')],
          ['90', t('In 90 days')],
        ]}
      />
    </Dialog>
  );
}

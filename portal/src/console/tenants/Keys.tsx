import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../../api/queries';
import type { CreatedKey, Key, KeyList } from '../../api/types';
import { t } from '../../i18n';
import { Button } from '../../ui/Button';
import { Confirm, Dialog } from '../../ui/Dialog';
import { Checkbox, Select } from '../../ui/Fields';
import { Card, Time } from '../../ui/Layout';
import { Badge } from '../../ui/Notice';
import { showOnce } from '../../ui/ShownOnce';
import { Empty, Loaded } from '../../ui/States';
import { Table } from '../../ui/Table';

const modeName = (mode: Key['mode']): string => (mode === 'live' ? t('Live key') : t('Test key'));

export function Keys({ route }: { route: string }): ReactNode {
  const keys = useRead<KeyList>(route);
  const [isAdding, setAdding] = useState(false);
  const [doomed, setDoomed] = useState<Key | null>(null);
  const title = t('API keys');
  const revoke = (key: Key): ReactNode =>
    key.revokedAt ? (
      <Badge>{t('Revoked')}</Badge>
    ) : (
      <Button onClick={() => setDoomed(key)}>
        {t('Revoke')} <span className="unseen">{key.last4}</span>
      </Button>
    );

  return (
    <Card
      flush
      title={title}
      actions={
        <Button icon="plus" onClick={() => setAdding(true)}>
          {t('New key')}
        </Button>
      }
    >
      <Loaded query={keys}>
        {({ data }) => (
          <Table
            label={title}
            rows={data}
            rowKey={({ id }) => id}
            empty={<Empty icon="lock" title={t('No keys yet')} />}
            columns={[
              {
                header: t('Key'),
                grow: true,
                cell: ({ mode, last4 }) => (
                  <>
                    {modeName(mode)} <code className="muted">…{last4}</code>
                  </>
                ),
              },
              {
                header: t('Access'),
                from: 'tablet',
                cell: ({ canManage }) => (canManage ? t('Read and write') : t('Read-only')),
              },
              { header: t('Created'), from: 'tablet', cell: ({ createdAt }) => <Time at={createdAt} /> },
              { header: t('Action'), numeric: true, cell: revoke },
            ]}
          />
        )}
      </Loaded>
      {isAdding && <NewKey route={route} onClose={() => setAdding(false)} />}
      {doomed && (
        <Confirm
          title={t('Revoke this key?')}
          label={t('Revoke')}
          danger
          call={['DELETE', `${route}/${encodeURIComponent(doomed.id)}`]}
          onClose={() => setDoomed(null)}
        >
          <p>{t('The key that ends in {last4} stops working within a second, for good.', { last4: doomed.last4 })}</p>
        </Confirm>
      )}
    </Card>
  );
}

function NewKey({ route, onClose }: { route: string; onClose(): void }): ReactNode {
  const [mode, setMode] = useState<Key['mode']>('live');
  const [isReadOnly, setReadOnly] = useState(false);
  const write = useWrite<CreatedKey>(
    () => ['POST', route, { mode, canManage: !isReadOnly }],
    ({ key }) => {
      onClose();
      showOnce({ title: t('Key created'), secrets: [[modeName(mode), key]] });
    },
  );
  return (
    <Dialog title={t('New key')} onClose={onClose} submit={{ label: t('Create key'), write }}>
      <Select
        label={t('Mode')}
        value={mode}
        onChange={setMode}
        options={[
          ['live', modeName('live')],
          ['test', modeName('test')],
        ]}
      />
      <Checkbox checked={isReadOnly} onChange={setReadOnly}>
        {t('Read-only')}
      </Checkbox>
    </Dialog>
  );
}

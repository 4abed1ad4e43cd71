import { type ReactNode, useState } from 'react';
import { request } from '../../api/client';
import { useWrite } from '../../api/queries';
import type { RotatedSecret } from '../../api/types';
import { t } from '../../i18n';
import { Dialog, ShownOnce } from '../../ui/Dialog';
import { Select } from '../../ui/Fields';
import { Notice, Refusal } from '../../ui/Notice';

export function RotateSecret({ route, onClose }: { route: string; onClose(): void }): ReactNode {
  const [grace, setGrace] = useState('0');
  const rotate = useWrite(() => request<RotatedSecret>('POST', route, { body: { graceSeconds: Number(grace) } }));
  if (rotate.data) {
    return (
      <ShownOnce title={t('Secret rotated')} secrets={[[t('Signing secret'), rotate.data.secret]]} onClose={onClose} />
    );
  }
  return (
    <Dialog
      title={t('Rotate secret')}
      onClose={onClose}
      submit={{ label: t('Rotate secret'), run: rotate.mutate, busy: rotate.isPending }}
    >
      <Select
        label={t('The current secret stops signing')}
        value={grace}
        onChange={setGrace}
        options={[
          ['0', t('Now')],
          ['3600', t('In 1 hour')],
          ['86400', t('In 24 hours')],
          ['604800', t('In 7 days')],
        ]}
      />
      {grace === '0' ? (
        <Notice tone="warn">
          {t('Your server will reject deliveries until it has the new secret. They are retried meanwhile.')}
        </Notice>
      ) : (
        <Notice tone="info">
          {t('Until then both secrets sign each delivery, so you can deploy in your own time.')}
        </Notice>
      )}
      <Refusal error={rotate.error} />
    </Dialog>
  );
}

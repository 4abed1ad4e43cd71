import type { ReactNode } from 'react';
import { t } from '../i18n';
import { createStore, useStore } from '../lib/store';
import { Secret } from './Copy';
import { Dialog } from './Dialog';
import { Notice } from './Notice';

interface Secrets {
  title: string;
  note?: string;
  secrets: [label: string, value: string][];
  onSaved?(): void;
}

const shown = createStore<Secrets | null>(null);

/** Shows secrets that the server gives only once. They stay through Back, or the session's end, until they are saved. */
export function showOnce(secrets: Secrets): void {
  shown.set(secrets);
}

export function ShownOnce(): ReactNode {
  const current = useStore(shown);
  if (!current) return null;
  function close(): void {
    shown.set(null);
    current?.onSaved?.();
  }
  return (
    <Dialog insistent title={current.title} onClose={close} closeLabel={t('I have saved it')}>
      {current.note && <p>{current.note}</p>}
      {current.secrets.map(([label, value]) => (
        <Secret key={label} label={label} value={value} />
      ))}
      <Notice tone="warn">{t('Save it now. It will not be shown again.')}</Notice>
    </Dialog>
  );
}

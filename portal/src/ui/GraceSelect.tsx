import type { ReactNode } from 'react';
import { t } from '../i18n';
import { Select } from './Fields';

interface GraceSelectProps {
  label: string;
  seconds: number;
  onChange(seconds: number): void;
}

/** When a secret or URL that is being replaced stops working. */
export function GraceSelect({ label, seconds, onChange }: GraceSelectProps): ReactNode {
  return (
    <Select
      label={label}
      value={String(seconds)}
      onChange={(chosen) => onChange(Number(chosen))}
      options={[
        ['0', t('Now')],
        ['3600', t('In 1 hour')],
        ['86400', t('In 24 hours')],
        ['604800', t('In 7 days')],
      ]}
    />
  );
}

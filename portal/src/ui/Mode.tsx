import type { ReactNode } from 'react';
import { t } from '../i18n';
import { changeQuery, useRoute } from '../lib/router';
import { Select, Toggles } from './Fields';

export type Mode = 'live' | 'test';

/** Figures are of live traffic unless the page's address asks for tests. */
export function useMode(): Mode {
  return useRoute().query.mode === 'test' ? 'test' : 'live';
}

export function ModeToggles(): ReactNode {
  return (
    <Toggles
      label={t('Mode')}
      value={useMode()}
      onChange={(mode) => changeQuery({ mode })}
      options={[
        ['live', t('Live')],
        ['test', t('Test')],
      ]}
    />
  );
}

/** A list marks its test rows, so it shows both modes until one is chosen. */
export function ModeFilter({ value, onChange }: { value: Mode | ''; onChange(mode: Mode | ''): void }): ReactNode {
  return (
    <Select
      bare
      label={t('Mode')}
      value={value}
      onChange={onChange}
      options={[
        ['', t('Live and test')],
        ['live', t('Live only')],
        ['test', t('Test only')],
      ]}
    />
  );
}

import type { ReactNode } from 'react';
import { useRead } from '../../api/queries';
import type { Provider, ProviderList } from '../../api/types';
import { t } from '../../i18n';
import { changeQuery } from '../../lib/router';
import { Select } from '../../ui/Fields';
import { useMay } from '../role';

/** Only an owner may list providers. Other roles see a provider's id. */
function useProviders(): Provider[] {
  return (
    useRead<ProviderList>(useMay('own') ? '/admin/v1/providers' : undefined, { refreshMs: false }).data?.data ?? []
  );
}

export function ProviderName({ id }: { id: string | null }): ReactNode {
  return useProviders().find((provider) => provider.id === id)?.name ?? id;
}

export function ProviderFilter({ value }: { value: string }): ReactNode {
  const providers = useProviders();
  if (providers.length === 0 && !value) return null;
  return (
    <Select
      bare
      label={t('Provider')}
      value={value}
      onChange={(provider) => changeQuery({ provider })}
      options={[['', t('All providers')], ...providers.map(({ id, name }) => [id, name] as const)]}
    />
  );
}

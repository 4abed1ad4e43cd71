import type { ReactNode } from 'react';
import { useWrite } from '../../api/queries';
import type { CreatedProvider, Provider } from '../../api/types';
import { t } from '../../i18n';
import { fieldError, requiredError } from '../../i18n/errors';
import { useDraft } from '../../lib/draft';
import { path } from '../../lib/url';
import { Dialog } from '../../ui/Dialog';
import { Checkbox, Select, TextArea, TextField } from '../../ui/Fields';
import { Notice } from '../../ui/Notice';
import { showOnce } from '../../ui/ShownOnce';
import { providerKinds } from './kinds';

export function showCallbackUrl(title: string, url: string): void {
  showOnce({
    title,
    note: t('Register this URL with the provider. Whoever has it can mark charges as paid.'),
    secrets: [[t('Callback URL'), url]],
  });
}

/** One secret a line, but a PEM block is one secret however many lines it has. */
const secretsIn = (text: string): string[] =>
  text.match(/-----BEGIN[\s\S]*?-----END[^\n]*|\S.*/g)?.map((each) => each.trim()) ?? [];

/** Without a provider it creates one. */
export function ProviderForm({ provider, onClose }: { provider?: Provider; onClose(): void }): ReactNode {
  const { values, changes, bind } = useDraft({
    name: provider?.name ?? '',
    kind: provider?.kind ?? 'pix',
    pixKeys: provider?.pixKeys.join('\n') ?? '',
    secret: '',
    dropsSecret: false,
  });
  const kinds = providerKinds();
  const [, secretHint] = kinds[values.kind];
  const secrets = secretHint ? secretsIn(values.secret) : [];
  // One kind's secret means nothing to another.
  const losesSecret = provider?.hasSecret && secrets.length === 0 && (values.dropsSecret || changes.kind !== undefined);
  const { name, kind, pixKeys } = provider ? changes : values;
  const body = {
    name,
    kind,
    pixKeys: pixKeys?.split(/[\n,;]/).flatMap((key) => key.trim() || []),
    secret: secrets.length > 0 ? secrets : losesSecret ? null : undefined,
  };
  const write = useWrite<CreatedProvider>(
    () =>
      provider ? ['PATCH', path`/admin/v1/providers/${provider.id}`, body] : ['POST', '/admin/v1/providers', body],
    ({ url }) => {
      onClose();
      if (!provider) showCallbackUrl(t('Provider created'), url);
    },
  );
  return (
    <Dialog
      title={provider ? t('Edit provider') : t('New provider')}
      onClose={onClose}
      submit={{
        label: provider ? t('Save') : t('Create provider'),
        write,
        fields: ['name', 'pixKeys', ...(secretHint ? ['secret'] : [])],
      }}
      pinned={
        losesSecret && (
          <Notice tone="warn">{t('Its secret is removed, so callbacks will be trusted on the URL alone.')}</Notice>
        )
      }
    >
      <TextField label={t('Name')} {...bind('name')} error={requiredError(write.error, 'name', values.name)} />
      <Select
        label={t('Kind')}
        hint={t('The format of its callbacks.')}
        {...bind('kind')}
        options={(Object.keys(kinds) as Provider['kind'][]).map((each) => [each, kinds[each][0]])}
      />
      {secretHint && (
        <TextArea
          label={provider?.hasSecret ? t('New secret (optional)') : t('Secret (optional)')}
          hint={`${secretHint} ${t('During a rotation, give both, one under the other.')}`}
          {...bind('secret')}
          error={fieldError(write.error, 'secret')}
        />
      )}
      {provider?.hasSecret && !changes.kind && secrets.length === 0 && (
        <Checkbox checked={values.dropsSecret} onChange={bind('dropsSecret').onChange}>
          {t('Remove the saved secret')}
        </Checkbox>
      )}
      <TextArea
        label={t('Pix keys (optional)')}
        hint={t('One a line. A Pix to any other key is held.')}
        {...bind('pixKeys')}
        error={fieldError(write.error, 'pixKeys')}
      />
    </Dialog>
  );
}

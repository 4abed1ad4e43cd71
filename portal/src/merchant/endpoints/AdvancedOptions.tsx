import type { ReactNode } from 'react';
import type { ApiError } from '../../api/client';
import { t } from '../../i18n';
import { fieldError } from '../../i18n/errors';
import type { Draft } from '../../lib/draft';
import { Button } from '../../ui/Button';
import { Checkbox, FieldNote, TextArea, TextField } from '../../ui/Fields';
import { Fold } from '../../ui/Layout';
import type { OptionFields, Pair } from './options';

export function AdvancedOptions({ draft, error }: { draft: Draft<OptionFields>; error: ApiError | null }): ReactNode {
  const { values, bind } = draft;
  function part<Option extends 'oauth2' | 'tls'>(option: Option, name: keyof OptionFields[Option] & string) {
    return {
      value: String(values[option][name]),
      onChange: (value: string) => bind(option).onChange({ ...values[option], [name]: value }),
      error: fieldError(error, `${option}.${name}`),
    };
  }
  const ownError = (option: string): string | undefined =>
    error?.body.fieldErrors?.[option] && fieldError(error, option);
  return (
    <div className="advanced">
      <Fold summary={<strong>{t('Advanced')}</strong>}>
        <Pairs
          legend={t('Filter')}
          hint={t(
            'Only payments with one of the values given for each field. A payment that lacks the field’s first part passes.',
          )}
          captions={[t('Field'), t('Value'), t('Add a condition')]}
          example={['metadata.store', '7']}
          {...bind('filter')}
          error={fieldError(error, 'filter')}
        />
        <Pairs
          legend={t('Extra headers')}
          hint={t('Sent with each delivery. A saved value shows as ***, and stays unless you replace it.')}
          captions={[t('Header'), t('Header value'), t('Add a header')]}
          example={['X-Api-Key', '']}
          {...bind('headers')}
          error={fieldError(error, 'headers')}
        />
        <Group
          legend="OAuth 2.0"
          hint={t('We fetch a token with client credentials, and send it as a bearer token.')}
          error={ownError('oauth2')}
        >
          <TextField type="url" label={t('Token URL')} {...part('oauth2', 'tokenUrl')} />
          <div className="field-pair">
            <TextField label="Client ID" {...part('oauth2', 'clientId')} />
            <TextField label="Client secret" {...part('oauth2', 'clientSecret')} />
            <TextField label={t('Scope (optional)')} {...part('oauth2', 'scope')} />
          </div>
        </Group>
        <Group
          legend="TLS"
          hint={t('As PEM, for a server that demands a client certificate or has a private authority.')}
          error={ownError('tls')}
        >
          <div className="field-pair">
            <TextArea label={t('Client certificate')} {...part('tls', 'certificate')} />
            <TextArea label={t('Private key')} {...part('tls', 'key')} />
            <TextArea label={t('Certificate authority')} {...part('tls', 'ca')} />
          </div>
        </Group>
        <TextField
          inputMode="numeric"
          label={t('Requests a second, at most')}
          hint={t('Deliveries over the limit wait, and use no attempt.')}
          {...bind('rateLimit')}
          error={fieldError(error, 'rateLimit')}
        />
        <Checkbox checked={values.ordered} onChange={bind('ordered').onChange}>
          {t('Send each payment’s events in order')}{' '}
          <span className="hint">
            {t('Each waits until the one before has succeeded or ended. Other payments do not wait.')}
          </span>
        </Checkbox>
      </Fold>
    </div>
  );
}

interface GroupProps {
  legend: string;
  hint: string;
  error?: string;
}

function Group({ legend, hint, error, children }: GroupProps & { children: ReactNode }): ReactNode {
  return (
    <fieldset className="group">
      <legend>{legend}</legend>
      <FieldNote hint={hint} error={error} />
      {children}
    </fieldset>
  );
}

interface PairsProps extends GroupProps {
  captions: [name: string, value: string, add: string];
  example: Pair;
  value: Pair[];
  onChange(pairs: Pair[]): void;
}

function Pairs({ captions, example, value: pairs, onChange, ...group }: PairsProps): ReactNode {
  return (
    <Group {...group}>
      {pairs.map(([name, value], position) => (
        <div key={position} className="pair">
          <TextField
            bare
            label={captions[0]}
            placeholder={example[0]}
            value={name}
            onChange={(name) => onChange(pairs.with(position, [name, value]))}
          />
          <TextField
            bare
            label={captions[1]}
            placeholder={example[1] || captions[1]}
            value={value}
            onChange={(value) => onChange(pairs.with(position, [name, value]))}
          />
          <Button variant="quiet" icon="close" onClick={() => onChange(pairs.toSpliced(position, 1))}>
            <span className="unseen">
              {t('Remove')} {name}
            </span>
          </Button>
        </div>
      ))}
      <div>
        <Button icon="plus" onClick={() => onChange([...pairs, ['', '']])}>
          {captions[2]}
        </Button>
      </div>
    </Group>
  );
}

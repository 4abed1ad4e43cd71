import { type ReactNode, useState } from 'react';
import { usePreview, useWrite } from '../../api/queries';
import type { CreatedEndpoint, Endpoint, EndpointMode, EndpointPreview } from '../../api/types';
import { t } from '../../i18n';
import { fieldError } from '../../i18n/errors';
import { useDraft } from '../../lib/draft';
import { navigate } from '../../lib/router';
import { path } from '../../lib/url';
import { Dialog } from '../../ui/Dialog';
import { Select, TextField } from '../../ui/Fields';
import { Notice } from '../../ui/Notice';
import { showOnce } from '../../ui/ShownOnce';
import { toast } from '../../ui/Toasts';
import { useAccount, useEndpoints } from '../account';
import { AdvancedOptions } from './AdvancedOptions';
import { AdoptionChoice, Consequences } from './Consequences';
import { EventPicker } from './EventPicker';
import { optionFieldsOf, optionsBody } from './options';
import { ExhaustedHint } from './Recovery';
import { modeLabel, retiredNames, routeOf } from './subscription';

interface EndpointFormProps {
  /** Absent for a new one. */
  endpoint?: Endpoint;
  /** The ticks to open with, when they differ from the endpoint's. */
  proposedEvents?: string[];
  onClose(): void;
}

function allowedModes(endpoint: Endpoint | undefined, isTestCaller: boolean): EndpointMode[] {
  if (isTestCaller || endpoint?.mode === 'test') return ['test'];
  return endpoint ? ['all', 'live'] : ['all', 'live', 'test'];
}

function parsed(url: string): URL | undefined {
  try {
    return new URL(url);
  } catch {
    return undefined;
  }
}

function showSecret({ id, secret }: CreatedEndpoint): void {
  showOnce({
    title: t('Endpoint created'),
    note: t('Your server needs this secret to verify that each delivery comes from us.'),
    secrets: [[t('Signing secret'), secret]],
    onSaved: () => navigate(path`/endpoints/${id}`),
  });
}

export function EndpointForm({ endpoint, proposedEvents, onClose }: EndpointFormProps): ReactNode {
  const { brand, access, httpsOnly } = useAccount();
  const isTestCaller = access.mode === 'test';
  const { values, changes, bind } = useDraft(
    {
      url: endpoint?.url ?? '',
      description: endpoint?.description ?? '',
      mode: endpoint?.mode ?? (isTestCaller ? 'test' : brand.defaultMode),
      events: endpoint?.events ?? [],
    },
    proposedEvents && { events: proposedEvents },
  );
  const options = useDraft(optionFieldsOf(endpoint));
  const [adoptFailing, setAdoptFailing] = useState(false);
  const [wasSubmitted, setSubmitted] = useState(false);

  const route = endpoint ? routeOf(endpoint) : '/v1/webhooks/endpoints';
  const body = { ...(endpoint ? changes : { ...values, adoptFailing }), ...optionsBody(options.changes) };
  const write = useWrite<CreatedEndpoint>(
    () => [endpoint ? 'PATCH' : 'POST', route, body],
    (saved) => {
      onClose();
      if (endpoint) toast(t('Endpoint saved'));
      else showSecret(saved);
    },
  );

  const urlMistake = /^https?:\/\/\S/i.test(values.url.trim())
    ? undefined
    : t('Enter the whole URL, starting with https://.');
  const eventsMissing = values.events.length > 0 ? undefined : t('Choose at least one event.');
  const isComplete = !urlMistake && !eventsMissing;
  // Only these fields move deliveries, so typing in the others asks for no new dry run.
  const { description: _, ...settings } = endpoint ? changes : values;
  const moving = { ...settings, ...optionsBody({ filter: options.changes.filter }) };
  const preview = usePreview<EndpointPreview>(
    isComplete && Object.values(moving).some((value) => value !== undefined)
      ? ['POST', `${route}/preview`, { ...moving, adoptFailing: true }]
      : undefined,
  );
  const { href, origin } = parsed(values.url.trim()) ?? {};
  const hasSecretOptions = endpoint?.headers || endpoint?.oauth2 || endpoint?.tls;
  const dropsSecrets = hasSecretOptions && origin && origin !== parsed(endpoint.url)?.origin;
  const hasTwin = useEndpoints().data?.data.some(({ id, url }) => id !== endpoint?.id && parsed(url)?.href === href);

  function run(): void {
    setSubmitted(true);
    if (isComplete) write.run();
  }

  return (
    <Dialog
      wide
      title={endpoint ? t('Edit endpoint') : t('New endpoint')}
      onClose={onClose}
      submit={{
        label: endpoint ? t('Save') : t('Create endpoint'),
        write,
        run,
        fields: Object.keys({ ...values, ...options.values }),
      }}
      pinned={
        <>
          {hasTwin && changes.url && !write.isPending && !write.error?.isUncertain && (
            <Notice tone="warn" role="status">
              {t('Another endpoint already has this URL. An event that both take arrives twice, with two secrets.')}
            </Notice>
          )}
          {dropsSecrets && (
            <Notice tone="warn" role="status">
              {t(
                'Secrets never follow to another host. Its headers, OAuth and TLS options are dropped, unless you enter their secrets again under Advanced.',
              )}
            </Notice>
          )}
          {!endpoint && <AdoptionChoice preview={preview} adopts={adoptFailing} onChange={setAdoptFailing} />}
          <Consequences preview={preview} />
          {endpoint && changes.url && <ExhaustedHint endpoint={endpoint} />}
        </>
      }
    >
      <TextField
        label="URL"
        type="url"
        placeholder={t('https://your-shop.example/webhooks')}
        {...bind('url')}
        hint={
          httpsOnly
            ? t('A public HTTPS address. One URL takes all the events that you choose.')
            : t('One URL takes all the events that you choose.')
        }
        error={(wasSubmitted && urlMistake) || fieldError(write.error, 'url')}
      />
      <div className="field-pair">
        <TextField
          label={t('Description (optional)')}
          maxLength={500}
          {...bind('description')}
          error={fieldError(write.error, 'description')}
        />
        <Select
          label={t('Mode')}
          {...bind('mode')}
          options={allowedModes(endpoint, isTestCaller).map((option) => [option, modeLabel(option)])}
          error={fieldError(write.error, 'mode')}
        />
      </div>
      <EventPicker
        {...bind('events')}
        retired={retiredNames(brand, endpoint)}
        error={(wasSubmitted && eventsMissing) || fieldError(write.error, 'events')}
      />
      <AdvancedOptions draft={options} error={write.error} />
    </Dialog>
  );
}

import { type ReactNode, useState } from 'react';
import { request } from '../../api/client';
import { useWrite } from '../../api/queries';
import type { Endpoint, EndpointMode } from '../../api/types';
import { t } from '../../i18n';
import { fieldError } from '../../i18n/errors';
import { path } from '../../lib/url';
import { Dialog } from '../../ui/Dialog';
import { Select, TextField } from '../../ui/Fields';
import { Refusal } from '../../ui/Notice';
import { useAccount } from '../account';
import { AdoptionChoice, LeavingNotice, NewUrlNotice } from './Consequences';
import { EventPicker } from './EventPicker';
import { modeLabel, retiredNames } from './subscription';

interface EndpointFormProps {
  /** Absent for a new one. */
  endpoint?: Endpoint;
  /** The ticks to open with, when they differ from the endpoint's. */
  proposedEvents?: string[];
  onSaved(endpoint: Endpoint): void;
  onClose(): void;
}

function allowedModes(endpoint: Endpoint | undefined, isTestCaller: boolean): EndpointMode[] {
  if (isTestCaller || endpoint?.mode === 'test') return ['test'];
  return endpoint ? ['all', 'live'] : ['all', 'live', 'test'];
}

export function EndpointForm({ endpoint, proposedEvents, onSaved, onClose }: EndpointFormProps): ReactNode {
  const { brand, access, httpsOnly } = useAccount();
  const isTestCaller = access.mode === 'test';
  const [url, setUrl] = useState(endpoint?.url ?? '');
  const [description, setDescription] = useState(endpoint?.description ?? '');
  const [mode, setMode] = useState<EndpointMode>(endpoint?.mode ?? (isTestCaller ? 'test' : brand.defaultMode));
  const [events, setEvents] = useState(proposedEvents ?? endpoint?.events ?? []);
  const [adoptFailing, setAdoptFailing] = useState(true);
  const [wasSubmitted, setSubmitted] = useState(false);

  const save = useWrite(() => {
    const body = { url, description: description.trim() || null, mode, events, adoptFailing };
    return endpoint
      ? request<Endpoint>('PATCH', path`/v1/webhooks/endpoints/${endpoint.id}`, { body })
      : request<Endpoint>('POST', '/v1/webhooks/endpoints', { body });
  }, onSaved);

  const urlMistake = /^https?:\/\/\S/i.test(url.trim()) ? undefined : t('Enter the whole URL, starting with https://.');
  const eventsMissing = events.length > 0 ? undefined : t('Choose at least one event.');
  function submit(): void {
    setSubmitted(true);
    if (!urlMistake && !eventsMissing) save.mutate();
  }

  const isActive = endpoint?.status === 'ACTIVE';
  const narrows =
    endpoint?.events.some((name) => !events.includes(name)) || (endpoint?.mode === 'all' && mode !== 'all');
  return (
    <Dialog
      wide
      title={endpoint ? t('Edit endpoint') : t('New endpoint')}
      onClose={onClose}
      submit={{ label: endpoint ? t('Save') : t('Create endpoint'), run: submit, busy: save.isPending }}
      pinned={
        <>
          {!endpoint && <AdoptionChoice adopts={adoptFailing} onChange={setAdoptFailing} />}
          {isActive && url.trim() !== endpoint.url && <NewUrlNotice endpointId={endpoint.id} />}
          {isActive && narrows && <LeavingNotice endpointId={endpoint.id} partly />}
          <Refusal error={save.error} fields={['url', 'description', 'mode', 'events']} />
        </>
      }
    >
      <TextField
        label="URL"
        type="url"
        placeholder={t('https://your-shop.example/webhooks')}
        value={url}
        onChange={setUrl}
        hint={
          httpsOnly
            ? t('A public HTTPS address. One URL takes all the events that you choose.')
            : t('One URL takes all the events that you choose.')
        }
        error={(wasSubmitted && urlMistake) || fieldError(save.error, 'url')}
      />
      <div className="field-pair">
        <TextField
          label={t('Description (optional)')}
          maxLength={500}
          value={description}
          onChange={setDescription}
          error={fieldError(save.error, 'description')}
        />
        <Select
          label={t('Mode')}
          value={mode}
          onChange={setMode}
          options={allowedModes(endpoint, isTestCaller).map((option) => [option, modeLabel(option)])}
          error={fieldError(save.error, 'mode')}
        />
      </div>
      <EventPicker
        chosen={events}
        onChange={setEvents}
        retired={retiredNames(brand, endpoint)}
        error={(wasSubmitted && eventsMissing) || fieldError(save.error, 'events')}
      />
    </Dialog>
  );
}

import { type ReactNode, useState } from 'react';
import { request } from '../../api/client';
import type { Endpoint } from '../../api/types';
import { t } from '../../i18n';
import { navigate } from '../../lib/router';
import { path } from '../../lib/url';
import { Confirm } from '../../ui/Dialog';
import { toast } from '../../ui/Toasts';
import { AdoptionChoice, LeavingNotice } from './Consequences';

interface StatusDialogProps {
  endpoint: Endpoint;
  onClose(): void;
}

const routeOf = ({ id }: Endpoint): string => path`/v1/webhooks/endpoints/${id}`;

export function Deactivate({ endpoint, onClose }: StatusDialogProps): ReactNode {
  const action = (): Promise<unknown> => request('PATCH', routeOf(endpoint), { body: { status: 'INACTIVE' } });
  return (
    <Confirm title={t('Deactivate this endpoint?')} label={t('Deactivate')} danger action={action} onClose={onClose}>
      <p>{t('{url} gets no events until you activate it again.', { url: endpoint.url })}</p>
      <LeavingNotice endpointId={endpoint.id} />
    </Confirm>
  );
}

export function Activate({ endpoint, onClose }: StatusDialogProps): ReactNode {
  const [adoptFailing, setAdoptFailing] = useState(true);
  const action = (): Promise<unknown> =>
    request('PATCH', routeOf(endpoint), { body: { status: 'ACTIVE', adoptFailing } });
  return (
    <Confirm title={t('Activate this endpoint?')} label={t('Activate')} action={action} onClose={onClose}>
      <p>{t('{url} gets new events from now on.', { url: endpoint.url })}</p>
      <AdoptionChoice endpointId={endpoint.id} adopts={adoptFailing} onChange={setAdoptFailing} />
    </Confirm>
  );
}

export function Delete({ endpoint, onClose }: StatusDialogProps): ReactNode {
  async function action(): Promise<void> {
    await request('DELETE', routeOf(endpoint));
    navigate('/endpoints', { replace: true });
    toast(t('Endpoint deleted'));
  }
  return (
    <Confirm title={t('Delete this endpoint?')} label={t('Delete')} danger action={action} onClose={onClose}>
      <p>{t('{url} and its secret are gone for good. Its delivery history is kept.', { url: endpoint.url })}</p>
      {endpoint.status === 'ACTIVE' && <LeavingNotice endpointId={endpoint.id} />}
    </Confirm>
  );
}

import { type ReactNode, useState } from 'react';
import { usePreview } from '../../api/queries';
import type { Endpoint, EndpointPreview } from '../../api/types';
import { t } from '../../i18n';
import { navigate } from '../../lib/router';
import { Confirm } from '../../ui/Dialog';
import { toast } from '../../ui/Toasts';
import { AdoptionChoice, Consequences } from './Consequences';
import { ExhaustedHint } from './Recovery';
import { routeOf } from './subscription';

interface StatusDialogProps {
  endpoint: Endpoint;
  onClose(): void;
}

export function Deactivate({ endpoint, onClose }: StatusDialogProps): ReactNode {
  const change = { status: 'INACTIVE' };
  const preview = usePreview<EndpointPreview>(['POST', `${routeOf(endpoint)}/preview`, change]);
  return (
    <Confirm
      title={t('Deactivate this endpoint?')}
      label={t('Deactivate')}
      danger
      call={['PATCH', routeOf(endpoint), change]}
      onClose={onClose}
    >
      <p>{t('{url} gets no events until you activate it again.', { url: endpoint.url })}</p>
      <Consequences preview={preview} />
    </Confirm>
  );
}

export function Activate({ endpoint, onClose }: StatusDialogProps): ReactNode {
  const [adoptFailing, setAdoptFailing] = useState(false);
  const change = { status: 'ACTIVE', adoptFailing };
  const preview = usePreview<EndpointPreview>([
    'POST',
    `${routeOf(endpoint)}/preview`,
    { ...change, adoptFailing: true },
  ]);
  return (
    <Confirm
      title={t('Activate this endpoint?')}
      label={t('Activate')}
      call={['PATCH', routeOf(endpoint), change]}
      onClose={onClose}
    >
      <p>{t('{url} gets new events from now on.', { url: endpoint.url })}</p>
      <AdoptionChoice preview={preview} adopts={adoptFailing} onChange={setAdoptFailing} />
      <ExhaustedHint endpoint={endpoint} />
      <Consequences preview={preview} />
    </Confirm>
  );
}

export function Delete({ endpoint, onClose }: StatusDialogProps): ReactNode {
  const preview = usePreview<EndpointPreview>(['POST', `${routeOf(endpoint)}/preview`, { delete: true }]);
  function onDone(): void {
    navigate('/endpoints', { replace: true });
    toast(t('Endpoint deleted'));
  }
  return (
    <Confirm
      title={t('Delete this endpoint?')}
      label={t('Delete')}
      danger
      call={['DELETE', routeOf(endpoint)]}
      onDone={onDone}
      onClose={onClose}
    >
      <p>{t('{url} and its secret are gone for good. Its delivery history is kept.', { url: endpoint.url })}</p>
      <Consequences preview={preview} />
    </Confirm>
  );
}

export function Pause({ endpoint, paused, onClose }: StatusDialogProps & { paused: boolean }): ReactNode {
  return (
    <Confirm
      title={paused ? t('Pause this endpoint?') : t('Resume this endpoint?')}
      label={paused ? t('Pause') : t('Resume')}
      call={['PATCH', routeOf(endpoint), { paused }]}
      onClose={onClose}
    >
      <p>
        {paused
          ? t('For maintenance: its deliveries wait, use no attempts and move nowhere, until you resume it.')
          : t('The deliveries that were waiting go out.')}
      </p>
    </Confirm>
  );
}

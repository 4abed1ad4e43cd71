import { type ReactNode, useState } from 'react';
import type { Endpoint } from '../../api/types';
import { t } from '../../i18n';
import { localTime } from '../../lib/format';
import { Button } from '../../ui/Button';
import { TextField } from '../../ui/Fields';
import { Notice } from '../../ui/Notice';
import { MERCHANT_JOBS } from '../replays/Jobs';
import { BulkReplay, countToSend, ReplayDialog, useReplayPreview } from '../replays/ReplayDialog';
import { routeOf } from './subscription';

const DAY_MS = 86_400_000;

const exhaustedOf = ({ id }: Endpoint): Record<string, string> => ({
  endpointId: id,
  status: 'CANCELLED',
  endedBy: 'exhaustion',
});

export function Recover({ endpoint, onClose }: { endpoint: Endpoint; onClose(): void }): ReactNode {
  const [from, setFrom] = useState(() => localTime(Date.now() - DAY_MS));
  const [to, setTo] = useState('');
  const [since, until] = [from, to].map((time) => new Date(time).toJSON() ?? undefined);
  const isBackwards = since && until && until < since;
  return (
    <ReplayDialog
      title={t('Recover missed events')}
      label={t('Recover')}
      route={`${routeOf(endpoint)}/recover`}
      body={since && !isBackwards ? { since, until } : undefined}
      onClose={onClose}
    >
      <p>
        {t(
          'Sends this endpoint the events that it takes and never got, even those from before it existed. What is still in its queue is left alone.',
        )}
      </p>
      <div className="field-pair wide">
        <TextField type="datetime-local" label={t('From')} value={from} onChange={setFrom} />
        <TextField type="datetime-local" label={t('To (optional)')} value={to} onChange={setTo} />
      </div>
      {isBackwards && <Notice tone="warn">{t('The end is before the start.')}</Notice>}
    </ReplayDialog>
  );
}

/** Mending an endpoint sends only what is still queued, so what was exhausted meanwhile is offered here. */
export function ExhaustedNotice({ endpoint, cancelled }: { endpoint: Endpoint; cancelled: number }): ReactNode {
  const [isReplaying, setReplaying] = useState(false);
  const filters = exhaustedOf(endpoint);
  const isWorthAsking = cancelled > 0 && endpoint.status === 'ACTIVE' && !isReplaying;
  return (
    <>
      {isWorthAsking && <Offer key={cancelled} filters={filters} onAccept={() => setReplaying(true)} />}
      {isReplaying && <BulkReplay filters={filters} onClose={() => setReplaying(false)} />}
    </>
  );
}

function Offer({ filters, onAccept }: { filters: object; onAccept(): void }): ReactNode {
  const count = countToSend(useReplayPreview(MERCHANT_JOBS, filters).data);
  if (!count) return null;
  return (
    <Notice
      tone="warn"
      title={t('Deliveries that ran out of attempts: {count}', { count })}
      action={
        <Button icon="replay" onClick={onAccept}>
          {t('Replay them')}
        </Button>
      }
    >
      {t('Mending the endpoint does not send them. Replay them once it works.')}
    </Notice>
  );
}

/** For a dialog that mends an endpoint, where people expect the change to send everything. */
export function ExhaustedHint({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const count = countToSend(useReplayPreview(MERCHANT_JOBS, exhaustedOf(endpoint)).data);
  if (!count) return null;
  return (
    <Notice tone="info" role="status">
      {t('Deliveries that ran out of attempts ({count}) are not sent by this. You can replay them afterwards.', {
        count,
      })}
    </Notice>
  );
}

import type { ReactNode } from 'react';
import { useRead } from '../../api/queries';
import { queued } from '../../api/stats';
import type { EndpointActivity, Overview } from '../../api/types';
import { t } from '../../i18n';
import { Checkbox } from '../../ui/Fields';
import { Notice } from '../../ui/Notice';
import { useAccount } from '../account';

// What a change will do to queued deliveries, said before it is made.

/** Read afresh when a notice appears, since the counts on the page may be seconds old. */
function useQueues(): EndpointActivity[] {
  return useRead<Overview>('/v1/webhooks/overview?hours=1').data?.endpoints ?? [];
}

/** For deactivating or deleting, or with `partly`, for unsubscribing and narrowing the mode. */
export function LeavingNotice({ endpointId, partly }: { endpointId: string; partly?: boolean }): ReactNode {
  const { moveDeliveries } = useAccount().brand;
  const stats = useQueues().find(({ id }) => id === endpointId)?.stats;
  return (
    <Notice
      tone="warn"
      role="status"
      title={
        partly
          ? t('This affects the queued deliveries of the events that you are dropping')
          : t('This affects the queued deliveries')
      }
    >
      {moveDeliveries
        ? t('They move to your other active endpoints that take the same event, or are cancelled if there is none.')
        : t('They are cancelled. You can replay them later.')}{' '}
      {stats && t('In this endpoint’s queue now: {count}.', { count: queued(stats) })}
    </Notice>
  );
}

export function NewUrlNotice({ endpointId }: { endpointId: string }): ReactNode {
  const count = useQueues().find(({ id }) => id === endpointId)?.stats.FAILED;
  if (!count) return null;
  return (
    <Notice tone="info" role="status">
      {t('Failing deliveries ({count}) go to the new URL as soon as you save.', { count })}
    </Notice>
  );
}

interface AdoptionProps {
  endpointId?: string;
  adopts: boolean;
  onChange(adopts: boolean): void;
}

/** For creating or reactivating. */
export function AdoptionChoice({ endpointId, adopts, onChange }: AdoptionProps): ReactNode {
  const { moveDeliveries } = useAccount().brand;
  const others = useQueues().filter(({ id }) => id !== endpointId);
  const count = others.reduce((sum, { stats }) => sum + stats.FAILED, 0);
  if (!moveDeliveries || count === 0) return null;
  return (
    <Checkbox checked={adopts} onChange={onChange}>
      {t('Move failing deliveries here')}{' '}
      <span className="hint">
        {t(
          'Failing on your other endpoints: {count}. Those of the events chosen here will leave them and come to this one.',
          { count },
        )}
      </span>
    </Checkbox>
  );
}

import { type ReactNode, useEffect, useRef, useState } from 'react';
import { request } from '../../api/client';
import { useWrite } from '../../api/queries';
import type { BulkReplayResult, DeliveryPage, DeliveryStatus, Overview, Stats } from '../../api/types';
import { t } from '../../i18n';
import { withQuery } from '../../lib/url';
import { Dialog } from '../../ui/Dialog';
import { Notice, Refusal } from '../../ui/Notice';

const BATCH_SIZE = 200;

interface BulkReplayProps {
  filters: Record<string, string>;
  onClose(): void;
}

/** How many will be walked, where the counters can tell: they are kept by status and endpoint only. */
async function countMatches({ status, endpointId, ...others }: Record<string, string>): Promise<number | undefined> {
  if (Object.keys(others).length > 0) return undefined;
  const stats = endpointId
    ? (await request<Overview>('GET', '/v1/webhooks/overview?hours=1')).endpoints.find(({ id }) => id === endpointId)
        ?.stats
    : await request<Stats>('GET', '/v1/webhooks/stats');
  return stats && (status ? stats[status as DeliveryStatus] : stats.FAILED + stats.CANCELLED);
}

export function BulkReplay({ filters, onClose }: BulkReplayProps): ReactNode {
  const [progress, setProgress] = useState<BulkReplayResult>({ replayed: 0, skipped: 0, nextCursor: null });
  const [expected, setExpected] = useState<number>();
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => {
      isOpen.current = false;
    };
  }, []);

  // Starts from `progress`, so that trying again after an error sends nothing twice.
  const replay = useWrite(async () => {
    // A replay can make new deliveries that match too. Ending at the newest so far keeps the walk from chasing them.
    const newest = await request<DeliveryPage>('GET', withQuery('/v1/webhooks/deliveries', { ...filters, limit: 1 }));
    const until = newest.data[0]?.createdAt;
    if (!until) return;
    setExpected(expected ?? (await countMatches(filters)));
    let total = progress;
    do {
      const body = { ...filters, until, limit: BATCH_SIZE, cursor: total.nextCursor ?? undefined };
      const batch = await request<BulkReplayResult>('POST', '/v1/webhooks/deliveries/replay-bulk', { body });
      total = { ...batch, replayed: total.replayed + batch.replayed, skipped: total.skipped + batch.skipped };
      setProgress(total);
    } while (total.nextCursor && isOpen.current);
  });

  const counts = t('Queued again: {replayed}. Skipped: {skipped}.', {
    replayed: progress.replayed,
    skipped: progress.skipped,
  });
  return (
    <Dialog
      title={t('Replay all that match')}
      onClose={onClose}
      closeLabel={replay.isPending ? t('Stop') : undefined}
      submit={replay.isSuccess ? undefined : { label: t('Replay'), run: replay.mutate, busy: replay.isPending }}
    >
      {filters.status === 'DELIVERED' ? (
        <Notice tone="warn">
          {t('Your server has already accepted these deliveries, and will get each of them again.')}
        </Notice>
      ) : (
        <p>
          {t(
            'Every failing or cancelled delivery that matches the filters is sent again, oldest first, with a fresh set of attempts.',
          )}
        </p>
      )}
      {replay.isPending && (
        <progress max={expected} value={expected && progress.replayed + progress.skipped} aria-label={t('Replaying')} />
      )}
      {!replay.isIdle && (
        <Notice tone={replay.isSuccess ? 'good' : 'neutral'} role="status" title={counts}>
          {progress.skipped > 0 &&
            t('A delivery is skipped when it has moved, is already on its way, or has no active endpoint to go to.')}
        </Notice>
      )}
      <Refusal error={replay.error} />
    </Dialog>
  );
}

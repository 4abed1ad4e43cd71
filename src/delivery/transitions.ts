import type { CancelReason } from '../core/vocabulary.js';
import type { Delivery } from '../store/deliveries.js';
import { TRACK } from '../store/queue.js';

// Each function gives a delivery's next state, for `changeDeliveries` to save.

/** Test deliveries keep to their own track, whatever happens to them. */
export const trackFor = (test: boolean, liveTrack: number): number => (test ? TRACK.test : liveTrack);

const attempted = (delivery: Delivery): Delivery => ({
  ...delivery,
  attempts: delivery.attempts + 1,
  logged: delivery.logged + 1,
  lease: null,
});

export const delivered = (delivery: Delivery, now: number): Delivery => ({
  ...attempted(delivery),
  status: 'DELIVERED',
  finishedAt: now,
  dueAt: null,
});

export const failed = (delivery: Delivery, dueAt: number, owedMs: number): Delivery => ({
  ...attempted(delivery),
  status: 'FAILED',
  track: trackFor(delivery.test, TRACK.retry),
  dueAt,
  owedMs,
});

/** Back in the queue, with no attempt used. */
export const postponed = (delivery: Delivery, dueAt: number): Delivery => ({ ...delivery, dueAt, lease: null });

/** Due at once, with a fresh budget of attempts. */
export function requeued(delivery: Delivery, now: number, version: number): Delivery {
  const fresh = { status: 'PENDING', attempts: 0, finishedAt: null, cancelReason: null, supersededBy: null } as const;
  return { ...postponed(delivery, now), ...fresh, track: trackFor(delivery.test, TRACK.bulk), owedMs: 0, version };
}

/** Without a reason, it is out of attempts. */
export function cancelled(
  delivery: Delivery,
  now: number,
  cancelReason: CancelReason | null,
  successor?: Delivery,
): Delivery {
  const supersededBy = successor?.id ?? null;
  return { ...delivery, status: 'CANCELLED', finishedAt: now, cancelReason, supersededBy, dueAt: null, lease: null };
}

export const isExhausted = ({ status, cancelReason }: Delivery): boolean =>
  status === 'CANCELLED' && cancelReason === null;

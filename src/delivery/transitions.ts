import type { CancelReason } from '../core/vocabulary.js';
import type { Delivery } from '../store/deliveries.js';

/** Due at once, with a fresh budget of attempts. */
export function requeued(delivery: Delivery, now: number, version: number): Delivery {
  const fresh = { status: 'PENDING', attempts: 0, finishedAt: null, cancelReason: null, supersededBy: null } as const;
  return { ...delivery, ...fresh, dueAt: now, lease: null, version };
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

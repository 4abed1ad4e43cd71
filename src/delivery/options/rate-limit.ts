import type { Clock } from '../../core/clock.js';
import { groupBy } from '../../core/collections.js';
import { RateLimited } from '../../core/rate-limiter.js';
import { SECOND_MS } from '../../core/time.js';
import type { LaneRef } from '../../store/counters.js';
import { type DueDelivery, TRACK } from '../../store/queue.js';
import { addRecentSends, recentSendsOf, shortenRecentSends, timeBelowLimit } from '../../store/recent-sends.js';
import type { Store } from '../../store/store.js';
import type { Transaction } from '../../store/transaction.js';
import { MAX_CLAIM_AGE_MS } from '../claim-age.js';
import { BACKLOG_AFTER_MS } from '../shares.js';
import type { Gate } from './gate.js';

// Each request holds one of the endpoint's places, from before it leaves until a second after it has surely arrived. So
// the receiver never sees more than the limit in any one second. An answer proves the arrival, and frees the place sooner.

/** A request must leave within this time of getting its place. */
const LEAVE_WITHIN_MS = MAX_CLAIM_AGE_MS;
const HELD_FOR_MS = LEAVE_WITHIN_MS + SECOND_MS;
const MAX_WAIT_MS = 30_000;
/** No place is reserved this far ahead, so one that ends later is from before the clock was set back. */
const FURTHEST_END_MS = 2 * MAX_WAIT_MS;
/** In place of a delivery's key, for a place that no answer frees early. */
const NO_DELIVERY = 0;

interface Parts {
  store: Store;
  clock: Clock;
}

const heldPlaces = (transaction: Transaction, lane: LaneRef) =>
  recentSendsOf(transaction, lane, transaction.now + FURTHEST_END_MS);

/**
 * For a request that has no place from a claim. It reserves the next one that comes free, so that a backlog cannot keep
 * it out, and waits for it. Gives the time from which it has the place.
 */
export async function awaitPlace(
  { store, clock }: Parts,
  lane: LaneRef,
  limit: number,
  maxWaitMs = MAX_WAIT_MS,
): Promise<number> {
  const freeAt = await store.write(async (transaction) => {
    await transaction.lockTenants([lane.tenant]);
    const { now } = transaction;
    const isFull = (await heldPlaces(transaction, lane)).count >= limit;
    const freeAt = isFull ? ((await timeBelowLimit(transaction, lane, limit)) ?? now) : now;
    if (freeAt - now > maxWaitMs) {
      const seconds = Math.ceil((freeAt - now - maxWaitMs) / SECOND_MS);
      throw new RateLimited(`Too many requests wait for the endpoint's rateLimit of ${limit} a second`, seconds);
    }
    addRecentSends(transaction, lane, [NO_DELIVERY], freeAt + HELD_FOR_MS);
    return freeAt;
  });
  if (freeAt > clock.now()) await new Promise<void>((resolve) => clock.after(freeAt - clock.now(), resolve));
  return freeAt;
}

/**
 * A Post's `awaitTurn`, for one that got its place at `placedAt`. It needs another place if a slow
 * connection or token server has made it late, or if it is sent a second time, as after a 401. It rejects if its waits
 * would pass `spareMs` in all. Those who wait ahead of it go first then, and no claim gets a place until they have.
 */
export function turnsFrom(
  parts: Parts,
  lane: LaneRef,
  limit: number,
  placedAt: number,
  spareMs = MAX_WAIT_MS,
): () => Promise<void> {
  const { clock } = parts;
  let leaveBy = placedAt + LEAVE_WITHIN_MS;
  let leftMs = spareMs;
  return async () => {
    if (clock.now() > leaveBy) {
      const askedAt = clock.monotonic();
      await awaitPlace(parts, lane, limit, leftMs);
      leftMs -= clock.monotonic() - askedAt;
      if (leftMs < -LEAVE_WITHIN_MS) throw new Error("its place within the endpoint's rateLimit came too late");
    }
    leaveBy = -Infinity;
  };
}

/** A live backlog is taken from both ends, so that a new payment does not wait behind it. */
function endsOf(ofTrack: DueDelivery[], now: number): DueDelivery[][] {
  const oldestFirst = [...ofTrack].sort((a, b) => (a.dueAt ?? 0) - (b.dueAt ?? 0) || a.key - b.key);
  const isBacklog = ofTrack.some(({ track, dueAt }) => track === TRACK.live && (dueAt ?? now) < now - BACKLOG_AFTER_MS);
  const newer = isBacklog ? oldestFirst.splice(Math.ceil(oldestFirst.length / 2)) : [];
  return [oldestFirst, newer.reverse()];
}

/** Takes from each track in turn, so that none keeps the others from a low limit. */
function inTurns(due: DueDelivery[], now: number): DueDelivery[] {
  return [...groupBy(due, ({ track }) => track).values()]
    .flatMap((ofTrack) => endsOf(ofTrack, now))
    .flatMap((end) => end.map((delivery, at) => ({ delivery, turn: at + Math.random() })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ delivery }) => delivery);
}

/** `rateLimit`: the most requests in any one second, over all servers. */
export const rateLimitGate: Gate = {
  isOn: ({ options }) => options.rateLimit !== undefined,

  async admit(transaction, tenant, lane, due) {
    const { now } = transaction;
    const ref = { tenant: tenant.key, lane };
    const limit = tenant.endpoints.get(lane)?.options.rateLimit ?? Infinity;
    const { count, firstEnd } = await heldPlaces(transaction, ref);
    const admitted = inTurns(due, now).slice(0, Math.max(0, limit - count));
    addRecentSends(
      transaction,
      ref,
      admitted.map(({ key }) => key),
      now + HELD_FOR_MS,
    );
    if (admitted.length === due.length) return { admitted };
    const heldMs = Math.min(HELD_FOR_MS, (firstEnd ?? Infinity) - now);
    // An answer that is not yet recorded may free that place sooner, so the lane also looks at the earliest such time.
    return { admitted, pauseMs: heldMs > LEAVE_WITHIN_MS ? heldMs - LEAVE_WITHIN_MS : heldMs };
  },

  afterOutcomes(transaction, _tenant, ended) {
    shortenRecentSends(
      transaction,
      ended.map(({ delivery, answeredAt }) => ({
        ...delivery,
        until: (answeredAt ?? transaction.now) + SECOND_MS,
      })),
    );
  },
};

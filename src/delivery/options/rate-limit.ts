import type { Clock } from '../../core/clock.js';
import { groupBy } from '../../core/collections.js';
import { MINUTE_MS, SECOND_MS } from '../../core/time.js';
import type { LaneRef } from '../../store/counters.js';
import type { DueDelivery } from '../../store/queue.js';
import { addRecentSends, recentSendsOf, shortenRecentSends } from '../../store/recent-sends.js';
import type { Store } from '../../store/store.js';
import type { Transaction } from '../../store/transaction.js';
import { MAX_CLAIM_AGE_MS } from '../claim-age.js';
import type { Gate } from './gate.js';

// A request reaches the receiver at some moment between its claim and its answer. It counts against the limit until a
// second after the latest such moment, so the receiver never sees more than the limit in any one second.
const COUNTS_FOR_MS = MAX_CLAIM_AGE_MS + SECOND_MS;

const countRecent = (transaction: Transaction, lane: LaneRef) =>
  recentSendsOf(transaction, lane, transaction.now + MINUTE_MS);

/**
 * For a test or a check-up, which is not queued. If the limit is reached, it reserves the next place and waits until all
 * that count now have stopped counting, so a backlog cannot keep it out.
 */
export async function awaitRateLimit({ store, clock }: { store: Store; clock: Clock }, lane: LaneRef, limit: number) {
  const waitMs = await store.write(async (transaction) => {
    await transaction.lockTenants([lane.tenant]);
    const waitMs = (await countRecent(transaction, lane)).count < limit ? 0 : COUNTS_FOR_MS;
    addRecentSends(transaction, lane, [0], transaction.now + waitMs + COUNTS_FOR_MS);
    return waitMs;
  });
  if (waitMs > 0) await new Promise<void>((resolve) => clock.after(waitMs, resolve));
}

/** Takes from each track, and each end of a backlog, in turn, so that none keeps the others from a low limit. */
function inTurns(due: DueDelivery[]): DueDelivery[] {
  return [...groupBy(due, ({ track, isNewest }) => `${track}:${isNewest}`).values()]
    .flatMap((group) => group.map((delivery, at) => ({ delivery, turn: at + Math.random() })))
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
    const { count, firstEnd } = await countRecent(transaction, ref);
    const admitted = inTurns(due).slice(0, Math.max(0, limit - count));
    addRecentSends(
      transaction,
      ref,
      admitted.map(({ key }) => key),
      now + COUNTS_FOR_MS,
    );
    if (admitted.length === due.length) return { admitted };
    // A request that is answered at once frees its place in a second.
    return { admitted, pauseMs: Math.min(SECOND_MS, (firstEnd ?? Infinity) - now) };
  },

  afterOutcomes(transaction, _tenant, deliveries) {
    shortenRecentSends(transaction, deliveries, transaction.now + SECOND_MS);
  },
};

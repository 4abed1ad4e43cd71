import type { Context } from '../../context.js';
import { causeOf, messageOf } from '../../core/errors.js';
import { singleFlight, within } from '../../core/waiting.js';
import { probe } from '../../store/health.js';

/** A load balancer gets its answer within 2 s, whatever the database does. */
const PATIENCE_MS = 1500;
/** Anyone may ask, and each probe is a commit, so a good result is used again for a moment. */
const GOOD_FOR_MS = 250;

/** Gives a function that says why this server cannot do its work now, or nothing if it can. */
export function readinessCheck({
  store,
  clock,
  dispatcher,
}: Pick<Context, 'store' | 'clock' | 'dispatcher'>): () => Promise<string | undefined> {
  let goodUntil = -Infinity;
  const probeStore = singleFlight(async () => {
    if (clock.monotonic() < goodUntil) return undefined;
    try {
      await probe(store);
      goodUntil = clock.monotonic() + GOOD_FOR_MS;
      return undefined;
    } catch (error) {
      return messageOf(causeOf(error));
    }
  });
  return async () => {
    const late = `no commit finished within ${PATIENCE_MS / 1000} s`;
    const cause = (await within(clock, PATIENCE_MS, probeStore(), late)) ?? store.faults.current;
    return cause ? `The database cannot be used: ${cause}` : dispatcher?.fault();
  };
}

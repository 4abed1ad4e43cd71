import type { SystemClock } from '../core/clock.js';
import { SECOND_MS } from '../core/time.js';
import type { Store } from '../store/store.js';
import type { Job } from './scheduler.js';

/** A smaller difference cannot be told from the time that asking takes. */
const NOTICEABLE_DRIFT_MS = 100;

/** Servers that share leases must agree on the time, so each counts on from the database's, and ignores its machine's. */
export function clockSync(store: Pick<Store, 'timeMs'>, clock: SystemClock): Job {
  clock.follow(clock.now());
  const step = async () => {
    const askedAt = clock.monotonic();
    const earliest = await store.timeMs();
    // The database read its clock between the question and the answer, so its time is now between these two.
    const latest = earliest + clock.monotonic() - askedAt;
    const now = clock.now();
    if (now < earliest - NOTICEABLE_DRIFT_MS || now > latest + NOTICEABLE_DRIFT_MS)
      clock.follow((earliest + latest) / 2);
    return false;
  };
  return { name: 'clock', everyMs: 5 * SECOND_MS, step };
}

import type { Clock } from '../core/clock.js';
import { hasQueuedAfter, restartWaits } from '../store/queue.js';
import type { Store } from '../store/store.js';

/** A smaller step cannot be told from the difference between two servers' clocks. */
const NOTICEABLE_MS = 2000;
const CHUNK = 5000;

/**
 * Due times are wall-clock times, so when the clock is set back by an hour, all that is queued would wait an hour more.
 * Each row remembers when it was queued. A row that seems to come from the future is moved back by that much, which
 * gives the same result however many servers do it.
 */
export class ClockJumpRepair {
  /**
   * The wall clock's lead over the monotonic one at the last two looks. A jump is thus repaired twice, the second time
   * for commits that were under way. The first look always repairs, for a jump while no server ran.
   */
  private leads = [Infinity, -Infinity];

  constructor(private readonly parts: { clock: Clock; store: Store }) {}

  async look(): Promise<void> {
    const { clock, store } = this.parts;
    const lead = clock.now() - clock.monotonic();
    const hasJumped = lead < Math.max(...this.leads) - NOTICEABLE_MS;
    if (hasJumped && (await hasQueuedAfter(store.reader, clock.now() + NOTICEABLE_MS))) {
      const restartSome = () => store.write((writer) => restartWaits(writer, writer.now + NOTICEABLE_MS, CHUNK));
      while ((await restartSome()) === CHUNK);
    }
    this.leads = [...this.leads.slice(1), lead];
  }
}

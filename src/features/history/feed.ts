import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { getOrAdd } from '../../core/collections.js';
import { timeOfKey } from '../../core/ids.js';
import { RawJson } from '../../core/json.js';
import { isoTime, SECOND_MS } from '../../core/time.js';
import { cursorText, feedPage, positionOf } from './feed-page.js';

interface FeedRequest {
  after?: string;
  limit?: number;
  wait?: number;
}

/** Every event of a tenant, in the order of its commits. */
export class Feed {
  private readonly waiting = new Map<number, Set<() => void>>();

  constructor(private readonly context: Pick<Context, 'store' | 'clock' | 'stopping'>) {
    context.store.onHints((hints) => {
      for (const hint of hints)
        if (hint.kind === 'events') for (const wake of this.waiting.get(hint.tenant) ?? []) wake();
    });
    context.stopping.addEventListener('abort', () => {
      for (const wakes of this.waiting.values()) for (const wake of wakes) wake();
    });
  }

  /** `isWanted` is asked after each wait, and ends the request if the client has gone. */
  async read(caller: Caller, { after, limit = 50, wait = 0 }: FeedRequest, isWanted: () => Promise<boolean>) {
    const { clock, store, stopping } = this.context;
    const deadline = clock.now() + wait * SECOND_MS;
    let position = positionOf(after);
    for (;;) {
      // Hints may be lost, so a waiting reader also looks once a second.
      const watch = this.watch(caller.tenant, Math.min(SECOND_MS, deadline - clock.now()));
      try {
        const { events, cursor } = await feedPage(store.reader, caller, position, limit);
        const data = events.map(({ id, name, test, key, body }) => ({
          id,
          type: name,
          test,
          createdAt: isoTime(timeOfKey(key)),
          payload: new RawJson(body),
        }));
        const answer = { data, nextCursor: cursorText(cursor) };
        if (data.length > 0 || stopping.aborted || clock.now() >= deadline) return answer;
        await watch.woken;
        if (!(await isWanted())) return answer;
        position = cursor;
      } finally {
        watch.end();
      }
    }
  }

  /** Begun before a read, so that a commit during the read is not missed. */
  private watch(tenant: number, ms: number): { woken: Promise<void>; end(): void } {
    const wakes = getOrAdd(this.waiting, tenant, () => new Set());
    let wake = () => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    wakes.add(wake);
    const cancelTimer = this.context.clock.after(Math.max(0, ms), wake);
    const end = () => {
      cancelTimer();
      wakes.delete(wake);
      if (wakes.size === 0) this.waiting.delete(tenant);
    };
    return { woken, end };
  }
}

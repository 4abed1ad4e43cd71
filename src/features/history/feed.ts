import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { getOrAdd } from '../../core/collections.js';
import { timeOfKey } from '../../core/ids.js';
import { isoTime, SECOND_MS } from '../../core/time.js';
import { payloadOf } from '../../dialects/brand.js';
import { cursorText, feedPage, positionOf } from './feed-page.js';

interface FeedRequest {
  after?: string;
  limit?: number;
  wait?: number;
  payload?: 'json' | 'text';
}

/** Every event of a tenant, in the order of its commits. */
export class Feed {
  private readonly waiting = new Map<number, Set<() => void>>();
  /** How many requests with `wait` each tenant has open. */
  private readonly held = new Map<number, number>();

  constructor(private readonly context: Pick<Context, 'store' | 'config' | 'clock' | 'stopping'>) {
    context.store.onHints((hints) => {
      for (const hint of hints)
        if (hint.kind === 'events') for (const wake of this.waiting.get(hint.tenant) ?? []) wake();
    });
    context.stopping.addEventListener('abort', () => {
      for (const wakes of this.waiting.values()) for (const wake of wakes) wake();
    });
  }

  /** `waitFor` does each wait. It throws to end the request, if the client has gone or its key no longer works. */
  async read(caller: Caller, request: FeedRequest, waitFor: (woken: Promise<void>) => Promise<void>) {
    const { tenant } = caller;
    const held = this.held.get(tenant) ?? 0;
    if (!request.wait || held >= this.context.config.limits.feedWaits)
      return this.follow(caller, { ...request, wait: 0 }, waitFor);
    this.held.set(tenant, held + 1);
    try {
      return await this.follow(caller, request, waitFor);
    } finally {
      const left = (this.held.get(tenant) ?? 1) - 1;
      if (left === 0) this.held.delete(tenant);
      else this.held.set(tenant, left);
    }
  }

  private async follow(
    caller: Caller,
    { after, limit = 50, wait = 0, payload }: FeedRequest,
    waitFor: (woken: Promise<void>) => Promise<void>,
  ) {
    const { clock, config, store, stopping } = this.context;
    const deadline = clock.monotonic() + wait * SECOND_MS;
    let position = positionOf(after);
    for (;;) {
      // Hints may be lost, so a waiting reader also looks once a second.
      const watch = this.watch(caller.tenant, Math.min(SECOND_MS, deadline - clock.monotonic()));
      try {
        const { events, cursor } = await feedPage(store.reader, caller, position, {
          limit,
          pageBytes: config.limits.pageBytes,
        });
        const data = events.map(({ id, name, test, key, body }) => ({
          id,
          type: name,
          test,
          createdAt: isoTime(timeOfKey(key)),
          payload: payload === 'text' ? body : payloadOf(body),
        }));
        const answer = { data, nextCursor: cursorText(cursor) };
        if (data.length > 0 || stopping.aborted || clock.monotonic() >= deadline) return answer;
        await waitFor(watch.woken);
        position = cursor;
      } finally {
        watch.end();
      }
    }
  }

  /** Resolves at the tenant's next commit, or after `ms`. Call it before reading, or a commit during the read is missed. */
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

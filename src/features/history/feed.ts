import type { Caller } from '../../core/caller.js';
import { getOrAdd } from '../../core/collections.js';
import { encodeCursor, requireCursor } from '../../core/cursor.js';
import { ApiError } from '../../core/errors.js';
import { timeOfKey } from '../../core/ids.js';
import { RawJson } from '../../core/json.js';
import { isoTime, SECOND_MS } from '../../core/time.js';
import type { Services } from '../../delivery/services.js';
import { feedBounds, feedEvents } from '../../store/events.js';

interface FeedRequest {
  after?: string;
  limit?: number;
  wait?: number;
}

const gone = (reason: string): ApiError =>
  new ApiError(
    410,
    'CURSOR_GONE',
    `The cursor is ${reason}. Start again without one, and skip the event ids that you have.`,
  );

/** Every event of a tenant, in the order of its commits. A cursor is the key of an event. */
export class Feed {
  private readonly waiting = new Map<number, Set<() => void>>();
  private closed = false;

  constructor(private readonly services: Services) {
    services.store.onNews(({ feeds }) => {
      for (const tenant of feeds) for (const wake of this.waiting.get(tenant) ?? []) wake();
    });
  }

  /** `isWanted` is asked after each wait, and ends the request if the client has gone. */
  async read(caller: Caller, { after, limit = 50, wait = 0 }: FeedRequest, isWanted: () => Promise<boolean>) {
    const { clock } = this.services;
    const deadline = clock.now() + wait * SECOND_MS;
    let cursor = after?.toLowerCase() === 'now' ? Infinity : requireCursor(after, 'after');
    for (;;) {
      // News may be lost, so a waiting reader also looks once a second.
      const watch = this.watch(caller.tenant, Math.min(SECOND_MS, deadline - clock.now()));
      try {
        const { data, key } = await this.page(caller, cursor, limit);
        const answer = { data, nextCursor: encodeCursor(key) };
        if (data.length > 0 || this.closed || clock.now() >= deadline) return answer;
        await watch.woken;
        if (!(await isWanted())) return answer;
        cursor = key;
      } finally {
        watch.end();
      }
    }
  }

  /** Lets every waiting request answer now. */
  close(): void {
    this.closed = true;
    for (const wakes of this.waiting.values()) for (const wake of wakes) wake();
  }

  private async page({ tenant, onlyTests }: Caller, cursor: number | undefined, limit: number) {
    const { reader } = this.services.store;
    const { floor, lastKey, cursorKey } = await feedBounds(reader, tenant, cursor === Infinity ? 0 : (cursor ?? 0));
    const endKey = Math.max(floor, lastKey ?? 0);
    const afterKey = cursor === Infinity ? endKey : (cursor ?? floor);
    if (afterKey < floor) throw gone('older than the events that are kept');
    if (afterKey === cursor && afterKey > floor && cursorKey === null)
      throw gone('ahead of this database, which may have been restored');
    if (afterKey === endKey) return { data: [], key: endKey };

    const events = await feedEvents(reader, { tenant, onlyTests, afterKey, untilKey: endKey, limit });
    // Retention may have passed the cursor between the two reads.
    if (cursor !== undefined && afterKey < (await feedBounds(reader, tenant, 0)).floor)
      throw gone('older than the events that are kept');
    const data = events.map(({ id, name, test, key, body }) => ({
      id,
      type: name,
      test,
      createdAt: isoTime(timeOfKey(key)),
      payload: new RawJson(body),
    }));
    return { data, key: events[limit - 1]?.key ?? endKey };
  }

  /** Begun before a read, so that a commit during the read is not missed. */
  private watch(tenant: number, ms: number): { woken: Promise<void>; end(): void } {
    const wakes = getOrAdd(this.waiting, tenant, () => new Set());
    let wake = () => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    wakes.add(wake);
    const cancelTimer = this.services.clock.after(Math.max(0, ms), wake);
    const end = () => {
      cancelTimer();
      wakes.delete(wake);
      if (wakes.size === 0) this.waiting.delete(tenant);
    };
    return { woken, end };
  }
}

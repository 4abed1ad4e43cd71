import type { Transport } from '../http/transport.js';
import type { FeedEvent, FeedPage, ReadFeedQuery, TextFeedEvent, TextFeedPage } from '../types.generated.js';

const LONG_POLL_SECONDS = 25;
const MAX_WAIT_SECONDS = 30;

export interface FeedOptions extends Omit<ReadFeedQuery, 'wait'> {
  /** Wait for new events instead of ending. */
  follow?: boolean | undefined;
  /** Aborting it ends the loop, without an error. */
  signal?: AbortSignal | undefined;
}

export function readFeed(
  transport: Transport,
  query: ReadFeedQuery,
  signal?: AbortSignal,
): Promise<FeedPage | TextFeedPage> {
  return transport.call('readFeed', { query }, { extraSeconds: query.wait ? MAX_WAIT_SECONDS : 0, signal });
}

/** The feed's events, oldest first. Looping over it again, after a break or an error, goes on from `cursor`. */
export class FeedReader<Event = FeedEvent> implements AsyncIterable<Event> {
  /** Save it after handling an event, and resume with `after`. That may repeat part of a page, but skips nothing. */
  cursor: string | undefined;
  readonly #transport: Transport;
  readonly #options: FeedOptions;

  constructor(transport: Transport, options: FeedOptions) {
    this.#transport = transport;
    this.#options = options;
    this.cursor = options.after;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Event, void> {
    const { follow, signal } = this.#options;
    try {
      // As a saved cursor, "now" would mean a later moment.
      if (this.cursor?.trim().toLowerCase() === 'now') this.cursor = (await this.#read()).nextCursor;
      while (true) {
        const { data, nextCursor } = await this.#read(follow ? LONG_POLL_SECONDS : undefined);
        for (const event of data) {
          if (signal?.aborted) return;
          yield* this.#handOver(event, event === data.at(-1) ? nextCursor : this.cursor);
        }
        this.cursor = nextCursor;
        if (data.length === 0 && !follow) return;
      }
    } catch (error) {
      if (!signal?.aborted) throw error;
    }
  }

  /** The loop's body sees the cursor that follows its event. If the body does not finish, the event comes again. */
  *#handOver(event: FeedEvent | TextFeedEvent, cursorAfter: string | undefined): Generator<Event, void> {
    let settled = this.cursor;
    this.cursor = cursorAfter;
    try {
      yield event as Event;
      settled = cursorAfter;
    } finally {
      this.cursor = settled;
    }
  }

  #read(wait?: number): Promise<FeedPage | TextFeedPage> {
    const { limit, payload, signal } = this.#options;
    return readFeed(this.#transport, { after: this.cursor, limit, payload, wait }, signal);
  }
}

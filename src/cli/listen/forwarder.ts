import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND_MS } from '../../core/time.js';
import { type Brand, signMessage, WITHHELD_BODY } from '../../dialects/brand.js';
import { type Api, CallFailure, type FeedEvent } from '../api.js';
import { localAdvice, type Receiver } from '../receiver.js';
import type { Happening } from './output.js';
import type { Position } from './state.js';

interface Forwarding {
  api: Api;
  receiver: Receiver;
  brand: Brand;
  secret: string;
  stopped: AbortSignal;
  live: boolean;
  save(position: Position): void;
  print(happening: Happening): void;
}

const WAIT_SECONDS = 25;
const RETRY_MS = SECOND_MS;
/** What a proxy answers for an application that is not running. */
const PROXY_FAILURES = [502, 503, 504];

/** Follows the feed, and posts each event in turn. It waits for a server or a receiver that is down. */
export class Forwarder {
  private trouble: string | undefined;

  constructor(private readonly to: Forwarding) {}

  /** Ends only by throwing, which `stopped` makes it do. */
  async follow(start: Position): Promise<never> {
    const { live, save } = this.to;
    for (let position = start; ; ) {
      const page = await this.read(position);
      if (page) {
        for (const [at, event] of page.data.entries()) {
          if (at < position.done || !(event.test || live)) continue;
          if (event.payload === WITHHELD_BODY) {
            this.notice(`Skipped ${event.id}: it was erased, and the server could not render it again.`);
            continue;
          }
          const forwarded = await this.forward(event);
          save({ cursor: position.cursor, done: at + 1 });
          this.to.print(forwarded);
        }
      }
      position = { cursor: page?.nextCursor, done: 0 };
      save(position);
    }
  }

  /** Gives nothing if the server no longer knows the position. */
  private async read({ cursor }: Position) {
    for (;;) {
      try {
        const page = await this.to.api.feed(cursor, this.trouble ? 0 : WAIT_SECONDS);
        if (this.trouble) this.notice('The server is back.');
        this.trouble = undefined;
        return page;
      } catch (error) {
        if (!(error instanceof CallFailure)) throw error;
        if (error.status === 410) {
          this.notice('The server no longer has the place where this stopped. Starting from its oldest event.');
          return undefined;
        }
        if (!error.mayPass) throw error;
        await this.waitOut(`${error.message} Trying again every second.`);
      }
    }
  }

  private async forward({ id, type, test, payload }: FeedEvent): Promise<Happening> {
    const { receiver, brand, secret, stopped } = this.to;
    const { target, sender, clock } = receiver;
    const message = { name: type, body: payload, eventId: id, deliveryId: crypto.randomUUID(), test, secret };
    for (let attempt = 1; ; attempt++) {
      stopped.throwIfAborted();
      const signed = signMessage(brand, { ...message, attempt, nowMs: clock.now() });
      const timeoutMs = brand.timeoutSeconds * SECOND_MS;
      const { statusCode, durationMs, failure } = await sender.send({ ...signed, target, timeoutMs });
      if (statusCode !== null && !PROXY_FAILURES.includes(statusCode)) {
        this.trouble = undefined;
        return { kind: 'forwarded', id, type, test, statusCode, durationMs };
      }
      await this.waitOut(`Holding ${type} until ${target.displayUrl} answers. ${localAdvice(failure)}`);
    }
  }

  private async waitOut(trouble: string): Promise<void> {
    this.to.stopped.throwIfAborted();
    if (trouble !== this.trouble) this.notice(trouble);
    this.trouble = trouble;
    await sleep(RETRY_MS, undefined, { signal: this.to.stopped });
  }

  private notice(message: string): void {
    this.to.print({ kind: 'notice', message });
  }
}

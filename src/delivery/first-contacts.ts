import { setTimeout as sleep } from 'node:timers/promises';
import { Lines } from '../core/lines.js';
import type { Track } from './shares.js';

const AT_ONCE = 4;
/** By then a request is waiting for its receiver, and not for the processor. This time is real, and not the Clock's. */
const MAX_TURN_MS = 25;

/**
 * Spreads out a tenant's requests to receivers that have not answered lately. Each opens a connection, and a TLS
 * handshake costs as much as ten deliveries, so hundreds at once would hold up every other tenant for seconds.
 */
export class FirstContacts {
  private readonly lines = new Lines(AT_ONCE);

  /** Each kind of track has its own line, so that a new payment waits behind neither retries nor receivers that hang. */
  run<Result>({ ref, standing }: Track, send: () => Promise<Result>): Promise<Result> {
    if (standing === 'answering') return send();
    return new Promise((resolve, reject) => {
      void this.lines.run(`${ref.tenant}:${ref.track}:${standing}`, 1, () =>
        Promise.race([send().then(resolve, reject), sleep(MAX_TURN_MS, undefined, { ref: false })]),
      );
    });
  }
}

import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** Parsing or walking this much takes a few milliseconds, whatever it holds. */
const SLICE_BYTES = 64 * 1024;
/** A slice may have waited for the database, which is no reason for a long rest. */
const MAX_REST_MS = 100;

/** All long work shares one line, so it gets about half of the event loop, however many requests bring some. */
let lastRest: Promise<void> = Promise.resolve();

/**
 * Cuts a long loop into slices, and rests after each for as long as it took. One turn of the event loop would not do:
 * a report takes several, and Node accepts only one connection in each. These times are real, and not the Clock's.
 */
export class Pace {
  private bytes = 0;
  private startedAt = performance.now();

  /** Await it after each item, with that item's size. */
  async after(bytes: number): Promise<void> {
    this.bytes += bytes;
    if (this.bytes < SLICE_BYTES) return;
    const restMs = Math.min(performance.now() - this.startedAt, MAX_REST_MS);
    // The turn lets the slice that waited for the last rest run first. Otherwise this rest would pass during that slice.
    lastRest = lastRest.then(() => nextTurn()).then(() => sleep(restMs));
    await lastRest;
    this.bytes = 0;
    this.startedAt = performance.now();
  }
}

import { setImmediate as nextTurn } from 'node:timers/promises';

/** Parsing or walking this much takes a few milliseconds, whatever it holds. */
const SLICE_BYTES = 64 * 1024;

/** All long work shares one line, so a turn of the event loop has one slice of it, however many requests bring some. */
let lastTurn: Promise<void> = Promise.resolve();

/** Cuts a long loop into slices, between which other requests go on. */
export class Pace {
  private bytes = 0;

  /** Await it after each item, with that item's size. */
  after(bytes: number): Promise<void> | undefined {
    this.bytes += bytes;
    if (this.bytes < SLICE_BYTES) return undefined;
    this.bytes = 0;
    lastTurn = lastTurn.then(() => nextTurn());
    return lastTurn;
  }
}

import { setImmediate as nextTurn } from 'node:timers/promises';

/** The dispatcher and the publisher each let a turn of the event loop pass before they go on. */
const QUIET_TURNS = 6;

/**
 * Decides what happens next. Each query, request and answer waits here for its turn, and the seed picks one of them in
 * each turn of the event loop. So the servers' work is interleaved in another way for each seed.
 */
export class Scheduler {
  #random;
  #waiting = [];
  /** How many turns and queries have begun and not ended. */
  #pending = 0;
  #onQuiet = () => {};

  constructor(random) {
    this.#random = random;
  }

  turn() {
    this.#pending++;
    return new Promise((go) => {
      if (this.#waiting.push(go) === 1) setImmediate(this.#giveTurn);
    });
  }

  /** For work that ends by itself, such as a query to a real database. */
  track(promise) {
    this.#pending++;
    return promise.finally(this.#end);
  }

  /** Resolves when nothing more can happen before the simulation's next step. `nudge` may set off more work. */
  async settled(nudge) {
    for (let quiet = 0; quiet < QUIET_TURNS; quiet++) {
      if (this.#pending > 0) {
        await new Promise((resolve) => {
          this.#onQuiet = resolve;
        });
        quiet = 0;
      }
      if (quiet > 0) nudge();
      await nextTurn();
    }
  }

  #end = () => {
    if (--this.#pending === 0) this.#onQuiet();
  };

  #giveTurn = () => {
    const [go] = this.#waiting.splice(this.#random.below(this.#waiting.length), 1);
    if (this.#waiting.length > 0) setImmediate(this.#giveTurn);
    go();
    this.#end();
  };
}

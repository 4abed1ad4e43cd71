import { setImmediate as nextTurn } from 'node:timers/promises';

/** The dispatcher and the publisher each let a turn of the event loop pass before they go on. */
const QUIET_TURNS = 6;

/** What the servers wait for that will come by itself: a query, or a receiver that is not holding its answer. */
export class Activity {
  #pending = new Set();
  #onQuiet = () => {};
  #onTurn;

  constructor(onTurn) {
    this.#onTurn = onTurn;
  }

  begin(token) {
    this.#pending.add(token);
  }

  end(token) {
    this.#pending.delete(token);
    if (this.#pending.size === 0) this.#onQuiet();
  }

  track(promise) {
    this.begin(promise);
    return promise.finally(() => this.end(promise));
  }

  /** Resolves when nothing more can happen before the simulation's next step. */
  async settled() {
    for (let quiet = 0; quiet < QUIET_TURNS; quiet++) {
      if (this.#pending.size > 0) {
        await new Promise((resolve) => {
          this.#onQuiet = resolve;
        });
        quiet = 0;
      }
      this.#onTurn();
      await nextTurn();
    }
  }
}

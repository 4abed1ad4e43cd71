/** A clock that stands still until a test moves it. It starts at the real time, so that real verifiers accept its signatures. */
export class TestClock {
  #now;
  #jumpedMs = 0;
  #timers = new Set();

  constructor(now = Date.now()) {
    this.#now = now;
  }

  now() {
    return this.#now + this.#jumpedMs;
  }

  monotonic() {
    return this.#now;
  }

  /** Sets the wall clock forward or back, as an administrator or NTP would. No time passes, so no timer fires. */
  jump(ms) {
    this.#jumpedMs += ms;
  }

  after(delayMs, callback) {
    const timer = { at: this.#now + delayMs, callback };
    this.#timers.add(timer);
    if (delayMs <= 0) setImmediate(() => this.#fire(timer));
    return () => this.#timers.delete(timer);
  }

  /** Jumps ahead, and fires each timer that has come due, once. */
  advance(ms) {
    this.#now += ms;
    for (const timer of [...this.#timers].filter(({ at }) => at <= this.#now).sort((a, b) => a.at - b.at))
      this.#fire(timer);
  }

  #fire(timer) {
    if (this.#timers.delete(timer)) timer.callback();
  }
}

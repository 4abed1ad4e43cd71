export type CancelTimer = () => void;

/** All time comes from here, so that a test can walk a day of retries in milliseconds. */
export interface Clock {
  now(): number;
  /** Milliseconds that never jump, for lengths of time: caches, rate limits and durations. */
  monotonic(): number;
  after(delayMs: number, callback: () => void): CancelTimer;
}

export class SystemClock implements Clock {
  /** How far the database's clock is ahead of this machine's. Servers that share leases must agree on the time. */
  offsetMs = 0;

  now(): number {
    return Date.now() + this.offsetMs;
  }

  monotonic(): number {
    return performance.now();
  }

  after(delayMs: number, callback: () => void): CancelTimer {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  }
}

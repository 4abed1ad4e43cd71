export type CancelTimer = () => void;

/** All time comes from here, so that a test can walk a day of retries in milliseconds. */
export interface Clock {
  now(): number;
  /** Milliseconds that never jump, for lengths of time: caches, rate limits and durations. */
  monotonic(): number;
  after(delayMs: number, callback: () => void): CancelTimer;
}

export class SystemClock implements Clock {
  private followed: { time: number; at: number } | undefined;

  now(): number {
    const { followed } = this;
    return followed ? Math.round(followed.time + performance.now() - followed.at) : Date.now();
  }

  /** From here on the time runs on from `time`, whatever happens to this machine's own clock. */
  follow(time: number): void {
    this.followed = { time, at: performance.now() };
  }

  monotonic(): number {
    return performance.now();
  }

  after(delayMs: number, callback: () => void): CancelTimer {
    const timer = setTimeout(callback, delayMs);
    return () => clearTimeout(timer);
  }
}

import type { Clock } from './clock.js';
import { ApiError } from './errors.js';

export class RateLimited extends ApiError {
  constructor(
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super(429, 'RATE_LIMITED', message);
  }
}

/** Counts calls by name in fixed windows. It forgets everything at each window's end, so it stays small. */
export class RateLimiter<Name> {
  private readonly calls = new Map<Name, number>();
  private windowEndsAt = 0;

  constructor(
    private readonly clock: Clock,
    private readonly limit: number,
    private readonly windowMs: number,
    private readonly unit: string,
  ) {}

  /** Throws a 429 past the limit. */
  take(name: Name): void {
    const now = this.clock.now();
    if (now >= this.windowEndsAt) {
      this.calls.clear();
      this.windowEndsAt = now + this.windowMs;
    }
    const calls = (this.calls.get(name) ?? 0) + 1;
    this.calls.set(name, calls);
    if (calls <= this.limit) return;
    throw new RateLimited(`Past the limit of ${this.limit} ${this.unit}`, Math.ceil((this.windowEndsAt - now) / 1000));
  }
}

import type { Clock } from './clock.js';
import { getOrAdd } from './collections.js';
import { ApiError } from './errors.js';

export class RateLimited extends ApiError {
  constructor(
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super(429, 'RATE_LIMITED', message);
  }
}

/** The calls that one name was allowed, oldest first. Those of one millisecond share an entry. */
interface Allowed {
  total: number;
  moments: { at: number; calls: number }[];
}

/** Allows each name `limit` calls within any `windowMs`. A refused call does not count. */
export class RateLimiter<Name> {
  private readonly allowed = new Map<Name, Allowed>();
  private sweptAt = 0;

  constructor(
    private readonly clock: Clock,
    private readonly limit: number,
    private readonly windowMs: number,
    private readonly unit: string,
  ) {}

  /** Throws a 429 past the limit. */
  take(name: Name): void {
    const now = Math.floor(this.clock.monotonic());
    if (this.isOver(this.sweptAt, now)) this.forgetQuietNames(now);
    const allowed = getOrAdd(this.allowed, name, () => ({ total: 0, moments: [] }));
    const { moments } = allowed;
    while (moments[0] && this.isOver(moments[0].at, now)) allowed.total -= moments.shift()?.calls ?? 0;
    if (allowed.total >= this.limit) {
      const waitMs = (moments[0]?.at ?? now) + this.windowMs - now;
      throw new RateLimited(`Past the limit of ${this.limit} ${this.unit}`, Math.ceil(waitMs / 1000));
    }
    allowed.total++;
    const newest = moments.at(-1);
    if (newest?.at === now) newest.calls++;
    else moments.push({ at: now, calls: 1 });
  }

  private isOver(at: number, now: number): boolean {
    return now - at >= this.windowMs;
  }

  private forgetQuietNames(now: number): void {
    this.sweptAt = now;
    for (const [name, { moments }] of this.allowed) {
      if (this.isOver(moments.at(-1)?.at ?? 0, now)) this.allowed.delete(name);
    }
  }
}

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { RateLimiter } from '../../src/core/rate-limiter.js';
import { TestClock } from '../support/clock.js';

/** 0 if the call is allowed. */
function secondsToWait(limiter, name) {
  try {
    limiter.take(name);
    return 0;
  } catch (error) {
    return error.retryAfterSeconds;
  }
}

it('allows each name exactly its limit within any window, and says when the next call fits', () => {
  const calls = fc.array(fc.tuple(fc.constantFrom(0, 0, 1, 999, 1000, 4999, 5000), fc.constantFrom('a', 'b')), {
    size: 'medium',
  });
  const holds = fc.property(calls, (steps) => {
    const clock = new TestClock(0);
    const limiter = new RateLimiter(clock, 3, 5000, 'calls');
    const allowed = { a: [], b: [] };
    for (const [pause, name] of steps) {
      clock.advance(pause);
      const recent = allowed[name].filter((at) => at > clock.now() - 5000);
      const expected = recent.length < 3 ? 0 : Math.ceil((recent[0] + 5000 - clock.now()) / 1000);
      expect(secondsToWait(limiter, name)).toBe(expected);
      if (expected === 0) allowed[name].push(clock.now());
    }
  });
  fc.assert(holds, { seed: 1 });
});

it('counts a million calls on a clock that stands still in one entry, and forgets quiet names', () => {
  const clock = new TestClock();
  const limiter = new RateLimiter(clock, 1_000_000, 1000, 'calls');
  for (let count = 0; count < 1_000_000; count++) limiter.take('busy');
  expect(secondsToWait(limiter, 'busy')).toBe(1);
  expect(limiter.allowed.get('busy').moments).toHaveLength(1);
  clock.advance(1000);
  limiter.take('other');
  expect([...limiter.allowed.keys()]).toEqual(['other']);
});

it('takes no notice of a clock that is set back', () => {
  const clock = new TestClock();
  const limiter = new RateLimiter(clock, 1, 1000, 'calls');
  limiter.take('a');
  clock.jump(-3_600_000);
  expect(secondsToWait(limiter, 'a')).toBe(1);
  clock.advance(1000);
  expect(secondsToWait(limiter, 'a')).toBe(0);
});

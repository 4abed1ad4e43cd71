import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { SystemClock } from '../../src/core/clock.js';
import { clockSync } from '../../src/jobs/clock-sync.js';

const HOUR_MS = 3_600_000;

beforeEach(() => vi.useFakeTimers({ toFake: ['Date', 'performance'] }));
afterEach(() => vi.useRealTimers());

/** A server's clock, and a database whose own is `leadMs` ahead of the machine's at the start. */
function following(leadMs) {
  const clock = new SystemClock();
  const database = {
    start: Date.now() + leadMs - performance.now(),
    answerMs: 0,
    now: () => database.start + performance.now(),
    async timeMs() {
      const read = database.now();
      vi.advanceTimersByTime(database.answerMs);
      return read;
    },
  };
  return { clock, database, sync: clockSync(database, clock).step };
}

it.each([0, HOUR_MS, -HOUR_MS])("keeps the time of a database %i ms ahead, when the machine's jumps", async (lead) => {
  const { clock, database, sync } = following(lead);
  await sync();
  for (const jump of [-HOUR_MS, 2 * HOUR_MS]) {
    vi.setSystemTime(Date.now() + jump);
    vi.advanceTimersByTime(1000);
    expect(clock.now()).toBe(database.now());
  }
});

it("follows a jump of the database's clock, and is not moved by a slow answer", async () => {
  const { clock, database, sync } = following(0);
  database.start -= HOUR_MS;
  await sync();
  expect(clock.now()).toBe(database.now());
  database.answerMs = 10_000;
  await sync();
  expect(clock.now()).toBe(database.now());
});

import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { SystemClock } from '../../src/core/clock.js';
import { Scheduler } from '../../src/jobs/scheduler.js';

it('lets other work in between the steps of a job with a pauseFactor', async () => {
  const scheduler = new Scheduler({ clock: new SystemClock() });
  const order = [];
  const step = async () => {
    order.push('step');
    if (order.length > 1) return false;
    await sleep(5);
    setTimeout(() => order.push('other work'), 1);
    return true;
  };
  scheduler.start({ name: 'replays', everyMs: 60_000, pauseFactor: 3, step });
  await scheduler.idle();
  await scheduler.stop();
  expect(order).toEqual(['step', 'other work', 'step']);
});

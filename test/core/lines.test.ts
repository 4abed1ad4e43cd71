import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { Lines } from '../../src/core/lines.js';
import { Pace } from '../../src/core/pace.js';

it("runs a share's work in order and within its capacity, whatever other shares do", async () => {
  const lines = new Lines(10);
  const running = new Map();
  const start = (name, size, share = 'a') =>
    lines.run(share, size, () => new Promise((resolve, reject) => running.set(name, { resolve, reject })));
  async function runningAfter(name, how = 'resolve') {
    running.get(name)[how]();
    running.delete(name);
    await nextTurn();
    return [...running.keys()];
  }
  const all = Promise.allSettled([start(1, 6), start(2, 4), start(3, 50), start(4, 1), start(5, 1), start(6, 10, 'b')]);
  expect([...running.keys()]).toEqual([1, 2, 6]);
  expect(await runningAfter(1)).toEqual([2, 6]);
  expect(await runningAfter(2, 'reject')).toEqual([6, 3]);
  expect(await runningAfter(3)).toEqual([6, 4, 5]);
  for (const name of [4, 5, 6]) await runningAfter(name);
  expect((await all).filter(({ status }) => status === 'rejected')).toHaveLength(1);
});

it('gives all long loops together at most one slice in a turn of the event loop', async () => {
  let slices = 0;
  async function loop() {
    const pace = new Pace();
    for (let at = 0; at < 2; at++) {
      await pace.after(1_000_000);
      slices++;
    }
  }
  for (const _ of [1, 2, 3]) void loop();
  const seen = [0];
  while (slices < 6) seen.push(await nextTurn().then(() => slices));
  expect([...new Set(seen)]).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

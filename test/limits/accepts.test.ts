import { EventEmitter } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Accepts } from '../../src/http/accepts.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

/** Gives after how many of 20 connections, one in each turn, the work that waited for the first could start. */
async function acceptedBeforeWork(msOfATurn) {
  const server = new EventEmitter();
  const accepts = new Accepts(server);
  let accepted = 0;
  let work;
  while (accepted < 20) {
    await nextTurn();
    vi.advanceTimersByTime(msOfATurn);
    accepted++;
    server.emit('connection');
    work ??= accepts.burst.then(() => accepted);
  }
  return work;
}

it('holds work back until a burst of connections is in', async () => {
  expect(await acceptedBeforeWork(0)).toBe(20);
});

it('lets work through while connections keep coming', async () => {
  expect(await acceptedBeforeWork(10)).toBeLessThan(10);
});

import { describe, expect, it } from 'vitest';
import { useSimulation } from './simulation.js';

describe('a seed in memory', () => {
  const simulate = useSimulation('memory');
  const onAnotherDatabase = useSimulation('memory');
  const traceOf = async (running) => (await running).trace.map((entry) => JSON.stringify(entry));

  // An even seed has one server, and an odd one has two.
  it.each([2, 3])('%i repeats each call, query, write and request, whatever ran before it', async (seed) => {
    const first = await traceOf(simulate(seed));
    expect(first.length).toBeGreaterThan(500);
    expect(await traceOf(simulate(seed + 2))).not.toEqual(first);
    expect(await traceOf(simulate(seed))).toEqual(first);
    expect(await traceOf(onAnotherDatabase(seed))).toEqual(first);
  });
});

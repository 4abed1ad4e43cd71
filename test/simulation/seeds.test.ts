import { afterAll, describe, expect, it } from 'vitest';
import { onBothDatabases } from '../support/programs.js';
import { useSimulation } from './simulation.js';

const isLongRun = import.meta.env.MODE === 'simulate';

/** SEEDS=17 or SEEDS=100-199 chooses others than the usual ones. Gives `[first, last]` of each batch. */
function batchesOf(usualCount, size) {
  const range = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(process.env.SEEDS || `1-${usualCount}`);
  const [first, last] = [Number(range?.[1]), Number(range?.[2] ?? range?.[1])];
  if (!(first <= last)) throw new Error('SEEDS must be a number, or a range such as 100-199');
  const starts = Array.from({ length: Math.ceil((last - first + 1) / size) }, (_, at) => first + at * size);
  return starts.map((start) => [start, Math.min(start + size - 1, last)]);
}

function runSeeds(store, batches) {
  const simulate = useSimulation(store);
  const total = {};
  afterAll(() => {
    if (isLongRun) console.table(Object.fromEntries(Object.entries(total).sort()));
  });

  it.each(batches)('keeps every promise with seeds %i to %i', async (first, last) => {
    for (let seed = first; seed <= last; seed++) {
      const { tally } = await simulate(seed);
      for (const [kind, count] of Object.entries(tally)) total[kind] = (total[kind] ?? 0) + count;
    }
    expect(total['receiver: accept']).toBeGreaterThan(0);
  });
}

describe('a simulation with faults (memory)', () => runSeeds('memory', batchesOf(isLongRun ? 20_000 : 20, 20)));

onBothDatabases('a simulation with faults', (store) => runSeeds(store, batchesOf(isLongRun ? 300 : 2, 10)));

import { afterAll, expect, it } from 'vitest';
import { onBothDatabases } from '../support/programs.js';
import { useSimulation } from './simulation.js';

// `npm run simulate` runs 2,000 seeds on each database. SEEDS=17 or SEEDS=100-199 chooses others.
const isLongRun = import.meta.env.MODE === 'simulate';
const range = /^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/.exec(process.env.SEEDS || (isLongRun ? '1-2000' : '1-3'));
const [first, last] = [Number(range?.[1]), Number(range?.[2] ?? range?.[1])];
if (!(first <= last)) throw new Error('SEEDS must be a number, or a range such as 100-199');
const seeds = Array.from({ length: last - first + 1 }, (_, at) => first + at);

onBothDatabases('a simulation with faults', (database) => {
  const simulate = useSimulation(database);
  const total = {};
  afterAll(() => {
    if (isLongRun) console.table(Object.fromEntries(Object.entries(total).sort()));
  });

  it.each(seeds)('keeps every promise with seed %i', async (seed) => {
    const tally = await simulate(seed);
    expect(tally['receiver: accept']).toBeGreaterThan(0);
    for (const [kind, count] of Object.entries(tally)) total[kind] = (total[kind] ?? 0) + count;
  });
});

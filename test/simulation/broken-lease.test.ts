import { expect, it } from 'vitest';
import { STILL_LEASED } from '../../src/store/queue.js';
import { onBothDatabases } from '../support/programs.js';
import { useSimulation } from './simulation.js';

const everyLeaseHolds = (sql, rows, result) =>
  sql === STILL_LEASED ? rows.map(({ tenant, key, lease }) => ({ tenant, key, lease })) : result;

onBothDatabases('the simulation', (database) => {
  const simulate = useSimulation(database);

  it('catches a server that records an outcome without holding its lease', async () => {
    const search = async () => {
      for (let seed = 1; seed <= 60; seed++) await simulate(seed, everyLeaseHolds);
    };
    // Which invariant breaks first varies: mostly the stats go wrong, or the backlog does not drain.
    await expect(search()).rejects.toMatchObject({
      message: expect.stringMatching(/^Seed \d+ failed/),
      cause: { code: 'ERR_ASSERTION' },
    });
  });
});

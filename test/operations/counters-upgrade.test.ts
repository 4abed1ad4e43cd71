import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { databasePath } from '../../src/store/sqlite/files.js';
import { ok } from '../support/arauto.js';
import { query } from '../support/postgres-server.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { loadDump, recordOf, startPaused, startSendingTo } from './stored.js';

// Format 1's fixture has only delivered tests. This makes one of each other status a test, of which two are in lanes
// whose counter changes have not been folded.
const MORE_TESTS = "UPDATE deliveries SET test = 1 WHERE status <> 'DELIVERED' AND name <> 'deposit.paid'";

async function storedWithTests(database) {
  const location = await loadDump(database, 1);
  if (location.dataDir) new Database(databasePath(location.dataDir)).exec(MORE_TESTS).close();
  else await query(location.databaseUrl, MORE_TESTS);
  return location;
}

/** Each mode's counts by status, after checking them against the deliveries that are listed. */
async function checkedTotals({ admin }) {
  const { data } = await ok(admin('GET', '/admin/v1/deliveries?limit=100'));
  const totals = {};
  for (const mode of ['live', 'test']) {
    const { stats } = await ok(admin('GET', `/admin/v1/overview?mode=${mode}`));
    const listed = { PENDING: 0, PROCESSING: 0, DELIVERED: 0, FAILED: 0, CANCELLED: 0, total: 0 };
    for (const { status } of data.filter(({ test }) => test === (mode === 'test'))) {
      listed[status]++;
      listed.total++;
    }
    expect(stats, mode).toEqual(listed);
    totals[mode] = stats;
  }
  return totals;
}

onBothDatabases("format 1's counters", (database) => {
  const { now } = recordOf(database, 1);

  it('are split into live and test', async () => {
    expect(await checkedTotals(await startPaused(await storedWithTests(database), now))).toMatchObject({
      live: { DELIVERED: 6, FAILED: 1, total: 7 },
      test: { DELIVERED: 5, FAILED: 1, CANCELLED: 2, total: 10 },
    });
  });

  it('stay true once the queue has been sent', async () => {
    const arauto = await startSendingTo(await startReceiver(), { location: await storedWithTests(database), now });
    await ok(arauto.admin('PATCH', '/admin/v1/tenants/moonip', { status: 'ACTIVE' }));
    await arauto.advance(3_600_000);
    expect((await checkedTotals(arauto)).test).toMatchObject({ DELIVERED: 8, CANCELLED: 2, total: 10 });
  });
});

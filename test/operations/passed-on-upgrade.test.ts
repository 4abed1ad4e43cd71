import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { databasePath } from '../../src/store/sqlite/files.js';
import { tablesWith } from '../privacy/traces.js';
import { ok } from '../support/arauto.js';
import { timelineOf } from '../support/payments.js';
import { query } from '../support/postgres-server.js';
import { onBothDatabases } from '../support/programs.js';
import { loadDump, recordOf, startPaused } from './stored.js';

// Passed-on events as release 1.0.0 wrote them, added to format 1's fixture. There are more than the migration reads at once.

const COUNT = 101;

function event(at) {
  const data = {
    id: `inv-${at}`,
    external_id: `Fatura-${at}`,
    ...(at === COUNT && { charge_id: 'ch_pix', holder: 'Portadora' }),
  };
  return `INSERT INTO events (key, tenant, id, id_hash, test, name, body)
    VALUES (${1_775_088_000_001_000 + at}, (SELECT key FROM tenants WHERE id = 'acme'), 'evt_${at}', ${at}, 0,
      'invoice.issued', '${JSON.stringify({ event: 'invoice.issued', data })}');`;
}
const ROWS = Array.from({ length: COUNT }, (_, at) => event(at + 1)).join('\n');

onBothDatabases("format 1's passed-on events", (database) => {
  it("are found by their ids, and are in their charge's timeline and erasure", async () => {
    const location = await loadDump(database, 1);
    if (location.dataDir) new Database(databasePath(location.dataDir)).exec(ROWS).close();
    else await query(location.databaseUrl, ROWS);
    const arauto = await startPaused(location, recordOf(database, 1).now);
    const found = async (q) =>
      (await timelineOf(arauto, { id: 'acme' }, q)).flatMap(({ events }) => events.map(({ id }) => id));

    expect([await found('inv-1'), await found(`fatura-${COUNT}`)]).toEqual([['evt_1'], [`evt_${COUNT}`]]);
    expect(await found('ch_pix')).toContain(`evt_${COUNT}`);
    expect(await tablesWith(arauto, /Portadora/)).toEqual(['events']);
    await ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: 'acme', resourceIds: ['ch_pix'] }));
    expect(await tablesWith(arauto, /Portadora/)).toEqual([]);
  });
});

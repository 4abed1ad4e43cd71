import { expect, it } from 'vitest';
import { Keyring } from '../../src/core/keyring.js';
import { MIGRATIONS } from '../../src/store/migrations/formats.js';
import { migrate } from '../../src/store/migrations/migrate.js';
import { openDriver } from '../../src/store/store.js';
import * as tables from '../../src/store/tables/index.js';
import { loadDump } from '../operations/stored.js';
import { ENCRYPTION_KEY, openStore } from '../support/arauto.js';
import { loadForTest, locationForTest } from '../support/for-test.js';
import { query } from '../support/postgres-server.js';
import { describeWith, POSTGRES } from '../support/programs.js';

describeWith(POSTGRES, 'a server that runs during an upgrade', () => {
  it('notices nothing when the next release adds a column to every table', async () => {
    const location = await locationForTest('postgres');
    const load = loadForTest();
    const { url } = await load.spawn(location);
    await load.start(url);
    await load.more(50);

    const driver = await openDriver(location);
    const migrations = [...MIGRATIONS];
    for (const { name } of Object.values(tables)) {
      const run = ({ connection }) => connection.script(`ALTER TABLE ${name} ADD COLUMN added text`);
      migrations.push({ oldestUsable: MIGRATIONS.length, steps: [{ name, run }] });
      await migrate(driver, { keyring: new Keyring([ENCRYPTION_KEY]), now: 0 }, migrations);
    }
    await driver.close();

    await load.more(50);
    expect(await load.drain(url)).toBe(true);
    expect([Object.keys(load.answers), load.tally()]).toMatchObject([['202'], { lost: 0, duplicated: 0 }]);
    expect((await load.call(url, 'GET', '/readyz')).status).toBe(200);
  });

  it.each([
    ['publishes or claims', 'SELECT * FROM tenant_state'],
    [
      'stores a callback',
      'SELECT id, key, provider, txid, amount, refunds, payer_document, raw, revision, check_at FROM pix',
    ],
  ])('of release 1.0.0 fails before it %s', async (_, needed) => {
    const location = await loadDump('postgres', 1);
    await query(location.databaseUrl, needed);
    await (await openStore(location)).close();
    await expect(query(location.databaseUrl, needed)).rejects.toThrow('does not exist');
  });
});

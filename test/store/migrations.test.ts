import { beforeEach, expect, it } from 'vitest';
import { Keyring } from '../../src/core/keyring.js';
import { MIGRATIONS } from '../../src/store/migrations/formats.js';
import { migrate } from '../../src/store/migrations/migrate.js';
import { openDriver } from '../../src/store/store.js';
import { ENCRYPTION_KEY, newLocation, ok, removeLocation, startArauto } from '../support/arauto.js';
import { onBothDatabases } from '../support/programs.js';

const ADD_NOTE = `ALTER TABLE tenants ADD COLUMN note text; UPDATE tenants SET note = 'was ' || id`;
const NEXT = MIGRATIONS.length + 1;

onBothDatabases('migrations', (database) => {
  let location: object;
  beforeEach(async () => {
    location = await newLocation(database);
    return () => removeLocation(location);
  });

  /** Does what the next release would do at its start. */
  async function upgrade({ sql, oldestUsable }) {
    const steps = [{ name: 'next', run: ({ connection }) => connection.script(sql) }];
    const driver = await openDriver(location);
    await migrate(driver, { keyring: new Keyring([ENCRYPTION_KEY]), now: 0 }, [
      ...MIGRATIONS,
      { steps, oldestUsable },
    ]).finally(() => driver.close());
  }

  async function withServer(use) {
    const arauto = await startArauto({ location });
    return use(arauto).finally(() => arauto.stop());
  }

  it('run once when several servers start together, or the folder admits only one', async () => {
    const starts = await Promise.allSettled([1, 2, 3].map(() => startArauto({ location })));
    const servers = starts.flatMap(({ value }) => value ?? []);
    const stored = await servers[0].sql('SELECT (SELECT COUNT(*) FROM migrations) AS formats, id FROM tenants');
    await Promise.all(servers.map((server) => server.stop()));
    expect(stored).toEqual([{ formats: MIGRATIONS.length, id: 'operator' }]);
    const refusals = starts.flatMap(({ reason }) => reason?.message ?? []);
    expect(refusals).toEqual(database === 'sqlite' ? Array(2).fill(expect.stringContaining(location.dataDir)) : []);
  });

  it('carry rows into a newer format, which this release can still use if that one says so', async () => {
    const report = { tenant: 'loja', type: 'charge.paid', data: { id: 'ch_1', amount: 1 } };
    const publish = (arauto) => ok(arauto.admin('POST', '/admin/v1/events', report));
    await withServer((arauto) => arauto.createTenant({ id: 'loja' }).then(() => publish(arauto)));
    await upgrade({ sql: ADD_NOTE, oldestUsable: NEXT - 1 });
    await upgrade({ sql: ADD_NOTE, oldestUsable: NEXT - 1 });
    await withServer(async (arauto) => {
      expect(await arauto.sql(`SELECT note FROM tenants WHERE id = 'loja'`)).toEqual([{ note: 'was loja' }]);
      expect((await publish(arauto)).outcome).toBe('duplicate');
      await arauto.createTenant();
    });
  });

  it('stop a release that is too old for the database', async () => {
    await upgrade({ sql: ADD_NOTE, oldestUsable: NEXT });
    await expect(startArauto({ location })).rejects.toThrow('needs a newer release');
  });

  it('leave nothing behind when they fail half-way', async () => {
    await upgrade({ sql: `${ADD_NOTE}; SELECT * FROM no_such_table`, oldestUsable: NEXT }).then(
      expect.unreachable,
      (error) => expect(error.message).toContain('no_such_table'),
    );
    await expect(upgrade({ sql: ADD_NOTE, oldestUsable: NEXT })).resolves.toBeUndefined();
  });
});

import { expect, it, onTestFinished } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { loadForTest, startForTest } from '../support/for-test.js';
import { until } from '../support/load.js';
import { alterSystem, promote, query, startPostgres, urlOfAll } from '../support/postgres-server.js';
import { describeWith, POSTGRES } from '../support/programs.js';

async function primaryAndStandby() {
  const primary = await startPostgres({ fsync: 'off' });
  onTestFinished(primary.stop);
  const standby = await startPostgres({ fsync: 'off' }, { standbyOf: primary });
  onTestFinished(standby.stop);
  // The standby is named first, so the primary has to be looked for.
  return { primary, standby, databaseUrl: urlOfAll(standby, primary) };
}

describeWith(POSTGRES, 'a failover', () => {
  it('costs reports a 503 under load, and loses nothing that the standby had', async () => {
    const { primary, standby, databaseUrl } = await primaryAndStandby();
    await alterSystem(primary, "synchronous_standby_names = '*'");
    // A short timeout makes short leases, for the claims whose commit is cut off.
    const config = {
      defaultBrand: 'quick',
      brands: { quick: { dialect: 'moonip', name: 'Moonip', timeoutSeconds: 1 } },
    };
    const arauto = await startForTest({ location: { databaseUrl }, config });
    const load = loadForTest();
    await load.start(arauto.url);
    await load.more(100);

    await primary.halt();
    await load.more(10, 503);
    const ready = () => arauto.admin('GET', '/readyz');
    await expect.poll(ready).toMatchObject({ status: 503, body: { message: expect.stringContaining('read-only') } });
    await promote(standby);
    await load.more(100);
    await load.stop();

    expect(await until(async () => (await ready()).status === 200)).toBe(true);
    expect(await until(() => load.tally().lost === 0)).toBe(true);
    expect(Object.keys(load.answers)).toEqual(['202', '503']);
  });

  it('moves reads too, when the old primary stays up and turns read-only', async () => {
    const { primary, standby, databaseUrl } = await primaryAndStandby();
    await alterSystem(primary, "synchronous_standby_names = '*'");
    const arauto = await startForTest({ location: { databaseUrl }, role: 'api' });
    const tenant = await arauto.createTenant({ id: 'shop' });
    const { id, key } = await ok(arauto.admin('POST', '/admin/v1/tenants/shop/keys', { mode: 'live' }));
    const statusWithKey = async () => (await clientOf(arauto.url, key)('GET', '/v1/webhooks/stats')).status;
    expect(await statusWithKey()).toBe(200);

    await alterSystem(primary, 'default_transaction_read_only = on');
    await promote(standby);
    const other = await startForTest({ location: { databaseUrl: standby.url }, role: 'api' });
    await ok(other.admin('DELETE', `/admin/v1/tenants/shop/keys/${id}`));

    await expect.poll(statusWithKey).toBe(401);
    await tenant.publish('charge.paid', { id: 'ch_1', amount: 1 });
    expect(await query(standby.url, 'SELECT id FROM resources')).toEqual([{ id: 'ch_1' }]);
  });
});

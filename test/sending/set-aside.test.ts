import { sql } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { StoreUnavailable } from '../../src/core/errors.js';
import { eventsAt, openShop, withArauto } from '../merchant/shop.js';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { onBothDatabases } from '../support/programs.js';

withArauto('a record that cannot be used', (arauto) => {
  const run = (text) => arauto.server.context.store.write((transaction) => transaction.all(sql.raw(text)));
  const readiness = async () => (await fetch(`${arauto.url}/readyz`)).status;

  async function expectSetAside(record, id) {
    const lines = arauto.logs.map((line) => JSON.parse(line)).filter((line) => line.record === record);
    expect(lines.filter((line) => line.level === 50 && Object.values(line).includes(id))).not.toEqual([]);
    expect((await arauto.admin('GET', '/metrics')).text).toMatch(
      new RegExp(`set_aside_total{record="${record}"} [1-9]`),
    );
    expect(await readiness()).toBe(200);
  }

  it('an outcome whose log cannot be saved stands without it, and the others of its batch are saved', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    // SQLite's integers are wide enough for any duration.
    if (arauto.database === 'sqlite')
      await run(
        `CREATE TRIGGER too_long BEFORE INSERT ON attempts WHEN NEW.duration_ms > 2147483647 BEGIN SELECT RAISE(ABORT, 'out of range'); END`,
      );
    vi.spyOn(arauto.server.context.sender, 'send').mockResolvedValueOnce({
      statusCode: 200,
      body: '',
      durationMs: 2 ** 32,
    });
    const [first] = await shop.payMany(10);
    await arauto.idle();
    expect(await shop.stats()).toMatchObject({ DELIVERED: 10, total: 10 });
    expect(endpoint.requests).toHaveLength(9);
    await expectSetAside('outcome', (await shop.deliveries(`eventId=${first}`))[0].id);
  });

  it('a body that cannot be read waits, and leaves once it is mended', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen(200, ['charge.failed']);
    await shop.setStatus('SUSPENDED');
    const expire = async (id) => (await shop.publish('charge.expired', { id, amount: 1 })).events[0].id;
    const [bad, good] = [await expire('ch_bad'), await expire('ch_good')];
    const [{ id }] = (await shop.get(`/deliveries?eventId=${bad}`)).data;
    await run(`UPDATE events SET other_bodies = '!' || other_bodies WHERE id = '${bad}'`);
    await shop.setStatus('ACTIVE');
    await arauto.advance(1000);
    expect(eventsAt(endpoint)).toEqual([good]);
    await expectSetAside('delivery', id);
    expect(await shop.deliveries()).toHaveLength(2);
    await run(`UPDATE events SET other_bodies = substr(other_bodies, 2) WHERE id = '${bad}'`);
    await arauto.advance(5000);
    expect(await shop.read({ id })).toMatchObject({ status: 'DELIVERED', attempts: 1 });
  });

  it('an endpoint whose events cannot be read waits for a PATCH, and loses nothing', async () => {
    const shop = await arauto.shop();
    const [damaged, other] = [await shop.listen(), await shop.listen()];
    await run(`UPDATE endpoints SET events = '["charge' WHERE id = '${damaged.id}'`);
    await shop.change(other, { description: 'Makes servers read the endpoints again' });
    const paid = await shop.pay();
    await shop.publish('payout.paid', { id: 'po_1', amount: 1 });
    await arauto.idle();
    expect([eventsAt(damaged), eventsAt(other)]).toEqual([[], [paid]]);
    await expectSetAside('endpoint', damaged.id);
    expect((await shop.get('/endpoints')).data).toHaveLength(2);
    await shop.change(damaged, { events: ['charge.paid'] });
    await arauto.advance(1000);
    expect(eventsAt(damaged)).toEqual([paid]);
  });

  it('an endpoint whose secret cannot be read uses no attempt, and can be replaced', async () => {
    const shop = await arauto.shop();
    const damaged = await shop.listen();
    await run(`UPDATE endpoints SET sealed = substr(sealed, 1, 60) WHERE id = '${damaged.id}'`);
    await shop.setStatus('ACTIVE');
    const paid = await shop.pay();
    await arauto.idle();
    expect(await shop.deliveries()).toMatchObject([{ status: 'PENDING', attempts: 0 }]);
    await expectSetAside('delivery', damaged.id);
    const heir = await shop.listen();
    await shop.remove(damaged);
    await arauto.idle();
    expect(eventsAt(heir)).toEqual([paid]);
  });

  it('a delivery whose claim the database refuses waits, and the others of its track leave', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    await shop.setStatus('SUSPENDED');
    const [first, bad, ...rest] = await shop.payMany(6);
    const [{ key }] = await arauto.sql(
      `SELECT d.key FROM deliveries d JOIN events e ON e.tenant = d.tenant AND e.key = d.event WHERE e.id = '${bad}'`,
    );
    const isSqlite = arauto.database === 'sqlite';
    await run(
      isSqlite
        ? `CREATE TRIGGER unclaimable BEFORE UPDATE ON queue WHEN NEW.delivery = ${key} AND NEW.lease IS NOT NULL BEGIN SELECT RAISE(ABORT, 'refused'); END`
        : `ALTER TABLE queue ADD CONSTRAINT unclaimable CHECK (delivery <> ${key} OR lease IS NULL)`,
    );
    await shop.setStatus('ACTIVE');
    await arauto.advance(1000);
    expect(eventsAt(endpoint).sort()).toEqual([first, ...rest].sort());
    await expectSetAside('delivery', key);
    await run(isSqlite ? 'DROP TRIGGER unclaimable' : 'ALTER TABLE queue DROP CONSTRAINT unclaimable');
    await arauto.advance(60_000);
    expect(await shop.deliveries()).toMatchObject(Array(6).fill({ status: 'DELIVERED', attempts: 1 }));
  });

  it("an endpoint whose deliveries cannot follow its change holds up no other's", async () => {
    const shops = [await arauto.shop(), await arauto.shop()];
    const endpoints = [];
    for (const shop of shops) {
      endpoints.push(await shop.listen(200, ['charge.paid'], { paused: true, filter: { currency: ['BRL'] } }));
      await shop.pay({ id: `ch_of_${shop.id}` });
    }
    const damaged = `WHERE id = 'ch_of_${shops[0].id}'`;
    await run(`UPDATE resources SET record = '!' || record ${damaged}`);
    const ids = endpoints.map(({ id }) => `'${id}'`);
    // This is how a change leaves an endpoint that has more deliveries than one commit takes.
    await run(`UPDATE endpoints SET status = 'INACTIVE', settlement = '{"own":{}}' WHERE id IN (${ids})`);
    for (const shop of shops) await shop.setStatus('ACTIVE');
    await arauto.advance(1000);
    expect(await shops[1].stats()).toMatchObject({ CANCELLED: 1 });
    await expectSetAside('endpoint', endpoints[0].id);
    await run(`UPDATE resources SET record = substr(record, 2) ${damaged}`);
    await arauto.advance(1000);
    expect(await shops[0].stats()).toMatchObject({ CANCELLED: 1 });
  });

  it("is not what a commit that hangs is: readiness names the dispatcher's wait", async () => {
    const shop = await arauto.shop();
    const { store } = arauto.server.context;
    const write = store.write.bind(store);
    const hanging = { begun: false, end() {} };
    const ended = new Promise((resolve) => Object.assign(hanging, { end: resolve }));
    await shop.listen((response) => {
      const writes = vi.spyOn(store, 'write').mockImplementationOnce((work) => {
        writes.mockRestore();
        hanging.begun = true;
        return ended.then(() => write(work));
      });
      response.end();
    });
    await shop.pay();
    await expect.poll(() => hanging.begun).toBe(true);
    arauto.clock.advance(11_000);
    const answer = await fetch(`${arauto.url}/readyz`);
    hanging.end();
    expect([answer.status, (await answer.json()).message]).toEqual([
      503,
      expect.stringContaining('waited 11 s for a commit'),
    ]);
    await arauto.idle();
    expect([await readiness(), await shop.stats()]).toMatchObject([200, { DELIVERED: 1 }]);
  });

  it('is not what an outage is: outcomes are kept, and readiness says so meanwhile', async () => {
    const shop = await arauto.shop();
    const { store } = arauto.server.context;
    const { write } = store;
    let outage;
    const endpoint = await shop.listen((response) => {
      outage = vi.spyOn(store, 'write').mockRejectedValue(new StoreUnavailable(new Error('The disk is full')));
      onTestFinished(() => outage.mockRestore());
      response.end();
    });
    await shop.pay();
    await arauto.idle();
    // Every other commit works again, while the dispatcher has not yet tried.
    outage.mockImplementation(write);
    expect(await readiness()).toBe(503);
    await arauto.advance(1000);
    expect([await readiness(), endpoint.requests.length]).toEqual([200, 1]);
    expect(await shop.stats()).toMatchObject({ DELIVERED: 1 });
  });
});

onBothDatabases('damaged records', (database) => {
  it("stop neither start-up nor another tenant's deliveries and expiries", async () => {
    const options = { location: await locationForTest(database), clock: new TestClock() };
    const first = await startForTest({ ...options, paused: true });
    const [damaged, healthy] = [await openShop(first, { id: 'damaged' }), await openShop(first)];
    const endpoints = [];
    for (const shop of [damaged, healthy]) {
      endpoints.push(await shop.listen(200, ['charge.paid', 'charge.expired'], { ordered: shop === damaged }));
      await shop.listen(200, ['payout.paid']);
      await shop.pay();
      await shop.pay({ webhook_url: endpoints.at(-1).url });
      await shop.publish('payout.paid', { id: 'po_1', amount: 1 });
      const expires_at = new Date(options.clock.now() + 5000).toISOString();
      await shop.publish('charge.created', { id: 'ch_unpaid', amount: 1, expires_at });
    }
    const ofDamaged = "IN (SELECT key FROM tenants WHERE id = 'damaged')";
    await first.server.context.store.write(async (transaction) => {
      for (const text of [
        // Every delivery was in flight when the server died.
        'UPDATE queue SET lease = 1',
        `UPDATE resources SET record = '{' WHERE tenant ${ofDamaged}`,
        `UPDATE events SET other_bodies = '{' WHERE tenant ${ofDamaged}`,
        `UPDATE endpoints SET sealed = 'x', settlement = '{' WHERE tenant ${ofDamaged}`,
        `UPDATE endpoints SET events = '[', options = '{' WHERE tenant ${ofDamaged} AND options IS NULL`,
        `UPDATE tenants SET sealed = 'x' WHERE key ${ofDamaged}`,
      ])
        await transaction.all(sql.raw(text));
    });
    await first.stop();

    const second = await startForTest(options);
    await second.advance(6000);
    expect(endpoints.map(({ requests }) => requests.map(({ json }) => json.type).sort())).toEqual([
      [],
      ['charge.expired', 'charge.paid', 'charge.paid'],
    ]);
    expect((await fetch(`${second.url}/readyz`)).status).toBe(200);
    expect(await second.sql(`SELECT status, attempts FROM deliveries WHERE tenant ${ofDamaged}`)).toEqual(
      Array(3).fill({ status: 'PENDING', attempts: 0 }),
    );
  });
});

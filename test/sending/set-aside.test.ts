import { sql } from 'kysely';
import { expect, it, onTestFinished, vi } from 'vitest';
import { StoreUnavailable } from '../../src/core/errors.js';
import { eventsAt, withArauto } from '../merchant/shop.js';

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

import { expect, it, onTestFinished } from 'vitest';
import { sweep } from '../../src/features/privacy/retention.js';
import { ok, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { addProvider, DAY_MS, newId, sharedArauto, timelineOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { tablesWith } from './traces.js';

const config = { retentionDays: 10 };

onBothDatabases('retention', (database) => {
  const arauto = sharedArauto(database, { config });
  const passDays = (days) => arauto.advance(days * DAY_MS);

  it('keeps an event until retentionDays after its last delivery finishes', async () => {
    const [tenant, good, bad] = await Promise.all([arauto.createTenant(), startReceiver(), startReceiver(500)]);
    await tenant.addEndpoint(good.url, ['charge.created', 'charge.paid']);
    await tenant.addEndpoint(bad.url, ['charge.paid']);
    await tenant.publish('charge.created', { id: 'ch_1', amount: 1 });
    const paid = await tenant.publish('charge.paid', { id: 'ch_1' });
    const expectKept = async (stats) => {
      expect(await tenant.stats()).toMatchObject(stats);
      expect(await tenant.deliveries()).toHaveLength(stats.total);
    };
    await passDays(9.9);
    await expectKept({ DELIVERED: 2, FAILED: 1, total: 3 });
    await passDays(0.2);
    await expectKept({ DELIVERED: 1, FAILED: 1, total: 2 });
    bad.answer = 200;
    await passDays(1);
    await passDays(9.9);
    await expectKept({ DELIVERED: 2, total: 2 });
    await passDays(0.2);
    await expectKept({ DELIVERED: 0, total: 0 });
    expect(await tablesWith(arauto, new RegExp(`${paid.events[0].id}`))).toEqual(['resources']);
    expect((await timelineOf(arauto, tenant, 'ch_1'))[0].events[1].reason).toMatch(/retention/);
    expect(await tenant.publish('charge.paid', { id: 'ch_1' })).toMatchObject({
      outcome: 'duplicate',
      events: [{ id: paid.events[0].id }],
    });
    expect((await tenant.report('charge.paid', { id: 'ch_1', amount: 2 })).status).toBe(409);
  });

  it("keeps personal fields until retentionDays after the payment's last change", async () => {
    const [tenant, provider] = await Promise.all([arauto.createTenant(), addProvider(arauto)]);
    const txid = newId('tx');
    const customer = { name: 'Fulana de Tal', document: '12345678909' };
    const charge = { id: 'ch_1', amount: 100, external_id: 'o-1', customer, metadata: { a: 'Fulana' }, pix: { txid } };
    await tenant.publish('charge.created', charge);
    await tenant.publish('med_case.created', { id: 'med_1', amount: 100, customer_name: customer.name });
    await passDays(6);
    await provider.send({ endToEndId: newId('E'), txid, valor: '1.00', pagador: { cpf: customer.document } }, customer);
    // A callback with an unreadable item is kept until it is settled.
    const [unread] = (await ok(arauto.admin('GET', `/admin/v1/callbacks?status=unread&provider=${provider.id}`))).data;
    await ok(arauto.admin('POST', `/admin/v1/callbacks/${unread.id}/dismiss`, { note: 'Not a Pix' }));
    await passDays(6);
    await tenant.publish('charge.created', charge);
    expect((await ok(tenant.live('GET', '/v1/charges/ch_1'))).customer).toEqual(customer);
    await passDays(4.1);
    expect(await tablesWith(arauto, /Fulana|12345678909/)).toEqual([]);
    expect(await timelineOf(arauto, tenant, 'o-1')).toMatchObject([
      { state: { id: 'ch_1', amount: 100, status: 'paid' } },
    ]);
  });

  it("forgets the counters of a webhook_url's origin with its last delivery", async () => {
    const [tenant, ...receivers] = await Promise.all([arauto.createTenant(), startReceiver(), startReceiver()]);
    const pay = (at) => tenant.publish('charge.paid', { id: `ch_${at}`, amount: 1, webhook_url: receivers[at].url });
    const lanesIn = async (table) => (await arauto.sql(`SELECT DISTINCT lane FROM ${table} WHERE lane < 0`)).length;
    receivers[0].answer = 500;
    await pay(0);
    await arauto.advance(1000);
    receivers[0].answer = 200;
    await passDays(5);
    await passDays(2);
    await pay(1);
    await passDays(1);
    expect([await lanesIn('counters'), await lanesIn('activity')]).toEqual([2, 2]);
    for (const days of [7.1, 0.1, 0.1]) await passDays(days);
    expect([await lanesIn('counters'), await lanesIn('activity')]).toEqual([1, 1]);
    for (const days of [2, 0.1, 0.1]) await passDays(days);
    expect(await Promise.all(['counters', 'activity', 'lane_health'].map(lanesIn))).toEqual([0, 0, 0]);
  });

  it('keeps an idempotency key for retentionDays', async () => {
    const tenant = await arauto.createTenant();
    const statusOf = async (version) =>
      (await tenant.report('tenant.updated', { version }, { idempotencyKey: 'k' })).status;
    expect(await statusOf(1)).toBe(202);
    await passDays(9.9);
    expect(await statusOf(2)).toBe(409);
    await passDays(0.2);
    expect(await statusOf(2)).toBe(202);
  });

  it.each([
    [1, 150, 30],
    [20, 60, 10],
  ])(
    'with %i endpoints, deletes %i events in batches of %i, while deliveries go on',
    async (endpoints, count, size) => {
      const clock = new TestClock();
      const [server, receiver] = await Promise.all([startArauto({ database, config, clock }), startReceiver()]);
      onTestFinished(() => server.stop());
      const tenant = await server.createTenant();
      for (let at = 0; at < endpoints; at++)
        await tenant.addEndpoint(`${receiver.url}/${at}`, [at ? 'payout.paid' : 'charge.paid']);
      const events = Array(size).fill({ tenant: tenant.id, type: 'tenant.updated', data: { id: 'a' } });
      for (let batch = 0; batch < count / size; batch++)
        await ok(server.admin('POST', '/admin/v1/events/batch', { events }));
      const oldEvents = async () => (await server.sql("SELECT key FROM events WHERE name = 'tenant.updated'")).length;
      await server.advance(10 * DAY_MS - 1000);

      // Too short a step for the server's own sweep to start, so this one can be watched between its batches.
      await server.advance(2000);
      const left = [];
      for await (const _ of sweep(server.server.context)) {
        left.push(await oldEvents());
        await tenant.publish('charge.paid', { id: `ch_${left.length}`, amount: 1 });
        await receiver.received(left.length);
      }
      expect(left.slice(0, count / size)).toEqual(
        Array.from({ length: count / size }, (_, at) => count - size * (at + 1)),
      );
      expect(
        await server.sql('SELECT target FROM search_terms WHERE target NOT IN (SELECT key FROM resources)'),
      ).toEqual([]);
    },
  );
});

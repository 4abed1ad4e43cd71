import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { addProvider, newId, sharedArauto, timelineOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

onBothDatabases('the timeline', (database) => {
  const arauto = sharedArauto(database);

  it('tells all about a payment, by each kind of key', async () => {
    const [tenant, other, provider, receiver] = await Promise.all([
      arauto.createTenant(),
      arauto.createTenant(),
      addProvider(arauto),
      startReceiver(500),
    ]);
    const [txid, paying, held] = [newId('tx'), newId('E'), newId('E')];
    await tenant.addEndpoint(receiver.url, ['charge.paid']);
    const metadata = { order: 10442, cart: 'Ação', nested: { deep: 'hidden' } };
    await tenant.publish('charge.created', { id: 'ch_1', amount: 100, external_id: 'PED-1', pix: { txid }, metadata });
    await provider.send({ endToEndId: paying, txid, valor: '1.00' }, { endToEndId: held, txid, valor: '2.00' });
    await tenant.publish('charge.expired', { id: 'ch_1' });
    await tenant.publish('med_case.created', { id: 'med_1', amount: 100, charge_id: 'ch_1' });
    await arauto.idle();

    const entries = await timelineOf(arauto, tenant, 'ch_1');
    expect(entries).toMatchObject([
      {
        state: { id: 'ch_1', status: 'disputed', metadata },
        pix: [
          { endToEndId: paying, status: 'applied' },
          { endToEndId: held, status: 'held', reason: 'wrong_amount' },
        ],
        events: [
          { type: 'charge.created', deliveries: [], reason: 'No endpoint subscribed to this event' },
          { type: 'charge.paid', deliveries: [{ status: 'FAILED', lastStatusCode: 500 }], reason: null },
        ],
        ignored: [{ type: 'charge.expired', reason: 'The charge is paid, no longer pending' }],
      },
      { kind: 'med_case', id: 'med_1' },
    ]);
    for (const q of ['PED-1', ' ped-1 ', txid, paying, held, '10442', 'AÇÃO']) {
      expect(await timelineOf(arauto, tenant, q), q).toEqual(entries);
      expect(await timelineOf(arauto, other, q), q).toEqual([]);
    }
    for (const q of ['hidden', 'PED', '%']) expect(await timelineOf(arauto, tenant, q)).toEqual([]);
  });

  it('says why an event had no delivery', async () => {
    const [tenant, receiver] = await Promise.all([arauto.createTenant(), startReceiver()]);
    const reasonFor = async (id, rest) => {
      await tenant.publish('payout.paid', { id, amount: 1, external_id: `of-${id}` }, rest);
      return (await timelineOf(arauto, tenant, `of-${id}`))[0].events[0].reason;
    };
    expect(await reasonFor('a')).toMatch(/no endpoint/);
    const endpoint = await tenant.addEndpoint(receiver.url, ['payout.paid'], { mode: 'live' });
    expect(await reasonFor('b', { test: true })).toMatch(/other mode/);
    expect(await reasonFor('c', { silent: true })).toMatch(/silent/);
    await ok(tenant.live('PATCH', `/v1/webhooks/endpoints/${endpoint.id}`, { status: 'INACTIVE' }));
    expect(await reasonFor('d')).toMatch(/inactive/);
  });

  it('needs a key and a known tenant', async () => {
    const tenant = await arauto.createTenant();
    expect((await arauto.admin('GET', `/admin/v1/tenants/${tenant.id}/timeline`)).status).toBe(400);
    expect((await arauto.admin('GET', '/admin/v1/tenants/nobody/timeline?q=x')).status).toBe(404);
  });
});

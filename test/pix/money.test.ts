import fc from 'fast-check';
import { expect, it } from 'vitest';
import { expectEnding, ordersOf, STORIES, stepOf } from '../payments/stories.js';
import { clientOf, ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { addProvider, feedOf, newId, sharedArauto } from '../support/payments.js';
import { describeWith, onBothDatabases, POSTGRES } from '../support/programs.js';

const eventsOf = (feed, id) =>
  feed.filter(({ payload }) => payload.data.id === id).map(({ type, payload }) => ({ type, charge: payload.data }));

const pixOf = async ({ admin }, search) => (await ok(admin('GET', `/admin/v1/pix?${search}`))).data;

onBothDatabases('reports and callbacks in any order', (database) => {
  const arauto = sharedArauto(database);

  it.each(Object.entries(STORIES))('tell the truth about %s', async (_, story) => {
    const [tenant, provider] = await Promise.all([arauto.createTenant({ brand: 'standard' }), addProvider(arauto)]);
    const orders = fc.sample(fc.constantFrom(...ordersOf(Object.keys(story.steps))), { seed: 7, numRuns: 6 });
    const ids = orders.map(() => newId('ch'));
    await Promise.all(
      orders.map(async (order, at) => {
        for (const { pix, type, data } of order.map((name) => stepOf(story, name, ids[at])))
          await (pix ? provider.send(pix) : tenant.publish(type, data));
      }),
    );
    const [feed, open] = await Promise.all([feedOf(tenant.live), pixOf(arauto, `open=true&provider=${provider.id}`)]);
    for (const [at, id] of ids.entries())
      expectEnding(
        story,
        orders[at],
        eventsOf(feed, id),
        open.filter(({ endToEndId }) => endToEndId.endsWith(id)).length,
      );
  });

  it("link a Pix that one tenant's charge holds to the other tenant's that names it", async () => {
    const [holder, named, provider] = await Promise.all([
      arauto.createTenant(),
      arauto.createTenant(),
      addProvider(arauto),
    ]);
    const pix = { endToEndId: newId('E'), txid: newId('tx'), valor: '9.00' };
    await holder.publish('charge.expired', { id: 'ch_1', amount: 1000, pix: { txid: pix.txid } });
    await provider.send(pix);
    const paid = { id: 'ch_1', amount: 900, pix: { txid: pix.txid }, end_to_end_id: pix.endToEndId, other: 1 };
    expect(await named.publish('charge.paid', paid)).toMatchObject({
      outcome: 'published',
      dropped: ['other', 'pix.txid'],
    });
    expect(await provider.list()).toMatchObject([{ status: 'applied', tenant: named.id, open: false }]);
  });
});

describeWith(POSTGRES, 'two servers', () => {
  it('end a callback, its report and a decision that race as they would in some order', async () => {
    const options = { location: await locationForTest('postgres'), clock: new TestClock() };
    const servers = [await startForTest(options), await startForTest(options)];
    const [first, second, provider] = await Promise.all([
      servers[0].createTenant({ brand: 'standard' }),
      servers[0].createTenant({ brand: 'standard' }),
      addProvider(servers[0]),
    ]);
    const path = new URL(provider.url).pathname;

    async function race(_, round) {
      const [one, other] = round % 2 ? servers : servers.toReversed();
      const [id, endToEndId] = [`ch_${round}`, `E${round}`];
      await second.publish('charge.created', { id, amount: 1000 });
      const accept = { tenant: second.id, chargeId: id, note: 'Paid to the wrong code' };
      const created = { tenant: first.id, type: 'charge.created', data: { id, amount: 1000, pix: { txid: id } } };
      const callback = () => ok(clientOf(one.url)('POST', path, { pix: [{ endToEndId, txid: id, valor: '10.00' }] }));
      // In every third round the Pix is there already, so that the decision has more to race for than a 404.
      if (round % 3 === 0) await callback();
      const [decision] = await Promise.all([
        one.admin('POST', `/admin/v1/pix/${endToEndId}/accept`, accept),
        callback(),
        ok(other.admin('POST', '/admin/v1/events', created)),
      ]);
      expect([200, 404, 409]).toContain(decision.status);
      return decision.status === 200 ? second : first;
    }

    const winners = await Promise.all(Array.from({ length: 30 }, race));
    const [pix, ...feeds] = await Promise.all([pixOf(servers[1], ''), feedOf(first.live), feedOf(second.live)]);
    for (const [round, winner] of winners.entries()) {
      const paid = feeds.map(
        (feed) => eventsOf(feed, `ch_${round}`).filter(({ type }) => type === 'charge.paid').length,
      );
      expect(paid, `round ${round}`).toEqual(winner === first ? [1, 0] : [0, 1]);
      expect(pix.find(({ id }) => id === `E${round}`)).toMatchObject({
        status: 'applied',
        tenant: winner.id,
        open: false,
      });
    }
    await Promise.all([servers[0].advance(1000), servers[1].idle()]);
    await servers[1].idle();
    const operator = clientOf(servers[0].url, servers[0].adminKey, { 'x-arauto-tenant': 'operator' });
    expect((await feedOf(operator)).map(({ type }) => type)).toEqual(Array(30).fill('payment.changed'));
  });
});

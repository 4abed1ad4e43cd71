import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const PAGE_BYTES = 100_000;
const SIZES = [30_000, 30_000, 10, 30_000, 30_000, 150_000, ...Array(20).fill(10), 30_000];

/** Follows a listing to its end, and gives its pages. `next(page)` gives the query for the one after. */
async function pagesOf(client, path, next, itemsOf = ({ data }) => data) {
  const pages = [];
  let query = '';
  do {
    const { status, text, body } = await client('GET', `${path}&${query}`);
    expect(status, text).toBe(200);
    if (itemsOf(body).length > 1) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(PAGE_BYTES);
    pages.push(body);
    query = next(body);
  } while (query);
  return pages;
}

const byCursor = ({ nextCursor }) => nextCursor && `cursor=${nextCursor}`;

onBothDatabases('a page', (database) => {
  // Paused, so that the deliveries stay queued and no receiver is needed.
  const arauto = suiteServer({ database, paused: true, config: { limits: { pageBytes: PAGE_BYTES } } });
  const shop = {};
  beforeAll(async () => {
    Object.assign(shop, await arauto.createTenant());
    await shop.addEndpoint('http://127.0.0.1:1/', ['kyc.approved']);
    for (const [n, size] of SIZES.entries()) await shop.publish('kyc.approved', { n, text: 'ç'.repeat(size / 2) });
  });
  const newestFirst = [...SIZES.keys()].reverse();

  it.each([
    ['deliveries', ({ hasMore, nextOffset }) => hasMore && `offset=${nextOffset}`, newestFirst],
    ['deliveries', ({ hasMore, offset, limit }) => hasMore && `offset=${offset + limit}`, newestFirst],
    ['events', byCursor, newestFirst],
    ['feed', ({ data, nextCursor }) => data.length > 0 && `after=${nextCursor}`, [...SIZES.keys()]],
  ])('of %s ends at its size, has at least one item, and goes on with none lost', async (name, next, order) => {
    const pages = await pagesOf(shop.live, `/v1/webhooks/${name}?limit=100`, next);
    expect(pages.flatMap(({ data }) => data.map(({ payload }) => payload.data.n))).toEqual(order);
    expect(pages.length).toBeLessThan(7);
  });

  it("of a timeline cuts one payment's deliveries, and then goes on to the other payments", async () => {
    const { id, addEndpoint, publish } = await arauto.createTenant({ brand: 'standard' });
    for (let n = 0; n < 5; n++) await addEndpoint(`http://127.0.0.1:1/${n}`, ['charge.created', 'charge.paid']);
    for (const [charge, size] of [
      ['ch_1', 10],
      ['ch_2', 25_000],
      ['ch_3', 10],
    ])
      for (const type of ['charge.created', 'charge.paid'])
        await publish(type, { id: charge, amount: 100, metadata: { order: 'o1', text: 'x'.repeat(size) } });
    const eventsOf = ({ data }) => data.flatMap(({ events }) => events);
    const deliveriesOf = (page) => eventsOf(page).flatMap(({ deliveries }) => deliveries);
    const pages = await pagesOf(arauto.admin, `/admin/v1/tenants/${id}/timeline?q=o1`, byCursor, deliveriesOf);
    const ids = pages.flatMap(deliveriesOf).map((delivery) => delivery.id);
    expect([ids.length, new Set(ids).size]).toEqual([30, 30]);
    for (const { deliveries, moreDeliveries } of pages.flatMap(eventsOf))
      expect(moreDeliveries).toBe(deliveries.length < 5);
    expect((await arauto.admin('GET', `/admin/v1/tenants/${id}/timeline?q=o1&cursor=nonsense`)).status).toBe(400);
  });

  it('of endpoints ends at its size', async () => {
    const { live, addEndpoint } = await arauto.createTenant();
    const ids = [];
    for (let n = 0; n < 50; n++)
      ids.push((await addEndpoint(`http://127.0.0.1:1/${n}/${'x'.repeat(2000)}`, ['charge.paid'])).id);
    const pages = await pagesOf(live, '/v1/webhooks/endpoints?', byCursor);
    expect(pages).toHaveLength(2);
    expect(pages.flatMap(({ data }) => data.map(({ id }) => id))).toEqual(ids);
  });

  it('of the audit trail ends at its size, for the operator and for the merchant', async () => {
    const { id, live, addEndpoint } = await arauto.createTenant();
    const ids = [];
    for (let n = 0; n < 50; n++)
      ids.unshift((await addEndpoint(`http://127.0.0.1:1/${n}/${'x'.repeat(2000)}`, ['charge.paid'])).id);
    for (const [client, path] of [
      [live, '/v1/webhooks/audit?limit=100'],
      [arauto.admin, `/admin/v1/audit?limit=100&action=endpoint.created&tenant=${id}`],
    ]) {
      const pages = await pagesOf(client, path, byCursor);
      expect(pages).toHaveLength(2);
      expect(pages.flatMap(({ data }) => data.map(({ target }) => target))).toEqual(ids);
    }
  });

  it('of MED cases ends at its size', async () => {
    const { live, publish } = await arauto.createTenant();
    for (const id of ['m1', 'm2', 'm3'])
      await publish('med_case.created', {
        id,
        amount: 100,
        status: 'open',
        charge_metadata: { text: 'x'.repeat(40_000) },
      });
    const pages = await pagesOf(live, '/v1/med/cases?limit=100', byCursor);
    expect(pages.map(({ data }) => data.map(({ id }) => id))).toEqual([['m3', 'm2'], ['m1']]);
  });
});

onBothDatabases('a page of tenants', (database) => {
  const arauto = suiteServer({ database, config: { limits: { pageBytes: 2000 } } });

  it('ends at its size', async () => {
    const ids = [];
    for (let n = 0; n < 8; n++) ids.push((await arauto.createTenant({ name: `Shop ${'x'.repeat(100)}` })).id);
    const pages = await pagesOf(arauto.admin, '/admin/v1/tenants?q=shop', byCursor);
    expect(pages.length).toBeGreaterThan(1);
    expect(pages.flatMap(({ data }) => data.map(({ id }) => id))).toEqual(ids);
  });
});

onBothDatabases("a delivery's logs", (database) => {
  const arauto = suiteServer({ database, config: { limits: { pageBytes: PAGE_BYTES } } });

  it('are the newest that fit, and go on to the older ones', async () => {
    const shop = await merchantWithReceiver(arauto, { answer: 500, events: ['kyc.approved'] });
    await shop.publish('kyc.approved', { text: 'x'.repeat(30_000) });
    const { id } = await shop.lastDelivery();
    for (let replays = 0; replays < 4; replays++)
      await ok(shop.live('POST', `/v1/webhooks/deliveries/${id}/replay`)).then(arauto.idle);
    const next = ({ nextLogsBefore }) => nextLogsBefore && `logsBefore=${nextLogsBefore}`;
    const pages = await pagesOf(shop.live, `/v1/webhooks/deliveries/${id}?`, next, ({ logs }) => logs);
    expect(pages.map(({ logs }) => logs.map((log) => log.id.split('.')[1]).join())).toEqual(['4,5', '2,3', '1']);
  });
});

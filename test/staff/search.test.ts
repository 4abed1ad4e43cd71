import { expect, it, vi } from 'vitest';
import { idsOf, refused, withArauto } from '../merchant/shop.js';
import { ok } from '../support/arauto.js';
import { addProvider, newId, timelineOf } from '../support/payments.js';

withArauto('searches', (arauto) => {
  const search = (q) => ok(arauto.admin('GET', `/admin/v1/search?q=${encodeURIComponent(q)}`));
  const found = async (q) => (await search(q)).data.map(({ tenant, id }) => `${tenant} ${id}`).sort();

  it('finds a payment in any tenant, however it is typed', async () => {
    const shop = await arauto.shop();
    await shop.pay({
      id: 'ch_Ab77Zq',
      external_id: 'order-10442',
      customer: { name: 'Fulana de Tal', document: '111.444.777-35' },
      metadata: { store: 'Ótica Central', company: '12ABC34501DE35' },
    });
    await shop.pay({ external_id: 'order-110442' });
    const typed = [
      'ch_Ab77Zq',
      ' CH_AB77ZQ ',
      'ab77zq',
      'ORDER-10442',
      '10442',
      '#10442',
      'otica central',
      'O\u0301TICA CENTRAL',
    ];
    for (const q of [...typed, '11144477735', '111.444.777-35', '12.abc.345/01de-35']) {
      expect(await found(q), q).toEqual([`${shop.id} ch_Ab77Zq`]);
      expect(idsOf(await timelineOf(arauto, shop, q)), q).toEqual(['ch_Ab77Zq']);
    }
    for (const q of ['0442', 'order', 'other-10442', '%', '-']) expect(await found(q), q).toEqual([]);
  });

  it('keeps externalId and resourceId exact, and tenants apart', async () => {
    const [shop, other] = [await arauto.shop(), await arauto.shop()];
    for (const each of [shop, other]) {
      await each.listen();
      await each.pay({ id: 'ch_5150', external_id: 'pedido-ação-5151' });
    }
    expect(await found('5151')).toEqual([`${shop.id} ch_5150`, `${other.id} ch_5150`].sort());
    for (const filter of [
      'q=5151',
      'q=5150',
      'q=pedido-acao-5151',
      'externalId=pedido-ação-5151',
      'resourceId=ch_5150',
    ])
      expect(await shop.deliveries(filter), filter).toHaveLength(1);
    for (const filter of [
      'externalId=5151',
      'externalId=pedido-acao-5151',
      'resourceId=5150',
      'resourceId=CH_5150',
      'q=5151&match=exact',
    ])
      expect(await shop.deliveries(filter), filter).toEqual([]);
  });

  it("finds a MED case by its charge's order", async () => {
    const shop = await arauto.shop();
    await shop.publish('med_case.created', { id: 'med_1', amount: 1000, charge_id: 'ch_disputed' });
    await shop.pay({ id: 'ch_disputed', external_id: 'order-6161' });
    expect(await found('6161')).toEqual([`${shop.id} ch_disputed`, `${shop.id} med_1`]);
  });

  it('reads a hundred matches in a few queries, and gives each its own deliveries', async () => {
    const shops = [await arauto.shop(), await arauto.shop()];
    const endpoints = new Map([
      [shops[0].id, 1],
      [shops[1].id, 2],
    ]);
    for (const shop of [...shops, shops[1]]) await shop.listen();
    const metadata = { campaign: 'black-friday' };
    await Promise.all(
      shops.flatMap((shop) => Array.from({ length: 50 }, (_, n) => shop.pay({ id: `ch_bf${n}`, metadata }))),
    );
    await arauto.idle();
    const { reader } = arauto.server.context.store;
    const spies = [vi.spyOn(reader, 'all'), vi.spyOn(reader, 'each')];
    const { data } = await search('black-friday');
    const queries = spies.flatMap((spy) => spy.mock.calls).filter(([, rows]) => rows?.length !== 0);
    vi.restoreAllMocks();
    expect(queries.length).toBeLessThan(40);
    expect(data).toHaveLength(100);
    for (const { tenant, id, events } of data)
      expect(events.flatMap(({ deliveries }) => deliveries.map(({ resourceId }) => resourceId))).toEqual(
        Array(endpoints.get(tenant)).fill(id),
      );
  });

  it('shows every delivery of an event that has many, oldest first', async () => {
    const shop = await arauto.shop();
    const endpoints = [];
    for (let n = 0; n < 13; n++) endpoints.push(await shop.listen());
    await shop.pay({ id: 'ch_fanned' });
    const [{ events }] = (await search('ch_fanned')).data;
    expect(events.flatMap(({ deliveries }) => deliveries.map(({ endpointId }) => endpointId))).toEqual(
      idsOf(endpoints),
    );
  });

  it('lists the Pix that match no charge apart, by their ids or their payer', async () => {
    const [shop, provider] = [await arauto.shop(), await addProvider(arauto)];
    const [txid, paying, stray] = [newId('tx'), newId('E'), newId('E')];
    await shop.publish('charge.created', { id: 'ch_pix', amount: 1000, pix: { txid } });
    const pagador = { cpf: '52998224725' };
    await provider.send(
      { endToEndId: paying, txid, valor: '10.00', pagador },
      { endToEndId: stray, txid: 'Stray1', valor: '5.00', pagador },
    );
    for (const q of [stray, stray.toLowerCase(), 'Stray1'])
      expect(await search(q), q).toMatchObject({ data: [], pix: [{ endToEndId: stray, tenant: null }] });
    expect(await search(paying)).toMatchObject({ data: [{ id: 'ch_pix' }], pix: [] });
    expect(await search('529.982.247-25')).toMatchObject({ data: [{ id: 'ch_pix' }], pix: [{ endToEndId: stray }] });
  });

  it('no longer finds an erased person, but still finds the payment by its id', async () => {
    const shop = await arauto.shop();
    await shop.pay({ id: 'ch_7171', customer: { document: '39053344705' } });
    await ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: shop.id, document: '39053344705' }));
    expect([await found('39053344705'), await found('7171')]).toEqual([[], [`${shop.id} ch_7171`]]);
  });

  it('finds tenants by any part of the name, a page at a time', async () => {
    const names = ['Ótica Central', 'Padaria 100%', 'A NOVA ÓTICA', 'Robotica'];
    for (const name of names) await arauto.shop({ name });
    const page = (search) => ok(arauto.admin('GET', `/admin/v1/tenants?${search}`));
    const first = await page('q=ótica&limit=2');
    const second = await page(`q=OTICA&limit=2&cursor=${first.nextCursor}`);
    expect([...first.data, ...second.data].map(({ name }) => name)).toEqual([names[0], names[2], names[3]]);
    expect(second.nextCursor).toBeNull();
    expect((await page('q=%25')).data).toMatchObject([{ name: names[1] }]);
  });

  it("lists all tenants' deliveries, newest first, with the merchant's filters, tenant and host", async () => {
    await arauto.advance(1000);
    const since = new Date(arauto.clock.now()).toISOString();
    const [up, down] = [await arauto.shop(), await arauto.shop()];
    const [, failing] = [await up.listen(), await down.listen(500)];
    const events = [];
    for (const [index, shop] of [up, down, down, up, up].entries())
      events.unshift(
        await shop.pay({ external_id: `across-${index}`, webhook_url: index === 4 ? failing.url : undefined }),
      );
    await arauto.idle();
    const page = (search) => ok(arauto.admin('GET', `/admin/v1/deliveries?since=${since}&${search}`));
    const listed = async (search) => (await page(search)).data.map(({ eventId }) => events.indexOf(eventId));
    const { data } = await page('');
    expect(data.map(({ tenant }) => tenant)).toEqual([up.id, up.id, down.id, down.id, up.id]);
    expect(await page('limit=2&offset=2')).toMatchObject({ data: data.slice(2, 4), hasMore: true });
    const expected = {
      'status=failed': [0, 2, 3],
      [`tenant=${up.id}`]: [0, 1, 4],
      [`host=${new URL(failing.url).host}`]: [0, 2, 3],
      [`host=${failing.url.toUpperCase()}&tenant=${up.id}`]: [0],
      'host=127.0.0.1': [0, 1, 2, 3, 4],
      'host=shop.example': [],
      [`endpointId=${failing.id}`]: [2, 3],
      [`eventId=${events[1]}`]: [1],
      'externalId=across-2': [2],
      'resourceId=ch_3': [0],
      [`q=${data[3].id}`]: [3],
    };
    for (const [search, indexes] of Object.entries(expected)) expect(await listed(search), search).toEqual(indexes);
    await refused(arauto.admin('GET', '/admin/v1/deliveries?tenant=nobody'), 404, 'NOT_FOUND');
  });
});

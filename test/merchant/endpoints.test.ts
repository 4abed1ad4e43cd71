import { expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { API, eventsAt, idsOf, PAID, refused, withArauto } from './shop.js';
import { moonipAccepts, moonipLegacyAccepts } from './verifiers.js';

const ENDPOINTS = `${API}/endpoints`;
const url = 'https://loja.example/hooks';

withArauto('endpoints', (arauto) => {
  it('creates one with sorted events, and shows its secret only then', async () => {
    const shop = await arauto.shop();
    const events = ['charge.paid', ' Charge.Failed ', 'charge.expired', 'charge.paid'];
    const { status, body } = await shop.live('POST', ENDPOINTS, { url: ` ${url} `, events, secret: 'my-own-secret' });
    const { secret, ...endpoint } = body;
    const now = new Date(arauto.clock.now()).toISOString();
    expect([status, secret]).toEqual([201, expect.stringMatching(/^[0-9a-f]{64}$/)]);
    expect(endpoint).toEqual({
      id: expect.stringMatching(/^[0-9a-f-]{36}$/),
      url,
      ...{ headers: null, oauth2: null, tls: null },
      events: ['charge.expired', 'charge.failed', 'charge.paid'],
      status: 'ACTIVE',
      description: null,
      mode: 'all',
      ...{ filter: null, rateLimit: null, paused: false, ordered: false, secretGraceUntil: null },
      settling: false,
      createdAt: now,
      updatedAt: now,
    });
    expect(await shop.get(`/endpoints/${body.id}`)).toEqual(endpoint);
    const withOldHeader = clientOf(arauto.url, undefined, { apikey: shop.keys.live });
    expect(await ok(withOldHeader('GET', ENDPOINTS))).toEqual({
      data: [endpoint],
      access: { canManage: true },
      httpsOnly: false,
    });
  });

  it('changes only the fields that are sent', async () => {
    const shop = await arauto.shop();
    const { secret: _, ...endpoint } = await shop.addEndpoint(url, PAID, { description: 'Loja' });
    await arauto.advance(1000);
    const changed = { ...endpoint, status: 'INACTIVE', updatedAt: new Date(arauto.clock.now()).toISOString() };
    expect(await shop.change(endpoint, { status: 'inactive' })).toEqual(changed);
    const rest = { url: `${url}-v2`, events: ['payout.paid'], description: null, mode: 'live' };
    expect(await shop.change(endpoint, rest)).toEqual({ ...changed, ...rest });
  });

  it('deletes one for good, and keeps its history', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    const eventId = await shop.pay();
    await arauto.idle();
    expect(await shop.remove(endpoint)).toEqual({ id: endpoint.id, deleted: true });
    await shop.pay();
    await arauto.idle();
    expect(eventsAt(endpoint)).toEqual([eventId]);
    expect((await shop.get('/endpoints')).data).toEqual([]);
    expect(await shop.sentTo(endpoint)).toMatchObject([{ eventId, status: 'DELIVERED' }]);
    await refused(shop.live('PATCH', `${ENDPOINTS}/${endpoint.id}`, { status: 'ACTIVE' }), 404, 'NOT_FOUND');
    await refused(shop.live('DELETE', `${ENDPOINTS}/${endpoint.id}`), 404, 'NOT_FOUND');
  });

  it.each([
    ['url', { url: 'not a url' }],
    ['url', { url: 'ftp://loja.example' }],
    ['url', { url: `${url}/${'a'.repeat(2048)}` }],
    ['url', { url: `${url}\u0000` }],
    ['url', { url: 7 }],
    ['events', { events: [] }],
    ['events', { events: 'charge.paid' }],
    ['events', { events: ['charge.payed'] }],
    ['events', { events: ['constructor'] }],
    ['mode', { mode: 'both' }],
    ['description', { description: 'a\u0000' }],
  ])('names a bad %s and changes nothing (%#)', async (field, bad) => {
    const shop = await arauto.shop();
    const { secret: _, ...endpoint } = await shop.addEndpoint(url, PAID);
    const asked = { url: `${url}-v2`, events: ['payout.paid'], ...bad };
    for (const [method, path] of [
      ['POST', ENDPOINTS],
      ['PATCH', `${ENDPOINTS}/${endpoint.id}`],
    ]) {
      const { status, body } = await shop.live(method, path, asked);
      expect([status, Object.keys(body.fieldErrors)]).toEqual([400, [field]]);
    }
    expect((await shop.get('/endpoints')).data).toEqual([endpoint]);
  });

  it("sends a URL's password, shows it nowhere, and keeps it when the hidden form is saved", async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen(500);
    const shown = await shop.change(endpoint, { url: endpoint.url.replace('//', '//shop:s3cr%40t@') });
    await shop.change(endpoint, { url: shown.url });
    await shop.pay();
    await arauto.idle();
    const basic = Buffer.from('shop:s3cr@t').toString('base64');
    expect(endpoint.requests[0].headers.authorization).toBe(`Basic ${basic}`);
    const detail = await shop.read((await shop.sentTo(endpoint))[0]);
    expect(JSON.stringify([shown, detail, arauto.logs])).not.toMatch(new RegExp(`s3cr|${basic}`));
  });

  it('sends one POST an event to each subscriber, in the scheme of its name', async () => {
    const shop = await arauto.shop();
    const mixed = await shop.listen(204, ['charge.paid', 'kyc.approved']);
    const [second, other] = [await shop.listen(), await shop.listen(200, ['payout.paid'])];
    const eventId = await shop.pay();
    await arauto.idle();
    await shop.publish('kyc.approved', { id: 'acct_1' });
    await arauto.advance(60_000);
    const [paid, approved] = mixed.requests;
    expect([paid.json.id, approved.json]).toEqual([eventId, { event: 'kyc.approved', data: { id: 'acct_1' } }]);
    expect([moonipAccepts(paid, mixed.secret), moonipLegacyAccepts(approved, mixed.secret)]).toEqual([true, true]);
    expect([mixed.requests.length, eventsAt(second), eventsAt(other)]).toEqual([2, [eventId], []]);
  });

  it('sends each mode its own events, and never changes a mode to or from test', async () => {
    const shop = await arauto.shop();
    const all = await shop.listen();
    const live = await shop.listen(200, PAID, { mode: 'live' });
    const test = await shop.listen(200, PAID, { mode: 'test' });
    const real = await shop.pay();
    await arauto.idle();
    const trial = await shop.pay({}, { test: true });
    await arauto.idle();
    expect([all, live, test].map(eventsAt)).toEqual([[real, trial], [real], [trial]]);
    expect(all.requests.map(({ headers }) => headers['x-moonip-test'])).toEqual([undefined, 'true']);
    for (const [{ id }, mode] of [
      [all, 'test'],
      [test, 'all'],
      [test, 'live'],
    ])
      await refused(shop.live('PATCH', `${ENDPOINTS}/${id}`, { mode }), 400, 'VALIDATION_ERROR');
    expect(idsOf((await ok(shop.test('GET', ENDPOINTS))).data)).toEqual([test.id]);
  });

  it('refuses a retired name in a new subscription, and lets an update keep or drop it', async () => {
    const shop = await arauto.shop();
    const refusal = await refused(
      shop.live('POST', ENDPOINTS, { url, events: ['payment.completed'] }),
      400,
      'LEGACY_WEBHOOK_EVENT',
    );
    expect(refusal).toMatchObject({ event: 'payment.completed', replacement: 'charge.paid' });
    const endpoint = await shop.importEndpoint(200, ['payment.completed']);
    const subscribing = (events) => shop.live('PATCH', `${ENDPOINTS}/${endpoint.id}`, { events });
    await refused(subscribing(['payment.completed', 'withdrawal.failed']), 400, 'LEGACY_WEBHOOK_EVENT');
    await ok(subscribing(['payment.completed', 'payout.paid']));
    await ok(subscribing(PAID));
    await refused(subscribing(['payment.completed']), 400, 'LEGACY_WEBHOOK_EVENT');
  });

  it('delivers a retired name with its old body and signature, besides its replacement', async () => {
    const shop = await arauto.shop();
    const old = await shop.importEndpoint(200, ['payment.completed']);
    const both = await shop.importEndpoint(200, ['payment.completed', 'charge.paid']);
    const occurredAt = new Date(arauto.clock.now() - 5000).toISOString();
    await shop.pay({ id: 'ch_old' }, { occurredAt });
    await arauto.idle();
    expect(both.requests.map(({ json }) => json.type ?? json.event).sort()).toEqual([
      'charge.paid',
      'payment.completed',
    ]);
    await shop.pay({}, { legacyData: { pedido: 7 } });
    await arauto.idle();
    expect(old.requests.map(({ json }) => json)).toEqual([
      {
        event: 'payment.completed',
        data: { transactionId: 'old', amount: 1000, currency: 'BRL', status: 'paid', occurredAt },
      },
      { event: 'payment.completed', data: { pedido: 7 } },
    ]);
    expect(old.requests.map((request) => moonipLegacyAccepts(request, old.secret))).toEqual([true, true]);
  });

  it.each([
    [
      'moonip',
      ['charge.paid', 'payout.approved', 'med.resolved', 'med_case.created', 'kyc.approved', 'tenant.updated'],
    ],
    ['moneyfly', ['deposit.paid', 'deposit.cancelled', 'payout.pending_approval']],
    ['standard', ['charge.cancelled', 'payout.cancelled']],
  ])("lists %s's events, each of which can be subscribed to", async (brand, some) => {
    const shop = await arauto.shop({ brand });
    const catalog = await shop.get('/event-catalog');
    const names = catalog.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(some));
    expect(catalog.map(({ example }) => example.type ?? example.event)).toEqual(names);
    expect(catalog.filter(({ description }) => !description)).toEqual([]);
    expect(await ok(shop.live('GET', '/webhooks/event-catalog'))).toEqual(catalog);
    await refused(clientOf(arauto.url)('GET', '/webhooks/event-catalog'), 401, 'UNAUTHORIZED');
    expect((await shop.addEndpoint(url, names)).mode).toBe(brand === 'moonip' ? 'all' : 'live');
  });
});

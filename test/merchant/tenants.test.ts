import { expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import { API, eventsAt, idsOf, PAID, refused, withArauto } from './shop.js';
import { moonipAccepts } from './verifiers.js';

const TENANTS = '/admin/v1/tenants';
const STATS = `${API}/stats`;

withArauto('tenants', (arauto) => {
  const holderOf = ({ url }) => clientOf(arauto.url, new URL(url).hash.replace('#token=', ''));
  const statusesOf = (answers) => answers.map(({ status }) => status).sort();

  it('imports a tenant once, even when asked several times at once', async () => {
    const asked = { id: 'loja-1', name: 'Loja Um', brand: 'Moneyfly', webhookSecret: 'the-old-secret' };
    const answers = await Promise.all([1, 2, 3].map(() => arauto.admin('POST', TENANTS, asked)));
    expect(statusesOf(answers)).toEqual([200, 200, 201]);
    const { keys, webhookSecret, ...tenant } = answers.find(({ status }) => status === 201).body;
    expect([keys, webhookSecret]).toEqual([
      { live: expect.stringMatching(/^ak_live_/), test: expect.stringMatching(/^ak_test_/) },
      'the-old-secret',
    ]);
    expect(await ok(arauto.admin('POST', TENANTS, { id: 'loja-1', name: 'Another name', brand: 'moonip' }))).toEqual(
      tenant,
    );
    expect((await ok(arauto.admin('GET', `${TENANTS}?q=LOJA UM`))).data).toEqual([tenant]);
    expect((await ok(arauto.admin('GET', `${TENANTS}/loja-1/keys`))).data).toHaveLength(2);
    await refused(arauto.admin('PATCH', `${TENANTS}/loja-1`, { brand: 'moonip' }), 409, 'CONFLICT');
    await refused(arauto.admin('POST', TENANTS, { id: 'operator', name: 'x' }), 409, 'CONFLICT');
    await refused(arauto.admin('POST', TENANTS, { name: 'x', brand: 'none' }), 400, 'VALIDATION_ERROR');
  });

  it('imports a key once, and a repeat neither widens nor revives it', async () => {
    const [shop, other] = [await arauto.shop(), await arauto.shop()];
    const asked = { mode: 'live', canManage: false, key: 'sk_from_the_old_system' };
    const first = await shop.operate('POST', '/keys', asked);
    const repeat = await shop.operate('POST', '/keys', { ...asked, canManage: true });
    expect([first.status, repeat.status, repeat.body]).toEqual([201, 200, first.body]);
    const holder = clientOf(arauto.url, asked.key);
    expect((await ok(holder('GET', `${API}/endpoints`))).access).toEqual({ canManage: false });
    expect((await shop.operate('GET', '/keys')).text).not.toContain(asked.key);
    await refused(other.operate('POST', '/keys', asked), 409, 'CONFLICT');
    await refused(other.operate('DELETE', `/keys/${first.body.id}`), 404, 'NOT_FOUND');
    await refused(shop.operate('POST', '/keys', { mode: 'live', key: shop.keys.test }), 400, 'VALIDATION_ERROR');
    await ok(shop.operate('DELETE', `/keys/${first.body.id}`));
    await ok(shop.operate('POST', '/keys', asked));
    await refused(holder('GET', STATS), 401, 'UNAUTHORIZED');
  });

  it('imports an endpoint with its id, secret and age, and a repeat undoes nothing', async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver();
    const asked = {
      id: 'wh_7',
      url: receiver.url,
      events: PAID,
      secret: 'segredo-antigo',
      createdAt: '2024-01-02T00:04:05-03:00',
    };
    const first = await shop.operate('POST', '/endpoints', asked);
    expect(first).toMatchObject({ status: 201, body: { ...asked, createdAt: '2024-01-02T03:04:05.000Z' } });
    await shop.pay();
    await arauto.idle();
    expect(moonipAccepts(receiver.requests[0], asked.secret)).toBe(true);
    const changed = await shop.change(asked, { events: ['payout.paid'] });
    const repeat = await shop.operate('POST', '/endpoints', asked);
    expect([repeat.status, repeat.body]).toEqual([200, changed]);
    await shop.remove(asked);
    expect((await shop.operate('POST', '/endpoints', asked)).status).toBe(409);
    expect((await shop.get('/endpoints')).data).toEqual([]);
    expect((await (await arauto.shop()).operate('POST', '/endpoints', asked)).status).toBe(201);
  });

  it("keeps a suspended tenant's deliveries waiting, with no attempt used, until it is resumed", async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen(500);
    const portal = holderOf(await ok(shop.operate('POST', '/portal-links', { expiresInSeconds: 86_400 })));
    const before = await shop.pay();
    await arauto.idle();
    await shop.setStatus('suspended');
    for (const client of [shop.live, shop.test, portal]) await refused(client('GET', STATS), 403, 'TENANT_SUSPENDED');
    const during = await shop.pay();
    await arauto.advance(3_600_000);
    expect(await shop.sentTo(endpoint)).toMatchObject([
      { status: 'PENDING', attempts: 0 },
      { status: 'FAILED', attempts: 1 },
    ]);
    endpoint.answer = 200;
    await shop.setStatus('ACTIVE');
    await arauto.advance(1000);
    expect(eventsAt(endpoint).slice(1).sort()).toEqual([before, during].sort());
    expect((await ok(portal('GET', STATS))).DELIVERED).toBe(2);
  });

  it('makes portal links that last an hour, can be read-only, and can be ended together', async () => {
    const [shop, other] = [await arauto.shop(), await arauto.shop()];
    const usual = await shop.operate('POST', '/portal-links');
    const expiresAt = new Date(arauto.clock.now() + 3_600_000).toISOString();
    expect(usual).toMatchObject({
      status: 201,
      body: { url: expect.stringContaining(`${arauto.url}/portal`), expiresAt },
    });
    const reader = holderOf(await ok(shop.operate('POST', '/portal-links', { canManage: false, expiresInSeconds: 5 })));
    const othersLink = holderOf(await ok(other.operate('POST', '/portal-links')));
    await ok(holderOf(usual.body)('POST', '/v1/sandbox/charges', { amount: 100 }));
    await refused(holderOf(usual.body)('GET', TENANTS), 401, 'UNAUTHORIZED');
    await refused(reader('POST', `${API}/rotate-secret`), 403, 'READ_ONLY');
    await arauto.advance(5000);
    await refused(reader('GET', STATS), 401, 'PORTAL_LINK_EXPIRED');
    await ok(shop.operate('DELETE', '/portal-links'));
    await refused(holderOf(usual.body)('GET', STATS), 401, 'PORTAL_LINK_EXPIRED');
    await ok(othersLink('GET', STATS));
    await ok(shop.live('GET', STATS));
  });

  it('lets only the admin key choose a tenant, and no header widen a key', async () => {
    const [shop, other] = [await arauto.shop(), await arauto.shop()];
    const own = await shop.listen();
    const listing = (client, headers) => client('GET', `${API}/endpoints`, undefined, headers);
    expect(idsOf((await ok(listing(arauto.admin, { 'x-arauto-tenant': shop.id }))).data)).toEqual([own.id]);
    expect((await ok(listing(other.live, { 'x-arauto-tenant': shop.id }))).data).toEqual([]);
    expect((await ok(listing(shop.test, { 'x-arauto-mode': 'live' }))).data).toEqual([]);
    expect((await ok(listing(shop.acting, { 'x-arauto-mode': 'TEST' }))).data).toEqual([]);
    await refused(listing(arauto.admin), 401, 'UNAUTHORIZED');
    await refused(listing(arauto.admin, { 'x-arauto-tenant': 'nobody' }), 404, 'NOT_FOUND');
    for (const unclear of [{ 'x-arauto-mode': 'sandbox' }, { 'x-arauto-can-manage': '0' }])
      await refused(listing(shop.acting, unclear), 400, 'VALIDATION_ERROR');
  });
});

import { expect, it } from 'vitest';
import { STAFF_ROLES } from '../../src/core/actor.js';
import { callsOn, furnish } from '../merchant/calls.js';
import { refused, withArauto } from '../merchant/shop.js';
import { ADMIN_KEY, ok } from '../support/arauto.js';
import { addProvider, newId } from '../support/payments.js';
import { auditOf, hire, holderOfLink } from './staff.js';

// The table of routes is in test/merchant/calls.ts. test/merchant/access.test.ts fails when a route is missing from it.

withArauto('roles', (arauto) => {
  it.each(STAFF_ROLES)('lets %s call its routes, and refuses the others without a change', async (role) => {
    const world = await furnish(arauto);
    const { call } = await hire(arauto, role, {}, { 'x-arauto-tenant': world.tenant });
    const [found, wanted] = [{}, {}];
    for (const { route, method, expected, send } of callsOn(world)) {
      const isAllowed = role === 'owner' || expected.nobody === 'ok' || expected.roles?.includes(role);
      const before = method === 'GET' || isAllowed ? undefined : await auditOf(arauto);
      const { status, body } = await send(call);
      found[route] = status < 300 ? 'ok' : `${status} ${body.code}`;
      wanted[route] = isAllowed ? 'ok' : '403 ROLE_FORBIDDEN';
      if (before) expect(await auditOf(arauto), route).toEqual(before);
    }
    expect(found).toEqual(wanted);
  });

  it.each(['publisher', 'support', 'finance', 'metrics'])(
    'gives %s no secret, key or link that can write, by any chain of calls',
    async (role) => {
      const world = await furnish(arauto);
      const { shop } = world;
      const hidden = await shop.listen(500, ['charge.paid']);
      await shop.change(hidden, { url: `${hidden.url.replace('//', '//shop:the-password@')}?token=the-token` });
      await shop.pay({ id: 'ch_hidden', external_id: 'ch_live' });
      await arauto.idle();
      const secrets = [ADMIN_KEY, ...Object.values(shop.keys), shop.webhookSecret, hidden.secret, world.token];
      const before = (await shop.get('/endpoints')).data;

      const { call } = await hire(arauto, role, {}, { 'x-arauto-tenant': world.tenant });
      const holders = [call];
      for (const holder of holders) {
        for (const { route, method, expected, send } of callsOn(world)) {
          if (expected.nobody === 'ok') continue;
          const { status, text, body } = await send(holder);
          for (const secret of [...secrets, 'the-password', 'the-token'])
            expect(text.includes(secret), `${route} shows ${secret}`).toBe(false);
          expect(text, route).not.toMatch(/"(secret|webhookSecret|key|keys)":\s*("(?!\*\*\*)|\{)/);
          if (holder !== call && method !== 'GET') expect(status, route).toBeGreaterThanOrEqual(401);
          if (text.includes('#token=')) holders.push(holderOfLink(arauto, body));
        }
      }
      expect(holders).toHaveLength(role === 'support' || role === 'finance' ? 2 : 1);
      expect((await shop.get('/endpoints')).data).toEqual(before);
    },
  );

  it("hides a provider's URL where its callbacks repeat it, from all but an owner", async () => {
    const provider = await addProvider(arauto);
    const token = provider.url.split('/').at(-1);
    const urls = [provider.url, encodeURIComponent(provider.url)];
    await provider.call('POST', '', JSON.stringify({ notification_urls: urls }).replaceAll('/', '\\/'));
    await provider.call('POST', '', Buffer.from(`nome=João&url=${provider.url}`, 'latin1'));
    await provider.send({ endToEndId: newId('E'), valor: 'unreadable', url: provider.url });
    await arauto.advance(1000);
    const showing = async (call) => {
      const read = (path) => ok(call('GET', path, undefined, { 'x-arauto-tenant': 'operator' }));
      const callbacks = (await read(`/admin/v1/callbacks?provider=${provider.id}`)).data;
      const texts = [
        ...callbacks.map(({ body, bodyEncoding }) => (bodyEncoding === 'base64' ? atob(body) : body)),
        JSON.stringify(await read(`/admin/v1/providers/${provider.id}/pix`)),
        JSON.stringify(await read('/v1/webhooks/feed')),
      ];
      return texts.filter((text) => text.includes(token));
    };
    expect((await showing(arauto.admin)).length).toBeGreaterThanOrEqual(3);
    expect(await showing((await hire(arauto, 'finance')).call)).toEqual([]);
  });

  it("hides the secrets that a receiver's debug page repeats", async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    await shop.change(endpoint, { url: `${endpoint.url.replace('//', '//shop:the-password@')}?token=the%20token` });
    const page = { query: { token: 'the token' }, PHP_AUTH_PW: 'the-password', WEBHOOK_SECRET: endpoint.secret };
    endpoint.answer = (response) => response.writeHead(500).end(JSON.stringify(page));
    await shop.pay();
    await arauto.idle();
    const { call } = await hire(arauto, 'support', {}, { 'x-arauto-tenant': shop.id });
    const [{ id }] = await shop.deliveries('');
    const { lastResponseBody, logs } = await ok(call('GET', `/v1/webhooks/deliveries/${id}`));
    for (const body of [lastResponseBody, logs[0].responseBody])
      expect(JSON.parse(body)).toEqual({ query: { token: '***' }, PHP_AUTH_PW: '***', WEBHOOK_SECRET: '***' });
  });

  it("gives no other key the saved answer of an owner's Idempotency-Key", async () => {
    const shop = await arauto.shop();
    const link = (call) =>
      ok(call('POST', `/admin/v1/tenants/${shop.id}/portal-links`, {}, { 'idempotency-key': 'one' }));
    const [owners, supports] = [await link(arauto.admin), await link((await hire(arauto, 'support')).call)];
    expect(await link(arauto.admin)).toEqual(owners);
    expect((await ok(holderOfLink(arauto, supports)('GET', '/v1/account'))).access.canManage).toBe(false);
  });

  it("lets a publisher read the operator tenant's feed, and no other", async () => {
    const [shop, { call }] = [await arauto.shop(), await hire(arauto, 'publisher')];
    const read = (path, tenant) => call('GET', `/v1/webhooks${path}`, undefined, { 'x-arauto-tenant': tenant });
    await ok(read('/feed', 'operator'));
    await refused(read('/endpoints', 'operator'), 403, 'ROLE_FORBIDDEN');
    await refused(read('/feed', shop.id), 403, 'ROLE_FORBIDDEN');
    await refused(read('/feed', 'no-such-tenant'), 403, 'ROLE_FORBIDDEN');
  });

  it('lets support make only read-only links, and only an owner one for the operator tenant', async () => {
    const shop = await arauto.shop();
    const [support, backend] = [await hire(arauto, 'support'), await hire(arauto, 'backend')];
    const link = (call, tenant, body) => call('POST', `/admin/v1/tenants/${tenant}/portal-links`, body);
    const canManage = async (linking) =>
      (await ok(holderOfLink(arauto, await ok(linking))('GET', '/v1/account'))).access.canManage;
    expect(await canManage(link(support.call, shop.id))).toBe(false);
    expect(await canManage(link(backend.call, shop.id))).toBe(true);
    await refused(link(support.call, shop.id, { canManage: true }), 403, 'ROLE_FORBIDDEN');
    for (const { call } of [support, backend])
      await refused(link(call, 'operator', { canManage: false }), 403, 'ROLE_FORBIDDEN');
    await ok(link(arauto.admin, 'operator'));
  });
});

import { expect, it } from 'vitest';
import { STAFF_ROLES } from '../../src/core/actor.js';
import { callsOn, furnish } from '../merchant/calls.js';
import { refused, withArauto } from '../merchant/shop.js';
import { ADMIN_KEY, ok } from '../support/arauto.js';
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

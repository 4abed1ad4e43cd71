import { expect, it } from 'vitest';
import { callsOn, furnish } from '../merchant/calls.js';
import { PAID, refused, withArauto } from '../merchant/shop.js';
import { ADMIN_KEY, ok } from '../support/arauto.js';
import { auditOf, hire, holderOfLink } from './staff.js';

const url = 'http://127.0.0.1:1/hooks';

withArauto('the audit trail', (arauto) => {
  it('gets one entry from each route that changes something, with no secret or personal data', async () => {
    const world = await furnish(arauto);
    const { shop } = world;
    const secrets = [ADMIN_KEY, ...Object.values(shop.keys), shop.webhookSecret, world.token];
    const [found, wanted] = [{}, {}];
    for (const { route, method, expected, send } of callsOn(world)) {
      if (method !== 'GET') expect(expected.audit, `${route} must name its action in calls.ts`).toBeDefined();
      const [newest] = await auditOf(arauto);
      const { status, text } = await send(shop.acting);
      expect(status, `${route}: ${text}`).toBeLessThan(300);
      const entries = await auditOf(arauto);
      const added = entries.slice(
        0,
        entries.findIndex(({ id }) => id === newest.id),
      );
      found[route] = added.map(({ action }) => action);
      wanted[route] = expected.audit ? [expected.audit] : [];
      const shownOnce = /(?:"(?:secret|webhookSecret|key|live|test)":"|#token=|\/inbound\/)([^"]{8,})/g;
      if (method !== 'GET') secrets.push(...[...text.matchAll(shownOnce)].map(([, secret]) => secret));
    }
    expect(found).toEqual(wanted);
    expect(secrets.length).toBeGreaterThan(12);
    const trail = JSON.stringify(await auditOf(arauto));
    for (const hidden of [...secrets, 'Fulana', '12345678909', '123.456.789-09']) expect(trail).not.toContain(hidden);
  });

  it('holds old and new values, and hides the secret parts of a URL', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.addEndpoint(url, PAID, { description: 'ERP' });
    await shop.change(endpoint, {
      url: 'http://shop:the-password@127.0.0.1:1/new?token=the-token',
      status: 'INACTIVE',
    });
    await ok(shop.operate('PUT', `/endpoints/${endpoint.id}`, { url, events: PAID, secret: 'an-imported-secret' }));
    const [put, patch, created] = await auditOf(arauto, `tenant=${shop.id}`);
    expect(patch).toEqual({
      id: expect.any(String),
      at: new Date(arauto.clock.now()).toISOString(),
      actor: { kind: 'admin', id: expect.any(String), name: 'admin' },
      action: 'endpoint.updated',
      tenant: shop.id,
      target: endpoint.id,
      changes: {
        url: { old: url, new: 'http://shop:***@127.0.0.1:1/new?token=***' },
        status: { old: 'ACTIVE', new: 'INACTIVE' },
      },
    });
    expect(put.changes.secret).toEqual({ old: '***', new: '***' });
    expect(created).toMatchObject({ actor: { kind: 'key' }, changes: { description: { old: null, new: 'ERP' } } });
  });

  it("holds a filter's paths without their values, also when only those change", async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.addEndpoint(url, PAID, { filter: { 'customer.document': ['11144477735'] } });
    for (const document of ['52998224725', '52998224725'])
      await shop.change(endpoint, { filter: { 'customer.document': [document] } });
    const shown = { 'customer.document': '***' };
    const entries = await auditOf(arauto, `tenant=${shop.id}`);
    expect(entries.flatMap(({ changes }) => changes.filter ?? [])).toEqual([
      { old: shown, new: shown },
      { old: null, new: shown },
    ]);
  });

  it('gets nothing from a refused change or a repeated import', async () => {
    const shop = await arauto.shop();
    const imported = { id: 'old-1', url, events: PAID, secret: 'an-imported-secret' };
    await ok(shop.operate('POST', '/endpoints', imported));
    const before = await auditOf(arauto);
    await refused(shop.operate('PATCH', '', { name: 'Other', brand: 'standard' }), 409, 'CONFLICT');
    await ok(shop.operate('POST', '/endpoints', imported));
    await ok(shop.operate('PUT', '/endpoints/old-1', imported));
    await ok(shop.operate('POST', '/keys', { mode: 'live', key: shop.keys.live }));
    await ok(arauto.admin('POST', '/admin/v1/tenants', { id: shop.id, name: shop.name }));
    expect(await auditOf(arauto)).toEqual(before);
  });

  it("names the person behind an operator key or a portal link, but takes no merchant's word for it", async () => {
    const [shop, backend] = [await arauto.shop(), await hire(arauto, 'backend')];
    const asCurlSendsIt = Buffer.from('João').toString('latin1');
    const path = `/admin/v1/tenants/${shop.id}/portal-links`;
    const link = await ok(backend.call('POST', path, { label: 'user 77' }, { 'x-arauto-actor': asCurlSendsIt }));
    for (const call of [holderOfLink(arauto, link), shop.live])
      await ok(call('POST', '/v1/webhooks/rotate-secret', {}, { 'x-arauto-actor': 'somebody else' }));
    expect((await auditOf(arauto, `tenant=${shop.id}`)).slice(0, 3).map(({ actor }) => actor)).toEqual([
      { kind: 'key', id: expect.any(String), name: 'live key' },
      { kind: 'portal', id: expect.any(String), name: 'portal link', onBehalfOf: 'user 77' },
      { kind: 'staff', id: backend.id, name: backend.name, onBehalfOf: 'João' },
    ]);
    for (const actor of [backend.id, 'João'])
      expect(await auditOf(arauto, `actor=${encodeURIComponent(actor)}`)).toMatchObject([
        { action: 'portal_link.created' },
      ]);
  });

  it('filters by action and time, and pages without a gap within one millisecond', async () => {
    const shop = await arauto.shop();
    await arauto.advance(5000);
    const since = new Date(arauto.clock.now()).toISOString();
    for (const name of ['a', 'b', 'c']) await ok(shop.operate('PATCH', '', { name }));
    const names = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await ok(
        arauto.admin('GET', `/admin/v1/audit?tenant=${shop.id}&since=${since}&limit=2&cursor=${cursor}`),
      );
      names.push(...page.data.map(({ changes }) => changes.name.new));
      cursor = page.nextCursor;
    }
    expect(names).toEqual(['c', 'b', 'a']);
    const until = new Date(arauto.clock.now() - 1).toISOString();
    for (const filter of [`until=${until}`, 'action=Tenant.Created'])
      expect(await auditOf(arauto, `tenant=${shop.id}&${filter}`)).toMatchObject([{ action: 'tenant.created' }]);
  });

  it("shows a merchant its own endpoints, secrets and replays, and a test key only the test mode's", async () => {
    const [shop, stranger] = [await arauto.shop(), await arauto.shop()];
    await stranger.addEndpoint(url, PAID);
    const [live, test] = [await shop.addEndpoint(url, PAID), await shop.addEndpoint(url, PAID, { mode: 'test' })];
    await shop.post('/rotate-secret');
    await ok(shop.operate('POST', '/keys', { mode: 'live' }));
    const seenBy = async (call, search = '') =>
      (await ok(call('GET', `/v1/webhooks/audit${search}`))).data.map(({ action, target }) => [action, target]);
    expect(await seenBy(shop.live)).toEqual([
      ['secret.rotated', shop.id],
      ['endpoint.created', test.id],
      ['endpoint.created', live.id],
    ]);
    expect(await seenBy(shop.test)).toEqual([['endpoint.created', test.id]]);
    expect(await seenBy(shop.live, '?action=key.created')).toEqual([]);
  });
});

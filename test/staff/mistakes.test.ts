import { expect, it } from 'vitest';
import { PAID, refused, withArauto } from '../merchant/shop.js';
import { ok } from '../support/arauto.js';

const url = 'http://127.0.0.1:1/hooks';

withArauto("an operator's mistakes", (arauto) => {
  it.each([
    ['/keys', { mode: 'live', can_manage: false }, 'canManage'],
    ['/keys', { mode: 'live', canMange: false }, 'canManage'],
    ['/keys?canManage=false', { mode: 'live' }, 'canManage'],
    ['/portal-links', { CanManage: false }, 'canManage'],
    ['/endpoints', { url, events: PAID, secrett: 'the-old-secret' }, 'secret'],
    ['/endpoints', { url, events: PAID, secert: 'the-old-secret' }, 'secret'],
    ['/endpoints', { url, events: PAID, webhook_secret: 'the-old-secret' }, 'secret'],
  ])('refuses a near miss: %s %j', async (path, body, field) => {
    const shop = await arauto.shop();
    const { message } = await refused(shop.operate('POST', path, body), 400, 'VALIDATION_ERROR');
    expect(message).toContain(`is named ${field}`);
  });

  it("names webhookSecret for a tenant's secret, and ignores other fields where 1.0.0 did", async () => {
    const create = (fields) => arauto.admin('POST', '/admin/v1/tenants', { name: 'Loja', ...fields });
    expect((await create({ secret: 'the-old-secret' })).body.message).toContain('webhookSecret');
    await ok(create({ plan: 'gold', sector: 'retail', street: 'Rua Um' }));
    await ok((await arauto.shop()).live('POST', '/v1/webhooks/endpoints', { url, events: PAID, secrett: 'x' }));
  });

  it('refuses every unknown field on a new route', async () => {
    const shop = await arauto.shop();
    const put = shop.operate('PUT', '/endpoints/one', { url, events: PAID, colour: 'red' });
    expect((await refused(put, 400, 'VALIDATION_ERROR')).fieldErrors).toHaveProperty('colour');
    expect((await shop.get('/endpoints')).data).toEqual([]);
  });

  it.each([
    ['POST', 'callbacks/none/retry'],
    ['DELETE', 'keys/none'],
    ['DELETE', 'replays/none'],
  ])('refuses a field on a new route that takes no body: %s %s', async (method, path) => {
    const call = (body) => arauto.admin(method, `/admin/v1/${path}`, body);
    expect((await refused(call({ dryRun: true }), 400, 'VALIDATION_ERROR')).fieldErrors).toHaveProperty('dryRun');
    for (const empty of [undefined, '', {}, []]) expect((await call(empty)).status).toBe(404);
  });

  it('refuses ids that no URL can name, and a suspension of the operator tenant', async () => {
    for (const id of ['.', '..'])
      await refused(arauto.admin('POST', '/admin/v1/tenants', { id, name: 'Loja' }), 400, 'VALIDATION_ERROR');
    await refused(arauto.admin('PATCH', '/admin/v1/tenants/operator', { status: 'SUSPENDED' }), 409, 'CONFLICT');
  });
});

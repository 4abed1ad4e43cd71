import { expect, it } from 'vitest';
import { ADMIN_KEY, clientOf, ok, startArauto } from '../support/arauto.js';
import { startForTest } from '../support/for-test.js';

it('keeps operator keys, /admin, /metrics and the console off the public port', async () => {
  const arauto = await startForTest({ adminPort: 0 });
  const shop = await arauto.createTenant();
  const [inPublic, inPrivate] = [arauto.url, arauto.server.adminUrl].map((url) =>
    clientOf(url, ADMIN_KEY, { 'x-arauto-tenant': shop.id }),
  );
  for (const [path, refusal] of [
    ['/admin/v1/tenants', 404],
    ['/%61dmin/v1/tenants', 404],
    ['/metrics', 404],
    ['/v1/webhooks/endpoints', 401],
  ]) {
    expect((await inPublic('GET', path)).status, path).toBe(refusal);
    expect((await inPrivate('GET', path)).status, path).toBe(200);
  }
  for (const path of ['/portal/console', '/portal/console/', '/portal/console/tenants'])
    expect((await inPublic('GET', path)).body.code, path).toBe('ROUTE_NOT_FOUND');

  await ok(shop.live('GET', '/v1/account'));
  await ok(inPublic('GET', '/readyz'));
  const link = await ok(inPrivate('POST', `/admin/v1/tenants/${shop.id}/portal-links`));
  expect(link.url).toContain(`${arauto.url}/portal#`);
});

it('names the flag when the admin port is taken', async () => {
  const adminPort = Number(new URL((await startForTest()).url).port);
  await expect(startArauto({ adminPort })).rejects.toThrow('Pass another --admin-port');
});

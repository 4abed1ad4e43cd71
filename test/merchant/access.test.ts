import { expect, it } from 'vitest';
import { healthRoutes } from '../../src/http/health.js';
import { apiRoutes } from '../../src/http/routes.js';
import { clientOf, ok } from '../support/arauto.js';
import { callsOn, furnish } from './calls.js';
import { ERROR_FIELDS, withArauto } from './shop.js';

withArauto('access', (arauto) => {
  const newKey = (shop, asked) => ok(shop.operate('POST', '/keys', asked));
  const holderOf = ({ key }) => clientOf(arauto.url, key);

  /** Calls the routes, each with the client for its mode, and compares all with the table's column. */
  async function expectColumn(column, calls, live, test = live, headers = {}) {
    const found = {};
    for (const { route, expected, send } of calls) {
      const { status, body, text } = await send(expected.inTestMode ? test : live, headers);
      found[route] = status < 300 ? 'ok' : status;
      if (status >= 300) expect(Object.keys(body), route).toEqual(expect.arrayContaining(ERROR_FIELDS));
      if (column !== 'readOnly') expect(text, route).not.toMatch(/(ch|po|med)_live/);
    }
    expect(found).toEqual(Object.fromEntries(calls.map(({ route, expected }) => [route, expected[column]])));
  }

  it('has every route in its table', () => {
    const routes = [...healthRoutes(arauto.server.context), ...apiRoutes(arauto.server.context)];
    const served = routes.map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, '{$1}')}`);
    expect(
      callsOn()
        .map(({ route }) => route)
        .sort(),
    ).toEqual(served.sort());
  });

  it('as another tenant', async () => {
    const [world, stranger] = [await furnish(arauto), await arauto.shop()];
    await expectColumn('stranger', callsOn(world), stranger.live, stranger.test, { 'x-arauto-tenant': world.tenant });
    expect(await world.shop.deliveries()).toMatchObject([{ status: 'FAILED', attempts: 1 }]);
  });

  it('as a test key', async () => {
    const world = await furnish(arauto);
    await expectColumn('testKey', callsOn(world), world.shop.test);
    expect(await world.shop.read({ id: world.delivery })).toMatchObject({ status: 'FAILED', logs: [{}] });
  });

  it('as a read-only key', async () => {
    const world = await furnish(arauto);
    const [live, test] = await Promise.all(
      ['live', 'test'].map((mode) => newKey(world.shop, { mode, canManage: false })),
    );
    await expectColumn('readOnly', callsOn(world), holderOf(live), holderOf(test));
  });

  it('as a revoked key, and with none', async () => {
    const world = await furnish(arauto);
    await ok(holderOf(world.spareKey)('GET', '/v1/account'));
    await ok(world.shop.operate('DELETE', `/keys/${world.spareKey.id}`));
    await expectColumn('revoked', callsOn(world), holderOf(world.spareKey));
    await expectColumn('nobody', callsOn(world), clientOf(arauto.url));
  });

  it.each([
    ['testKey', { 'x-arauto-mode': 'test' }],
    ['readOnly', { 'x-arauto-can-manage': 'false' }],
  ])('as the admin key, narrowed to %s', async (column, headers) => {
    const world = await furnish(arauto);
    const merchants = callsOn(world).filter(({ pattern }) => pattern.startsWith('/v1'));
    await expectColumn(column, merchants, world.shop.acting, world.shop.acting, headers);
  });

  it('keeps a live key out of the sandbox', async () => {
    const world = await furnish(arauto);
    for (const { route, send } of callsOn(world).filter(({ expected }) => expected.inTestMode))
      expect((await send(world.shop.live)).body.code, route).toBe('TEST_KEY_REQUIRED');
  });
});

import { ok } from '../support/arauto.js';
import { PAID } from './shop.js';

const OPEN = { stranger: 'ok', testKey: 'ok', readOnly: 'ok', revoked: 'ok', nobody: 'ok' };
const ADMIN = { stranger: 401, testKey: 401, readOnly: 401, revoked: 401, nobody: 401 };
const READ = { stranger: 'ok', testKey: 'ok', readOnly: 'ok', revoked: 401, nobody: 401 };
const READ_LIVE = { ...READ, stranger: 404, testKey: 404 };
const WRITE = { ...READ, readOnly: 403 };
const WRITE_LIVE = { ...READ_LIVE, readOnly: 403 };
const SANDBOX = { ...WRITE, inTestMode: true };
const SANDBOX_CHARGE = { ...SANDBOX, stranger: 404 };

/**
 * Every route: what each outsider gets, the id that stands in its path, and a body. The order lets each call succeed for
 * the owner. With `inTestMode` the stranger and the read-only key are test keys.
 */
export function callsOn(world = {}) {
  const { tenant, endpoint, delivery, provider, token, url } = world;
  const report = { tenant, type: 'charge.paid', data: { id: 'ch_more', amount: 1, secret: 1 } };
  const settings = { url, events: ['payout.failed'] };
  return [
    ['GET /healthz', OPEN],
    ['GET /readyz', OPEN],
    ['GET /metrics', ADMIN],
    [
      'POST /v1/webhooks/inbound/{token}',
      OPEN,
      { token },
      { pix: [{ endToEndId: 'E1', txid: tenant?.slice(3), valor: '10.00' }, 5] },
    ],
    ['GET /v1/webhooks/inbound/{token}', OPEN, { token }],
    ['GET /v1/account', READ],
    ['GET /v1/charges/{id}', READ_LIVE, { id: 'ch_live' }],
    ['GET /v1/payouts/{id}', READ_LIVE, { id: 'po_live' }],
    ['GET /v1/med/cases', READ],
    ['GET /v1/med/cases/{id}', READ_LIVE, { id: 'med_live' }],
    ['GET /v1/webhooks/event-catalog', READ],
    ['GET /v1/webhooks/deliveries', READ],
    ['GET /v1/webhooks/deliveries/{id}', READ_LIVE, { id: delivery }],
    ['GET /v1/webhooks/events', READ],
    ['GET /v1/webhooks/feed', READ],
    ['GET /v1/webhooks/stats', READ],
    ['GET /v1/webhooks/overview', READ],
    ['POST /v1/webhooks/deliveries/{id}/replay', WRITE_LIVE, { id: delivery }],
    ['POST /v1/webhooks/deliveries/replay-bulk', WRITE],
    ['POST /v1/webhooks/rotate-secret', { ...WRITE, testKey: 403 }],
    ['POST /v1/webhooks/endpoints', WRITE, {}, settings],
    ['GET /v1/webhooks/endpoints', READ],
    ['GET /v1/webhooks/endpoints/{id}', READ_LIVE, { id: endpoint }],
    ['PATCH /v1/webhooks/endpoints/{id}', WRITE_LIVE, { id: endpoint }, { description: 'Changed' }],
    ['POST /v1/webhooks/endpoints/{id}/rotate-secret', WRITE_LIVE, { id: endpoint }],
    ['POST /v1/webhooks/endpoints/{id}/test', WRITE_LIVE, { id: endpoint }],
    ['POST /v1/webhooks/endpoints/{id}/check', WRITE_LIVE, { id: endpoint }],
    ['POST /v1/sandbox/charges', SANDBOX, {}, { amount: 100, customer: { name: 'Fulana' }, metadata: { a: 1 } }],
    ['POST /v1/sandbox/charges/{id}/pay', SANDBOX_CHARGE, { id: world.toPay }],
    ['POST /v1/sandbox/charges/{id}/expire', SANDBOX_CHARGE, { id: world.toExpire }],
    ['POST /v1/sandbox/charges/{id}/fail', SANDBOX_CHARGE, { id: world.toFail }],
    ['POST /v1/sandbox/charges/{id}/refund', SANDBOX_CHARGE, { id: world.toRefund }, { amount: 1 }],
    ['POST /v1/sandbox/charges/{id}/dispute', SANDBOX_CHARGE, { id: world.toDispute }],
    ['POST /v1/sandbox/payouts', SANDBOX, {}, { outcome: 'failed' }],
    ['GET /v1/sandbox/scenarios', { ...SANDBOX, readOnly: 'ok' }],
    ['POST /v1/sandbox/scenarios/{name}', SANDBOX, { name: 'med-corrected' }],
    ['POST /admin/v1/events', ADMIN, {}, report],
    ['POST /admin/v1/events/batch', ADMIN, {}, { events: [report, {}] }],
    ['GET /admin/v1/brands', ADMIN],
    ['GET /admin/v1/overview', ADMIN],
    ['POST /admin/v1/tenants', ADMIN, {}, { name: 'Outra Loja' }],
    ['GET /admin/v1/tenants', ADMIN],
    ['GET /admin/v1/tenants/{id}', ADMIN, { id: tenant }],
    ['PATCH /admin/v1/tenants/{id}', ADMIN, { id: tenant }, { name: 'Renamed' }],
    ['GET /admin/v1/tenants/{id}/timeline', ADMIN, { id: tenant, query: '?q=ch_live' }],
    ['POST /admin/v1/tenants/{id}/keys', ADMIN, { id: tenant }, { mode: 'test' }],
    ['GET /admin/v1/tenants/{id}/keys', ADMIN, { id: tenant }],
    ['DELETE /admin/v1/tenants/{id}/keys/{keyId}', ADMIN, { id: tenant, keyId: world.spareKey?.id }],
    ['POST /admin/v1/tenants/{id}/endpoints', ADMIN, { id: tenant }, settings],
    ['POST /admin/v1/tenants/{id}/portal-links', ADMIN, { id: tenant }],
    ['DELETE /admin/v1/tenants/{id}/portal-links', ADMIN, { id: tenant }],
    ['POST /admin/v1/erasures', ADMIN, {}, { tenant, resourceIds: ['ch_live'] }],
    ['POST /admin/v1/providers', ADMIN, {}, { name: 'Banco Dois' }],
    ['GET /admin/v1/providers', ADMIN],
    ['GET /admin/v1/providers/{id}/pix', ADMIN, { id: provider }],
    ['DELETE /admin/v1/providers/{id}', ADMIN, { id: provider }],
    ['DELETE /v1/webhooks/endpoints/{id}', WRITE_LIVE, { id: endpoint }],
  ].map(([route, expected, params = {}, body]) => {
    const [method, pattern] = route.split(' ');
    const path = pattern.replace(/{(\w+)}/g, (_, name) => params[name]) + (params.query ?? '');
    return { route, method, pattern, expected, send: (client, headers) => client(method, path, body, headers) };
  });
}

/** A tenant with one of everything that a route can name. */
export async function furnish(arauto) {
  const shop = await arauto.shop();
  const endpoint = await shop.listen(500, PAID, { mode: 'live' });
  const customer = { name: 'Fulana de Tal', document: '12345678909' };
  await shop.pay({ id: 'ch_live', customer, metadata: { order: 'PED-1' }, pix: { txid: shop.id.slice(3) } });
  await shop.publish('payout.paid', { id: 'po_live', amount: 500 });
  await shop.publish('med_case.created', { id: 'med_live', amount: 1000, charge_id: 'ch_live' });
  await arauto.idle();
  const provider = await ok(arauto.admin('POST', '/admin/v1/providers', { name: 'Banco Um' }));
  const world = {
    shop,
    tenant: shop.id,
    endpoint: endpoint.id,
    url: endpoint.url,
    delivery: (await shop.deliveries())[0].id,
    provider: provider.id,
    token: provider.url.split('/').at(-1),
    spareKey: await ok(shop.operate('POST', '/keys', { mode: 'live' })),
  };
  for (const name of ['toPay', 'toExpire', 'toFail', 'toRefund', 'toDispute'])
    world[name] = (await ok(shop.test('POST', '/v1/sandbox/charges', { amount: 100 }))).id;
  for (const id of [world.toRefund, world.toDispute]) await ok(shop.test('POST', `/v1/sandbox/charges/${id}/pay`));
  return world;
}

import { clientOf, ok } from '../support/arauto.js';
import { PAID } from './shop.js';

const OPEN = { stranger: 'ok', testKey: 'ok', readOnly: 'ok', revoked: 'ok', nobody: 'ok' };
const ADMIN = { stranger: 401, testKey: 401, readOnly: 401, revoked: 401, nobody: 401 };
const MERCHANT = { stranger: 'ok', testKey: 'ok', readOnly: 'ok', revoked: 401, nobody: 401 };
const SUPPORT = ['support', 'finance'];
const PUBLISHER = ['publisher', 'backend'];
const READ = { ...MERCHANT, roles: SUPPORT };
const READ_LIVE = { ...READ, stranger: 404, testKey: 404 };
const WRITE = { ...MERCHANT, readOnly: 403 };
const WRITE_LIVE = { ...WRITE, stranger: 404, testKey: 404 };
const SANDBOX = { ...WRITE, inTestMode: true, audit: false };
const SANDBOX_CHARGE = { ...SANDBOX, stranger: 404 };
const ADMIN_READ = { ...ADMIN, roles: SUPPORT };
const REPORT = { ...ADMIN, roles: PUBLISHER, audit: false };

/** A change, with the action of the audit entry that it must write, and the roles that may make it besides the owner. */
const change = (outsiders, audit, roles = []) => ({ ...outsiders, audit, roles });

/**
 * Every route: what each outsider gets, the id that stands in its path, and a body. The order lets each call succeed for
 * the owner. With `inTestMode` the stranger and the read-only key are test keys. `roles` lists every staff role but the
 * owner that may call it. A route that is not a GET needs `audit`, which is false for reports, callbacks and what stores nothing.
 */
export function callsOn(world = {}) {
  const { tenant, endpoint, delivery, provider, callback, token, url } = world;
  const report = { tenant, type: 'charge.paid', data: { id: 'ch_more', amount: 1, secret: 1 } };
  const [heldPix, note] = [{ endToEndId: `E-held-${tenant}` }, { note: 'Agreed with the shop' }];
  const settings = { url, events: ['payout.failed'] };
  return [
    ['GET /healthz', OPEN],
    ['GET /readyz', OPEN],
    ['GET /metrics', { ...ADMIN, roles: ['metrics'] }],
    [
      'POST /v1/webhooks/inbound/{token}',
      { ...OPEN, audit: false },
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
    ['POST /v1/webhooks/replays', change(WRITE, 'replay.started', SUPPORT), {}, { eventType: 'payout.failed' }],
    ['GET /v1/webhooks/replays', READ],
    ['GET /v1/webhooks/replays/{id}', READ_LIVE, { id: world.replays?.[0] }],
    ['DELETE /v1/webhooks/replays/{id}', change(WRITE_LIVE, 'replay.stopped', SUPPORT), { id: world.replays?.[0] }],
    [
      'POST /v1/webhooks/endpoints/{id}/recover',
      change(WRITE_LIVE, 'endpoint.recovery_started'),
      { id: endpoint },
      { since: '2020-01-01' },
    ],
    ['GET /v1/webhooks/audit', READ],
    ['GET /v1/webhooks/stats', READ],
    ['GET /v1/webhooks/overview', READ],
    ['POST /v1/webhooks/deliveries/{id}/replay', change(WRITE_LIVE, 'delivery.replayed', SUPPORT), { id: delivery }],
    ['POST /v1/webhooks/deliveries/replay-bulk', change(WRITE, 'deliveries.replayed', SUPPORT)],
    ['POST /v1/webhooks/rotate-secret', change({ ...WRITE, testKey: 403 }, 'secret.rotated')],
    ['POST /v1/webhooks/endpoints', change(WRITE, 'endpoint.created'), {}, settings],
    ['GET /v1/webhooks/endpoints', READ],
    ['GET /v1/webhooks/endpoints/{id}', READ_LIVE, { id: endpoint }],
    [
      'PATCH /v1/webhooks/endpoints/{id}',
      change(WRITE_LIVE, 'endpoint.updated'),
      { id: endpoint },
      { description: 'Changed' },
    ],
    ['POST /v1/webhooks/endpoints/{id}/rotate-secret', change(WRITE_LIVE, 'secret.rotated'), { id: endpoint }],
    ['POST /v1/webhooks/endpoints/preview', { ...WRITE, audit: false }, {}, settings],
    ['POST /v1/webhooks/endpoints/{id}/preview', { ...WRITE_LIVE, audit: false }, { id: endpoint }, { delete: true }],
    ['POST /v1/webhooks/endpoints/{id}/test', { ...WRITE_LIVE, audit: false }, { id: endpoint }],
    ['POST /v1/webhooks/endpoints/{id}/check', { ...WRITE_LIVE, audit: false }, { id: endpoint }],
    ['POST /v1/sandbox/charges', SANDBOX, {}, { amount: 100, customer: { name: 'Fulana' }, metadata: { a: 1 } }],
    ['POST /v1/sandbox/charges/{id}/pay', SANDBOX_CHARGE, { id: world.toPay }],
    ['POST /v1/sandbox/charges/{id}/expire', SANDBOX_CHARGE, { id: world.toExpire }],
    ['POST /v1/sandbox/charges/{id}/fail', SANDBOX_CHARGE, { id: world.toFail }],
    ['POST /v1/sandbox/charges/{id}/refund', SANDBOX_CHARGE, { id: world.toRefund }, { amount: 1 }],
    ['POST /v1/sandbox/charges/{id}/dispute', SANDBOX_CHARGE, { id: world.toDispute }],
    ['POST /v1/sandbox/disputes/{id}/close', SANDBOX_CHARGE, { id: world.toClose }, { outcome: 'lost' }],
    ['POST /v1/sandbox/events', SANDBOX, {}, { type: 'kyc.approved' }],
    ['POST /v1/sandbox/payouts', SANDBOX, {}, { outcome: 'failed' }],
    ['GET /v1/sandbox/payments/{id}/timeline', { ...SANDBOX_CHARGE, readOnly: 'ok' }, { id: world.toDispute }],
    ['GET /v1/sandbox/scenarios', { ...SANDBOX, readOnly: 'ok' }],
    ['POST /v1/sandbox/scenarios/{name}', SANDBOX, { name: 'med-corrected' }],
    ['POST /admin/v1/events', REPORT, {}, report],
    ['POST /admin/v1/events/batch', REPORT, {}, { events: [report, {}] }],
    ['GET /admin/v1/me', { ...ADMIN, roles: [...SUPPORT, ...PUBLISHER, 'metrics'] }],
    ['POST /admin/v1/keys', change(ADMIN, 'staff_key.created'), {}, { name: 'Prometheus', role: 'metrics' }],
    ['GET /admin/v1/keys', ADMIN],
    ['DELETE /admin/v1/keys/{id}', change(ADMIN, 'staff_key.revoked'), { id: world.staffKey }],
    ['GET /admin/v1/search', ADMIN_READ, { query: '?q=123.456.789-09' }],
    ['GET /admin/v1/deliveries', ADMIN_READ],
    ['POST /admin/v1/replays', change(ADMIN, 'replay.started', SUPPORT), {}, { q: '12345678909' }],
    ['GET /admin/v1/replays', ADMIN_READ],
    ['GET /admin/v1/replays/{id}', ADMIN_READ, { id: world.replays?.[1] }],
    ['DELETE /admin/v1/replays/{id}', change(ADMIN, 'replay.stopped', SUPPORT), { id: world.replays?.[1] }],
    ['GET /admin/v1/audit', ADMIN],
    ['GET /admin/v1/brands', { ...ADMIN, roles: [...SUPPORT, 'backend'] }],
    ['GET /admin/v1/overview', { ...ADMIN, roles: ['metrics'] }],
    ['POST /admin/v1/tenants', change(ADMIN, 'tenant.created', ['backend']), {}, { name: 'Outra Loja' }],
    ['GET /admin/v1/tenants', ADMIN_READ],
    ['GET /admin/v1/tenants/{id}', ADMIN_READ, { id: tenant }],
    ['PATCH /admin/v1/tenants/{id}', change(ADMIN, 'tenant.updated'), { id: tenant }, { name: 'Renamed' }],
    ['GET /admin/v1/tenants/{id}/timeline', ADMIN_READ, { id: tenant, query: '?q=ch_live' }],
    ['POST /admin/v1/tenants/{id}/keys', change(ADMIN, 'key.created'), { id: tenant }, { mode: 'test' }],
    ['GET /admin/v1/tenants/{id}/keys', ADMIN, { id: tenant }],
    [
      'DELETE /admin/v1/tenants/{id}/keys/{keyId}',
      change(ADMIN, 'key.revoked'),
      { id: tenant, keyId: world.spareKey?.id },
    ],
    ['POST /admin/v1/tenants/{id}/endpoints', change(ADMIN, 'endpoint.created'), { id: tenant }, settings],
    [
      'PUT /admin/v1/tenants/{id}/endpoints/{endpointId}',
      change(ADMIN, 'endpoint.created'),
      { id: tenant, endpointId: 'put' },
      settings,
    ],
    [
      'POST /admin/v1/tenants/{id}/portal-links',
      change(ADMIN, 'portal_link.created', [...SUPPORT, 'backend']),
      { id: tenant },
    ],
    ['DELETE /admin/v1/tenants/{id}/portal-links', change(ADMIN, 'portal_links.ended'), { id: tenant }],
    ['POST /admin/v1/exports', change(ADMIN, 'personal_data.exported'), {}, { document: '12345678909' }],
    ['POST /admin/v1/erasures', change(ADMIN, 'personal_data.erased'), {}, { tenant, resourceIds: ['ch_live'] }],
    ['POST /admin/v1/providers', change(ADMIN, 'provider.created'), {}, { name: 'Banco Dois' }],
    ['GET /admin/v1/providers', ADMIN],
    ['PATCH /admin/v1/providers/{id}', change(ADMIN, 'provider.updated'), { id: provider }, { name: 'Banco Três' }],
    ['GET /admin/v1/callbacks', { ...ADMIN, roles: ['finance'] }],
    ['GET /admin/v1/callbacks/{id}', { ...ADMIN, roles: ['finance', ...PUBLISHER] }, { id: callback }],
    ['POST /admin/v1/callbacks/{id}/retry', change(ADMIN, 'callback.retried', ['finance']), { id: callback }],
    [
      'POST /admin/v1/callbacks/{id}/dismiss',
      change(ADMIN, 'callback.dismissed', ['finance']),
      { id: callback },
      { note: 'Settled by hand' },
    ],
    [
      'POST /admin/v1/providers/{id}/rotate-url',
      change(ADMIN, 'provider.url_rotated'),
      { id: provider },
      { graceSeconds: 60 },
    ],
    ['GET /admin/v1/providers/{id}/pix', ADMIN_READ, { id: provider }],
    ['GET /admin/v1/pix', ADMIN_READ],
    ['GET /admin/v1/pix/{endToEndId}', ADMIN_READ, heldPix],
    ['POST /admin/v1/pix/{endToEndId}/dismiss', change(ADMIN, 'pix.dismissed', ['finance']), heldPix, note],
    ['POST /admin/v1/pix/{endToEndId}/reopen', change(ADMIN, 'pix.reopened', ['finance']), heldPix, note],
    ['POST /admin/v1/pix/{endToEndId}/accept', change(ADMIN, 'pix.accepted', ['finance']), heldPix, note],
    ['GET /admin/v1/reconciliation', { ...ADMIN, roles: ['finance'] }],
    ['DELETE /admin/v1/providers/{id}', change(ADMIN, 'provider.revoked'), { id: provider }],
    ['DELETE /v1/webhooks/endpoints/{id}', change(WRITE_LIVE, 'endpoint.deleted'), { id: endpoint }],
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
  await shop.publish('charge.created', { id: 'ch_held', amount: 1000, pix: { txid: `held-${shop.id}` } });
  const held = { endToEndId: `E-held-${shop.id}`, txid: `held-${shop.id}`, valor: '9.00' };
  await ok(arauto.admin('POST', new URL(provider.url).pathname, { pix: [held] }));
  // It has a notice for the backend, and a part that stays unread.
  await ok(clientOf(provider.url)('POST', '/rec', { recs: [{ idRec: 'RR1' }, {}] }));
  const world = {
    callback: (await ok(arauto.admin('GET', `/admin/v1/callbacks?provider=${provider.id}`))).data[0].id,
    shop,
    tenant: shop.id,
    endpoint: endpoint.id,
    url: endpoint.url,
    delivery: (await shop.deliveries())[0].id,
    provider: provider.id,
    token: provider.url.split('/').at(-1),
    staffKey: (await ok(arauto.admin('POST', '/admin/v1/keys', { name: 'Spare', role: 'support' }))).id,
    // They stay running, since the clock stands still.
    replays: [(await shop.post('/replays')).id, (await shop.post('/replays')).id],
    spareKey: await ok(shop.operate('POST', '/keys', { mode: 'live' })),
  };
  for (const name of ['toPay', 'toExpire', 'toFail', 'toRefund', 'toDispute'])
    world[name] = (await ok(shop.test('POST', '/v1/sandbox/charges', { amount: 100 }))).id;
  for (const id of [world.toRefund, world.toDispute]) await ok(shop.test('POST', `/v1/sandbox/charges/${id}/pay`));
  world.toClose = (await ok(shop.test('POST', `/v1/sandbox/charges/${world.toDispute}/dispute`))).id;
  return world;
}

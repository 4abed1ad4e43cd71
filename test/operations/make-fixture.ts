import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { saveSettlement } from '../../src/store/endpoints.js';
import { databasePath } from '../../src/store/sqlite/files.js';
import { ADMIN_KEY, clientOf, ok } from '../support/arauto.js';
import { findProgram } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { countRows, fixtureFile, loadDump, startPaused, startSendingTo } from './stored.js';

const DAY_MS = 86_400_000;
const SHOP = 'https://shop.example';
const PAYER = { name: 'Fulana de Tal', email: 'fulana@example.com', document: '12345678909' };
const ENDPOINTS = '/v1/webhooks/endpoints';

/** Gives the secrets that sign for each path of the shop, the keys, and the provider. */
async function fill(arauto, receiver) {
  const admin = (method, path, body) => ok(arauto.admin(method, `/admin/v1${path}`, body));
  const tenants = {};
  for (const brand of ['acme', 'moonip', 'moneyfly', 'standard'])
    tenants[brand] = await arauto.createTenant({ id: brand, brand });
  const { acme, moonip, moneyfly, standard } = tenants;
  const secrets = { '/down/own': [standard.webhookSecret] };
  async function endpoint(tenant, path, events, rest) {
    const made = await admin('POST', `/tenants/${tenant.id}/endpoints`, { url: SHOP + path, events, ...rest });
    secrets[path] = [made.secret];
    return `${ENDPOINTS}/${made.id}`;
  }

  // Retention deletes this one, and so raises the feed's floor.
  await moonip.publish('kyc.approved', { id: 'kyc_old' });
  await arauto.advance(91 * DAY_MS);

  await endpoint(acme, '/up/acme', ['charge.paid', 'payment.completed', 'invoice.issued', 'med.resolved']);
  await endpoint(acme, '/up/sandbox', ['charge.paid', 'med_case.created'], {
    mode: 'test',
    description: 'Homologação',
  });
  await endpoint(acme, '/down/exhausted', ['payout.paid']);
  await endpoint(acme, '/up/inactive', ['charge.paid'], { status: 'INACTIVE' });
  await endpoint({ id: 'operator' }, '/up/alerts', ['endpoint.failing', 'delivery.exhausted', 'pix.held']);
  const replaced = await endpoint(moonip, '/down/replaced', ['charge.failed']);
  const rotated = await endpoint(moneyfly, '/down/moneyfly', ['deposit.paid']);
  const { secret } = await ok(moneyfly.live('POST', `${rotated}/rotate-secret`, { graceSeconds: 86_400 }));
  secrets['/down/moneyfly'].push(secret);

  const charge = (id, rest) => ({ id, amount: 1990, customer: PAYER, external_id: `order-${id}`, ...rest });
  const expiry = new Date(arauto.server.context.clock.now() + DAY_MS).toISOString();
  await acme.publish(
    'charge.created',
    charge('ch_pix', { pix: { txid: 'paid' }, metadata: { note: "ação d'água 🎉" } }),
  );
  await acme.publish('charge.created', charge('ch_held', { pix: { txid: 'held' }, expires_at: expiry }));
  await acme.publish('charge.paid', charge('ch_erased'), { silent: true });
  await acme.publish('charge.refunded', charge('ch_erased', { refund: { id: 're_1', amount: 500 } }));
  await admin('POST', '/erasures', { tenant: 'acme', resourceIds: ['ch_erased'] });
  await acme.publish('payout.paid', { id: 'po_1', amount: 5000 });
  await acme.publish('invoice.issued', { id: 'in_1' }, { idempotencyKey: 'invoice-1' });
  await ok(acme.test('POST', '/v1/sandbox/scenarios/med-won'));
  await moonip.publish('charge.expired', charge('ch_1'));
  await moneyfly.publish('charge.paid', charge('ch_1'));
  await standard.publish('charge.paid', charge('ch_1', { webhook_url: `${SHOP}/down/own` }));

  const provider = await admin('POST', '/providers', { name: 'Banco Exemplo' });
  const refund = { id: 'd1', rtrId: 'D1', valor: '5.00', status: 'DEVOLVIDO' };
  const pix = [
    { endToEndId: 'E1', txid: 'paid', valor: '19.90', pagador: { cpf: PAYER.document }, devolucoes: [refund] },
    { endToEndId: 'E2', txid: 'held', valor: '1.00' },
    { endToEndId: 'E3', txid: 'unmatched', valor: '19.90' },
    { endToEndId: 'E4', valor: 'unreadable' },
  ];
  await ok(arauto.admin('POST', new URL(provider.url).pathname, { pix }));
  await admin('DELETE', `/providers/${(await admin('POST', '/providers', { name: 'Banco Antigo' })).id}`);
  const readOnly = await admin('POST', '/tenants/acme/keys', { mode: 'live', canManage: false });
  const revoked = await admin('POST', '/tenants/acme/keys', { mode: 'live', canManage: true });
  await admin('DELETE', `/tenants/acme/keys/${revoked.id}`);
  await admin('POST', '/tenants/acme/portal-links', {});
  for (const ms of [6000, 1000, 1000]) await arauto.advance(ms);

  // The newest rows: a moved delivery that waits for its suspended tenant, and one in flight.
  await admin('PATCH', '/tenants/moonip', { status: 'SUSPENDED' });
  await endpoint(moonip, '/up/moonip', ['charge.failed']);
  await ok(arauto.admin('DELETE', replaced, undefined, { 'x-arauto-tenant': 'moonip' }));
  await endpoint(acme, '/hangs/acme', ['kyc.approved']);
  await arauto.idle();
  const arrived = receiver.requests.length;
  await acme.publish('kyc.approved', { id: 'kyc_1' });
  await receiver.received(arrived + 1);
  // A change leaves this behind when over a thousand deliveries must follow it, which are too many to store here.
  const [settling] = await arauto.sql(`SELECT * FROM endpoints WHERE status = 'INACTIVE'`);
  const walk = JSON.stringify({ own: { afterDueAt: 1, afterKey: 1 }, failing: { afterKey: 1 } });
  await arauto.server.context.store.write((transaction) => saveSettlement(transaction, settling, walk));

  const keys = [...Object.values(tenants).map(({ keys }) => keys.live), acme.keys.test, readOnly.key, revoked.key];
  return { secrets, keys, provider };
}

function dump({ dataDir, databaseUrl }) {
  const run = (program, ...args) => execFileSync(findProgram(program), args, { encoding: 'utf8' });
  if (dataDir) return run('sqlite3', databasePath(dataDir), '.dump');
  // Without comments, blank lines and psql's own commands.
  return run('pg_dump', '--inserts', '--no-owner', '--no-privileges', databaseUrl).replace(/^(--.*|\\.*|)\n/gm, '');
}

/** Reads all that the API shows, and gives each call with its answer. */
async function readEverything({ url }, { keys, provider }) {
  const calls = [];
  async function read(path, { key = ADMIN_KEY, tenant } = {}) {
    const { status, body } = await clientOf(url, key)('GET', path, undefined, tenant && { 'x-arauto-tenant': tenant });
    calls.push({ path, key, tenant, status, body: status === 200 ? body : { code: body.code } });
    return body;
  }
  for (const path of ['overview', 'providers', `providers/${provider.id}/pix`]) await read(`/admin/v1/${path}`);
  for (const key of keys) await read('/v1/webhooks/stats', { key });
  for (const q of ['ch_pix', 'order-ch_held', 'ch_erased', 'po_1'])
    await read(`/admin/v1/tenants/acme/timeline?q=${q}`);
  for (const path of ['charges/ch_pix', 'charges/ch_held', 'payouts/po_1'])
    await read(`/v1/${path}`, { tenant: 'acme' });
  await read('/v1/med/cases', { key: keys.find((key) => key.includes('_test_')) });
  for (const { id: tenant } of [...(await read('/admin/v1/tenants')).data, { id: 'operator' }]) {
    await read(`/admin/v1/tenants/${tenant}/keys`);
    for (const path of ['endpoints', 'feed', 'stats', 'overview']) await read(`/v1/webhooks/${path}`, { tenant });
    const { data = [] } = await read('/v1/webhooks/deliveries?limit=100', { tenant });
    for (const { id } of data) await read(`/v1/webhooks/deliveries/${id}`, { tenant });
  }
  return calls;
}

/** Writes a dump of a database with rows of every kind, and a record of what it holds: a head, and a line a call. */
export async function makeFixture(database, format) {
  const receiver = await startReceiver((response, { url }) => {
    if (!url.startsWith('/hangs')) response.writeHead(url.startsWith('/up') ? 200 : 500).end('Olá');
  });
  const arauto = await startSendingTo(receiver, { database, now: Date.UTC(2026, 0, 1) });
  const filled = await fill(arauto, receiver);
  const { store, clock } = arauto.server.context;
  const head = { now: clock.now(), rows: await countRows(store), secrets: filled.secrets };
  writeFileSync(fixtureFile(database, format, 'sql'), dump(arauto.location));
  receiver.close();

  const calls = await readEverything(await startPaused(await loadDump(database, format), head.now), filled);
  const lines = [head, ...calls].map((line) => `${JSON.stringify(line)}\n`);
  writeFileSync(fixtureFile(database, format, 'jsonl'), lines.join(''));
}

import { saveSettlement } from '../../src/store/endpoints.js';
import { clientOf, ok } from '../support/arauto.js';
import { makeCertificates } from '../support/certificates.js';
import { faults } from './fixtures/dialect.js';

const DAY_MS = 86_400_000;
const SHOP = 'https://shop.example';
const PAYER = { name: 'Fulana de Tal', email: 'fulana@example.com', document: '12345678909' };
const ENDPOINTS = '/v1/webhooks/endpoints';

/** Gives each event a span to store, and exports nothing. */
export const TRACING = {
  startReport: () => ({ traceparent: '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01', end() {} }),
  recordAttempt() {},
  async close() {},
};

const charge = (id, rest) => ({ id, amount: 1990, customer: PAYER, external_id: `order-${id}`, ...rest });

async function addTenants({ arauto, tenants, secrets, endpoint }) {
  for (const brand of ['acme', 'moonip', 'moneyfly', 'standard', 'own'])
    tenants[brand] = await arauto.createTenant({ id: brand, brand });
  const { acme, moonip, moneyfly, standard } = tenants;
  secrets['/down/own'] = [standard.webhookSecret];

  // Retention deletes this one, and so raises the feed's floor.
  await moonip.publish('kyc.approved', { id: 'kyc_old' });
  await arauto.advance(91 * DAY_MS);

  await endpoint(acme, '/up/acme', ['charge.paid', 'payment.completed', 'invoice.issued', 'med.resolved']);
  await endpoint(acme, '/up/sandbox', ['charge.paid', 'med_case.created'], {
    mode: 'test',
    description: 'Homologação',
  });
  await endpoint(acme, '/down/sandbox', ['charge.paid'], { mode: 'test' });
  const moved = await endpoint(acme, '/down/former', ['payout.paid']);
  await ok(acme.live('PATCH', moved, { url: `${SHOP}/down/exhausted` }));
  secrets['/down/exhausted'] = secrets['/down/former'];
  await endpoint(acme, '/up/inactive', ['charge.paid'], { status: 'INACTIVE' });
  await endpoint({ id: 'operator' }, '/up/alerts', ['endpoint.failing', 'delivery.exhausted', 'pix.held']);
  const rotated = await endpoint(moneyfly, '/down/moneyfly', ['deposit.paid']);
  const { secret } = await ok(moneyfly.live('POST', `${rotated}/rotate-secret`, { graceSeconds: 86_400 }));
  secrets['/down/moneyfly'].push(secret);
}

async function addPayments({ arauto, admin, tenants: { acme, moneyfly, standard } }) {
  const expiry = new Date(arauto.server.context.clock.now() + DAY_MS).toISOString();
  await acme.publish(
    'charge.created',
    charge('ch_pix', { pix: { txid: 'paid' }, metadata: { note: "ação d'água 🎉" } }),
  );
  await acme.publish('charge.created', charge('ch_held', { pix: { txid: 'held' }, expires_at: expiry }));
  await acme.publish('charge.created', charge('ch_accepted', { pix: { txid: 'accepted' } }));
  await acme.publish('charge.paid', charge('ch_erased'), { silent: true });
  await acme.publish('charge.refunded', charge('ch_erased', { refund: { id: 're_1', amount: 500 } }));
  await admin('POST', '/erasures', { tenant: 'acme', resourceIds: ['ch_erased'] });
  await acme.publish('payout.paid', { id: 'po_1', amount: 5000 });
  await acme.publish('invoice.issued', { id: 'in_1' }, { idempotencyKey: 'invoice-1' });
  await ok(acme.test('POST', '/v1/sandbox/scenarios/med-won'));
  await moneyfly.publish('charge.paid', charge('ch_1'));
  await standard.publish('charge.paid', charge('ch_1', { webhook_url: 'https://shop:password@shop.example/down/own' }));
}

/** Gives the provider that follows the Pix API. */
async function addPix({ admin, callBack }) {
  const provider = await admin('POST', '/providers', { name: 'Banco Exemplo' });
  const refund = { id: 'd1', rtrId: 'D1', valor: '5.00', status: 'DEVOLVIDO' };
  const payer = { pagador: { cpf: PAYER.document, nome: PAYER.name }, infoPagador: 'Pedido 1' };
  const pix = [
    { endToEndId: 'E1', txid: 'paid', valor: '19.90', ...payer, devolucoes: [refund] },
    { endToEndId: 'E2', txid: 'held', valor: '1.00' },
    { endToEndId: 'E3', txid: 'unmatched', valor: '19.90' },
    { endToEndId: 'E4', valor: 'unreadable' },
    { endToEndId: 'E5', txid: 'accepted', valor: '19.00' },
    { endToEndId: 'E6', valor: '6.00' },
  ];
  await ok(callBack(provider, { pix }));
  await admin('POST', '/pix/E5/accept', { note: 'Agreed with the shop' });
  await admin('POST', '/pix/E6/dismiss', { note: 'A donation' });

  const revoked = await admin('POST', '/providers', { name: 'Banco Antigo' });
  await ok(callBack(revoked, { pix: [{ endToEndId: 'E7', txid: 'revoked', valor: '7.00' }] }));
  await admin('DELETE', `/providers/${revoked.id}`);
  return provider;
}

/** Callbacks that are forwarded, dismissed, erased and rejected, and a provider whose old URL is in its grace. Gives its caller. */
async function addCallbacks({ admin, callBack, repeats }, provider) {
  await ok(callBack(provider, { recs: [{ idRec: 'RR1' }] }));
  await ok(callBack(provider, { unknown: { cpf: '52998224725' } }));
  await admin('POST', '/erasures', { allTenants: true, document: '52998224725' });
  await ok(callBack(provider, Buffer.from([0xff, 0])));
  const [unread] = (await admin('GET', '/callbacks?status=unread')).data;
  await admin('POST', `/callbacks/${unread.id}/dismiss`, { note: 'Settled by hand' });

  const settings = { name: 'Asaas', kind: 'asaas', secret: 'token-of-asaas', pixKeys: ['pix@shop.example'] };
  const asaas = await admin('POST', '/providers', settings);
  await admin('POST', `/providers/${asaas.id}/rotate-url`, { graceSeconds: 86_400 });
  const body = { event: 'PAYMENT_RECEIVED', payment: { id: 'pay_1', billingType: 'PIX', value: 8 } };
  const headers = { 'asaas-access-token': settings.secret };
  await callBack(asaas, body);
  repeats.push({ path: new URL(asaas.url).pathname, body, headers, answer: await ok(callBack(asaas, body, headers)) });
  return (other) => ok(callBack(asaas, other, headers));
}

/** Gives the merchants' keys and the staff's. */
async function addKeys({ arauto, admin, tenants, repeats }) {
  const [path, body] = ['/admin/v1/tenants/acme/keys', { mode: 'live', canManage: false }];
  const headers = { 'idempotency-key': 'key-1', 'x-arauto-actor': 'Beltrana' };
  const readOnly = await ok(arauto.admin('POST', path, body, headers));
  repeats.push({ path, body, headers, answer: readOnly });
  const revoked = await admin('POST', '/tenants/acme/keys', { mode: 'live', canManage: true });
  await admin('DELETE', `/tenants/acme/keys/${revoked.id}`);
  await admin('POST', '/tenants/acme/portal-links', { label: 'Sicrana' });

  const finance = await admin('POST', '/keys', { name: 'Finance', role: 'finance', expiresAt: '2027-01-01T00:00:00Z' });
  await ok(clientOf(arauto.url, finance.key)('GET', '/admin/v1/me'));
  const former = await admin('POST', '/keys', { name: 'Former', role: 'support' });
  await admin('DELETE', `/keys/${former.id}`);
  const live = Object.values(tenants).map(({ keys }) => keys.live);
  return { keys: [...live, tenants.acme.keys.test, readOnly.key, revoked.key], staffKeys: [finance.key, former.key] };
}

/** An endpoint with every option, one that is paused, and one whose receiver has asked for a rest. */
async function addOptions({ arauto, endpoint }) {
  const shop = await arauto.createTenant({ id: 'options', brand: 'standard' });
  const { client: certificate, key, privateRoot: ca } = makeCertificates();
  await endpoint(shop, '/down/options', ['charge.*'], {
    headers: { 'X-Api-Key': 'key-of-the-shop' },
    oauth2: { tokenUrl: `${SHOP}/token`, clientId: 'gateway', clientSecret: 'secret-of-the-client', scope: 'webhooks' },
    tls: { certificate, key, ca },
    filter: { 'metadata.store': ['7'] },
    rateLimit: 10,
    ordered: true,
  });
  await endpoint(shop, '/up/paused', ['payout.failed'], { paused: true });
  await endpoint(shop, '/busy/options', ['payout.paid']);
  await shop.publish('charge.paid', charge('ch_7', { metadata: { store: 7 } }));
  await shop.publish('charge.paid', charge('ch_8', { metadata: { store: 8 } }));
  await shop.publish('payout.failed', { id: 'po_1', amount: 100 });
  await shop.publish('payout.paid', { id: 'po_2', amount: 100 });
}

/** What a job would clear away at its next turn, and so can be made only after the clock's last move. */
async function addUnfinishedWork(
  { arauto, admin, callBack, endpoint, tenants: { acme, moonip, own } },
  provider,
  callAsAsaas,
) {
  await ok(acme.test('POST', '/v1/webhooks/replays', { idempotencyKey: 'replay-1' }));
  await admin('POST', '/replays', { eventType: 'payout.paid', status: 'CANCELLED' });
  await ok(arauto.admin('GET', '/readyz'));
  await ok(acme.test('POST', '/v1/sandbox/events', { type: 'charge.paid' }));

  await endpoint(moonip, '/down/adopted', ['payout.failed']);
  await moonip.publish('payout.failed', { id: 'po_1', amount: 100 });
  await arauto.idle();
  await moonip.addEndpoint(`${SHOP}/up/adopter`, ['payout.failed']);

  await admin('PATCH', '/tenants/own', { deliveriesPaused: true });
  await endpoint(own, '/up/withheld', ['PAGO']);
  await own.publish('charge.paid', charge('ch_withheld'));
  faults.render = true;
  await admin('POST', '/erasures', { tenant: 'own', resourceIds: ['ch_withheld'] });
  faults.render = false;

  await admin('POST', '/pix/E6/reopen', { note: 'It was no donation' });
  await ok(callBack(provider, { pix: [{ endToEndId: 'E8', txid: 'early', valor: '8.00' }] }));
  await callAsAsaas({ event: 'TRANSFER_DONE', transfer: { id: 'early', value: 9 } });
}

/** Gives every column a value. Its answer has the secrets that sign for each path of the shop, keys, and calls to repeat. */
export async function fill(arauto, receiver) {
  const [tenants, secrets, repeats] = [{}, {}, []];
  const admin = (method, path, body) => ok(arauto.admin(method, `/admin/v1${path}`, body));
  const callBack = ({ url }, body, headers) => clientOf(url)('POST', '', body, headers);
  async function endpoint(tenant, path, events, rest) {
    const made = await admin('POST', `/tenants/${tenant.id}/endpoints`, { url: SHOP + path, events, ...rest });
    secrets[path] = [made.secret];
    return `${ENDPOINTS}/${made.id}`;
  }
  const parts = { arauto, admin, callBack, endpoint, tenants, secrets, repeats };

  await addTenants(parts);
  const { acme, moonip } = tenants;
  const replaced = await endpoint(moonip, '/down/replaced', ['charge.failed']);
  await moonip.publish('charge.expired', charge('ch_1'));
  await addPayments(parts);
  const provider = await addPix(parts);
  const callAsAsaas = await addCallbacks(parts, provider);
  await arauto.advance(6000);
  await admin('POST', '/replays', { tenant: 'acme', eventType: 'payout.paid' });
  for (const ms of [1000, 6000, 1000, 1000]) await arauto.advance(ms);

  await addOptions(parts);
  await addUnfinishedWork(parts, provider, callAsAsaas);
  // After the last erasure, which empties the saved answers.
  const keys = await addKeys(parts);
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

  return { secrets, repeats, provider, ...keys };
}

import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { typescriptOf } from '../../sdks/node/scripts/typescript-of.mjs';
import { ArautoApiError, ArautoClient, ArautoOperatorClient, ExactNumber } from '../../sdks/node/src/index.js';
import { clientOf, ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import { sharedServer } from './support.js';

const arauto = sharedServer();
const readDocument = () => ok(arauto.admin('GET', '/openapi.json'));
const idsOf = (items) => items.map(({ id }) => id);

async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

async function openShop(brand) {
  const operator = new ArautoOperatorClient({ adminKey: arauto.adminKey, baseUrl: arauto.url });
  const { id, keys } = await operator.tenants.create({ name: 'Loja Exemplo', brand });
  const [live, test] = [keys.live, keys.test].map((apiKey) => new ArautoClient({ apiKey, baseUrl: arauto.url }));
  const pay = (charge, rest) =>
    operator.events.publish({ tenant: id, type: 'charge.paid', data: { id: charge, amount: 1050, ...rest } });
  return { id, operator, live, test, pay };
}

describe('the Node SDK and the OpenAPI document', () => {
  it('has generated files that are up to date', async () => {
    const files = typescriptOf(await readDocument());
    expect(files).toHaveLength(2);
    for (const [path, text] of files) expect(readFileSync(path, 'utf8'), 'Run: npm run generate:sdk').toBe(text);
  });

  it('has a method for every route of the merchant and the operator', async () => {
    const mock = await startReceiver();
    const options = { apiKey: 'key', adminKey: 'key', baseUrl: mock.url };
    const called = new Set();
    mock.answer = (response) => {
      called.add(`${response.req.method} ${response.req.url.replace(/^\/hooks|\?.*/g, '')}`);
      response.writeHead(200, { 'content-type': 'text/csv' }).end('{}');
    };
    const resources = [new ArautoClient(options), new ArautoOperatorClient(options)];
    for (const resource of resources) {
      const { transport: _, ...children } = resource;
      resources.push(...Object.values(children));
      for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(resource))) {
        if (['constructor', 'verify', 'parse'].includes(name)) continue;
        await resource[name](name === 'publishBatch' ? [] : '_', '_');
      }
    }
    const routes = Object.entries((await readDocument()).paths)
      .filter(([path]) => /^(\/admin)?\/v1\//.test(path) && !path.includes('/inbound/'))
      .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`));
    expect([...called].sort()).toEqual(routes.map((route) => route.replace(/\{\w+\}/g, '_')).sort());
  });
});

describe("the Node SDK's merchant client", () => {
  it.each([
    ['moonip', 'charge.paid', 'id'],
    ['moneyfly', 'deposit.paid', 'internal_id'],
    ['standard', 'charge.paid', 'id'],
  ])('creates an endpoint, triggers, verifies, pages and replays: %s', async (brand, type, idField) => {
    const { webhooks, sandbox } = (await openShop(brand)).test;
    const receiver = await startReceiver();
    const { id, secret } = await webhooks.endpoints.create({ url: receiver.url, events: [type] });
    const charge = await sandbox.createCharge({ amount: 1050 });
    await sandbox.payCharge(charge.id);
    const [{ body, headers }] = await receiver.received(1);
    const [delivery] = (await webhooks.deliveries.list({ since: new Date(0) })).data;
    expect(webhooks.parse(body, headers, secret)).toMatchObject({
      id: delivery.eventId,
      type,
      deliveryId: brand === 'moonip' ? delivery.id : null,
      test: true,
      data: { [idField]: charge.id },
    });

    await sandbox.runScenario('late-payment');
    await arauto.idle();
    const all = await collect(webhooks.deliveries.iterate({ limit: 1 }));
    expect(idsOf(all)).toEqual([expect.any(String), delivery.id]);

    const rotated = await webhooks.endpoints.rotateSecret(id, { graceSeconds: 60 });
    expect(await webhooks.deliveries.replayBulk({ status: 'DELIVERED', eventId: delivery.eventId })).toMatchObject({
      replayed: 1,
    });
    const again = (await receiver.received(3))[2];
    for (const either of [secret, rotated.secret]) {
      expect(webhooks.parse(again.body, again.headers, either).id).toBe(delivery.eventId);
    }
  });

  it('manages an endpoint, and replays one delivery', async () => {
    const { live, pay } = await openShop('moneyfly');
    const { endpoints, deliveries } = live.webhooks;
    const receiver = await startReceiver(500);
    const { id } = await endpoints.create({ url: receiver.url, events: ['deposit.paid'], description: 'Loja' });
    await pay('ch_1');
    await arauto.idle();
    const [failed] = (await live.webhooks.events({ status: 'FAILED' })).data;
    receiver.answer = 200;
    await deliveries.replay(failed.id);
    await arauto.idle();
    expect((await deliveries.get(failed.id)).logs.map(({ statusCode }) => statusCode)).toEqual([500, 200]);
    expect(await endpoints.test(id)).toMatchObject({ success: true });
    expect(await endpoints.check(id)).toMatchObject({ passed: false });
    expect(await endpoints.update(id, { description: null })).toMatchObject({ description: null });
    expect(await endpoints.delete(id)).toEqual({ id, deleted: true });
  });

  it('drives the sandbox', async () => {
    const { sandbox, charges, payouts, medCases } = (await openShop()).test;
    const newCharge = async () => (await sandbox.createCharge({ amount: 1050 })).id;
    expect((await sandbox.expireCharge(await newCharge())).status).toBe('expired');
    expect((await sandbox.failCharge(await newCharge())).status).toBe('failed');
    const { id } = await sandbox.payCharge(await newCharge());
    await sandbox.refundCharge(id, { amount: 50 });
    const medCase = await sandbox.disputeCharge(id);
    expect(await charges.get(id)).toMatchObject({ status: 'disputed', amount_refunded: 50 });
    expect(await collect(medCases.iterate({ chargeId: id }))).toEqual([await medCases.get(medCase.id)]);
    expect((await payouts.get((await sandbox.createPayout({ outcome: 'failed' })).id)).status).toBe('failed');
  });

  it('previews, recovers and runs replay jobs, and reads their trail', async () => {
    const { webhooks, sandbox } = (await openShop()).test;
    const { endpoints, replays } = webhooks;
    const receiver = await startReceiver(500);
    const { resourceId } = await sandbox.triggerEvent({ type: 'charge.paid' });
    expect((await sandbox.timeline(resourceId)).data[0].events[0].reasonCode).toBe('no_endpoint');
    expect((await collect(webhooks.iterateFeed({ payload: 'text' })))[0].payload).toContain(`"${resourceId}"`);

    const { id } = await endpoints.create({ url: receiver.url, events: ['charge.paid'], paused: true });
    const job = await endpoints.recover(id, { since: new Date(Date.now() - 3_600_000) });
    await expect.poll(() => replays.get(job.id)).toMatchObject({ status: 'done', replayed: 1 });
    expect(await endpoints.previewDelete(id)).toMatchObject({ cancelled: 1 });
    expect(await endpoints.previewUpdate(id, { description: 'Loja' })).toMatchObject({ cancelled: 0 });
    expect(await replays.start({ dryRun: true })).toMatchObject({ id: null, total: 0 });
    const actions = (await collect(webhooks.iterateAudit({ limit: 1 }))).map(({ action }) => action);
    expect(actions.slice(0, 2)).toEqual(['endpoint.recovery_started', 'endpoint.created']);
  });

  it('gets the first answer again with an idempotency key', async () => {
    const { test, operator } = await openShop();
    const create = (client) => client.sandbox.createCharge({ amount: 1 });
    const first = await create(test.withIdempotencyKey('order-1'));
    expect(await create(test.withIdempotencyKey('order-1'))).toEqual(first);
    expect((await create(test)).id).not.toBe(first.id);
    expect(() => test.withIdempotencyKey('')).toThrow('idempotency key');
    const open = () => operator.withIdempotencyKey('shop-1').tenants.create({ name: 'Loja' });
    expect(await open()).toEqual(await open());
  });

  it("throws the server's error, with its code, fields and request id", async () => {
    const { test } = await openShop();
    const error = await test.sandbox.createCharge({ amount: 10.5 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ArautoApiError);
    expect(error).toMatchObject({
      status: 400,
      code: error.body.code,
      requestId: expect.stringMatching(/./),
      message: expect.stringContaining('cents'),
      fieldErrors: { amount: [expect.any(String)] },
    });
  });

  it('reads the feed from a saved cursor, which never passes an event that was not handled', async () => {
    const { live, pay } = await openShop();
    const ids = [];
    for (const charge of ['ch_1', 'ch_2', 'ch_3']) ids.push((await pay(charge)).events[0].id);
    const feed = live.webhooks.iterateFeed({ limit: 2 });
    const cursors = [];
    for await (const { id } of feed) {
      if (id === ids[2]) break;
      cursors.push(feed.cursor);
    }
    const resumed = async (after) => idsOf(await collect(live.webhooks.iterateFeed({ after })));
    expect(await Promise.all(cursors.map(resumed))).toEqual([ids, [ids[2]]]);
    expect(idsOf(await collect(feed))).toEqual([ids[2]]);
    expect(await collect(feed)).toEqual([]);
  });

  it('follows the feed from now', async () => {
    const { live, pay } = await openShop();
    await pay('ch_1');
    const feed = live.webhooks.iterateFeed({ after: 'now', follow: true });
    const next = feed[Symbol.asyncIterator]().next();
    await expect.poll(() => feed.cursor, { timeout: 60_000 }).not.toBe('now');
    const { events } = await pay('ch_2');
    expect((await next).value.id).toBe(events[0].id);
  });
});

describe("the Node SDK's operator client", () => {
  it('carries large numbers from a report to a delivery and a listing', async () => {
    const { id, operator, live, pay } = await openShop('standard');
    const receiver = await startReceiver();
    const { secret } = await operator.tenants.importEndpoint(id, { url: receiver.url, events: ['charge.paid'] });
    const rate = new ExactNumber('0.10000000000000000001');
    await pay('ch_1', { metadata: { order: 9007199254740993n, rate } });
    const [{ body, headers }] = await receiver.received(1);
    expect(body).toContain('{"order":9007199254740993,"rate":0.10000000000000000001}');
    const metadata = { order: new ExactNumber('9007199254740993'), rate };
    expect(live.webhooks.parse(body, headers, secret).data.metadata).toEqual(metadata);
    expect((await live.charges.get('ch_1')).metadata).toEqual(metadata);
  });

  it('publishes a batch, then finds and erases a payment', async () => {
    const { id: tenant, operator } = await openShop();
    const report = {
      tenant,
      type: 'charge.created',
      data: { id: 'ch_1', amount: 1, external_id: '10442' },
      occurredAt: new Date(),
    };
    const { results } = await operator.events.publishBatch([report, report, { ...report, type: 'nothing' }]);
    expect(results.map(({ outcome }) => outcome)).toEqual(['published', 'duplicate', 'rejected']);
    expect(idsOf((await operator.tenants.timeline(tenant, { q: '10442' })).data)).toEqual(['ch_1']);
    expect(await operator.erase({ tenant, resourceIds: ['ch_1'] })).toMatchObject({ resources: 1 });
  });

  it('acts for a tenant, narrowed as a key would be', async () => {
    const { id, operator, pay } = await openShop();
    await pay('ch_1');
    expect(await operator.forTenant(id).charges.get('ch_1')).toMatchObject({ status: 'paid' });
    await expect(operator.forTenant(id, { mode: 'test' }).charges.get('ch_1')).rejects.toMatchObject({ status: 404 });
    const readOnly = operator.forTenant(id, { canManage: false });
    await expect(readOnly.webhooks.rotateSecret()).rejects.toMatchObject({ status: 403 });
  });

  it('manages tenants, keys, links and providers', async () => {
    const { id, operator } = await openShop();
    const { tenants, providers } = operator;
    await tenants.update(id, { name: 'Padaria Única' });
    const other = await tenants.create({ id: 'padaria/2', name: 'Padaria Dois' });
    expect(idsOf(await collect(tenants.iterate({ q: 'Padaria', limit: 1 }))).sort()).toEqual([id, other.id].sort());
    const key = await tenants.keys.create(other.id, { mode: 'test' });
    expect(await tenants.keys.revoke(other.id, key.id)).toEqual({ id: key.id, deleted: true });
    await tenants.portalLinks.create(id);
    expect(await tenants.portalLinks.endAll(id)).toEqual({ ended: 1 });

    const provider = await providers.create({ name: 'Banco' });
    await ok(clientOf(provider.url)('POST', '', { pix: [{ valor: 'x' }, { valor: 'y' }] }));
    expect(await collect(providers.iteratePix(provider.id, { status: 'invalid', limit: 1 }))).toHaveLength(2);
  });

  it('works the desk with a staff key', async () => {
    const { id: tenant, operator } = await openShop();
    const provider = await operator.providers.create({ name: 'Banco' });
    const endToEndId = `E${'1'.repeat(31)}`;
    await ok(clientOf(provider.url)('POST', '', { pix: [{ endToEndId, valor: '10.50', horario: new Date() }] }));
    await operator.events.publish({ tenant, type: 'charge.created', data: { id: 'ch_1', amount: 1050 } });
    const { key } = await operator.staffKeys.create({ name: 'Financeiro', role: 'finance' });
    const finance = new ArautoOperatorClient({ adminKey: key, baseUrl: arauto.url });
    expect(await finance.me()).toEqual({ name: 'Financeiro', role: 'finance' });

    const waiting = { provider: provider.id, open: true };
    expect(await collect(finance.pix.iterate(waiting))).toMatchObject([{ endToEndId }]);
    expect(await finance.pix.csv(waiting)).toContain(endToEndId);
    await expect(finance.pix.csv({ status: 'lost' })).rejects.toMatchObject({ status: 400 });
    await finance.pix.dismiss(endToEndId, { note: 'Unknown payer' });
    expect((await finance.pix.list(waiting)).data).toEqual([]);
    await finance.pix.reopen(endToEndId, { note: 'The payer called' });
    await finance.pix.accept(endToEndId, { tenant, chargeId: 'ch_1', note: 'Receipt seen' });
    expect(await operator.forTenant(tenant).charges.get('ch_1')).toMatchObject({ status: 'paid' });
  });
});

describe('the Node SDK, where every page ends after one item', () => {
  const cramped = sharedServer({ config: { limits: { pageBytes: 1 } } });

  it('reads all the pages', async () => {
    const tenant = await cramped.createTenant();
    const operator = new ArautoOperatorClient({ adminKey: cramped.adminKey, baseUrl: cramped.url });
    const { webhooks } = operator.forTenant(tenant.id);
    const { url } = await startReceiver();
    for (const path of ['a', 'b', 'c'])
      await webhooks.endpoints.create({ url: `${url}/${path}`, events: ['charge.paid'] });
    for (const id of ['ch_1', 'ch_2']) await tenant.publish('charge.paid', { id, amount: 1 });
    expect(await operator.deliveries.list()).toMatchObject({ data: { length: 1 }, nextOffset: 1 });
    expect((await ok(tenant.live('GET', '/v1/webhooks/endpoints'))).data).toHaveLength(1);

    expect((await webhooks.endpoints.list()).data).toHaveLength(3);
    const ids = idsOf(await collect(webhooks.deliveries.iterate()));
    expect(new Set(ids).size).toBe(6);
    expect(idsOf(await collect(operator.deliveries.iterate())).sort()).toEqual(ids.sort());
    expect(await collect(webhooks.iterateFeed())).toHaveLength(2);
    const entries = await collect(operator.tenants.iterateTimeline(tenant.id, { q: 'ch_1' }));
    expect(entries.flatMap(({ events }) => events).flatMap(({ deliveries }) => deliveries)).toHaveLength(3);
  });
});

import { STATUS_CODES } from 'node:http';
import { beforeAll, expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';
import { storedText } from './stored-text.js';

const good = { tenant: 'loja', type: 'charge.paid', data: { id: 'ch_1', amount: 1000 } };
const withData = (data) => ({ ...good, data: { ...good.data, ...data } });
const CENTS = /whole number of cents/;

const BAD_REPORTS = [
  ['an empty body', '', 400, 'body', /a JSON object with tenant, type and data/],
  ['cents with a fraction', withData({ amount: 10.5 }), 400, 'data.amount', CENTS],
  ['reais as text', withData({ amount: '10,50' }), 400, 'data.amount', CENTS],
  ['reais that look whole', JSON.stringify(good).replace('1000', '10.00'), 400, 'data.amount', CENTS],
  ['a negative amount', withData({ amount: -1 }), 400, 'data.amount', CENTS],
  ['an amount past 2^53', JSON.stringify(good).replace('1000', '9007199254740993'), 400, 'data.amount', CENTS],
  ['no amount the first time', withData({ amount: null }), 400, 'data.amount', /required, in whole cents/],
  ['no id', withData({ id: undefined }), 400, 'data.id', /required/],
  ['a NUL in the id', withData({ id: 'a\0' }), 400, 'data.id', /control characters/],
  ['a lone surrogate in the id', withData({ id: '\ud800' }), 400, 'data.id', /text of/],
  ['a NUL in the txid', withData({ pix: { txid: '\0' } }), 400, 'data.pix.txid', /control characters/],
  ['a NUL in the key', { ...good, idempotencyKey: '\0' }, 400, 'idempotencyKey', /control characters/],
  ['a lone surrogate in the key', { ...good, idempotencyKey: '\udc00' }, 400, 'idempotencyKey', /text of/],
  ['a NUL in the tenant', { ...good, tenant: 'a\0' }, 400, 'tenant', /control characters/],
  ['a line break in the eventId', { ...good, eventId: 'a\r\nb' }, 400, 'eventId', /ASCII/],
  ['a time without an offset', { ...good, occurredAt: '2026-07-23T14:31:00' }, 400, 'occurredAt', /offset/],
  ['30 February', withData({ expires_at: '2026-02-30T00:00:00Z' }), 400, 'data.expires_at', /ISO 8601/],
  ['a flag as text', { ...good, test: 'true' }, 400, 'test', /boolean/],
  ['a mistyped flag', { ...good, slient: true }, 400, 'slient', /not a known field/],
  ['a refund that is missing', { ...good, type: 'charge.refunded' }, 400, 'data.refund', /required/],
  ['half a webhook_url', withData({ webhook_url: 'shop.example/hooks' }), 400, 'data.webhook_url', /whole URL/],
  [
    'a test with a webhook_url',
    { ...withData({ webhook_url: 'https://shop.example' }), test: true },
    400,
    'data.webhook_url',
    /test/,
  ],
  ['an unknown type', { ...good, type: 'deposit.paid' }, 400, 'type', /one of charge.created/],
  ['a derived type', { ...good, type: 'med.resolved' }, 400, 'type', /one of/],
  ['an unknown tenant', { ...good, tenant: 'nobody' }, 404, 'tenant', /does not exist/],
  ['a list as data', { ...good, data: [] }, 400, 'data', /JSON object/],
  ['a number as data', JSON.stringify({ ...good, data: 7 }).replace('7', '7.0'), 400, 'data', /JSON object/],
  ['broken JSON', '{"tenant":', 400, 'body', /not readable JSON/],
  ['Latin-1', Buffer.from(JSON.stringify(withData({ utm: 'ação' })), 'latin1'), 400, 'body', /utf-8/],
  ['no body', undefined, 400, 'body', /object/],
];

function expectErrorShape({ status, headers, body }, statusCode) {
  expect(status).toBe(statusCode);
  expect(body).toMatchObject({
    statusCode,
    error: STATUS_CODES[statusCode],
    code: expect.stringMatching(/^[A-Z_]+$/),
    message: expect.any(String),
    requestId: expect.stringMatching(/^\S+$/),
  });
  expect(headers.get('x-request-id')).toBe(body.requestId);
}

onBothDatabases('a refusal', (database) => {
  const arauto = suiteServer({ database });
  let tenant: { keys: { live: string } };
  let storedAtFirst: string;
  beforeAll(async () => {
    tenant = await arauto.createTenant({ id: 'loja' });
    await arauto.idle();
    storedAtFirst = await storedText(arauto);
  });

  it.each(BAD_REPORTS)('of %s names the field and the cause', async (_, report, status, field, cause) => {
    const answer = await arauto.admin('POST', '/admin/v1/events', report);
    expectErrorShape(answer, status);
    expect(answer.body.fieldErrors).toEqual({ [field]: [expect.stringMatching(cause)] });
    expect(answer.body.message).toContain(field);
  });

  it('stores nothing', async () => {
    const events = BAD_REPORTS.map(([, report]) => report).filter((report) => report?.tenant);
    const { body } = await arauto.admin('POST', '/admin/v1/events/batch', { events });
    expect(body.results.map(({ outcome }) => outcome)).toEqual(events.map(() => 'rejected'));
    expect(await storedText(arauto)).toBe(storedAtFirst);
  });

  it('has the same shape for a key, a route or a URL that is wrong', async () => {
    for (const key of [undefined, 'a-wrong-key', tenant.keys.live])
      expectErrorShape(await clientOf(arauto.url, key)('POST', '/admin/v1/events', good), 401);
    expectErrorShape(await arauto.admin('GET', '/nowhere'), 404);
    expectErrorShape(await arauto.admin('PUT', '/admin/v1/events', good), 404);
    expectErrorShape(await arauto.admin('GET', '/admin/v1/tenants/%E7'), 400);
    expectErrorShape(await arauto.admin('GET', '/admin/v1/tenants/%00'), 404);
    expectErrorShape(await arauto.admin('GET', `/healthz?${'a'.repeat(20_000)}`), 431);
  });

  it("spares a provider's callback with a payer's message in Latin-1", async () => {
    const { id, url } = await ok(arauto.admin('POST', '/admin/v1/providers', { name: 'Banco' }));
    const pix = [{ endToEndId: 'E1', txid: 'order1', valor: '1.00', infoPagador: 'ação' }];
    await ok(arauto.admin('POST', new URL(url).pathname, Buffer.from(JSON.stringify({ pix }), 'latin1')));
    expect((await ok(arauto.admin('GET', `/admin/v1/providers/${id}/pix`))).data).toMatchObject([{ amount: 100 }]);
  });

  it('is not the only answer with a request id', async () => {
    const answers = await Promise.all(
      ['/healthz', '/readyz', '/openapi.json', '/metrics'].map((path) => arauto.admin('GET', path)),
    );
    expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
    expect(new Set(answers.map(({ headers }) => headers.get('x-request-id')).filter(Boolean)).size).toBe(4);
  });
});

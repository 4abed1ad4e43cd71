import { once } from 'node:events';
import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import manifest from '../../sdks/node/package.json';
import {
  ArautoClient,
  ArautoConfigurationError,
  ArautoConnectionError,
  ArautoOperatorClient,
} from '../../sdks/node/src/index.js';
import { CHARGE_TYPES, MED_CASE_TYPES, PAYOUT_TYPES } from '../../src/payments/facts.js';
import { startReceiver } from '../support/receiver.js';

const KEY = 'ak_test_never-in-a-log';

const answer = (status, body, headers) => (response) => response.writeHead(status, headers).end(JSON.stringify(body));
const refuse = (status, retryAfter = '0') => answer(status, { code: 'BUSY' }, { 'retry-after': retryAfter });
const succeed = answer(200, { done: true });
const hangUp = (response) => response.destroy();

/** Both clients, against a mock that gives these answers in turn and then repeats the last. */
async function mockWith(answers, options = {}) {
  const mock = await startReceiver((response) => answers[Math.min(mock.requests.length, answers.length) - 1](response));
  return {
    mock,
    client: new ArautoClient({ apiKey: ` ${KEY}\n`, baseUrl: `${mock.url}/v1/`, ...options }),
    operator: new ArautoOperatorClient({ adminKey: KEY, baseUrl: mock.url, ...options }),
  };
}

describe("the Node SDK's requests", () => {
  it('keep the base path, and ids and filters as text', async () => {
    const { mock, client } = await mockWith([succeed], { headers: { 'X-Trace': '7' } });
    await client.charges.get('a/b?c#ç');
    await client.webhooks.events({ q: 'a&b=+', since: new Date(0), cursor: undefined });
    expect(mock.requests.map(({ url }) => url)).toEqual([
      '/hooks/v1/charges/a%2Fb%3Fc%23%C3%A7',
      '/hooks/v1/webhooks/events?q=a%26b%3D%2B&since=1970-01-01T00%3A00%3A00.000Z',
    ]);
    expect(mock.requests[0].headers).toMatchObject({
      authorization: `Bearer ${KEY}`,
      'user-agent': `arauto-node/${manifest.version}`,
      'x-trace': '7',
    });
  });

  it('are not sent with an id or a value that would change their meaning', async () => {
    const { mock, client, operator } = await mockWith([succeed]);
    for (const id of ['', '..', undefined]) {
      await expect(client.webhooks.endpoints.delete(id)).rejects.toThrow(ArautoConfigurationError);
    }
    await expect(client.webhooks.events({ since: new Date('soon') })).rejects.toThrow('since is Invalid Date');
    await expect(client.sandbox.refundCharge('ch_1', { amount: Number.NaN })).rejects.toThrow('amount is NaN');
    expect(() => operator.forTenant(undefined)).toThrow(ArautoConfigurationError);
    expect(mock.requests).toEqual([]);
  });

  it.each([
    { apiKey: undefined },
    { apiKey: 'two words' },
    { baseUrl: undefined },
    { baseUrl: 'localhost:8470' },
    { baseUrl: 'http://user:password@127.0.0.1' },
    { timeoutSeconds: 0 },
    { timeoutSeconds: Number.POSITIVE_INFINITY },
    { maxRetries: -1 },
  ])('need sound options: %o', (option) => {
    const options = { apiKey: KEY, baseUrl: 'http://127.0.0.1', ...option };
    expect(() => new ArautoClient(options)).toThrow(Object.keys(option)[0]);
  });

  it('use a key that a logged client does not show', async () => {
    const { client, operator } = await mockWith([succeed]);
    expect(inspect([client, operator], { depth: null }) + JSON.stringify([client, operator])).not.toContain(KEY);
  });
});

describe("the Node SDK's failures", () => {
  it('retries a read after a lost connection, a 429 and a 5xx', async () => {
    const past = new Date(0).toUTCString();
    const { client } = await mockWith([hangUp, refuse(429), refuse(503, past), succeed], { maxRetries: 3 });
    expect(await client.account()).toEqual({ done: true });
  });

  it.each([
    ['a read that keeps failing', refuse(500), 3, ({ client }) => client.account()],
    ['a refused read', refuse(404), 1, ({ client }) => client.account()],
    ['a read told to wait for minutes', refuse(429, '120'), 1, ({ client }) => client.account()],
    ['a write', refuse(503), 1, ({ client }) => client.webhooks.rotateSecret()],
    ['a payment report', refuse(503), 3, ({ operator }) => operator.events.publish({ type: 'charge.paid' })],
    ['another report', refuse(503), 1, ({ operator }) => operator.events.publish({ type: 'kyc.approved' })],
    ['a keyed batch', refuse(503), 3, ({ operator }) => operator.events.publishBatch([{ idempotencyKey: 'k' }])],
    ['a mixed batch', refuse(503), 1, ({ operator }) => operator.events.publishBatch([{ type: 'payout.paid' }, {}])],
  ])('sends %s only as often as is safe', async (_, failure, times, call) => {
    const clients = await mockWith([failure]);
    await expect(call(clients)).rejects.toMatchObject({ name: 'ArautoApiError', code: 'BUSY' });
    expect(clients.mock.requests).toHaveLength(times);
  });

  it.each([
    ['a redirect', answer(302, {}, { location: '/elsewhere' }), /Redirected to \/elsewhere/],
    ["a proxy's error", (response) => response.writeHead(502).end('<h1>Bad Gateway</h1>'), /502.*Check baseUrl/],
    ['a web page', (response) => response.end('<html>'), /200.*Check baseUrl/],
  ])('explains %s', async (_, failure, message) => {
    const { mock, client } = await mockWith([failure], { maxRetries: 0 });
    const error = await client.account().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'UNEXPECTED_RESPONSE', message: expect.stringMatching(message) });
    expect(mock.requests).toHaveLength(1);
  });

  it('gives up on a body that stalls', async () => {
    const { client } = await mockWith([(response) => response.write('{')], { timeoutSeconds: 0.05, maxRetries: 0 });
    const error = await client.account().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ArautoConnectionError);
    expect(error.message).toContain('timed out after 0.05 s');
  });

  it('ends a long poll when its signal aborts', async () => {
    const { mock, client } = await mockWith([() => {}]);
    const stopper = new AbortController();
    const next = client.webhooks.iterateFeed({ follow: true, signal: stopper.signal })[Symbol.asyncIterator]().next();
    await mock.received(1);
    stopper.abort();
    expect(await next).toEqual({ done: true, value: undefined });
  });

  it('warns when an iterator has a filter ignored', async () => {
    const { client } = await mockWith([answer(200, { data: [], nextCursor: null, warnings: ['status is invalid'] })]);
    const [[warning]] = await Promise.all([once(process, 'warning'), client.webhooks.iterateEvents().next()]);
    expect(warning.message).toBe('status is invalid');
  });
});

it.each([...CHARGE_TYPES, ...PAYOUT_TYPES, ...MED_CASE_TYPES])('the Node SDK retries a report of %s', async (type) => {
  const { operator } = await mockWith([refuse(503), succeed]);
  expect(await operator.events.publish({ tenant: 't', type, data: { id: '1' } })).toEqual({ done: true });
});

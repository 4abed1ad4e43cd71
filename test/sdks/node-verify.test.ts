import { createHmac } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  ArautoClient,
  ArautoConfigurationError,
  ArautoSignatureError,
  ExactNumber,
  isEvent,
  parse,
  verify,
} from '../../sdks/node/src/index.js';
import { readJson, writeJson } from '../../sdks/node/src/json.js';
import { VECTORS } from './support.js';

const { now, toleranceSeconds, cases } = VECTORS;
const SECRET = 'a-secret-for-these-tests';
const BODY = '{"id":"evt_1","object":"event","type":"charge.paid","data":{"object":{"id":"ch_1","nome":"João"}}}';

const digestOf = (text, secret = SECRET) => createHmac('sha256', secret).update(text).digest('hex');
const signatureOf = (body, time = Math.floor(Date.now() / 1000)) => `t=${time},v1=${digestOf(`${time}.${body}`)}`;
const parseSigned = (body, headers = {}) => parse(body, { 'X-Acme-Signature': signatureOf(body), ...headers }, SECRET);

describe('the Node SDK and the shared vectors', () => {
  it.each(cases)('$name is $expect', ({ expect: outcome, body, headers, secrets, signatureHeader }) => {
    const args = [Buffer.from(body), headers, secrets, { now, toleranceSeconds, signatureHeader }];
    if (outcome === 'error') expect(() => verify(...args)).toThrow(ArautoConfigurationError);
    else expect(verify(...args)).toBe(outcome === 'valid');
    if (outcome === 'valid') expect(parse(...args).payload).toEqual(JSON.parse(body));
    else expect(() => parse(...args)).toThrow(outcome === 'error' ? ArautoConfigurationError : ArautoSignatureError);
  });
});

describe('verifying with the Node SDK', () => {
  it('takes each usual kind of body, headers and secret', () => {
    const signature = signatureOf(BODY);
    const pairs = [['X-Acme-Signature', signature]];
    const bytes = new TextEncoder().encode(BODY);
    for (const body of [BODY, bytes, bytes.buffer, Buffer.from(`xx${BODY}`).subarray(2)]) {
      for (const headers of [signature, pairs, new Map(pairs), new Headers(pairs), Object.fromEntries(pairs)]) {
        expect(verify(body, headers, ['another', ` ${SECRET}\n`])).toBe(true);
      }
    }
    for (const headers of [undefined, null, '', {}]) expect(verify(BODY, headers, SECRET)).toBe(false);
  });

  it.each([
    ['a parsed body', [JSON.parse(BODY), signatureOf(BODY), SECRET], /already parsed.*express\.raw/],
    ['an unread body', [undefined, signatureOf(BODY), SECRET], /was not read/],
    ['an empty body', ['', signatureOf(BODY), SECRET], /body is empty/],
    ['a body written again', [`${BODY} `, signatureOf(BODY), SECRET], /parsed and written again/],
    ['a stale timestamp', [BODY, signatureOf(BODY, 1000), SECRET, { now: new Date(1_400_000) }], /400 s old/],
    ['two signatures', [BODY, { 'a-signature': '1', 'b-signature': '2' }, SECRET], /a-signature, b-signature/],
    ['an unset secret', [BODY, signatureOf(BODY), undefined], /secret is empty/],
    ['no secrets', [BODY, signatureOf(BODY), []], /secret is empty/],
    ['a tolerance of NaN', [BODY, signatureOf(BODY), SECRET, { toleranceSeconds: Number.NaN }], /toleranceSeconds/],
    ['an invalid time', [BODY, signatureOf(BODY), SECRET, { now: new Date('soon') }], /now must be/],
    ['a body that is not JSON', ['ok', signatureOf('ok'), SECRET], /not a JSON object/],
  ])('names the mistake: %s', (_, args, message) => {
    expect(() => parse(...args)).toThrow(message);
  });

  it('refuses garbled signature headers with its own error, and no other', () => {
    const nearly = digestOf(`${now}.${BODY}`).slice(1);
    const pieces = [
      't=',
      'v1=',
      'v1,',
      'sha256=',
      ',',
      ' ',
      '=',
      '-',
      `${now}`,
      nearly,
      '9'.repeat(5000),
      '²',
      '\ud800',
      '\0',
    ];
    const text = fc
      .array(
        fc.oneof(fc.constantFrom(...pieces), fc.constantFrom(`t=${now},v1=`, 'v1,'), fc.string({ unit: 'binary' })),
      )
      .map((parts) => parts.join(''));
    const value = fc.oneof(text, fc.array(text, { maxLength: 2 }));
    const headers = fc.record({
      'webhook-signature': value,
      'webhook-id': value,
      'webhook-timestamp': fc.oneof(value, fc.constant(`${now}`)),
    });
    const isRefused = (given) => {
      const args = [BODY, given, [SECRET, 'whsec_a2V5'], { now }];
      expect(verify(...args)).toBe(false);
      expect(() => parse(...args)).toThrow(ArautoSignatureError);
    };
    fc.assert(fc.property(fc.oneof(text, headers), isRefused), { seed: 9, numRuns: 1000 });
  });

  it('does not make an empty Standard Webhooks key of a secret that is not base64', () => {
    const digest = createHmac('sha256', '').update(`evt_1.1000.${BODY}`).digest('base64');
    const headers = { 'webhook-id': 'evt_1', 'webhook-timestamp': '1000', 'webhook-signature': `v1,${digest}` };
    expect(verify(BODY, headers, ['!!!!!!!!', 'a'], { now: 1000 })).toBe(false);
  });

  it("uses the client's signature header unless the call names another", () => {
    const options = { apiKey: 'key', baseUrl: 'http://127.0.0.1', webhookSignatureHeader: 'X-Acme-Signature' };
    const { webhooks } = new ArautoClient(options);
    const headers = { 'x-acme-signature': signatureOf(BODY), 'x-proxy-signature': 'other' };
    expect(webhooks.parse(BODY, headers, SECRET, { signatureHeader: undefined }).id).toBe('evt_1');
    expect(webhooks.verify(BODY, headers, SECRET)).toBe(true);
    expect(webhooks.verify(BODY, headers, SECRET, { signatureHeader: 'X-Proxy-Signature' })).toBe(false);
  });
});

describe('an event of the Node SDK', () => {
  it("trusts the signed body over headers, and only its own brand's test header", () => {
    const headers = { 'X-Acme-Event-Id': 'evt_2', 'X-Acme-Delivery-Id': 'd1', 'X-AB-Test': 'true' };
    const event = parseSigned(BODY, headers);
    expect(event).toMatchObject({ id: 'evt_1', deliveryId: 'd1', test: false, data: { id: 'ch_1', nome: 'João' } });
    expect([isEvent(event, 'payout.paid'), isEvent(event, 'payout.paid', 'charge.paid')]).toEqual([false, true]);
    expect(parseSigned(BODY, { 'X-Acme-Test': 'TRUE' }).test).toBe(true);
  });

  it('is still known for a test when a proxy renamed the signature header', () => {
    const body = '{"event":"new.thing"}';
    const headers = {
      'X-Sig': signatureOf(body),
      'X-Request-Id': 'r1',
      'X-Acme-Event-Id': 'evt_2',
      'X-Acme-Test': 'true',
    };
    expect(parse(body, headers, SECRET, { signatureHeader: 'X-Sig' })).toMatchObject({ id: 'evt_2', test: true });
  });

  it('reads a legacy body of an unknown type', () => {
    const event = parseSigned('{"event":"new.thing","data":{"object":{"a":1}}}', { 'X-Acme-Event-Id': 'evt_2' });
    expect(event).toMatchObject({ id: 'evt_2', type: 'new.thing', deliveryId: null, data: { object: { a: 1 } } });
  });

  it('keeps the digits that a number would lose, and no others', () => {
    const exact = ['9007199254740993', '-9007199254740992', '0.12345678901234567890123', '1e400', '1e-400'];
    const { data } = parseSigned(`{"exact":[${exact}],"plain":[1.10,1e3,0.0,9007199254740991,"\\"9007199254740993"]}`);
    expect(data.exact).toEqual(exact.map((digits) => new ExactNumber(digits)));
    expect(data.plain).toEqual([1.1, 1000, 0, 9007199254740991, '"9007199254740993']);
    expect(JSON.stringify(data.exact)).toBe(JSON.stringify(exact));
    expect(() => new ExactNumber('1,"admin":true')).toThrow(ArautoConfigurationError);
  });

  it('is written back as it was read', () => {
    const roundTrips = fc.property(fc.jsonValue(), fc.bigInt(), (value, big) => {
      const text = `[${JSON.stringify(value)},${big}]`;
      expect(writeJson(readJson(text))).toBe(text);
    });
    fc.assert(roundTrips, { seed: 6, numRuns: 300 });
  });
});

import { beforeAll, expect, it } from 'vitest';
import { Keyring } from '../../src/core/keyring.js';
import { reencrypt } from '../../src/features/tenants/encryption.js';
import { storedText } from '../publishing/stored-text.js';
import { ENCRYPTION_KEY, ok } from '../support/arauto.js';
import { makeCertificates } from '../support/certificates.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { merchantAt, suiteServer } from '../support/merchants.js';
import { describeWith, onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const API_KEY = 'api/key-of-the-shop';
const CLIENT_SECRET = 'client:secret/of the shop';
const headers = { 'X-Api-Key': API_KEY };
const says = (text) => expect.stringContaining(text);
const resolve = async (name) => [name === 'inside.example' ? '127.0.0.2' : '127.0.0.1'];

/** Gives `token-1`, `token-2` and so on, each for 100 s, to a client whose credentials come where it wants them. */
async function startTokenServer({ inForm = false, tls = undefined } = {}) {
  let issued = 0;
  const basic = `Basic ${btoa(`gateway:${encodeURIComponent(CLIENT_SECRET)}`)}`;
  const server = await startReceiver(
    (response, { headers, body }) => {
      const form = new URLSearchParams(body);
      const known = inForm ? form.get('client_secret') === CLIENT_SECRET : headers.authorization === basic;
      if (known) response.end(JSON.stringify({ access_token: `token-${++issued}`, expires_in: 100 }));
      else response.writeHead(401).end(JSON.stringify({ error: 'invalid_client', error_description: body }));
    },
    { tls },
  );
  const oauth2 = { tokenUrl: server.url, clientId: 'gateway', clientSecret: CLIENT_SECRET, scope: 'a b' };
  return Object.assign(server, { oauth2 });
}

const tokensAt = ({ requests }) =>
  requests.splice(0).map(({ headers }) => headers.authorization.replace('Bearer ', ''));

describeWith({ openssl: 'apt-get install openssl' }, "an endpoint's credentials", () => {
  let pem: ReturnType<typeof makeCertificates>;
  let client: { certificate: string; key: string };
  beforeAll(() => {
    pem = makeCertificates();
    client = { certificate: pem.client, key: pem.key };
  });
  const demandingMtls = (cert) => ({ key: pem.key, cert, requestCert: true, ca: pem.privateRoot });

  onBothDatabases('on', (database) => {
    const arauto = suiteServer(() => ({ database, resolve, ca: pem.root, allowTargets: ['127.0.0.1'] }));

    async function shopAt({ url }, options) {
      const shop = await merchantAt(arauto, url, { events: ['charge.paid'] });
      const path = `/v1/webhooks/endpoints/${shop.endpoint.id}`;
      const patch = (body) => shop.live('PATCH', path, body);
      const post = (action) => ok(shop.live('POST', `${path}/${action}`));
      return { ...shop, patch, post, shown: await ok(patch(options)) };
    }

    it('go with deliveries, retries, replays, tests and check-ups, and show nowhere', async () => {
      const tokens = await startTokenServer();
      const echo = (response, { headers }) => response.writeHead(500).end(JSON.stringify(headers));
      const receiver = await startReceiver(echo, { tls: demandingMtls(pem.privateChain) });
      const options = { headers, oauth2: tokens.oauth2, tls: { ...client, ca: pem.privateRoot } };
      const shop = await shopAt(receiver, options);
      expect(shop.shown).toMatchObject({
        headers: { 'X-Api-Key': '***' },
        oauth2: { ...tokens.oauth2, clientSecret: '***' },
        tls: { ...options.tls, key: '***' },
      });
      const answers = [await ok(shop.patch(shop.shown)), await shop.post('rotate-secret'), await shop.pay()];
      await arauto.advance(3000);
      const { id } = await shop.lastDelivery();
      answers.push(await ok(shop.live('POST', `/v1/webhooks/deliveries/${id}/replay`)), await shop.lastDelivery());
      answers.push(await shop.post('test'), await shop.post('check'));
      const sent = receiver.requests.map(({ headers }) => `${headers['x-api-key']} ${headers.authorization}`);
      expect(sent).toEqual(Array(3 + 1 + 8).fill(`${API_KEY} Bearer token-1`));
      expect(tokens.requests.map(({ body }) => body)).toEqual(['grant_type=client_credentials&scope=a+b']);

      answers.push(await shop.addEndpoint(receiver.url, ['payout.paid'], options));
      const imported = { url: receiver.url, events: ['payout.paid'], ...options };
      answers.push(await ok(arauto.admin('POST', `/admin/v1/tenants/${shop.id}/endpoints`, imported)));
      expect(answers.slice(-2)).toMatchObject([{ tls: { key: '***' } }, { tls: { key: '***' } }]);
      answers.push(await ok(shop.live('GET', '/v1/webhooks/endpoints')));
      await ok(shop.patch({ headers: { 'X-Api-Key': `${API_KEY}2` } }));
      const [{ changes }] = await arauto.sql('SELECT changes FROM audit_entries ORDER BY key DESC LIMIT 1');
      expect(JSON.parse(changes)).toEqual({ headers: { old: '***', new: '***' } });
      const everything = JSON.stringify([answers, arauto.logs, await storedText(arauto)]);
      for (const secret of [API_KEY, CLIENT_SECRET, 'token-1', 'PRIVATE KEY']) expect(everything).not.toContain(secret);
    });

    it('stay with their origin', async () => {
      const [first, second, tokens] = [await startReceiver(), await startReceiver(), await startTokenServer()];
      const shop = await shopAt(first, { headers, oauth2: tokens.oauth2, tls: client });
      const { url: _, ...masked } = shop.shown;
      for (const option of ['headers', 'oauth2', 'tls'])
        expect((await shop.patch({ url: second.url, [option]: masked[option] })).body.message).toMatch(
          /is \*\*\*, but/,
        );
      expect((await shop.patch({ oauth2: { ...masked.oauth2, tokenUrl: second.url } })).status).toBe(400);
      const kept = await ok(shop.patch({ url: `${first.url}/v2`, headers: { 'x-api-key': '***' }, tls: null }));
      expect(kept).toMatchObject({ oauth2: masked.oauth2, tls: null });
      await shop.post('test');
      expect(first.requests[0].headers['x-api-key']).toBe(API_KEY);
      expect(await ok(shop.patch({ url: second.url }))).toMatchObject({ headers: null, oauth2: null });
      await shop.post('test');
      expect(JSON.stringify(second.requests[0].headers)).not.toMatch(/x-api-key|authorization/);
    });

    it('are refused with the field and the cause when they are bad', async () => {
      const shop = await shopAt({ url: 'https://shop.example/' }, {});
      const oauth2 = { tokenUrl: 'https://auth.example/', clientId: 'a', clientSecret: 'b' };
      const named = (name, cause) => [{ headers: { [name]: 'a' } }, `headers.${name}`, cause];
      for (const [body, field, cause] of [
        ...['HOST', 'Content_Length', 'x-moonip-event-id', 'X-Moonip-Test'].map((name) => named(name, 'sender itself')),
        named('X-Own-Signature', 'ends in -signature'),
        named('X Key', 'not a header name'),
        [{ headers: { A: 'a\r\nB: b' } }, 'headers.A', 'line break'],
        [{ headers: { A: 'a', a: 'b' } }, 'headers.a', 'twice'],
        [{ headers: { A: 1 } }, 'headers.A', 'text'],
        [{ headers: Object.fromEntries([...Array(21).keys()].map((n) => [`A${n}`, 'a'])) }, 'headers', 'up to 20'],
        [{ headers: { Authorization: 'a' }, oauth2 }, 'headers.Authorization', 'with oauth2'],
        [{ oauth2: { ...oauth2, tokenUrl: 'https://127.0.0.2/' } }, 'oauth2.tokenUrl', 'public address'],
        [{ oauth2: { ...oauth2, clientId: undefined } }, 'oauth2.clientId', 'required'],
        [{ tls: { ...client, key: pem.otherKey } }, 'tls.key', 'does not match'],
        [{ tls: { certificate: pem.client } }, 'tls.key', 'required'],
        [{ tls: { ...client, key: 'hello' } }, 'tls.key', 'PEM'],
        [{ tls: { ca: 'hello' } }, 'tls.ca', 'PEM'],
        [{ tls: { cert: pem.client } }, 'tls.cert', 'not a known field'],
      ]) {
        expect((await shop.patch(body)).body).toMatchObject({
          statusCode: 400,
          fieldErrors: { [field]: [says(cause)] },
        });
      }
      const bundle = pem.client + pem.key;
      expect((await ok(shop.patch({ tls: { certificate: bundle, key: bundle } }))).tls.certificate).toBe(pem.client);
    });

    it('share a token until it expires, and fetch another once after a 401', async () => {
      const [receiver, tokens] = [await startReceiver(), await startTokenServer({ inForm: true })];
      const shop = await shopAt(receiver, { oauth2: tokens.oauth2 });
      await Promise.all([1, 2, 3].map(() => shop.post('test')));
      await arauto.advance(100_000);
      await shop.post('test');
      expect(tokensAt(receiver)).toEqual(['token-1', 'token-1', 'token-1', 'token-2']);
      receiver.answer = (response, { headers }) =>
        response.writeHead(headers.authorization === 'Bearer token-2' ? 401 : 200).end();
      await shop.pay();
      expect(await shop.lastDelivery()).toMatchObject({ status: 'DELIVERED', attempts: 1 });
      receiver.answer = 401;
      expect(await shop.post('test')).toMatchObject({ statusCode: 401 });
      expect(tokensAt(receiver)).toEqual(['token-2', 'token-3', 'token-3', 'token-4']);
    });

    it('fail the attempt, and say why, when no token comes', async () => {
      const [receiver, tokens] = [await startReceiver(), await startTokenServer()];
      const shop = await shopAt(receiver, { oauth2: { ...tokens.oauth2, clientSecret: 'mistyped' } });
      await shop.pay();
      const delivery = await shop.lastDelivery();
      expect(delivery).toMatchObject({
        lastErrorCode: 'OAUTH2_FAILURE',
        lastError: says('401 (invalid_client). Check'),
      });
      expect(JSON.stringify(delivery)).not.toContain('mistyped');
      tokens.answer = 200;
      expect((await shop.post('test')).error).toContain('no usable access_token');
      await ok(
        shop.patch({ oauth2: { ...tokens.oauth2, tokenUrl: tokens.url.replace('127.0.0.1', 'inside.example') } }),
      );
      expect(await shop.post('test')).toMatchObject({ errorCode: 'TARGET_NOT_ALLOWED', error: says('OAuth2 token') });
      tokens.close();
      await ok(shop.patch({ oauth2: tokens.oauth2 }));
      expect((await shop.post('test')).error).toMatch(/No OAuth2 token.*Connection refused/);
      expect(receiver.requests).toEqual([]);
    });

    it('report a refused scope, which other credentials would not mend', async () => {
      const [receiver, tokens] = [await startReceiver(), await startTokenServer()];
      const shop = await shopAt(receiver, { oauth2: tokens.oauth2 });
      tokens.answer = (response, { headers }) =>
        response
          .writeHead(400)
          .end(JSON.stringify({ error: headers.authorization ? 'invalid_scope' : 'invalid_client' }));
      expect((await shop.post('test')).error).toContain('400 (invalid_scope)');
      expect(tokens.requests).toHaveLength(1);
    });

    it.each([
      ['bEARER', true],
      ['BearerToken', true],
      ['DPoP', false],
      ['mac', false],
    ])('use a token of the type %s: %s', async (token_type, success) => {
      const [receiver, tokens] = [await startReceiver(), await startTokenServer()];
      const shop = await shopAt(receiver, { oauth2: tokens.oauth2 });
      tokens.answer = (response) => response.end(JSON.stringify({ access_token: 'token-1', token_type }));
      expect(await shop.post('test')).toMatchObject(success ? { success } : { error: says('token_type') });
      expect(receiver.requests).toHaveLength(Number(success));
    });

    it("keep the receiver's 401 when no other token comes", async () => {
      const [receiver, tokens] = [await startReceiver(), await startTokenServer()];
      const shop = await shopAt(receiver, { oauth2: tokens.oauth2 });
      await shop.post('test');
      tokens.answer = 503;
      receiver.answer = (response) => response.writeHead(401).end('expired');
      const result = await shop.post('test');
      expect(result).toMatchObject({ statusCode: 401, errorCode: 'OAUTH2_FAILURE', responseBody: 'expired' });
      expect(result.error).toMatch(/^The receiver answered 401.*token server answered 503/);
    });

    it('reach a public token server beside a receiver with a private authority', async () => {
      const tokens = await startTokenServer({ tls: demandingMtls(pem.leaf + pem.intermediate) });
      const receiver = await startReceiver(200, { tls: { key: pem.key, cert: pem.privateChain } });
      const shop = await shopAt(receiver, { oauth2: tokens.oauth2, tls: { ...client, ca: pem.privateIntermediate } });
      expect(await shop.post('test')).toMatchObject({ success: true });
    });

    it.each(['keep-alive', 'close'])('lend no connection or session to another tenant (%s)', async (connection) => {
      const answer = (response) => response.setHeader('connection', connection).end();
      const demanding = await startReceiver(answer, { tls: demandingMtls(pem.leaf + pem.intermediate) });
      const privatelySigned = await startReceiver(answer, { tls: { key: pem.key, cert: pem.privateChain } });
      for (const [receiver, tls, errorCode] of [
        [demanding, client, 'TLS_CLIENT_CERTIFICATE'],
        [privatelySigned, { ca: pem.privateRoot }, 'TLS_UNTRUSTED'],
      ]) {
        const [owner, other] = [await shopAt(receiver, { tls }), await shopAt(receiver, {})];
        expect([await owner.post('test'), await other.post('test')]).toMatchObject([{ success: true }, { errorCode }]);
        await ok(owner.patch({ tls: null }));
        expect(await owner.post('test')).toMatchObject({ errorCode });
      }
    });

    it('say so when the client certificate is refused', async () => {
      const receiver = await startReceiver(200, { tls: demandingMtls(pem.leaf + pem.intermediate) });
      const shop = await shopAt(receiver, { tls: { certificate: pem.selfSigned, key: pem.key } });
      expect(await shop.post('test')).toMatchObject({ success: false, error: says('client certificate') });
    });

    it('survive a change of the encryption key, and are bounded for each tenant', async () => {
      const [location, receiver, newKey] = [await locationForTest(database), await startReceiver(), 'a7'.repeat(32)];
      const before = await startForTest({ location, config: { limits: { optionBytes: 10_000 } } });
      const shop = await before.createTenant();
      const large = { url: receiver.url, events: ['charge.paid'], headers: { ...headers, A: 'a'.repeat(5000) } };
      const add = async (mode) => (await shop.live('POST', '/v1/webhooks/endpoints', { ...large, mode })).body.code;
      expect([await add('test'), await add('live'), await add('live')]).toEqual([
        undefined,
        undefined,
        'LIMIT_EXCEEDED',
      ]);
      await reencrypt(before.server.context.store, new Keyring([newKey, ENCRYPTION_KEY]));
      await before.stop();
      const after = await startForTest({ location, encryptionKeys: [newKey] });
      await ok(
        after.admin('POST', '/admin/v1/events', { tenant: shop.id, type: 'charge.paid', data: { id: 'a', amount: 1 } }),
      );
      expect((await receiver.received(1))[0].headers['x-api-key']).toBe(API_KEY);
    });
  });
});

import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parseProxy } from '../../src/outbound/proxy.js';
import { ADMIN_KEY, clientOf, ok } from '../support/arauto.js';
import { makeCertificates } from '../support/certificates.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { spawnServer } from '../support/process.js';
import { describeWith, onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { senderForTest } from './direct.js';

/** A proxy that connects only to 127.0.0.1, whatever it is asked for. `asked` holds each CONNECT's target. */
async function startProxy(tls?: object) {
  const asked = [];
  const server = (tls ? createSecureServer(tls) : createServer()).on('connect', ({ url, headers }, client) => {
    asked.push(url);
    client.on('error', () => {});
    const [host, port] = url.split(':');
    if (headers['proxy-authorization'] !== `Basic ${btoa('arauto:p@ss')}`)
      return client.end('HTTP/1.1 407 Who\r\n\r\n');
    if (host !== '127.0.0.1') return client.end('HTTP/1.1 403 No\r\n\r\n');
    const upstream = connect(port, host, () => {
      client.write('HTTP/1.1 200 Connected\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => client.end('HTTP/1.1 502 Down\r\n\r\n'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close();
  onTestFinished(close);
  const address = `127.0.0.1:${server.address().port}`;
  return { asked, address, close, server, proxy: parseProxy(`http${tls ? 's' : ''}://arauto:p%40ss@${address}`) };
}

const portOf = ({ url }) => new URL(url).port;

describeWith({ openssl: 'apt-get install openssl' }, 'an egress proxy', () => {
  let pem: ReturnType<typeof makeCertificates>;
  beforeAll(() => {
    pem = makeCertificates();
  });

  onBothDatabases('of a server', (database) => {
    it('is asked for checked addresses only, and the certificate is still checked', async () => {
      const { proxy, asked } = await startProxy();
      const resolve = async (name) => [name === 'inside.example' ? '127.0.0.2' : '127.0.0.1'];
      const arauto = await startForTest({ database, proxy, resolve, ca: pem.root, allowTargets: ['127.0.0.1'] });
      const secure = await startReceiver(200, { tls: { key: pem.key, cert: pem.leaf + pem.intermediate } });
      const plain = await startReceiver();
      const tenant = await arauto.createTenant();
      const outcomes = [];
      for (const url of [
        secure.url,
        plain.url,
        ...['other', 'inside'].map((name) => secure.url.replace('shop', name)),
      ]) {
        const { id } = await tenant.addEndpoint(url, ['charge.paid']);
        outcomes.push((await ok(tenant.live('POST', `/v1/webhooks/endpoints/${id}/test`))).errorCode);
      }
      expect(outcomes).toEqual([null, null, 'TLS_WRONG_HOST', 'TARGET_NOT_ALLOWED']);
      expect(asked).toEqual([secure, plain, secure].map((receiver) => `127.0.0.1:${portOf(receiver)}`));
      expect(secure.requests[0].headers.host).toBe(`shop.example:${portOf(secure)}`);
      expect(JSON.stringify([secure.requests, plain.requests])).not.toContain('proxy-authorization');
      await tenant.publish('charge.paid', { id: 'ch_1', amount: 1 });
      await arauto.idle();
      expect(await tenant.stats()).toMatchObject({ DELIVERED: 2, FAILED: 2 });
    });
  });

  it("is asked for a name's next address, and says when it reaches none", async () => {
    const { proxy, asked } = await startProxy();
    const receiver = await startReceiver();
    const { post } = senderForTest({ proxy, resolve: async () => ['127.0.0.2', '127.0.0.1'] });
    expect(await post(receiver.url.replace('127.0.0.1', 'shop.example'))).toMatchObject({ statusCode: 200 });
    expect(asked).toHaveLength(2);
    receiver.close();
    const { failure } = await post(receiver.url);
    expect(failure).toMatchObject({ code: 'PROXY_FAILURE', message: expect.stringContaining('HTTP 502') });
  });

  it('is never bypassed, and is a fault of our own when it refuses us or is down', async () => {
    const { address, close } = await startProxy();
    const receiver = await startReceiver();
    const { post } = senderForTest({ proxy: parseProxy(address) });
    const fault = (cause) => ({ failure: { code: 'SENDER_FAULT', message: expect.stringContaining(cause) } });
    expect(await post(receiver.url)).toMatchObject(fault('407'));
    close();
    expect(await post(receiver.url)).toMatchObject(fault('proxy cannot be reached'));
    expect(receiver.requests).toEqual([]);
  });

  describe('at an https:// URL', () => {
    const certified = (cert = pem.loopback) => ({ key: pem.key, cert: cert + pem.intermediate });

    it("carries plain and TLS requests, and the receiver's certificate is still checked", async () => {
      const { proxy, asked } = await startProxy(certified());
      const secure = await startReceiver(200, { tls: certified(pem.leaf) });
      const plain = await startReceiver();
      const { post } = senderForTest({ proxy, ca: pem.root });
      for (const { url } of [secure, plain, secure]) expect(await post(url)).toMatchObject({ statusCode: 200 });
      expect(asked).toEqual([secure, plain].map((receiver) => `127.0.0.1:${portOf(receiver)}`));
      expect(await post(secure.url.replace('shop', 'other'))).toMatchObject({ failure: { code: 'TLS_WRONG_HOST' } });
    });

    it.each([
      ['is from an unknown authority', () => ({ key: pem.key, cert: pem.selfSigned }), 'DEPTH_ZERO_SELF_SIGNED_CERT'],
      ['is for another host', () => certified(pem.leaf), 'ERR_TLS_CERT_ALTNAME_INVALID'],
    ])('gets no password if its certificate %s', async (_case, tlsOf, cause) => {
      const { proxy, asked } = await startProxy(tlsOf());
      const receiver = await startReceiver();
      const { failure } = await senderForTest({ proxy, ca: pem.root }).post(receiver.url);
      expect(failure).toMatchObject({ code: 'SENDER_FAULT', message: expect.stringContaining(cause) });
      expect([asked, receiver.requests]).toEqual([[], []]);
    });

    it("uses none of the merchant's attempts by hanging up during its own handshake", async () => {
      const { proxy, server } = await startProxy(certified());
      server.prependListener('connection', (socket) => socket.destroy());
      const { failure } = await senderForTest({ proxy, ca: pem.root }).post((await startReceiver()).url);
      expect(failure).toMatchObject({ code: 'SENDER_FAULT' });
    });
  });

  it('is named with --egress-proxy', async () => {
    const { address, asked } = await startProxy();
    const receiver = await startReceiver();
    const flags = ['--allow-http', '--allow-targets', '127.0.0.1', '--egress-proxy', `arauto:p%40ss@${address}`];
    const server = await spawnServer(await locationForTest('sqlite'), flags, { env: { ARAUTO_ADMIN_KEY: ADMIN_KEY } });
    onTestFinished(() => server.stop());
    const admin = clientOf(server.url, ADMIN_KEY);
    await ok(admin('POST', '/admin/v1/tenants', { id: 'shop', name: 'Shop' }));
    await ok(admin('POST', '/admin/v1/tenants/shop/endpoints', { url: receiver.url, events: ['charge.paid'] }));
    await ok(admin('POST', '/admin/v1/events', { tenant: 'shop', type: 'charge.paid', data: { id: 'a', amount: 1 } }));
    await receiver.received(1);
    expect(asked).toEqual([`127.0.0.1:${portOf(receiver)}`]);
  });

  it.each(['socks5://127.0.0.1:1', 'http://user:hidden/part@127.0.0.1:1'])('cannot be %s', (url) => {
    expect(() => parseProxy(url)).toThrow(/^--egress-proxy takes(?!.*hidden)/);
  });
});

import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ResponseReader } from '../../src/outbound/response-reader.js';
import { makeCertificates } from '../support/certificates.js';
import { describeWith } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { senderForTest, startRawServer } from './direct.js';

const OK = 'HTTP/1.1 200 OK\r\n';
const BODY = 'Content-Length: 2\r\n\r\nok';
const REGULAR = [
  ['a length', OK + BODY],
  ['chunks and a trailer', `${OK}Transfer-Encoding: chunked\r\n\r\n1;x=y\r\no\r\n1\r\nk\r\n0\r\nA: b\r\n\r\n`],
  ['no reason phrase', `HTTP/1.1 200\r\n${BODY}`],
];
const SLOPPY = [
  ['an unasked 100 Continue', `HTTP/1.1 100 Continue\r\n\r\n${OK}${BODY}`],
  ['a folded header', `${OK}X-Note: a\r\n  b\r\n${BODY}`],
  ['the same length twice', `${OK}Content-Length: 2\r\n${BODY}`],
  ['two lengths', `${OK}Content-Length: 2\r\nContent-Length: 7\r\n\r\nok`],
  ['a length and chunks', `${OK}Content-Length: 9\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n\r\n`],
  ['bare line feeds', 'HTTP/1.1 200 OK\nContent-Length: 2\n\nok'],
  ["PHP's warning among the headers", `${OK}<b>Warning</b> in index.php\r\nBad Name : \0\r\n${BODY}`],
  ['a blank line first', `\r\nhttp/1.1  200 ok\r\n${BODY}`],
  ['more than its length', `${OK}${BODY}${OK}${BODY}`],
];
const openAmong = (sockets) => sockets.filter(({ destroyed }) => !destroyed).length;

describe('a connection', () => {
  it.each([...REGULAR.map((row) => [1, ...row]), ...SLOPPY.map((row) => [2, ...row])])(
    'is opened %i times for two answers with %s, and both are deliveries',
    async (connections, _, bytes) => {
      const { url, sockets } = await startRawServer(bytes);
      const { post } = senderForTest();
      const delivered = { statusCode: 200, failure: undefined, body: 'ok' };
      expect([await post(url), await post(url)]).toMatchObject([delivered, delivered]);
      expect(sockets).toHaveLength(connections);
    },
  );

  it('gives the same answer however its bytes are split', () => {
    const read = (pieces) => {
      const reader = new ResponseReader(100);
      for (const piece of pieces) reader.read(piece);
      return [reader.statusCode, reader.done, reader.reusable, String(Buffer.concat(reader.body))];
    };
    const holds = ([, text], cuts) => {
      const bytes = Buffer.from(text);
      const ends = [...cuts.sort((a, b) => a - b), bytes.length];
      expect(read(ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end)))).toEqual(read([bytes]));
    };
    fc.assert(fc.property(fc.constantFrom(...REGULAR, ...SLOPPY), fc.array(fc.nat(90)), holds), {
      seed: 1,
      numRuns: 500,
    });
  });

  it.each([
    ['endless headers', OK + 'A: b\r\n'.repeat(30_000), { statusCode: 200, failure: undefined }],
    ['endless interim answers', 'HTTP/1.1 100 Go\r\n\r\n'.repeat(9000), { failure: { code: 'INVALID_RESPONSE' } }],
  ])('is not read for ever when it has %s', async (_, bytes, answer) => {
    expect(await senderForTest().post((await startRawServer(bytes)).url)).toMatchObject(answer);
  });

  it('is read for only so many lines, however short they are', () => {
    const reader = new ResponseReader(100);
    reader.read(Buffer.from(OK + 'a:\n'.repeat(2000)));
    expect(reader).toMatchObject({ done: true, statusCode: 200, reusable: false });
  });

  it('carries no header with a line break', async () => {
    const receiver = await startReceiver();
    const { failure } = await senderForTest().post(receiver.url, { 'X-Id': 'a\r\nX-Forged: b' });
    expect([failure.message, receiver.requests]).toEqual([expect.stringContaining('line break'), []]);
  });

  it('is closed when too many are idle, the oldest first, and when it has been idle for long', async () => {
    const { url, sockets } = await startRawServer(OK + BODY);
    const { post, clock } = senderForTest({ maxIdle: 5 });
    for (const shop of [...Array(20).keys(), 19, 15]) await post(url.replace('shop', `shop${shop}`));
    expect(sockets).toHaveLength(20);
    await expect.poll(() => openAmong(sockets)).toBe(5);
    clock.advance(4000);
    await expect.poll(() => openAmong(sockets)).toBe(0);
  });

  it("is kept however many of another receiver's requests hang", async () => {
    const [{ url, sockets }, hanging] = [await startRawServer(OK + BODY), await startRawServer('')];
    const { post } = senderForTest({ maxIdle: 2 });
    for (let at = 0; at < 5; at++) void post(hanging.url);
    await expect.poll(() => hanging.sockets.length).toBe(5);
    for (let at = 0; at < 3; at++) await post(url);
    expect(sockets).toHaveLength(1);
  });

  it('that finds no file descriptor is a fault of our own, at the lookup too', async () => {
    const { port } = new URL((await startReceiver()).url);
    const script = `import { openSync } from 'node:fs';
      import { receiverAt } from '#dist/cli/receiver.js';
      import { systemResolver } from '#dist/outbound/resolver.js';
      const { sender, target, clock } = receiverAt('http://localhost:${port}', 'url');
      const resolve = systemResolver(clock, ['127.0.0.1:${port}']);
      const { stdout } = process;
      try { for (;;) openSync('/dev/null'); } catch {}
      const { failure } = await sender.send({ target, headers: {}, body: '', timeoutMs: 20000 });
      stdout.write(failure.code + ' ' + (await resolve('shop.example').catch((error) => error.code)));`;
    const command = 'ulimit -n 256 && exec "$0" --input-type=module -e "$1"';
    const { stdout } = await promisify(execFile)('sh', ['-c', command, process.execPath, script]);
    expect(stdout).toBe('SENDER_FAULT EMFILE');
  });
});

describeWith({ openssl: 'apt-get install openssl' }, 'a TLS session', () => {
  let pem: ReturnType<typeof makeCertificates>;
  beforeAll(() => {
    pem = makeCertificates();
  });

  /** Its answers close the connection, and say whether the session was a resumed one. */
  const startShop = (cert, tls = {}) =>
    startReceiver(
      (response) => response.setHeader('connection', 'close').end(String(response.socket.isSessionReused())),
      { tls: { key: pem.key, cert, ticketKeys: Buffer.alloc(48, 1), ...tls } },
    );

  it.each(['TLSv1.2', 'TLSv1.3'])('is resumed with %s, but not for another host or port', async (maxVersion) => {
    const { url } = await startShop(pem.leaf + pem.intermediate, { maxVersion });
    const impostor = await startShop(pem.selfSigned, { maxVersion });
    const { post } = senderForTest({ ca: pem.root });
    expect([await post(url), await post(url)]).toMatchObject([{ body: 'false' }, { body: 'true' }]);
    // Twice each: a handshake that was refused must leave no session behind.
    for (const _ of [1, 2]) {
      expect((await post(url.replace('shop', 'other'))).failure.code).toBe('TLS_WRONG_HOST');
      expect((await post(url.replace('shop.example', '127.0.0.1'))).failure.code).toBe('TLS_WRONG_HOST');
      expect((await post(impostor.url)).failure.code).toBe('TLS_UNTRUSTED');
    }
  });

  it('keeps its connection when the answer comes before Node has confirmed the write', async () => {
    // On a thread of its own, the shop can answer while this one stands still. It answers with the sender's port.
    const answered = new Int32Array(new SharedArrayBuffer(4));
    const script = `const { parentPort, workerData: { tls, answered } } = require('node:worker_threads');
      const server = require('node:https').createServer(tls, (request, response) =>
        response.end(String(request.socket.remotePort), () => { Atomics.add(answered, 0, 1); Atomics.notify(answered, 0); }));
      server.listen(0, '127.0.0.1', () => parentPort.postMessage(server.address().port));`;
    const tls = { key: pem.key, cert: pem.leaf + pem.intermediate };
    const shop = new Worker(script, { eval: true, workerData: { tls, answered } });
    onTestFinished(() => shop.terminate());
    const url = `https://shop.example:${(await once(shop, 'message'))[0]}/`;
    const { post } = senderForTest({ ca: pem.root });
    const first = await post(url);
    await nextTurn();
    const second = post(url);
    for (let count = 0; count < 2; count = Atomics.load(answered, 0))
      expect(Atomics.wait(answered, 0, count, 30_000)).not.toBe('timed-out');
    expect([(await second).body, (await post(url)).body]).toEqual([first.body, first.body]);
  });

  it('is checked in full again after an hour, however often it was resumed', async () => {
    const { url } = await startShop(pem.namedInSubject);
    const { post, clock } = senderForTest({ ca: pem.root });
    const resumed = [];
    for (const _ of [0, 25, 50, 75]) {
      resumed.push((await post(url)).body);
      clock.advance(25 * 60_000);
    }
    expect(resumed).toEqual(['false', 'true', 'true', 'false']);
  });

  it('does not outlive any certificate of its chain', async () => {
    const { url } = await startShop(pem.shortChain);
    const { post, clock } = senderForTest({ ca: pem.root });
    const intermediate = new X509Certificate(pem.shortChain.slice(pem.shortChain.lastIndexOf('-----BEGIN')));
    clock.jump(Date.parse(intermediate.validTo) - 1000 - clock.now());
    expect([await post(url), await post(url)]).toMatchObject([{ body: 'false' }, { body: 'true' }]);
    clock.advance(1000);
    expect(await post(url)).toMatchObject({ body: 'false' });
  });
});

import { once } from 'node:events';
import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { merchantAt, merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const KEPT_BYTES = 16 * 1024;

function endlessly(response) {
  const write = () => response.write('ç'.repeat(5000), (error) => error || setImmediate(write));
  response.write('!', write);
}

onBothDatabases("a receiver's answer", (database) => {
  const arauto = suiteServer({ database });

  async function outcomeOf(answer) {
    const { pay, lastDelivery, receiver } = await merchantWithReceiver(arauto, { answer });
    await pay();
    return { ...(await lastDelivery()), requests: receiver.requests };
  }

  it('fails when it is a redirect, which is named and not followed', async () => {
    const elsewhere = await startReceiver();
    const delivery = await outcomeOf((response) => response.writeHead(302, { location: elsewhere.url }).end());
    expect(delivery).toMatchObject({ status: 'FAILED', lastStatusCode: 302, lastErrorCode: 'REDIRECT' });
    expect(delivery.lastError).toContain(elsewhere.url);
    expect(elsewhere.requests).toEqual([]);
  });

  it.each(['destroy', 'resetAndDestroy'])('is asked for again at once when a kept socket meets %s', async (close) => {
    const used = new Set();
    const answer = (response) => {
      if (used.has(response.socket)) return response.socket[close]();
      used.add(response.socket);
      response.end();
    };
    const { pay, lastDelivery, receiver } = await merchantWithReceiver(arauto, { answer });
    await pay('ch_1');
    await arauto.idle();
    await pay('ch_2');
    const delivery = await lastDelivery();
    expect(delivery).toMatchObject({ status: 'DELIVERED', attempts: 1 });
    const ids = receiver.requests.slice(1).map(({ headers }) => headers['x-moonip-delivery-id']);
    expect(ids).toEqual([delivery.id, delivery.id]);
  });

  it.each([
    ['nothing', '', 'CONNECTION_BROKEN', /broke/],
    ['another protocol', 'SSH-2.0-OpenSSH\r\n', 'INVALID_RESPONSE', /not valid HTTP/],
    ['only a 100', 'HTTP/1.1 100 Continue\r\n\r\n', 'CONNECTION_BROKEN', /broke/],
    ['half a status line', 'HTTP/1.1 2', 'CONNECTION_BROKEN', /broke/],
    ['an upgrade', 'HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: x\r\n\r\n', 'CONNECTION_BROKEN', /broke/],
  ])('fails with one POST when a new socket gives %s', async (_, bytes, lastErrorCode, error) => {
    const delivery = await outcomeOf((response) => response.socket.end(bytes));
    expect(delivery).toMatchObject({ status: 'FAILED', lastErrorCode, lastError: expect.stringMatching(error) });
    expect(delivery.requests).toHaveLength(1);
  });

  it.each([
    ['a body that breaks off', 'HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nshort'],
    ['a malformed chunk', 'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n'],
    ['early hints before it', 'HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n'],
    ['HTTP/1.0 without a length', 'HTTP/1.0 200 OK\r\n\r\nthanks'],
    ['large headers', `HTTP/1.1 200 OK\r\nSet-Cookie: ${'a'.repeat(40_000)}\r\nContent-Length: 0\r\n\r\n`],
  ])('is a success with a 200 and %s', async (_, bytes) => {
    const delivery = await outcomeOf((response) => response.socket.end(bytes));
    expect(delivery).toMatchObject({ status: 'DELIVERED', lastStatusCode: 200, requests: [{}] });
  });

  it.each([
    [202, 'SG-Captcha'],
    [403, 'cf-mitigated'],
  ])("fails when it is a firewall's challenge: %i with %s", async (status, header) => {
    const delivery = await outcomeOf((response) => response.writeHead(status, { [header]: 'challenge' }).end());
    expect(delivery).toMatchObject({ status: 'FAILED', lastStatusCode: status, lastErrorCode: 'FIREWALL_CHALLENGE' });
    expect(delivery.lastError).toMatch(/firewall answered.*Ask the host/);
  });

  it('comes from a host that refuses a request without Accept', async () => {
    const answer = (response, { headers }) => response.writeHead(headers.accept === '*/*' ? 200 : 406).end();
    expect(await outcomeOf(answer)).toMatchObject({ status: 'DELIVERED' });
  });

  it.each([
    ['ISO-8859-1', 'latin1'],
    ['"windows-1252"', 'latin1'],
    ['no-such-charset', 'utf8'],
  ])('is read in its declared charset: %s', async (charset, encoding) => {
    const text = 'Transação não encontrada';
    const answer = (response) =>
      response.writeHead(500, { 'content-type': `text/html; charset=${charset}` }).end(Buffer.from(text, encoding));
    expect(await outcomeOf(answer)).toMatchObject({ lastResponseBody: text });
  });

  it('is read only up to the size limit, and cut between two characters', async () => {
    const delivery = await outcomeOf(endlessly);
    expect(delivery).toMatchObject({ status: 'DELIVERED', lastResponseBody: `!${'ç'.repeat(KEPT_BYTES / 2 - 1)}` });
  });

  it.each([
    ['text of just that size', Buffer.alloc(KEPT_BYTES, 'a'), KEPT_BYTES],
    ['bytes that are no text', Buffer.alloc(KEPT_BYTES, 0xff), KEPT_BYTES - 1],
  ])('is kept within the size limit when it is %s', async (_, bytes, kept) => {
    expect(Buffer.byteLength((await outcomeOf((response) => response.end(bytes))).lastResponseBody)).toBe(kept);
  });

  it('is read only up to the deadline when it drips', async () => {
    let closed: Promise<unknown>;
    const drip = (response) => {
      closed = once(response, 'close');
      response.write('a');
    };
    const { pay, lastDelivery, receiver, stats } = await merchantWithReceiver(arauto, { answer: drip });
    await pay();
    await receiver.received(1);
    // Small steps, because nothing tells when the status line has been read.
    while ((await stats()).PROCESSING > 0) arauto.clock.advance(50);
    expect(await lastDelivery()).toMatchObject({ status: 'DELIVERED', lastResponseBody: 'a' });
    await closed;
  });

  it('is saved readably when it is not UTF-8, and so are the others of its batch', async () => {
    const answer = (response, { json }) =>
      response.writeHead(json.data.object.amount).end(Buffer.from([0x6f, 0x6b, 0xe7, 0xe3, 0x00]));
    const merchant = await merchantWithReceiver(arauto, { answer });
    const events = [200, 500, 201, 200, 500].map((amount, at) => ({
      tenant: merchant.id,
      type: 'charge.paid',
      data: { id: `ch_${at}`, amount },
    }));
    await ok(arauto.admin('POST', '/admin/v1/events/batch', { events }));
    expect(await merchant.lastDelivery()).toMatchObject({ lastResponseBody: 'ok\ufffd\ufffd\ufffd' });
    expect(await merchant.stats()).toMatchObject({ DELIVERED: 3, FAILED: 2, total: 5 });
  });

  it('is a refused connection when nothing listens', async () => {
    const receiver = await startReceiver();
    const { pay, lastDelivery } = await merchantAt(arauto, receiver.url);
    receiver.close();
    await pay();
    expect(await lastDelivery()).toMatchObject({ status: 'FAILED', lastErrorCode: 'CONNECTION_REFUSED' });
  });
});

import { once } from 'node:events';
import { readdirSync, readlinkSync } from 'node:fs';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Allowance } from '../../src/http/allowance.js';
import { ok } from '../support/arauto.js';
import { suiteServer } from '../support/merchants.js';
import { openSocket } from './raw-request.js';

const requestOf = (line, key, ...headers) =>
  [`${line} HTTP/1.1`, `Authorization: Bearer ${key}`, ...headers, '\r\n'].join('\r\n');
const chunkOf = (text) => `${text.length.toString(16)}\r\n${text}\r\n`;
const padded = (body) => JSON.stringify(body).padEnd(20_000);
const textOf = async (socket) => Buffer.concat(await socket.toArray()).toString();
const firstBytes = async (socket) => String((await once(socket, 'data'))[0]);

const limits = {
  waitingBytes: 100_000,
  tenantWaitingBytes: 100_000,
  readsAtOnce: 1,
  feedWaits: 2,
  pipelinedRequests: 4,
};
const arauto = suiteServer({ config: { limits } });

async function sending(bytes) {
  const { socket, send } = await openSocket(arauto.url);
  await send(bytes);
  return socket;
}

/** Starts a request whose 90,000 bytes never come. */
async function announceBody(path, key) {
  const socket = await sending(requestOf(`POST ${path}`, key, 'Content-Length: 90000', 'Expect: 100-continue'));
  await once(socket, 'data');
  return socket;
}

const providerPath = async () =>
  new URL((await ok(arauto.admin('POST', '/admin/v1/providers', { name: 'Banco' }))).url).pathname;

describe('bodies in flight', () => {
  const callBack = async (path) => (await arauto.admin('POST', path, padded({}))).status;

  it('count against their own provider', async () => {
    const [busy, other] = [await providerPath(), await providerPath()];
    await announceBody(busy);
    await expect.poll(() => callBack(busy)).toBe(503);
    expect(await callBack(other)).toBe(200);
  });

  it.each(['/v1/sandbox/charges', '/v1/webhooks/endpoints'])(
    'count against their own tenant and mode, at %s',
    async (path) => {
      const [busy, other] = [await arauto.createTenant(), await arauto.createTenant()];
      const charge = (tenant) => tenant.test('POST', '/v1/sandbox/charges', padded({ amount: 100 }));
      const socket = await announceBody(path, busy.keys.test);
      await expect.poll(async () => (await charge(busy)).body.message).toContain('100000 bytes of request bodies');
      expect((await charge(busy)).status).toBe(429);
      await ok(charge(other));
      await ok(busy.live('POST', '/v1/webhooks/deliveries/replay-bulk', padded({})));
      socket.destroy();
      await expect.poll(async () => (await charge(busy)).status).toBe(201);
    },
  );

  it('count as they arrive when they are chunked, and are refused past their size limit', async () => {
    const { keys, test } = await arauto.createTenant();
    const head = requestOf('POST /v1/sandbox/charges', keys.test, 'Transfer-Encoding: chunked');
    const first = await sending(head + chunkOf(' '.repeat(90_000)));
    // A request with the same key is admitted after the first, whose chunk has been read by the time it is answered.
    await ok(test('GET', '/v1/webhooks/stats'));
    expect((await test('POST', '/v1/sandbox/charges', padded({ amount: 100 }))).status).toBe(429);
    expect(await firstBytes(await sending(head + chunkOf(' '.repeat(20_000))))).toMatch(/^HTTP\/1.1 429/);
    first.write(chunkOf(' '.repeat(200_000)));
    expect(await firstBytes(first)).toMatch(/^HTTP\/1.1 413/);
  });

  it('leave each share room for one request, however many shares there are', () => {
    const allowance = new Allowance(10);
    for (let share = 0; share < 8; share++) allowance.add(`${share}`, 10);
    expect(allowance.hasRoom('new', 5)).toBe(true);
    allowance.add('new', 5);
    expect(allowance.hasRoom('new', 1)).toBe(false);
    allowance.add('0', -10);
    expect(allowance.hasRoom('new', 1)).toBe(true);
  });
});

describe('reads', () => {
  it('take turns within a tenant and mode, and a client that leaves gives up its place', async () => {
    const [busy, other] = [await arauto.createTenant(), await arauto.createTenant()];
    const { tenantCache } = arauto.server.context;
    const current = tenantCache.current.bind(tenantCache);
    const reading = vi.spyOn(tenantCache, 'current');
    onTestFinished(() => reading.mockRestore());
    const answers = [];
    const release = await new Promise((stalled) => {
      reading.mockImplementationOnce((key) => new Promise(stalled).then(() => current(key)));
      answers.push(busy.test('GET', '/v1/account'));
    });
    const leaving = await sending(requestOf('GET /v1/account', busy.keys.test));
    answers.push(busy.test('GET', '/v1/account'));
    await ok(busy.live('GET', '/v1/account'));
    await ok(other.test('GET', '/v1/account'));
    leaving.destroy();
    await ok(other.test('GET', '/v1/account'));
    expect(reading).toHaveBeenCalledTimes(4);
    release();
    await Promise.all(answers.map(ok));
    expect(reading).toHaveBeenCalledTimes(5);
  });

  it('are held open by `wait` up to a limit for each tenant, and hold no turn meanwhile', async () => {
    const [busy, other] = [await arauto.createTenant(), await arauto.createTenant()];
    const wait = (tenant) => ok(tenant.live('GET', '/v1/webhooks/feed?wait=30'));
    for (const tenant of [busy, other]) {
      const waits = [wait(tenant), wait(tenant), wait(tenant)];
      expect((await Promise.race(waits)).data).toEqual([]);
      await tenant.stats();
      await tenant.publish('kyc.approved', { id: 'k1' });
      expect((await Promise.all(waits)).map(({ data }) => data.length).sort()).toEqual([0, 1, 1]);
    }
  });
});

describe('heavy work', () => {
  it("runs one request at a time for each tenant, and leaves another tenant's alone", async () => {
    const [busy, other] = [await arauto.createTenant(), await arauto.createTenant()];
    const { publisher } = arauto.server.context;
    const submit = publisher.submit.bind(publisher);
    const submitting = vi.spyOn(publisher, 'submit');
    onTestFinished(() => submitting.mockRestore());
    const charge = (tenant) => ok(tenant.test('POST', '/v1/sandbox/charges', { amount: 100 }));
    const answers = [];
    const release = await new Promise((stalled) => {
      submitting.mockImplementationOnce((...command) => new Promise(stalled).then(() => submit(...command)));
      answers.push(charge(busy), charge(busy), charge(busy));
    });
    await charge(other);
    expect(submitting).toHaveBeenCalledTimes(2);
    release();
    await Promise.all(answers);
  });
});

describe('a client with no key', () => {
  it('gets 404 for a missing route before it sends its body', async () => {
    expect(await firstBytes(await sending(requestOf('POST /missing', '', 'Content-Length: 1000000')))).toMatch(
      /^HTTP\/1.1 404/,
    );
  });

  it('can use its connection again after a chunked body that nothing wanted', async () => {
    const chunked = (line) =>
      `${requestOf(line, '', 'Transfer-Encoding: chunked')}${chunkOf('x'.repeat(200_000))}0\r\n\r\n`;
    const last = requestOf('GET /docs/yaml', '', 'Connection: close');
    const text = await textOf(
      await sending(chunked('GET /healthz') + chunked('GET /missing') + chunked('POST /missing') + last),
    );
    expect(text.match(/(?<=HTTP\/1.1 )\d+/g).join()).toBe('200,404,404,200');
    expect(text).toContain('\nopenapi: 3.1');
  });

  it('has its pipelined requests answered in order, up to a limit', async () => {
    const paths = ['/healthz', '/missing', '/docs/static/index.css', '/readyz', '/healthz', '/healthz', '/healthz'];
    const text = await textOf(await sending(paths.map((path) => requestOf(`GET ${path}`, '')).join('')));
    expect(text.match(/(?<=HTTP\/1.1 )\d+/g).join()).toBe('200,404,200,200,200,429');
    expect(text).toContain('limit of 4 pipelined requests');
  });

  it.each([4, 300])('leaves no file open when it pipelines %i requests and closes', async (count) => {
    const openFiles = () =>
      readdirSync('/proc/self/fd').filter((fd) => {
        try {
          return readlinkSync(`/proc/self/fd/${fd}`).includes('swagger-ui');
        } catch {
          return false; // It has just been closed.
        }
      }).length;
    const socket = await sending(requestOf('GET /docs/static/swagger-ui-bundle.js', '').repeat(count));
    socket.on('error', () => {});
    await new Promise((resolve) => socket.once('data', resolve).once('close', resolve));
    socket.destroy();
    await ok(arauto.admin('GET', '/readyz'));
    await expect.poll(openFiles).toBe(0);
  });
});

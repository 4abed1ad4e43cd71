import { once } from 'node:events';
import { connect } from 'node:net';
import { networkInterfaces } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ok } from '../support/arauto.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { merchantAt, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const hasIpv6 = Object.values(networkInterfaces()).some((list) => list.some(({ address }) => address === '::1'));
const ADDRESSES = {
  'shop.example': ['127.0.0.1'],
  'xn--ao-siap.example': ['127.0.0.1'],
  'both.example': ['::1', '127.0.0.1'],
  'mapped.example': ['::ffff:127.0.0.1'],
  'empty.example': [],
};
const stalled = [];

async function resolve(name) {
  if (name.startsWith('stalled')) await new Promise((release) => stalled.push(release));
  if (ADDRESSES[name]) return ADDRESSES[name];
  throw Object.assign(new Error('No such name'), { code: 'ENOTFOUND' });
}

const at = (receiver, host) => receiver.url.replace('127.0.0.1', host);

/** A receiver whose thread is blocked and whose backlog is full, so that a connection waits until `release`. */
async function startCloggedReceiver() {
  const gate = new Int32Array(new SharedArrayBuffer(4));
  const source = `const { parentPort, workerData } = require('node:worker_threads');
    const server = require('node:http').createServer((request, response) => response.end());
    server.listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
      parentPort.postMessage(server.address().port);
      Atomics.wait(workerData, 0, 0);
    });`;
  const worker = new Worker(source, { eval: true, workerData: gate });
  const [port] = await once(worker, 'message');
  const fillers = [1, 2, 3].map(() => connect(port, '127.0.0.1').on('error', () => {}));
  await once(fillers[0], 'connect');
  onTestFinished(async () => {
    for (const filler of fillers) filler.destroy();
    await worker.terminate();
  });
  const release = () => {
    Atomics.store(gate, 0, 1);
    Atomics.notify(gate, 0);
  };
  return { port, release };
}

onBothDatabases("an endpoint's URL", (database) => {
  const arauto = suiteServer({ database, resolve });

  async function deliverTo(url) {
    const merchant = await merchantAt(arauto, url);
    await merchant.pay();
    return { merchant, delivery: await merchant.lastDelivery() };
  }

  it('gives its credentials as Basic authentication, and its password to nobody else', async () => {
    const receiver = await startReceiver(500);
    const url = at(receiver, 'shop:p%40ssw0rd@127.0.0.1');
    const { merchant, delivery } = await deliverTo(url);
    await merchant.publish('charge.paid', { id: 'ch_own_url', amount: 1, webhook_url: url });
    const ofPayment = await merchant.lastDelivery();
    const basic = btoa('shop:p@ssw0rd');
    expect(receiver.requests.map(({ headers }) => headers.authorization)).toEqual([`Basic ${basic}`, `Basic ${basic}`]);
    const shown = JSON.stringify([
      [merchant.endpoint, delivery, ofPayment, await merchant.deliveries(), arauto.logs],
      await ok(merchant.live('GET', '/v1/webhooks/endpoints')),
      await ok(merchant.live('GET', '/v1/charges/ch_own_url')),
      await ok(arauto.admin('GET', `/admin/v1/tenants/${merchant.id}/timeline?q=ch_own_url`)),
    ]);
    expect(shown).toContain('shop:***@');
    expect(shown).not.toMatch(new RegExp(`ssw0rd|${basic}`));
  });

  it.each([
    ["/a/../b//c?x=%7e&y=a+b&z='q'&x", "/a/../b//c?x=%7e&y=a+b&z='q'&x"],
    ['?token=a/b#part', '/?token=a/b'],
    ['/ação e reação?q=é', '/a%C3%A7%C3%A3o%20e%20rea%C3%A7%C3%A3o?q=%C3%A9'],
  ])('is requested as saved: %s', async (typed, requested) => {
    const receiver = await startReceiver();
    await deliverTo(new URL(receiver.url).origin + typed);
    expect(receiver.requests.map(({ url }) => url)).toEqual([requested]);
  });

  it('may have an accented host name', async () => {
    const receiver = await startReceiver();
    await deliverTo(at(receiver, 'AÇÃO.example'));
    expect(receiver.requests[0].headers.host).toMatch(/^xn--ao-siap\.example:\d+$/);
  });

  it.runIf(hasIpv6)('may be at [::1]', async () => {
    const receiver = await startReceiver(200, { host: '::1' });
    expect((await deliverTo(receiver.url)).delivery.status).toBe('DELIVERED');
  });

  it.each(['unknown.example', 'empty.example'])('fails with the name when it is %s', async (name) => {
    const { delivery } = await deliverTo(`https://${name}/hooks`);
    expect(delivery).toMatchObject({ lastErrorCode: 'DNS_FAILURE', lastError: expect.stringContaining(name) });
  });

  it('is not delayed by twenty names whose lookups stall', async () => {
    const stuck = await merchantAt(arauto, 'https://stalled.example', { events: ['charge.paid'] });
    for (let name = 1; name < 20; name++) await stuck.addEndpoint(`https://stalled${name}.example`, ['charge.paid']);
    await stuck.pay();
    await expect.poll(() => stalled.length, { timeout: 60_000 }).toBe(20);
    const receiver = await startReceiver();
    await (await merchantAt(arauto, at(receiver, 'shop.example'))).pay();
    await receiver.received(1);
    expect(await stuck.stats()).toMatchObject({ PROCESSING: 20 });
    for (const release of stalled.splice(0)) release();
    await arauto.idle();
  });
});

describe('connecting', () => {
  const arauto = suiteServer({ resolve });

  it('waits for a slow IPv4 address when the IPv6 one is dead', async () => {
    const { port, release } = await startCloggedReceiver();
    const merchant = await merchantAt(arauto, `http://both.example:${port}`);
    await merchant.pay();
    // Real time: Node's own timer decides when it gives an address up.
    await sleep(400);
    release();
    expect(await merchant.lastDelivery()).toMatchObject({ status: 'DELIVERED', attempts: 1 });
  });

  it.each([
    ['no range is allowed any more', { allowTargets: [] }],
    ['http is no longer allowed', { allowHttp: false }],
  ])('is refused for a saved URL when %s', async (_, tighter) => {
    const receiver = await startReceiver();
    const location = await locationForTest('sqlite');
    const before = await startForTest({ location, paused: true });
    const tenant = await before.createTenant();
    for (const host of ['127.0.0.1', 'shop.example', 'mapped.example'])
      await tenant.addEndpoint(at(receiver, host), ['charge.paid']);
    await tenant.publish('charge.paid', { id: 'ch_1', amount: 1 });
    await before.stop();
    const after = await startForTest({ location, resolve, ...tighter });
    await after.idle();
    const { data } = await ok(
      after.admin('GET', '/v1/webhooks/deliveries', undefined, { 'x-arauto-tenant': tenant.id }),
    );
    expect(data.map(({ lastErrorCode }) => lastErrorCode)).toEqual(Array(3).fill('TARGET_NOT_ALLOWED'));
    expect(receiver.requests).toEqual([]);
  });
});

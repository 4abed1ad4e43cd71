import { expect, it } from 'vitest';
import { ADMIN_KEY, clientOf, ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { loadForTest, locationForTest, startForTest } from '../support/for-test.js';
import { until } from '../support/load.js';
import { BIN } from '../support/process.js';
import { describeWith, onBothDatabases, POSTGRES } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const STORY = ['charge.created', 'charge.paid', 'charge.refunded'];

const storyOf = (tenant, id) =>
  STORY.map((type) => ({
    tenant,
    type,
    data: { id, amount: 1000, ...(type === 'charge.refunded' && { refund: { id: 'rf_1', amount: 1 } }) },
  }));

const chargeOf = ({ body }) => /"(ch_\d+)"/.exec(body)[1];

async function shopAt(url, endpoints) {
  const admin = clientOf(url, ADMIN_KEY);
  const { id, keys } = await ok(admin('POST', '/admin/v1/tenants', { name: 'Loja' }));
  const live = clientOf(url, keys.live);
  for (const endpoint of endpoints) await ok(live('POST', '/v1/webhooks/endpoints', { events: STORY, ...endpoint }));
  return { id, live, stats: () => ok(live('GET', '/v1/webhooks/stats')) };
}

const publish = (url, events) => ok(clientOf(url, ADMIN_KEY)('POST', '/admin/v1/events/batch', { events }));

describeWith(POSTGRES, 'two servers', () => {
  it('keep to one rateLimit and to the order of each payment', async () => {
    const location = await locationForTest('postgres');
    const clock = new TestClock();
    const servers = [await startForTest({ location, clock }), await startForTest({ location, clock })];
    const times = [];
    const receiver = await startReceiver((response) => {
      times.push(clock.now());
      response.end();
    });
    const shop = await shopAt(servers[0].url, [{ url: receiver.url, rateLimit: 20, ordered: true }]);
    const ids = Array.from({ length: 18 }, (_, at) => `ch_${at}`);
    await Promise.all(ids.map((id, at) => publish(servers[at % 2].url, storyOf(shop.id, id))));
    const { requests } = receiver;
    // A hint may wake a server that was just seen idle, so a step is shorter than the time that a request has to leave.
    await until(async () => {
      await Promise.all(servers.map(({ idle }) => idle()));
      clock.advance(200);
      return requests.length >= 54;
    });
    for (const id of ids)
      expect(requests.filter((each) => chargeOf(each) === id).map(({ json }) => json.type)).toEqual(STORY);
    expect(Math.min(...times.slice(20).map((time, at) => time - times[at]))).toBeGreaterThanOrEqual(1000);
  });
});

onBothDatabases('a server that is killed in mid-POST', (database) => {
  it("leaves its requests counted, and a payment's events in order", async () => {
    const location = await locationForTest(database);
    const [limited, ordered] = [await startReceiver(() => {}), await startReceiver(() => {})];
    const server = await loadForTest().spawn(location);
    const shop = await shopAt(server.url, [
      { url: limited.url, rateLimit: 1 },
      { url: ordered.url, ordered: true },
    ]);
    const clock = new TestClock();
    await publish(server.url, storyOf(shop.id, 'ch_1'));
    await Promise.all([limited.received(1), ordered.received(1)]);
    await server.stop('SIGKILL');
    const before = limited.requests.length;
    limited.answer = 200;
    ordered.answer = 200;

    const arauto = await startForTest({ location, clock });
    await arauto.advance(900);
    expect(limited.requests).toHaveLength(before);
    for (const ms of [60_000, 1000, 1000, 1000]) await arauto.advance(ms);
    expect(limited.requests).toHaveLength(before + 3);
    expect(ordered.requests.map(({ json }) => json.type)).toEqual(['charge.created', ...STORY]);
  });
});

it.runIf(process.platform === 'linux')('fits its requests into a low limit on open files', async () => {
  const receiver = await startReceiver((response) => setTimeout(() => response.end(), 300));
  const command = ['sh', '-c', 'ulimit -n 512 && exec "$@"', 'sh', process.execPath, BIN];
  const server = await loadForTest().spawn(await locationForTest('sqlite'), [], { command });
  const shop = await shopAt(server.url, Array(25).fill({ url: receiver.url }));
  await publish(server.url, Array.from({ length: 10 }, (_, at) => storyOf(shop.id, `ch_${at}`)).flat());
  await until(async () => (await shop.stats()).DELIVERED === 750);
  expect(receiver.requests).toHaveLength(750);
  expect(server.lines.filter((line) => /EMFILE|"level":50|"failure"/.test(line))).toEqual([]);
});

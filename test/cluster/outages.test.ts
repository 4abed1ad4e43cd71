import pg from 'pg';
import { expect, it, onTestFinished, vi } from 'vitest';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { until } from '../support/load.js';
import { startPostgres } from '../support/postgres-server.js';
import { describeWith, POSTGRES } from '../support/programs.js';
import { startProxy } from '../support/proxy.js';
import { startReceiver } from '../support/receiver.js';

const charge = (number) => ({ id: `ch_${number}`, amount: 1990 });

async function merchantOn(arauto, answer) {
  const receiver = await startReceiver(answer);
  const tenant = await arauto.createTenant();
  await tenant.addEndpoint(receiver.url, ['charge.paid']);
  return { receiver, tenant };
}

async function proxyFor({ databaseUrl }) {
  const proxy = await startProxy(databaseUrl);
  onTestFinished(proxy.close);
  return proxy;
}

describeWith(POSTGRES, 'trouble with PostgreSQL', () => {
  it('answers 503 while it restarts, and then records what was in flight and goes on', async () => {
    const postgres = await startPostgres({ fsync: 'off' });
    onTestFinished(postgres.stop);
    const arauto = await startForTest({ location: { databaseUrl: postgres.url }, clock: new TestClock() });
    const held = [];
    const { receiver, tenant } = await merchantOn(arauto, (response) => held.push(response));
    await tenant.publish('charge.paid', charge(1));
    await receiver.received(1);

    await postgres.halt();
    receiver.answer = 200;
    held[0].end();
    await arauto.advance(1000);
    const refused = await tenant.report('charge.paid', charge(2));
    expect([refused.status, refused.body.code]).toEqual([503, 'STORE_UNAVAILABLE']);
    expect(refused.headers.get('retry-after')).toBe('1');
    const statusOf = async (path) => (await arauto.admin('GET', path)).status;
    expect(await Promise.all(['/readyz', '/healthz', '/metrics'].map(statusOf))).toEqual([503, 200, 200]);

    await postgres.start();
    expect((await tenant.publish('charge.paid', charge(2))).outcome).toBe('published');
    await arauto.advance(1000);
    expect(await statusOf('/readyz')).toBe(200);
    expect(await tenant.stats()).toMatchObject({ DELIVERED: 2, total: 2 });
    expect(receiver.requests).toHaveLength(2);
  });

  it('finds work by polling when its listening connection dies silently, and then listens again', async () => {
    // The connection's heartbeat is not on the passed-in clock.
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => vi.useRealTimers());
    const location = await locationForTest('postgres');
    const proxy = await proxyFor(location);
    const api = await startForTest({ location, role: 'api', clock: new TestClock() });
    const clock = new TestClock();
    const worker = await startForTest({ location: { databaseUrl: proxy.url }, role: 'worker', clock });
    const { receiver, tenant } = await merchantOn(api);
    expect(await until(() => proxy.countListeners() === 1)).toBe(true);

    proxy.silenceListeners();
    await tenant.publish('charge.paid', charge(1));
    await worker.idle();
    expect(receiver.requests).toHaveLength(0);
    await worker.advance(1000);
    expect(receiver.requests).toHaveLength(1);

    // One heartbeat finds it dead, and the next replaces it.
    for (const listeners of [0, 1]) {
      vi.runOnlyPendingTimers();
      expect(await until(() => proxy.countListeners() === listeners)).toBe(true);
    }
    // The worker's clock stands still, so only a notification can wake it.
    let number = 1;
    while (receiver.requests.length === 1) await tenant.publish('charge.paid', charge(++number));
    expect(receiver.requests[1].json.type).toBe('charge.paid');
  });

  it('goes on delivering beside a long transaction, and leaves nothing that vacuum cannot clear', async () => {
    const location = await locationForTest('postgres');
    const arauto = await startForTest({ location, clock: new TestClock() });
    const { receiver, tenant } = await merchantOn(arauto);
    const [report, upkeep] = [new pg.Client(location.databaseUrl), new pg.Client(location.databaseUrl)];
    for (const client of [report, upkeep]) {
      await client.connect();
      onTestFinished(() => client.end());
    }
    const deliver = async (first) => {
      const events = Array.from({ length: 300 }, (_, at) => charge(first + at));
      const body = { events: events.map((data) => ({ tenant: tenant.id, type: 'charge.paid', data })) };
      await arauto.admin('POST', '/admin/v1/events/batch', body);
      await arauto.advance(1000);
    };
    const queueBytesAfterVacuum = async () => {
      await upkeep.query('VACUUM (TRUNCATE) queue');
      return Number((await upkeep.query(`SELECT pg_relation_size('queue') AS bytes`)).rows[0].bytes);
    };

    await report.query('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM deliveries');
    await deliver(0);
    expect(receiver.requests).toHaveLength(300);
    expect(await queueBytesAfterVacuum()).toBeGreaterThan(0);

    await report.query('COMMIT');
    // Other suites' transactions on the same PostgreSQL can hold vacuum back for a moment.
    expect(await until(async () => (await queueBytesAfterVacuum()) === 0)).toBe(true);
    await deliver(300);
    expect(await tenant.stats()).toMatchObject({ DELIVERED: 600, total: 600 });
  });
});

import { expect, it } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { loadForTest, locationForTest, startForTest } from '../support/for-test.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

/** Longer than any built-in brand's lease. */
const PAST_A_LEASE_MS = 60_000;

onBothDatabases('a server that is killed', (database) => {
  /** SQLite's sole server takes its claims back at once. On PostgreSQL they return when their leases end. */
  async function restart(location) {
    const arauto = await startForTest({ location, clock: new TestClock() });
    await (database === 'postgres' ? arauto.advance(PAST_A_LEASE_MS) : arauto.idle());
    return arauto;
  }

  it('delivers every report that got 202, after a restart', async () => {
    const location = await locationForTest(database);
    const load = loadForTest();
    const server = await load.spawn(location);
    await load.start(server.url);
    await load.more(100);
    await load.hold();
    await load.more(100);
    await server.stop('SIGKILL');
    await load.stop();
    const { lost: owed } = load.tally();
    load.release();

    const arauto = await restart(location);
    expect(owed).toBeGreaterThan(0);
    expect(load.tally().lost).toBe(0);
    const { stats } = (await arauto.admin('GET', '/admin/v1/overview')).body;
    expect(stats).toMatchObject({ DELIVERED: load.tally().delivered, total: load.tally().delivered });
  });

  it('sends a delivery that was in mid-POST again, with the same id and bytes', async () => {
    const location = await locationForTest(database);
    const receiver = await startReceiver(() => {});
    const paused = await startForTest({ location, paused: true });
    const tenant = await paused.createTenant();
    await tenant.addEndpoint(receiver.url, ['charge.paid']);
    await tenant.publish('charge.paid', { id: 'ch_1', amount: 1990 });
    await paused.stop();
    const server = await loadForTest().spawn(location);
    await receiver.received(1);
    await server.stop('SIGKILL');
    receiver.answer = 200;

    const arauto = await restart(location);
    const { body } = await arauto.admin('GET', '/v1/webhooks/deliveries', undefined, { 'x-arauto-tenant': tenant.id });
    expect(body.data).toMatchObject([{ status: 'DELIVERED', attempts: 1 }]);
    const sent = receiver.requests.map(({ headers, body }) => [headers['x-moonip-delivery-id'], body]);
    expect(sent).toEqual(Array(2).fill([body.data[0].id, receiver.requests[0].body]));
  });
});

it("applies an endpoint change to the claims that SQLite's server takes back, even while nothing is sent", async () => {
  const location = await locationForTest('sqlite');
  const receiver = await startReceiver(() => {});
  const first = await startForTest({ location, paused: true });
  const tenant = await first.createTenant();
  const endpoint = await tenant.addEndpoint(receiver.url, ['charge.paid']);
  await tenant.publish('charge.paid', { id: 'ch_1', amount: 1990 });
  await first.stop();
  const server = await loadForTest().spawn(location);
  await receiver.received(1);
  await ok(clientOf(server.url, tenant.keys.live)('DELETE', `/v1/webhooks/endpoints/${endpoint.id}`));
  await server.stop('SIGKILL');

  const second = await startForTest({ location, paused: true });
  const { data } = await ok(clientOf(second.url, tenant.keys.live)('GET', '/v1/webhooks/deliveries'));
  expect(data).toMatchObject([{ status: 'CANCELLED', cancelReason: 'ENDPOINT_DELETED' }]);
});

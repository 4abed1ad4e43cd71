import { expect, it } from 'vitest';
import { LEASE_MARGIN_MS } from '../../src/delivery/claimer.js';
import { ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { describeWith, POSTGRES } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const LEASE_MS = 30_000 + LEASE_MARGIN_MS;

describeWith(POSTGRES, 'a server that is paused past its lease', () => {
  it.each([
    { late: 500, newer: 200, status: 'DELIVERED' },
    { late: 200, newer: 500, status: 'FAILED' },
  ])('does not put its late $late over the newer $newer', async ({ late, newer, status }) => {
    const location = await locationForTest('postgres');
    const held = [];
    const receiver = await startReceiver((response) => held.push(response));
    // Its clock stands still, so it notices nothing while the other's runs on.
    const clock = new TestClock();
    const sleeper = await startForTest({ location, clock });
    const tenant = await sleeper.createTenant();
    await tenant.addEndpoint(receiver.url, ['charge.paid']);
    await tenant.publish('charge.paid', { id: 'ch_1', amount: 1990 });
    await receiver.received(1);
    receiver.answer = newer;

    const other = await startForTest({ location, clock: new TestClock(clock.now()) });
    await other.advance(LEASE_MS - 1000);
    expect(receiver.requests).toHaveLength(1);
    await other.advance(1000);
    expect(receiver.requests).toHaveLength(2);
    held[0].writeHead(late).end();
    await sleeper.idle();

    const [{ id }] = await tenant.deliveries();
    const delivery = await ok(tenant.live('GET', `/v1/webhooks/deliveries/${id}`));
    expect(delivery).toMatchObject({ status, attempts: 1, logs: [{ statusCode: newer }] });
    expect(await tenant.stats()).toMatchObject({ [status]: 1, PROCESSING: 0, total: 1 });
  });
});

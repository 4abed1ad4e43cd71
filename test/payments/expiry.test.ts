import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { ok, removeLocation, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { startForTest } from '../support/for-test.js';
import { feedOf, sharedArauto, typesOf } from '../support/payments.js';
import { describeWith, onBothDatabases, POSTGRES } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const expiring = (clock, ms, id = 'ch_1') => ({
  id,
  amount: 100,
  expires_at: new Date(clock.now() + ms).toISOString(),
});

onBothDatabases('expiry', (database) => {
  const arauto = sharedArauto(database);

  it('is reported when expires_at passes, in one POST for each endpoint', async () => {
    const [tenant, receiver] = await Promise.all([arauto.createTenant(), startReceiver()]);
    await tenant.addEndpoint(`${receiver.url}/both`, ['charge.expired', 'charge.failed']);
    await tenant.addEndpoint(`${receiver.url}/failed`, ['charge.failed']);
    const charge = expiring(arauto.clock, 60_000);
    await tenant.publish('charge.created', charge);
    await arauto.advance(59_000);
    expect(receiver.requests).toEqual([]);
    await arauto.advance(5000);
    const { outcome, events } = await tenant.publish('charge.expired', charge);
    expect(outcome).toBe('duplicate');
    await arauto.advance(5000);
    const same = { id: events[0].id, created_at: charge.expires_at, data: { object: { status: 'expired' } } };
    expect(receiver.requests.toSorted((a, b) => a.url.localeCompare(b.url)).map(({ json }) => json)).toMatchObject([
      { ...same, type: 'charge.expired' },
      { ...same, type: 'charge.failed' },
    ]);
    expect((await tenant.publish('charge.paid', charge)).outcome).toBe('published');
  });

  it('goes on past a whole batch of charges that cannot be read', async () => {
    const clock = new TestClock();
    const arauto = await startForTest({ database, clock });
    const [broken, tenant] = [await arauto.createTenant(), await arauto.createTenant()];
    const events = Array.from({ length: 500 }, (_, at) => ({
      tenant: broken.id,
      type: 'charge.created',
      data: expiring(clock, 1000, `broken_${at}`),
    }));
    await ok(arauto.admin('POST', '/admin/v1/events/batch', { events }));
    await tenant.publish('charge.created', expiring(clock, 2000));
    const damage = sql`UPDATE resources SET record = 'damaged' WHERE id LIKE 'broken%'`;
    await arauto.server.context.store.write((transaction) => transaction.all(damage));
    await arauto.advance(3000);
    expect((await ok(tenant.live('GET', '/v1/charges/ch_1'))).status).toBe('expired');
  });

  it('spares a charge that is paid, extended or silent', async () => {
    const tenant = await arauto.createTenant();
    for (const id of ['paid', 'extended']) await tenant.publish('charge.created', expiring(arauto.clock, 1000, id));
    await tenant.publish('charge.paid', { id: 'paid' });
    await tenant.publish('charge.created', expiring(arauto.clock, 9000, 'extended'));
    for (const silent of [true, false])
      await tenant.publish('charge.created', expiring(arauto.clock, 1000, 'silent'), { silent });
    await arauto.advance(5000);
    expect(await typesOf(tenant.live)).toEqual(['charge.created', 'charge.created', 'charge.paid']);
    await arauto.advance(5000);
    expect((await feedOf(tenant.live)).slice(3)).toMatchObject([{ payload: { data: { object: { id: 'extended' } } } }]);
  });

  it('waits while the server is paused', async () => {
    const clock = new TestClock();
    const paused = await startArauto({ database, clock, paused: true });
    const tenant = await paused.createTenant();
    await tenant.publish('charge.created', expiring(clock, 1000));
    await paused.advance(5000);
    expect((await ok(tenant.live('GET', '/v1/charges/ch_1'))).status).toBe('pending');
    await paused.stop({ keep: true });
    const resumed = await startArauto({ location: paused.location, clock });
    onTestFinished(() => resumed.stop().then(() => removeLocation(paused.location)));
    await resumed.idle();
    expect(await resumed.sql('SELECT status FROM resources')).toEqual([{ status: 'expired' }]);
  });
});

describeWith(POSTGRES, 'expiry on two servers', () => {
  const first = sharedArauto('postgres');

  it('happens once', async () => {
    const second = await startArauto({ location: first.location, clock: first.clock });
    onTestFinished(() => second.stop());
    const tenant = await first.createTenant();
    await Promise.all(
      Array.from({ length: 40 }, (_, at) => tenant.publish('charge.created', expiring(first.clock, 1000, `ch_${at}`))),
    );
    await second.idle();
    await first.advance(2000);
    await second.idle();
    expect((await typesOf(tenant.live)).slice(40)).toEqual(Array(40).fill('charge.expired'));
    expect(second.logs.filter((line) => JSON.parse(line).level >= 50)).toEqual([]);
  });
});

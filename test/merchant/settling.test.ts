import { expect, it, onTestFinished } from 'vitest';
import { clientOf, ok, removeLocation, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { onBothDatabases } from '../support/programs.js';
import { API, eventsAt, openShop, PAID, withArauto } from './shop.js';

withArauto('a queue too large for one transaction', (arauto) => {
  it('shows `settling`, and sends nothing to the old endpoint meanwhile', async () => {
    const shop = await arauto.shop();
    const old = await shop.listen();
    await shop.setStatus('SUSPENDED');
    await shop.payMany(1000);
    const heir = await shop.listen();
    expect((await shop.change(old, { status: 'INACTIVE' })).settling).toBe(false);
    await shop.payMany(50);
    expect((await shop.change(heir, { status: 'INACTIVE' })).settling).toBe(true);
    expect((await shop.get(`/endpoints/${heir.id}`)).settling).toBe(true);
    expect(await shop.get('/stats')).toMatchObject({ PENDING: 50, CANCELLED: 2000 });
    await shop.setStatus('ACTIVE');
    await arauto.advance(1000);
    expect((await shop.get(`/endpoints/${heir.id}`)).settling).toBe(false);
    expect([await shop.stats(), old.requests, heir.requests]).toMatchObject([{ PENDING: 0, CANCELLED: 2050 }, [], []]);
  });

  it('takes fewer at a time when the tenant has many endpoints, and so does a bulk replay', async () => {
    const shop = await arauto.shop();
    const old = await shop.listen();
    await shop.setStatus('SUSPENDED');
    await shop.payMany(450);
    for (let count = 1; count < 50; count++) await shop.post('/endpoints', { url: old.url, events: ['payout.paid'] });
    expect((await shop.change(old, { status: 'INACTIVE' })).settling).toBe(true);
    expect(await shop.get('/stats')).toMatchObject({ PENDING: 50, CANCELLED: 400 });
    await arauto.advance(1000);
    await shop.change(old, { status: 'ACTIVE' });
    const replay = (cursor) => shop.post('/deliveries/replay-bulk', { limit: 500, cursor });
    const first = await replay();
    expect([first.replayed, await replay(first.nextCursor)]).toEqual([
      400,
      { replayed: 50, skipped: 0, nextCursor: null },
    ]);
  });

  it('adopts more than 1,000 FAILED deliveries', async () => {
    const shop = await arauto.shop();
    await shop.listen(500);
    const eventIds = await shop.payMany(1010);
    await arauto.idle();
    const heir = await shop.listen();
    expect(heir.settling).toBe(true);
    await arauto.advance(1000);
    expect(eventsAt(heir).sort()).toEqual(eventIds.sort());
    expect(await shop.stats()).toMatchObject({ DELIVERED: 1010, CANCELLED: 1010, total: 2020 });
  });
});

onBothDatabases('deleting an endpoint with a large queue', (database) => {
  it('answers before the move is done, serves others, and finishes after a restart', async () => {
    const clock = new TestClock();
    const first = await startArauto({ database, clock });
    onTestFinished(() => removeLocation(first.location));
    onTestFinished(() => first.stop({ keep: true }));
    const [shop, other] = [await openShop(first), await openShop(first)];
    const [doomed, neighbour] = [await shop.listen(), await other.listen()];
    await shop.setStatus('SUSPENDED');
    const eventIds = await shop.payMany(2500);
    const heir = await shop.importEndpoint(200, PAID);

    expect(await shop.remove(doomed)).toEqual({ id: doomed.id, deleted: true, settling: true });
    const eventId = await other.pay();
    await first.idle();
    expect(eventsAt(neighbour)).toEqual([eventId]);
    expect(await shop.get('/stats')).toMatchObject({ PENDING: 2500, CANCELLED: 1000 });
    await first.stop({ keep: true });

    const second = await startArauto({ location: first.location, clock });
    onTestFinished(() => second.stop());
    await second.idle();
    await ok(second.admin('PATCH', `/admin/v1/tenants/${shop.id}`, { status: 'ACTIVE' }));
    const stats = () => ok(clientOf(second.url, shop.keys.live)('GET', `${API}/stats`));
    expect((await stats()).CANCELLED).toBe(2500);
    await second.advance(1000);
    expect([doomed.requests, eventsAt(heir).sort()]).toEqual([[], eventIds.sort()]);
    expect(await stats()).toMatchObject({ DELIVERED: 2500, total: 5000 });
  });
});

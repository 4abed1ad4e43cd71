import { expect, it } from 'vitest';
import { API, deliveriesAt, eventsAt, heldAnswer, PAID, refused, withArauto } from './shop.js';

const BULK = '/deliveries/replay-bulk';
const config = { brands: { once: { dialect: 'moonip', name: 'Moonip', retryDelaysSeconds: [] } } };

withArauto(
  'replay',
  (arauto) => {
    const replaying = (shop, { id }) => shop.live('POST', `${API}/deliveries/${id}/replay`);

    /** A tenant whose receiver refused `count` events, and is well again. The brand `once` makes them CANCELLED. */
    async function afterOutage(count, brand = 'once') {
      const shop = await arauto.shop({ brand });
      const endpoint = await shop.listen(500);
      const eventIds = await shop.payMany(count);
      await arauto.idle();
      endpoint.answer = 200;
      endpoint.requests.length = 0;
      return { shop, endpoint, eventIds, deliveries: (await shop.sentTo(endpoint)).reverse() };
    }

    it('takes every payment that its q matches, not only the newest hundred', async () => {
      const shop = await arauto.shop({ id: 'stores', brand: 'once' });
      await shop.listen(500);
      const events = Array.from({ length: 240 }, (_, at) => ({
        tenant: 'stores',
        type: 'charge.paid',
        data: { id: `ch_${at}`, amount: 100, metadata: { store: at < 230 ? 'north' : 'south' } },
      }));
      await arauto.admin('POST', '/admin/v1/events/batch', { events });
      await arauto.idle();
      const { body } = await shop.live('POST', `${API}/replays`, { q: 'north', dryRun: true });
      expect(body.total).toBe(230);
    });

    it('waits 2^n seconds after failure n, gives up after 15 attempts, and can still replay', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(500);
      await shop.pay();
      for (let failure = 1; failure < 15; failure++) {
        await arauto.idle();
        const [{ attempts, nextRetryAt }] = await shop.deliveries();
        const waitMs = Date.parse(nextRetryAt) - arauto.clock.now();
        expect(attempts).toBe(failure);
        expect(waitMs).toBeGreaterThanOrEqual(2 ** failure * 1000);
        expect(waitMs).toBeLessThanOrEqual(2 ** failure * 1100 + 1);
        await arauto.advance(waitMs);
      }
      const [delivery] = await shop.deliveries();
      expect(delivery).toMatchObject({ status: 'CANCELLED', attempts: 15, exhausted: true, cancelReason: null });
      endpoint.answer = 200;
      const { body } = await replaying(shop, delivery);
      expect(body).toMatchObject({ id: delivery.id, status: 'PENDING', attempts: 0, exhausted: false });
      await arauto.idle();
      expect(deliveriesAt(endpoint)).toEqual(Array(16).fill(delivery.id));
      expect((await shop.read(delivery)).logs.map(({ statusCode }) => statusCode)).toEqual([
        ...Array(15).fill(500),
        200,
      ]);
    });

    it('sends a FAILED delivery at once, and only once when asked twice', async () => {
      const { shop, endpoint, deliveries } = await afterOutage(1, 'moonip');
      const answers = await Promise.all([replaying(shop, deliveries[0]), replaying(shop, deliveries[0])]);
      await arauto.advance(60_000);
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 400]);
      expect(deliveriesAt(endpoint)).toEqual([deliveries[0].id]);
    });

    it('refuses what is in flight or delivered, and a bulk replay skips what is in flight', async () => {
      const shop = await arauto.shop();
      const { answer, release } = heldAnswer();
      const endpoint = await shop.listen(answer);
      await shop.pay();
      await endpoint.received(1);
      const [delivery] = await shop.deliveries();
      await refused(replaying(shop, delivery), 400, 'NOT_REPLAYABLE');
      expect(await shop.post(BULK, { status: 'PROCESSING' })).toEqual({ replayed: 0, skipped: 1, nextCursor: null });
      release(200);
      await arauto.idle();
      await refused(replaying(shop, delivery), 400, 'NOT_REPLAYABLE');
      expect(endpoint.requests).toHaveLength(1);
    });

    it('goes to every subscriber under a new id when its own endpoint is gone, and needs one', async () => {
      const { shop, endpoint, eventIds, deliveries } = await afterOutage(1);
      await shop.remove(endpoint);
      await refused(replaying(shop, deliveries[0]), 400, 'NOWHERE_TO_REPLAY');
      const heirs = [await shop.listen(), await shop.listen()];
      const { body } = await replaying(shop, deliveries[0]);
      await arauto.idle();
      expect(heirs.map(eventsAt)).toEqual([eventIds, eventIds]);
      expect(deliveriesAt(heirs[0])).toEqual([body.id]);
      expect((await shop.read(deliveries[0])).supersededById).toBe(body.id);
      await refused(replaying(shop, deliveries[0]), 400, 'NOWHERE_TO_REPLAY');
    });

    it('gives a superseded delivery back to its endpoint, in bulk only with endpointId', async () => {
      const { shop, endpoint, deliveries } = await afterOutage(2, 'moonip');
      const heir = await shop.listen();
      await arauto.idle();
      expect((await shop.post(BULK)).replayed).toBe(0);
      expect((await replaying(shop, deliveries[0])).body).toMatchObject({ id: deliveries[0].id, supersededById: null });
      await arauto.idle();
      expect((await shop.post(BULK, { endpointId: endpoint.id })).replayed).toBe(1);
      await arauto.idle();
      expect([deliveriesAt(endpoint), heir.requests.length]).toEqual([deliveries.map(({ id }) => id), 2]);
    });

    it('replays 50 by default, oldest first, and goes on from its cursor', async () => {
      const { shop, endpoint, eventIds } = await afterOutage(53);
      endpoint.answer = 500;
      const first = await shop.post(BULK);
      await arauto.idle();
      expect([first.replayed, eventsAt(endpoint).sort()]).toEqual([50, eventIds.slice(0, 50).sort()]);
      const rest = await shop.post(BULK, { cursor: first.nextCursor, limit: 9999 });
      await arauto.idle();
      expect(rest).toEqual({ replayed: 3, skipped: 0, nextCursor: null });
      expect(eventsAt(endpoint).sort()).toEqual(eventIds.sort());
    });

    it('replays DELIVERED only when asked, and takes the filters of the list', async () => {
      const { shop, endpoint, eventIds } = await afterOutage(3);
      const later = new Date(arauto.clock.now() + 60_000).toISOString();
      for (const filter of [
        { since: later },
        { until: '2020-01-01' },
        { eventType: 'payout.paid' },
        { status: 'FAILED' },
        { endpointId: 'none' },
      ])
        expect((await shop.post(BULK, filter)).replayed).toBe(0);
      for (const filter of [{ resourceId: 'ch_2' }, { eventId: eventIds[0] }, {}, { status: 'delivered', limit: 1 }]) {
        expect((await shop.post(BULK, filter)).replayed).toBe(1);
        await arauto.idle();
      }
      expect(eventsAt(endpoint)).toEqual([eventIds[1], eventIds[0], eventIds[2], eventIds[0]]);
    });

    it('refuses a bad bulk filter, which would otherwise replay everything', async () => {
      const { shop } = await afterOutage(1);
      for (const bad of [
        { status: 'BROKEN' },
        { since: 'yesterday' },
        { cursor: 'x' },
        { limit: 0 },
        { endpointId: '' },
      ]) {
        const { fieldErrors } = await refused(shop.live('POST', API + BULK, bad), 400, 'VALIDATION_ERROR');
        expect(Object.keys(fieldErrors)).toEqual(Object.keys(bad));
      }
      expect((await shop.stats()).CANCELLED).toBe(1);
    });

    it('hands an event on once, however many cancelled copies it has', async () => {
      const shop = await arauto.shop({ brand: 'once' });
      const gone = [await shop.listen(500), await shop.listen(500)];
      const eventId = await shop.pay();
      await arauto.idle();
      for (const endpoint of gone) await shop.remove(endpoint);
      const heir = await shop.listen(200, PAID);
      expect(await shop.post(BULK)).toEqual({ replayed: 1, skipped: 1, nextCursor: null });
      await arauto.idle();
      expect(eventsAt(heir)).toEqual([eventId]);
    });
  },
  { config },
);

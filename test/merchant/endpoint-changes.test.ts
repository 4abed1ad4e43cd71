import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import { API, deliveriesAt, eventsAt, heldAnswer, PAID, withArauto } from './shop.js';

const ENDINGS = [
  ['deactivating', 'ENDPOINT_INACTIVE', (shop, endpoint) => shop.change(endpoint, { status: 'INACTIVE' })],
  ['unsubscribing', 'ENDPOINT_INACTIVE', (shop, endpoint) => shop.change(endpoint, { events: ['payout.paid'] })],
  ['narrowing the mode', 'ENDPOINT_INACTIVE', (shop, endpoint) => shop.change(endpoint, { mode: 'live' })],
  ['deleting', 'ENDPOINT_DELETED', (shop, endpoint) => shop.remove(endpoint)],
];

withArauto('endpoint changes', (arauto) => {
  /** A tenant with one FAILED delivery. */
  async function failing({ brand, events = PAID, test = false } = {}) {
    const shop = await arauto.shop({ brand });
    const broken = await shop.importEndpoint(500, events);
    const eventId = await shop.pay({}, { test });
    await arauto.idle();
    const [delivery] = await shop.sentTo(broken);
    expect(delivery.status).toBe('FAILED');
    return { shop, broken, eventId, delivery };
  }

  it('re-queues FAILED deliveries at a new URL, with the same id and a fresh budget', async () => {
    const { shop, broken, delivery } = await failing();
    await arauto.advance(3000);
    await shop.change(broken, { url: broken.url, description: 'The same URL' });
    await arauto.idle();
    expect(await shop.read(delivery)).toMatchObject({ status: 'FAILED', attempts: 2 });
    const mended = await startReceiver();
    await shop.change(broken, { url: mended.url });
    await arauto.idle();
    expect(deliveriesAt(mended)).toEqual([delivery.id]);
    expect(await shop.read(delivery)).toMatchObject({
      status: 'DELIVERED',
      attempts: 1,
      logs: [{ url: broken.url }, { url: broken.url }, { url: mended.url }],
    });
  });

  it('moves FAILED deliveries to a new endpoint, under a new id and the same event id', async () => {
    const { shop, broken, eventId, delivery } = await failing();
    const next = await shop.listen();
    await arauto.advance(60_000);
    const [moved] = await shop.sentTo(next);
    expect([eventsAt(next), deliveriesAt(next), broken.requests.length]).toEqual([[eventId], [moved.id], 1]);
    expect(moved.id).not.toBe(delivery.id);
    expect(next.requests[0].body).toBe(broken.requests[0].body);
    expect(await shop.read(delivery)).toMatchObject({
      status: 'CANCELLED',
      cancelReason: 'ENDPOINT_REPLACED',
      supersededById: moved.id,
      exhausted: false,
      nextRetryAt: null,
    });
  });

  it('moves them to a reactivated endpoint, unless it declines', async () => {
    const { shop, eventId, delivery } = await failing();
    const spare = await shop.importEndpoint(200, PAID, { status: 'INACTIVE' });
    await shop.change(spare, { status: 'ACTIVE', adoptFailing: false });
    await shop.change(spare, { status: 'ACTIVE' });
    await shop.change(spare, { status: 'INACTIVE' });
    expect((await shop.read(delivery)).status).toBe('FAILED');
    await shop.change(spare, { status: 'ACTIVE' });
    await arauto.idle();
    expect(eventsAt(spare)).toEqual([eventId]);
  });

  it('moves nothing to an endpoint that declines, is imported, or takes other events', async () => {
    const { shop, delivery } = await failing();
    const late = await shop.listen(200, ['payout.paid']);
    await shop.change(late, { events: PAID });
    await shop.listen(200, PAID, { adoptFailing: false });
    await shop.listen(200, PAID, { mode: 'test' });
    await shop.importEndpoint(200, PAID);
    await arauto.advance(3000);
    expect(await shop.deliveries()).toMatchObject([{ id: delivery.id, status: 'FAILED', attempts: 2 }]);
  });

  it('has a test endpoint adopt from one in mode all, unless a test key asks', async () => {
    const { shop, delivery } = await failing({ test: true });
    const trial = await shop.listen(200, PAID, { mode: 'test', adoptFailing: false });
    const reactivateWith = async (client) => {
      for (const status of ['INACTIVE', 'ACTIVE'])
        await ok(client('PATCH', `${API}/endpoints/${trial.id}`, { status }));
      return (await shop.read(delivery)).cancelReason;
    };
    expect([await reactivateWith(shop.test), await reactivateWith(shop.live)]).toEqual([null, 'ENDPOINT_REPLACED']);

    const other = await failing({ test: true });
    const heir = await other.shop.listen(200, PAID, { mode: 'test' });
    await arauto.advance(1000);
    expect(eventsAt(heir)).toEqual([other.eventId]);
  });

  it('leaves PENDING deliveries where they are when an endpoint is created', async () => {
    const shop = await arauto.shop();
    const first = await shop.listen(500);
    await shop.setStatus('SUSPENDED');
    await shop.pay();
    await shop.listen();
    await shop.setStatus('ACTIVE');
    await arauto.advance(1000);
    expect(await shop.deliveries()).toMatchObject([{ endpointId: first.id, status: 'FAILED' }]);
  });

  it.each(ENDINGS)('%s moves the queue to every other subscriber', async (_name, cancelReason, end) => {
    const { shop, broken, eventId, delivery } = await failing({ test: true });
    const heirs = [await shop.importEndpoint(200, PAID), await shop.importEndpoint(200, PAID, { mode: 'test' })];
    await shop.importEndpoint(200, PAID, { status: 'INACTIVE' });
    await shop.importEndpoint(200, PAID, { mode: 'live' });
    await end(shop, broken);
    const ended = await shop.read(delivery);
    await arauto.advance(60_000);
    expect(heirs.map(eventsAt)).toEqual([[eventId], [eventId]]);
    expect(ended).toMatchObject({ status: 'CANCELLED', cancelReason, supersededById: deliveriesAt(heirs[0])[0] });
    expect(await shop.stats()).toMatchObject({ DELIVERED: 2, CANCELLED: 1, total: 3 });
  });

  it.each(ENDINGS)('%s cancels the queue when no other endpoint lacks the event', async (_name, cancelReason, end) => {
    const shop = await arauto.shop();
    const [broken, working] = [await shop.listen(500), await shop.listen()];
    await shop.pay({}, { test: true });
    await arauto.idle();
    await end(shop, broken);
    await arauto.advance(60_000);
    expect(await shop.sentTo(broken)).toMatchObject([{ status: 'CANCELLED', cancelReason, supersededById: null }]);
    expect([broken.requests.length, working.requests.length]).toEqual([1, 1]);
  });

  it('uses the name, body and signature that the target subscribes to', async () => {
    const { shop, broken, eventId } = await failing({ events: ['payment.completed'] });
    await shop.change(broken, { events: PAID });
    await arauto.idle();
    expect(broken.requests[1].json).toMatchObject({ id: eventId, type: 'charge.paid' });
    const old = await shop.importEndpoint(200, ['payment.completed']);
    await shop.remove(broken);
    await arauto.idle();
    expect(old.requests).toMatchObject([
      { json: { event: 'payment.completed' }, headers: { 'x-moonip-signature': expect.stringMatching(/^sha256=/) } },
    ]);
  });

  it('moves an expiry to an endpoint that knows it as charge.failed', async () => {
    const shop = await arauto.shop();
    await shop.listen(500, ['charge.expired', 'charge.failed']);
    const { events } = await shop.publish('charge.expired', { id: 'ch_1', amount: 1000 });
    await arauto.idle();
    const next = await shop.listen(200, ['charge.failed']);
    await arauto.idle();
    expect(next.requests).toMatchObject([{ json: { id: events[0].id, type: 'charge.failed' } }]);
  });

  it('only cancels for a brand that does not move deliveries', async () => {
    const { shop, broken, delivery } = await failing({ brand: 'moneyfly', events: ['deposit.paid'] });
    await shop.listen(200, ['deposit.paid']);
    expect((await shop.read(delivery)).status).toBe('FAILED');
    await shop.remove(broken);
    expect(await shop.deliveries()).toMatchObject([{ cancelReason: 'ENDPOINT_DELETED', supersededById: null }]);
  });

  const deleting = (shop, slow, heir) =>
    shop.importEndpoint(200, PAID, { url: heir.url }).then(() => shop.remove(slow));
  const replacing = (shop, _slow, heir) => shop.addEndpoint(heir.url, PAID);
  const redirecting = (shop, slow, heir) => shop.change(slow, { url: heir.url });
  it.each([
    ['a deletion', 200, deleting, { status: 'DELIVERED', cancelReason: null }],
    ['a deletion', 500, deleting, { status: 'CANCELLED', cancelReason: 'ENDPOINT_DELETED' }],
    ['a new endpoint', 200, replacing, { status: 'DELIVERED', cancelReason: null }],
    ['a new endpoint', 500, replacing, { status: 'CANCELLED', cancelReason: 'ENDPOINT_REPLACED' }],
    ['a new URL', 200, redirecting, { status: 'DELIVERED', logs: [{ statusCode: 200 }] }],
    ['a new URL', 500, redirecting, { status: 'DELIVERED', attempts: 1, logs: [{ statusCode: 500 }, {}] }],
  ])('lets an attempt in flight finish through %s, with %i', async (_name, status, change, outcome) => {
    const shop = await arauto.shop();
    const { answer, release } = heldAnswer();
    const [slow, heir] = [await shop.listen(answer), await startReceiver()];
    const eventId = await shop.pay();
    await slow.received(1);
    await change(shop, slow, heir);
    const deliveries = await shop.deliveries();
    expect(deliveries).toMatchObject([{ status: 'PROCESSING' }]);
    release(status);
    await arauto.idle();
    expect(await shop.read(deliveries[0])).toMatchObject(outcome);
    expect(eventsAt(heir)).toEqual(status === 200 ? [] : [eventId]);
  });
});

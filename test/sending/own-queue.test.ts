import { expect, it, onTestFinished, vi } from 'vitest';
import { SendFailure } from '../../src/outbound/failures.js';
import { eventsAt, withArauto } from '../merchant/shop.js';

/** Makes the endpoint leave the requests that `holds` picks unanswered until the test ends. */
function holding(endpoint, holds) {
  const held = [];
  endpoint.answer = (response, received) => (holds(received) ? held.push(response) : response.end());
  onTestFinished(() => {
    endpoint.answer = 200;
    for (const response of held) response.end();
  });
  return held;
}

const arrival = (endpoint, eventId) => expect.poll(() => eventsAt(endpoint)).toContain(eventId);

withArauto('a new live payment', (arauto) => {
  it('does not wait behind orders that hang the receiver, or behind their retries', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    holding(endpoint, ({ body }) => body.includes('ch_hangs'));
    for (const at of [1, 2, 3, 4]) await shop.pay({ id: `ch_hangs_${at}` });
    await endpoint.received(1);
    const early = await shop.pay();
    arauto.clock.advance(500);
    await arrival(endpoint, early);

    await endpoint.received(5);
    arauto.clock.advance(30_000);
    await expect.poll(() => shop.stats()).toMatchObject({ FAILED: 4 });
    arauto.clock.advance(3000);
    await endpoint.received(6);
    await arrival(endpoint, await shop.pay());
  });

  it('does not wait behind test events', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    await shop.pay({}, { test: true });
    await arauto.idle();
    const held = holding(endpoint, ({ headers }) => headers['x-moonip-test']);
    for (let count = 0; count < 40; count++) await shop.pay({}, { test: true });
    await arrival(endpoint, await shop.pay());
    expect(held.length).toBeLessThanOrEqual(24);
  });

  it('does not wait behind replays', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    const old = await shop.payMany(60);
    await arauto.idle();
    holding(endpoint, ({ json }) => old.includes(json.id) && endpoint.requests.length > 61);
    await shop.post('/deliveries/replay-bulk', { status: 'DELIVERED', limit: 60 });
    await endpoint.received(61 + 24);
    await arrival(endpoint, await shop.pay());
  });

  it('does not wait behind charges that expire together', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen(200, ['charge.paid', 'charge.expired']);
    const expires_at = new Date(arauto.clock.now() + 5000).toISOString();
    for (let at = 0; at < 40; at++) await shop.publish('charge.created', { id: `ch_x${at}`, amount: 1, expires_at });
    holding(endpoint, ({ json }) => json.type === 'charge.expired' && endpoint.requests.length > 1);
    arauto.clock.advance(6000);
    await endpoint.received(1 + 24);
    await arrival(endpoint, await shop.pay());
  });

  it('does not wait behind a backlog, which drains meanwhile', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    await shop.setStatus('SUSPENDED');
    const backlog = await shop.payMany(300);
    await arauto.advance(60_000);
    const held = holding(endpoint, ({ json }) => backlog.includes(json.id) && endpoint.requests.length > 1);
    await shop.setStatus('ACTIVE');
    arauto.clock.advance(1000);
    await endpoint.received(1 + 28);
    await arrival(endpoint, await shop.pay());
    expect(eventsAt(endpoint)).toContain(backlog[0]);
    expect(held.length).toBeLessThanOrEqual(32);
  });

  it("uses no attempt on a fault of Arauto's own", async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    const failure = new SendFailure('SENDER_FAULT', 'EMFILE');
    vi.spyOn(arauto.server.context.sender, 'send').mockResolvedValueOnce({
      statusCode: null,
      body: null,
      durationMs: 0,
      failure,
    });
    await shop.pay();
    await arauto.idle();
    expect(await shop.sentTo(endpoint)).toMatchObject([{ status: 'PENDING', attempts: 0 }]);
    await arauto.advance(1000);
    expect(await shop.sentTo(endpoint)).toMatchObject([{ status: 'DELIVERED', attempts: 1 }]);
  });
});

import { expect, it } from 'vitest';
import { API, eventsAt, refused, withArauto } from '../merchant/shop.js';
import { ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';

const typesAt = (endpoint) => endpoint.requests.map(({ headers }) => headers['x-moonip-event-type']);
const CHARGE = ['charge.*'];
const config = {
  brands: {
    strict: { dialect: 'moonip', disableOnGone: true },
    standard: { dialect: 'standard', disableOnGone: true },
    brief: { dialect: 'moonip', retryDelaysSeconds: [1] },
  },
  extraFields: { charge: ['branch'] },
  eventTypes: { 'charge.audited': 'A charge was audited' },
};

withArauto(
  'endpoint options',
  (arauto) => {
    it('wildcards cover current and custom names, with one POST an event and no retired name', async () => {
      const shop = await arauto.shop();
      const [all, charges] = [await shop.listen(200, ['*']), await shop.listen(200, [' Charge.* ', 'charge.paid'])];
      expect(charges.events).toEqual(['charge.*', 'charge.paid']);
      await shop.pay();
      await shop.publish('charge.expired', { id: 'ch_2', amount: 1 });
      await shop.publish('charge.audited', { by: 'finance' });
      await shop.publish('payout.paid', { id: 'po_1', amount: 1 });
      await arauto.idle();
      expect(typesAt(charges).sort()).toEqual(['charge.audited', 'charge.expired', 'charge.paid']);
      expect(typesAt(all).sort()).toEqual([...typesAt(charges).sort(), 'payout.paid']);
      expect((await shop.post(`/endpoints/${charges.id}/test`)).success).toBe(true);
      for (const name of ['chrage.*', 'payment.*', '*.paid'])
        await refused(shop.live('PATCH', `${API}/endpoints/${all.id}`, { events: [name] }), 400, 'UNKNOWN_EVENT_TYPE');
    });

    it('filter takes the payments with a listed value at each path, and what it cannot judge', async () => {
      const shop = await arauto.shop();
      const filter = { 'metadata.store': ['7', 9], currency: ['BRL'] };
      const endpoint = await shop.listen(200, ['*'], { filter });
      expect(endpoint.filter).toEqual({ 'metadata.store': ['7', '9'], currency: ['BRL'] });
      const countOf = async (...report) => (await shop.publish(...report)).events[0].deliveries;
      const paid = (id, data) => countOf('charge.paid', { id, amount: 1000, ...data });
      const dispute = (charge_id) =>
        countOf('med_case.created', { id: `med_${charge_id}`, charge_id, amount: 1000, status: 'open' });
      expect({
        text: await paid('ch_7', { metadata: { store: '7' } }),
        number: await paid('ch_9', { metadata: { store: 9 } }),
        other: await paid('ch_8', { metadata: { store: '8' } }),
        otherCurrency: await paid('ch_usd', { metadata: { store: '7' }, currency: 'USD' }),
        withoutKey: await paid('ch_none', { metadata: { order: '7' } }),
        overtookMetadata: await paid('ch_early'),
        payout: await countOf('payout.paid', { id: 'po_1', amount: 1 }),
        otherRefund: await countOf('charge.refunded', { id: 'ch_8', refund: { id: 'rf_1', amount: 1 } }),
        ownDispute: await dispute('ch_7'),
        otherDispute: await dispute('ch_8'),
      }).toEqual({
        ...{ text: 1, number: 1, overtookMetadata: 1, payout: 1, ownDispute: 1 },
        ...{ other: 0, otherCurrency: 0, withoutKey: 0, otherRefund: 0, otherDispute: 0 },
      });
      expect((await shop.operate('GET', '/timeline?q=ch_8')).text).toContain('filter');
      expect((await shop.change(endpoint, { filter: null })).filter).toBeNull();
      expect(await paid('ch_later', { metadata: { store: '8' } })).toBe(1);
    });

    it("filter reaches the config's extra fields", async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(200, CHARGE, { filter: { branch: ['north'] } });
      const [north] = [await shop.pay({ branch: 'north' }), await shop.pay({ branch: 'south' })];
      await arauto.idle();
      expect(eventsAt(endpoint)).toEqual([north]);
    });

    it('filter rules adoption, moves, retries and replays', async () => {
      const shop = await arauto.shop();
      const failing = await shop.listen(500);
      const [seven, eight, nine] = [
        await shop.pay({ metadata: { store: 7 } }),
        await shop.pay({ metadata: { store: 8 } }),
        await shop.pay({ metadata: { store: 9 } }),
      ];
      await arauto.idle();
      const only = (store, settings) =>
        shop.listen(200, CHARGE, { filter: { 'metadata.store': [store] }, ...settings });
      const [adopter, heir] = [await only('7'), await only('8', { adoptFailing: false })];
      await shop.change(failing, { filter: { 'metadata.store': ['1'] } });
      await arauto.advance(3000);
      expect([eventsAt(adopter), eventsAt(heir), failing.requests.length]).toEqual([[seven], [eight], 3]);
      const [left] = await shop.deliveries(`eventId=${nine}`);
      await refused(shop.live('POST', `${API}/deliveries/${left.id}/replay`), 400, 'NOWHERE_TO_REPLAY');
    });

    const refundOf = (id, amount) => ({ id: 'ch_1', refund: { id, amount } });

    it('filter judges each event of one batch by the payment as it was then', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(200, CHARGE, { filter: { status: ['paid'], amount_refunded: [0] } });
      const events = [
        { tenant: shop.id, type: 'charge.created', data: { id: 'ch_1', amount: 1000 } },
        { tenant: shop.id, type: 'charge.paid', data: { id: 'ch_1' } },
        { tenant: shop.id, type: 'charge.refunded', data: refundOf('rf_1', 1000) },
      ];
      await ok(arauto.admin('POST', '/admin/v1/events/batch', { events }));
      await arauto.idle();
      expect(typesAt(endpoint)).toEqual(['charge.paid']);
    });

    it('filter keeps a delivery that has passed, whatever becomes of its payment', async () => {
      const shop = await arauto.shop();
      const filter = { status: ['paid'], amount_refunded: [0], 'metadata.store': ['7'] };
      const endpoint = await shop.listen(500, CHARGE, { filter });
      await arauto.advance(1);
      await shop.pay();
      await shop.publish('charge.refunded', { ...refundOf('rf_1', 1000), metadata: { store: 8 } });
      await arauto.advance(1);
      await shop.change(endpoint, { description: 'ERP', filter });
      const [delivery] = await shop.deliveries();
      expect(delivery.status).toBe('FAILED');
      await shop.change(endpoint, { status: 'INACTIVE' });
      await shop.change(endpoint, { status: 'ACTIVE' });
      endpoint.answer = 200;
      await shop.post(`/deliveries/${delivery.id}/replay`);
      await arauto.idle();
      expect(await shop.deliveries()).toMatchObject([{ id: delivery.id, status: 'DELIVERED' }]);
    });

    it('filter that is set later sees the status that each event had', async () => {
      const shop = await arauto.shop();
      await shop.listen(500, CHARGE);
      await shop.publish('charge.created', { id: 'ch_1', amount: 1000 });
      await shop.pay();
      await shop.publish('charge.refunded', refundOf('rf_1', 400));
      await shop.publish('charge.refunded', refundOf('rf_2', 600));
      await arauto.idle();
      const adopter = await shop.listen(200, CHARGE, { filter: { status: ['paid'] } });
      await arauto.idle();
      expect(typesAt(adopter).sort()).toEqual(['charge.paid', 'charge.refunded']);
    });

    it.each([
      [{ filter: { webhook_url: ['1'] } }, 'filter'],
      [{ filter: { 'metadata.store': [] } }, 'filter'],
      [{ filter: { 'metadata..store': ['1'] } }, 'filter'],
      [{ rateLimit: 0 }, 'rateLimit'],
      [{ ordered: 'yes' }, 'ordered'],
    ])('refuse %j', async (options, field) => {
      const shop = await arauto.shop();
      const asked = { url: 'http://127.0.0.1:1/', events: CHARGE, ...options };
      const { message } = await refused(shop.live('POST', `${API}/endpoints`, asked), 400, 'VALIDATION_ERROR');
      expect(message).toContain(field);
    });

    it('paused holds deliveries without attempts, and nothing moves', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(500);
      await shop.pay();
      await arauto.idle();
      expect((await shop.change(endpoint, { paused: true })).paused).toBe(true);
      await shop.pay();
      const other = await shop.listen();
      await arauto.advance(86_400_000);
      expect((await shop.sentTo(endpoint)).map(({ attempts }) => attempts)).toEqual([0, 1]);
      expect((await arauto.admin('GET', '/metrics')).text).toContain('arauto_oldest_due_age_seconds 0\n');
      await refused(shop.live('POST', `${API}/endpoints/${endpoint.id}/test`), 409, 'PAUSED');
      endpoint.answer = 200;
      await shop.change(endpoint, { paused: null });
      await arauto.advance(1000);
      expect([endpoint.requests.length, other.requests.length]).toEqual([3, 0]);
    });

    it("a tenant's deliveriesPaused holds all its deliveries, while its keys and reports work", async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen();
      expect(await ok(shop.operate('PATCH', '', { deliveriesPaused: true }))).toMatchObject({ deliveriesPaused: true });
      await shop.pay();
      await shop.pay({ webhook_url: endpoint.url });
      await arauto.advance(86_400_000);
      expect(await shop.stats()).toMatchObject({ PENDING: 2, total: 2 });
      await ok(shop.operate('PATCH', '', { deliveriesPaused: false }));
      await arauto.advance(1000);
      expect(await shop.deliveries()).toMatchObject(Array(2).fill({ status: 'DELIVERED', attempts: 1 }));
    });

    /** Three events of one charge. */
    async function story(shop, id) {
      await shop.publish('charge.created', { id, amount: 1000 });
      await shop.publish('charge.paid', { id });
      await shop.publish('charge.refunded', { id, refund: { id: 'rf_1', amount: 1 } });
    }
    const STORY = ['charge.created', 'charge.paid', 'charge.refunded'];
    const failCreated = (response, { json }) => response.writeHead(json.type === 'charge.created' ? 500 : 200).end();

    it("ordered holds a payment's later events while one fails, and no other payment", async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(failCreated, CHARGE, { ordered: true });
      await story(shop, 'ch_a');
      const other = await shop.pay();
      await arauto.idle();
      expect(eventsAt(endpoint).slice(1)).toEqual([other]);
      endpoint.answer = 200;
      await arauto.advance(2200);
      expect(typesAt(endpoint).slice(2)).toEqual(STORY);
    });

    it("ordered does not wait for another endpoint's copy of an event", async () => {
      const shop = await arauto.shop();
      await shop.listen(200, CHARGE, { paused: true, filter: { currency: ['BRL'] } });
      const endpoint = await shop.listen(200, CHARGE, { ordered: true, paused: true });
      await story(shop, 'ch_a');
      await shop.change(endpoint, { paused: false });
      await arauto.advance(1000);
      expect(typesAt(endpoint)).toEqual(STORY);
    });

    it('ordered goes on when an event is exhausted, and replays in order', async () => {
      const shop = await arauto.shop({ brand: 'brief' });
      const endpoint = await shop.listen(500, CHARGE, { ordered: true });
      await story(shop, 'ch_a');
      for (let step = 0; step < 3; step++) await arauto.advance(1100);
      expect(typesAt(endpoint)).toEqual(STORY.flatMap((type) => [type, type]));
      endpoint.answer = failCreated;
      await shop.post('/deliveries/replay-bulk');
      await arauto.advance(1100);
      expect(typesAt(endpoint).slice(6)).toEqual(['charge.created', ...STORY]);
    });

    it('ordered holds across a move, also when the first event was in flight', async () => {
      const shop = await arauto.shop();
      const held = [];
      const old = await shop.listen((response) => held.push(response), CHARGE);
      await story(shop, 'ch_a');
      await old.received(1);
      const heir = await shop.listen(200, CHARGE, { ordered: true });
      await shop.remove(old);
      await shop.pay();
      await heir.received(1);
      held[0].writeHead(500).end();
      await arauto.idle();
      expect(typesAt(heir)).toEqual(['charge.paid', ...STORY]);
    });

    it('ordered holds when another endpoint adopts the failing event', async () => {
      const shop = await arauto.shop();
      const endpoint = await shop.listen(503, CHARGE, { ordered: true });
      await shop.pay();
      await shop.publish('charge.refunded', refundOf('rf_1', 1000));
      await arauto.idle();
      const logger = await shop.listen(200, CHARGE);
      endpoint.answer = 200;
      for (const ms of [6000, 1000]) await arauto.advance(ms);
      expect(typesAt(endpoint)).toEqual(['charge.paid', 'charge.paid', 'charge.refunded']);
      expect(typesAt(logger)).toEqual(['charge.paid']);
    });

    it('secretGraceUntil says when the previous secret stops signing', async () => {
      const shop = await arauto.shop();
      const { id, secretGraceUntil } = await shop.listen();
      await shop.post(`/endpoints/${id}/rotate-secret`, { graceSeconds: 60 });
      const until = new Date(arauto.clock.now() + 60_000).toISOString();
      const during = (await shop.get('/endpoints')).data[0].secretGraceUntil;
      await arauto.advance(60_000);
      const after = (await shop.get(`/endpoints/${id}`)).secretGraceUntil;
      expect([secretGraceUntil, during, after]).toEqual([null, until, null]);
    });

    it.each([
      ['strict', 'INACTIVE', 'CANCELLED', 1],
      ['moonip', 'ACTIVE', 'FAILED', 0],
    ])('a 410 on the brand %s leaves the endpoint %s', async (brand, status, deliveryStatus, alertCount) => {
      const shop = await arauto.shop({ brand });
      const endpoint = await shop.listen(410);
      await shop.pay();
      await arauto.idle();
      expect(await shop.get(`/endpoints/${endpoint.id}`)).toMatchObject({ status });
      expect(await shop.deliveries()).toMatchObject([{ status: deliveryStatus, lastStatusCode: 410 }]);
      const feed = await ok(arauto.admin('GET', `${API}/feed?limit=100`, undefined, { 'x-arauto-tenant': 'operator' }));
      const alerts = feed.data.filter(
        ({ type, payload }) => type === 'endpoint.disabled' && payload.data.tenant === shop.id,
      );
      expect(alerts.map(({ payload }) => payload.data.endpointId)).toEqual(Array(alertCount).fill(endpoint.id));
    });

    it("a 410 never switches off the operator's own alerts", async () => {
      const asOperator = (method, path, body) =>
        ok(arauto.admin(method, API + path, body, { 'x-arauto-tenant': 'operator' }));
      const [shop, pager] = [await arauto.shop({ brand: 'strict' }), await startReceiver(410)];
      const { id } = await asOperator('POST', '/endpoints', { url: pager.url, events: ['endpoint.disabled'] });
      await shop.listen(410);
      await shop.pay();
      await pager.received(1);
      await arauto.idle();
      expect(await asOperator('GET', `/endpoints/${id}`)).toMatchObject({ status: 'ACTIVE' });
      await asOperator('DELETE', `/endpoints/${id}`);
    });
  },
  { config },
);

import { expect, it, vi } from 'vitest';
import { ok } from '../support/arauto.js';
import { API, heldAnswer, idsOf, refused, withArauto } from './shop.js';

withArauto('reconciliation', (arauto) => {
  const now = (laterMs = 0) => new Date(arauto.clock.now() + laterMs).toISOString();

  it('shows a failing delivery, with response bodies only in its detail', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen((response) => response.writeHead(500).end('{"error":"down"}'));
    const createdAt = now();
    const eventId = await shop.pay({ external_id: 'pedido-1' });
    await arauto.advance(3000);
    const [listed] = await shop.deliveries();
    const { url, requests } = endpoint;
    expect(listed).toMatchObject({
      id: requests[0].headers['x-moonip-delivery-id'],
      eventId,
      endpointId: endpoint.id,
      eventType: 'charge.paid',
      status: 'FAILED',
      attempts: 2,
      lastStatusCode: 500,
      lastError: 'HTTP 500',
      payload: requests[0].json,
      nextRetryAt: expect.any(String),
      createdAt,
    });
    expect(JSON.stringify(listed)).not.toContain('down');
    const log = { deliveryId: listed.id, statusCode: 500, error: 'HTTP 500', responseBody: '{"error":"down"}', url };
    expect(await shop.get(`/deliveries/${listed.id.toUpperCase()}`)).toMatchObject({
      ...listed,
      lastResponseBody: log.responseBody,
      paymentMethod: 'pix',
      test: false,
      endpoint: { url, status: 'ACTIVE' },
      logs: requests.map(({ headers, body }, at) => ({
        ...log,
        attempt: at + 1,
        requestBody: body,
        requestHeaders: { 'X-Moonip-Signature': headers['x-moonip-signature'] },
      })),
    });
  });

  it.each([
    ['Retry-After', { 'retry-after': '120' }, '', 120],
    ['retry_after', {}, '{"retry_after":45}', 45],
    ['a Retry-After of a day', { 'retry-after': '86400' }, '', 300],
  ])('shows the next retry that a 429 asked for with %s', async (_name, headers, body, seconds) => {
    const shop = await arauto.shop();
    await shop.listen((response) => response.writeHead(429, headers).end(body));
    await shop.pay();
    await arauto.idle();
    const [{ nextRetryAt, attempts }] = await shop.deliveries();
    expect([attempts, nextRetryAt >= now(seconds * 1000), nextRetryAt <= now(seconds * 1100)]).toEqual([1, true, true]);
  });

  it('counts an answer within 30 seconds as delivered, and a slower one as failed', async () => {
    const shop = await arauto.shop();
    const { answer, release } = heldAnswer();
    const [slow, silent] = [await shop.listen(answer), await shop.listen(() => {})];
    await shop.pay();
    await Promise.all([slow.received(1), silent.received(1)]);
    arauto.clock.advance(25_000);
    release(200);
    // `idle` would wait for the silent one. Outcomes are recorded after a few milliseconds.
    const recorded = async () => {
      arauto.clock.advance(20);
      return (await shop.stats()).DELIVERED === 1;
    };
    await vi.waitUntil(recorded, { timeout: 60_000, interval: 100 });
    arauto.clock.advance(5000);
    await arauto.idle();
    expect(await shop.sentTo(silent)).toMatchObject([{ status: 'FAILED', lastStatusCode: null, attempts: 1 }]);
  });

  it('keeps apart the deliveries of two accounts that share a URL', async () => {
    const [shop, other] = [await arauto.shop(), await arauto.shop()];
    const shared = await shop.listen();
    await other.addEndpoint(shared.url, ['charge.paid']);
    const eventIds = [await shop.pay(), await other.pay()];
    await arauto.idle();
    expect(new Set(shared.requests.map(({ json }) => json.id)).size).toBe(2);
    for (const [at, each] of [shop, other].entries())
      expect((await each.get('/events')).data).toMatchObject([
        { eventId: eventIds[at], status: 'DELIVERED', lastStatusCode: 200, deliveredAt: now() },
      ]);
  });

  it('pages by offset, 25 by default and 100 at most, and by cursor within one millisecond', async () => {
    const shop = await arauto.shop();
    await shop.listen();
    const newestFirst = (await shop.payMany(103)).reverse();
    const eventIds = ({ data }) => data.map(({ eventId }) => eventId);
    const first = await shop.get('/deliveries');
    expect([first, eventIds(first)]).toMatchObject([{ limit: 25, offset: 0, hasMore: true }, newestFirst.slice(0, 25)]);
    const last = await shop.get('/deliveries?limit=500&offset=3');
    expect([last, eventIds(last)]).toMatchObject([{ limit: 100, offset: 3, hasMore: false }, newestFirst.slice(3)]);
    const pages = [await shop.get('/events?limit=1')];
    while (pages.at(-1).nextCursor !== null)
      pages.push(await shop.get(`/events?limit=34&cursor=${pages.at(-1).nextCursor}`));
    expect([pages.length, pages.flatMap(eventIds)]).toEqual([4, newestFirst]);
    await shop.get('/deliveries?offset=10000');
    for (const offset of ['10001', '9'.repeat(30)])
      expect(
        (await refused(shop.live('GET', `${API}/deliveries?offset=${offset}`), 400, 'LIMIT_EXCEEDED')).message,
      ).toContain('10000');
  });

  it.each(['/deliveries', '/events'])('filters %s', async (path) => {
    const shop = await arauto.shop();
    await shop.listen();
    const payouts = await shop.listen(500, ['payout.paid']);
    const eventId = await shop.pay({ id: 'ch_a', external_id: 'pedido 1/ç', metadata: { order: 'PED-7' } });
    const paidAt = now();
    await arauto.advance(1000);
    await shop.publish('payout.paid', { id: 'po_a', amount: 500 });
    await arauto.idle();
    const [payout, charge] = idsOf(await shop.deliveries());
    const inBrasilia = now(-3 * 3_600_000).replace('Z', '-03:00');
    const inLisbon = now(3_600_000).replace('Z', '+01:00');
    for (const [query, found] of [
      ['status=DELIVERED', [charge]],
      ['status=failed', [payout]],
      ['status=CANCELLED', []],
      ['eventType=Charge.Paid', [charge]],
      [`endpointId=${payouts.id}`, [payout]],
      [`endpointId=${payouts.id}&status=DELIVERED`, []],
      ['endpointId=none', []],
      [`eventId=${eventId}`, [charge]],
      ['resourceId=po_a', [payout]],
      [`externalId=${encodeURIComponent('pedido 1/ç')}`, [charge]],
      ['externalId=PED-7', []],
      ['q=PED-7', [charge]],
      [`q=${payout}`, [payout]],
      [`since=${inBrasilia}`, [payout]],
      [`since=${inLisbon}`, [payout]],
      [`until=${paidAt}`, [charge]],
      ['since=0001-01-01&until=9999-12-31&status=', [payout, charge]],
    ]) {
      const { data, warnings } = await shop.get(`${path}?${query}`);
      expect([idsOf(data), warnings], query).toEqual([found, undefined]);
    }
  });

  it('ignores an invalid filter or cursor, names it, and still applies the others', async () => {
    const shop = await arauto.shop();
    await shop.listen();
    await shop.payMany(2);
    const bad = ['status=LOST', 'since=ontem', 'until=2026-02-30', 'limit=-1', 'eventId=%00', 'status=A&status=B'];
    const paths = [...bad.flatMap((query) => [`/deliveries?${query}`, `/events?${query}`]), '/events?cursor=bm9uZQ=='];
    for (const path of paths) {
      expect(await shop.get(`${path}&resourceId=ch_1`), path).toMatchObject({
        data: [{ resourceId: 'ch_1' }],
        warnings: [expect.stringContaining(`${/\?(\w+)/.exec(path)[1]} was ignored`)],
      });
    }
  });

  it("keeps a payload's digits in every answer", async () => {
    const shop = await arauto.shop();
    await shop.listen(200, ['charge.created']);
    const metadata = '"metadata":{"n":9007199254740993}';
    const report = `{"tenant":"${shop.id}","type":"charge.created","data":{"id":"ch_1","amount":1,${metadata}}}`;
    await arauto.admin('POST', '/admin/v1/events', report);
    const [{ id }] = await shop.deliveries();
    for (const path of ['/deliveries', `/deliveries/${id}`, '/events', '/feed'])
      expect((await shop.live('GET', API + path)).text).toContain(metadata);
  });

  it('counts deliveries in each status, and attempts by hour and endpoint', async () => {
    const shop = await arauto.shop();
    const { answer, release } = heldAnswer();
    const [good, broken, gone] = [await shop.listen(), await shop.listen(500), await shop.listen(500)];
    await shop.payMany(3);
    await arauto.idle();
    await shop.remove(gone);
    const slow = await shop.listen(answer, ['payout.paid']);
    for (const id of ['po_1', 'po_2']) await shop.publish('payout.paid', { id, amount: 1 });
    await slow.received(1);
    expect(await shop.stats()).toEqual({ PENDING: 1, PROCESSING: 1, DELIVERED: 3, FAILED: 3, CANCELLED: 3, total: 11 });
    release(200);
    await arauto.advance(1000);
    expect(await shop.stats()).toEqual({ PENDING: 0, PROCESSING: 0, DELIVERED: 5, FAILED: 3, CANCELLED: 3, total: 11 });
    const { series, endpoints } = await shop.get('/overview?hours=2');
    const total = (field) => series.reduce((sum, hour) => sum + hour[field], 0);
    expect([series.length, total('delivered'), total('failed')]).toEqual([2, 5, 6]);
    expect(endpoints).toMatchObject([
      { id: good.id, delivered: 3, failed: 0, failingSince: null },
      { id: broken.id, delivered: 0, failed: 3, stats: { FAILED: 3 }, failingSince: expect.any(String) },
      { id: slow.id, delivered: 2 },
    ]);
  });

  it('counts, lists and replays live and test deliveries apart, and both unless asked', async () => {
    const shop = await arauto.shop();
    await shop.listen(500);
    await shop.payMany(1);
    for (const id of ['ch_t1', 'ch_t2']) await shop.publish('charge.paid', { id, amount: 1 }, { test: true });
    await arauto.idle();
    for (const stage of ['unfolded', 'folded']) {
      for (const [mode, count] of [
        ['', 3],
        ['mode=all', 3],
        ['mode=live', 1],
        ['mode=test', 2],
      ]) {
        const { backlog } = await ok(arauto.admin('GET', `/admin/v1/overview?${mode}`));
        const counted = [
          (await shop.get(`/stats?${mode}`)).FAILED,
          (await shop.get(`/overview?${mode}`)).endpoints[0].stats.FAILED,
          (await shop.get(`/deliveries?${mode}`)).data.length,
          backlog.find(({ tenant }) => tenant === shop.id).stats.FAILED,
        ];
        expect(counted, `${mode} ${stage}`).toEqual([count, count, count, count]);
      }
      await arauto.advance(1000);
    }
    expect((await shop.get('/overview')).failing).toMatchObject([{ failures: 3, awaitingRetry: 3 }]);
    expect(await ok(shop.live('POST', `${API}/deliveries/replay-bulk`, { mode: 'test' }))).toMatchObject({
      replayed: 2,
    });
  });
});

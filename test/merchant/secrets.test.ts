import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import { API, PAID, refused, withArauto } from './shop.js';
import { anySignatureIsBy, moneyflyAccepts, moonipAccepts, moonipLegacyAccepts, standardAccepts } from './verifiers.js';

const SCHEMES = [
  ['moonip', 'charge.paid', moonipAccepts, anySignatureIsBy],
  ['moonip', 'payment.completed', moonipLegacyAccepts, undefined],
  ['moneyfly', 'deposit.paid', moneyflyAccepts, anySignatureIsBy],
  ['standard', 'charge.paid', standardAccepts, standardAccepts],
];

withArauto('secrets and test deliveries', (arauto) => {
  async function nextRequest(shop, receiver, data) {
    await shop.pay(data);
    await arauto.idle();
    return receiver.requests.at(-1);
  }

  it.each(SCHEMES)('%s signs even a retry of %s with the new secret alone', async (brand, name, accepts) => {
    const shop = await arauto.shop({ brand });
    const endpoint = await shop.importEndpoint(500, [name]);
    expect(accepts(await nextRequest(shop, endpoint), endpoint.secret)).toBe(true);
    const rotated = await shop.post(`/endpoints/${endpoint.id}/rotate-secret`);
    expect(rotated).toEqual({ id: endpoint.id, secret: expect.any(String) });
    await arauto.advance(70_000);
    const retry = endpoint.requests[1];
    expect([accepts(retry, rotated.secret), accepts(retry, endpoint.secret)]).toEqual([true, false]);
  });

  it.each(SCHEMES)(
    '%s keeps the old verifier of %s working through the grace',
    async (brand, name, accepts, acceptsAny) => {
      const shop = await arauto.shop({ brand });
      const endpoint = await shop.importEndpoint(200, [name]);
      const { secret } = await shop.post(`/endpoints/${endpoint.id}/rotate-secret`, { graceSeconds: 60 });
      await arauto.advance(59_999);
      const during = await nextRequest(shop, endpoint);
      expect(accepts(during, endpoint.secret)).toBe(true);
      // sha256= has room for one signature.
      if (acceptsAny) expect(acceptsAny(during, secret)).toBe(true);
      await arauto.advance(1);
      const after = await nextRequest(shop, endpoint);
      expect([accepts(after, secret), accepts(after, endpoint.secret)]).toEqual([true, false]);
    },
  );

  it('ends a grace with an instant rotation', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    const leaked = await shop.post(`/endpoints/${endpoint.id}/rotate-secret`, { graceSeconds: 3600 });
    const last = await shop.post(`/endpoints/${endpoint.id}/rotate-secret`);
    const request = await nextRequest(shop, endpoint);
    expect([endpoint, leaked, last].map(({ secret }) => anySignatureIsBy(request, secret))).toEqual([
      false,
      false,
      true,
    ]);
  });

  it("rotates the account's secret, which signs for a webhook_url", async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver();
    const { secret } = await shop.post('/rotate-secret', { graceSeconds: 60 });
    expect(moonipAccepts(await nextRequest(shop, receiver, { webhook_url: receiver.url }), shop.webhookSecret)).toBe(
      true,
    );
    await arauto.advance(60_000);
    expect(moonipAccepts(await nextRequest(shop, receiver, { webhook_url: receiver.url }), secret)).toBe(true);
  });

  it('takes an optional body as none, empty, {} or [], and ignores unknown fields', async () => {
    const shop = await arauto.shop();
    const at = `/endpoints/${(await shop.listen()).id}`;
    for (const path of [`${at}/rotate-secret`, `${at}/test`, '/rotate-secret', '/deliveries/replay-bulk']) {
      for (const body of [undefined, '', {}, [], { unknown: 1 }])
        expect((await shop.live('POST', API + path, body)).status, path).toBe(200);
      await refused(shop.live('POST', API + path, '{'), 400, 'INVALID_JSON');
    }
  });

  it('tests with a signed charge.paid that is marked, has random ids and is not stored', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen((response) => response.end('thanks'), ['payout.paid']);
    const result = await shop.post(`/endpoints/${endpoint.id}/test`);
    await shop.post(`/endpoints/${endpoint.id}/test`);
    const [first, second] = endpoint.requests;
    expect(result).toMatchObject({ success: true, statusCode: 200, duration: 0, error: null, responseBody: 'thanks' });
    expect(first).toMatchObject({
      headers: { 'x-moonip-test': 'true' },
      json: { id: expect.stringMatching(/^evt_/), type: 'charge.paid', data: { object: { metadata: { test: true } } } },
    });
    expect(moonipAccepts(first, endpoint.secret)).toBe(true);
    expect(second.json.id).not.toBe(first.json.id);
    expect(second.json.data.object.id).not.toBe(first.json.data.object.id);
    expect([(await shop.stats()).total, (await shop.get('/feed')).data]).toEqual([0, []]);
  });

  it('tests another type, and tells of a failure without retrying', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen(503);
    const path = `/endpoints/${endpoint.id}/test`;
    expect(await shop.post(path, { type: 'kyc.approved' })).toMatchObject({
      success: false,
      statusCode: 503,
      error: 'HTTP 503',
    });
    await refused(shop.live('POST', API + path, { type: 'nothing' }), 400, 'UNKNOWN_EVENT_TYPE');
    await arauto.advance(60_000);
    expect(endpoint.requests).toMatchObject([{ json: { event: 'kyc.approved', data: { test: true } } }]);
    expect(moonipLegacyAccepts(endpoint.requests[0], endpoint.secret)).toBe(true);
  });

  it('shows a fee in the sample of a retired name, and in no real delivery', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.importEndpoint(200, ['payment.completed']);
    await shop.post(`/endpoints/${endpoint.id}/test`, { type: 'payment.completed' });
    await shop.pay();
    const [sample, real] = await endpoint.received(2);
    expect(sample.json.data).toMatchObject({ amount: 9990, providerFee: 99, netAmount: 9891, test: true });
    expect(real.body).not.toMatch(/providerFee|netAmount/);
  });

  it('gives a test 10 seconds', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen(() => {});
    const testing = shop.post(`/endpoints/${endpoint.id}/test`);
    await endpoint.received(1);
    arauto.clock.advance(10_000);
    expect(await testing).toMatchObject({ success: false, statusCode: null, duration: 10_000 });
  });

  it('shows a test key nothing that is live, nor a test event that a live secret signed', async () => {
    const shop = await arauto.shop();
    const live = await shop.listen(500);
    const own = await ok(shop.test('POST', `${API}/endpoints`, { url: (await startReceiver(500)).url, events: PAID }));
    const liveEvent = await shop.pay({ id: 'ch_live' });
    const testEvent = await shop.pay({ id: 'ch_test' }, { test: true });
    await arauto.idle();
    const seen = (path) => ok(shop.test('GET', API + path));
    const ownOnly = [{ endpointId: own.id, eventId: testEvent }];
    expect(own.mode).toBe('test');
    for (const path of ['/deliveries', '/events', '/deliveries?status=FAILED', `/deliveries?eventId=${testEvent}`])
      expect((await seen(path)).data).toMatchObject(ownOnly);
    const hidden = await shop.sentTo(live);
    for (const filter of [`endpointId=${live.id}`, `eventId=${liveEvent}`, 'q=ch_live', `q=${hidden[0].id}`])
      expect((await seen(`/deliveries?${filter}`)).data).toEqual([]);
    for (const { id } of hidden) await refused(shop.test('GET', `${API}/deliveries/${id}`), 404, 'NOT_FOUND');
    expect((await seen('/feed')).data).toMatchObject([{ id: testEvent, test: true }]);
    expect((await seen('/stats')).total).toBe(1);
    expect((await seen('/overview')).endpoints).toMatchObject([{ id: own.id, failed: 1 }]);
    expect((await ok(shop.test('POST', `${API}/deliveries/replay-bulk`))).replayed).toBe(1);
    for (const mode of ['all', 'live'])
      await refused(
        shop.test('POST', `${API}/endpoints`, { url: own.url, events: PAID, mode }),
        403,
        'LIVE_KEY_REQUIRED',
      );
  });

  it("never lets a test key take a live endpoint's deliveries, or aim its secret at another URL", async () => {
    const shop = await arauto.shop();
    const [live, other] = [await shop.listen(500), await startReceiver()];
    await shop.pay({}, { test: true });
    await arauto.idle();
    await ok(shop.test('POST', `${API}/endpoints`, { url: other.url, events: PAID }));
    await refused(shop.test('PATCH', `${API}/endpoints/${live.id}`, { url: other.url }), 404, 'NOT_FOUND');
    const charge = await shop.test('POST', '/v1/sandbox/charges', { amount: 100, webhook_url: other.url });
    await arauto.idle();
    expect([charge.status, other.requests]).toEqual([400, []]);
    expect(await shop.sentTo(live)).toMatchObject([{ status: 'FAILED' }]);
  });
});

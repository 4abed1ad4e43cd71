import { expect, it } from 'vitest';
import { PAID, withArauto } from '../merchant/shop.js';
import { clientOf, ok } from '../support/arauto.js';
import { DAY_MS } from '../support/payments.js';
import { startReceiver } from '../support/receiver.js';

const config = {
  alerts: { failingAfterAttempts: 1 },
  defaultBrand: 'patient',
  brands: {
    patient: { dialect: 'moonip', retryDelaysSeconds: [3600] },
    brief: { dialect: 'moonip', retryDelaysSeconds: [] },
  },
};

withArauto(
  'a failing endpoint',
  (arauto) => {
    async function stateOf(shop) {
      await arauto.advance(1000);
      const operator = clientOf(arauto.url, arauto.adminKey, { 'x-arauto-tenant': 'operator' });
      const { data } = await ok(operator('GET', '/v1/webhooks/feed?limit=500'));
      const alerts = data
        .filter(({ type, payload }) => type.startsWith('endpoint.') && payload.data.tenant === shop.id)
        .map(({ type, payload }) => payload.data.reason ?? type);
      return { alerts, failing: (await shop.get('/overview')).failingCount };
    }

    it.each([
      ['tested', 'brief', (shop, endpoint) => shop.post(`/endpoints/${endpoint.id}/test`)],
      ['url_changed', 'brief', (shop, endpoint) => shop.change(endpoint, { url: `${endpoint.url}/new` })],
      ['deactivated', 'patient', (shop, endpoint) => shop.change(endpoint, { status: 'INACTIVE' })],
      ['deleted', 'brief', (shop, endpoint) => shop.remove(endpoint)],
      ['replaced', 'patient', (shop) => shop.listen()],
    ])('stops failing, and its alert is closed, once it is %s', async (reason, brand, mend) => {
      const shop = await arauto.shop({ brand });
      const endpoint = await shop.listen(500);
      await shop.pay();
      await arauto.advance(1000);
      await shop.post(`/endpoints/${endpoint.id}/test`);
      await shop.change(endpoint, { description: 'Mends nothing' });
      expect(await stateOf(shop)).toEqual({ alerts: ['endpoint.failing'], failing: 1 });
      endpoint.answer = 200;
      await mend(shop, endpoint);
      expect(await stateOf(shop)).toEqual({ alerts: ['endpoint.failing', reason], failing: 0 });
    });

    it('is listed with webhook_urls, the worst first and a page at a time, each with its error', async () => {
      const [shop, own] = [await arauto.shop({ brand: 'brief', name: 'Loja' }), await startReceiver(404)];
      const endpoint = await shop.listen(503, PAID);
      for (const _ of [1, 2, 3]) await shop.pay({ webhook_url: `${own.url}?payer=1` });
      await shop.payMany(2);
      await arauto.advance(1000);
      const page = (offset) => ok(arauto.admin('GET', `/admin/v1/overview?limit=1&offset=${offset}`));
      const common = { tenant: shop.id, tenantName: 'Loja', lastErrorCode: 'HTTP_STATUS', awaitingRetry: 0 };
      expect(await page(0)).toMatchObject({
        failingCount: 2,
        failingEndpoints: [],
        failingWebhookUrls: [{ ...common, url: new URL(own.url).origin, failures: 3, lastStatusCode: 404 }],
      });
      const [{ id: deliveryId }] = await shop.sentTo(endpoint);
      expect((await page(1)).failingEndpoints).toMatchObject([{ ...common, endpointId: endpoint.id, deliveryId }]);

      await arauto.advance(7 * DAY_MS + 1000);
      expect(await stateOf(shop)).toMatchObject({ alerts: expect.arrayContaining(['unused']), failing: 1 });
    });

    it('has its live attempts counted apart from tests', async () => {
      const shop = await arauto.shop();
      await shop.listen(500);
      await shop.payMany(2);
      await shop.pay({}, { test: true });
      await arauto.idle();
      const failedIn = async (mode) => (await shop.get(`/overview?mode=${mode}`)).endpoints[0].failed;
      expect(await Promise.all(['', 'live', 'test', 'all'].map(failedIn))).toEqual([2, 2, 1, 3]);
    });
  },
  { config },
);

import { expect, it } from 'vitest';
import { PAID, refused, withArauto } from '../merchant/shop.js';
import { ok } from '../support/arauto.js';

withArauto("a test payment's timeline", (arauto) => {
  const pathOf = (id) => `/v1/sandbox/payments/${id}/timeline`;

  it('says what each event came to, and shows a test key only deliveries to test endpoints', async () => {
    const shop = await arauto.shop();
    const [both, own] = [await shop.listen(200, PAID), await shop.listen(200, PAID, { mode: 'test' })];
    const { resourceId } = await ok(shop.test('POST', '/v1/sandbox/scenarios/med-lost'));
    async function seenBy(client) {
      const { data } = await ok(client('GET', pathOf(resourceId)));
      expect(data.map(({ kind }) => kind)).toEqual(['charge', 'med_case']);
      return data[0].events.map(
        ({ reasonCode, deliveries }) => reasonCode ?? deliveries.map(({ endpointId }) => endpointId),
      );
    }
    expect(await seenBy(shop.acting)).toEqual(['not_subscribed', [both.id, own.id]]);
    expect(await seenBy(shop.test)).toEqual(['not_subscribed', [own.id]]);
  });

  it('never shows a live payment', async () => {
    const shop = await arauto.shop();
    await shop.pay({ id: 'ch_live' });
    await refused(shop.test('GET', pathOf('ch_live')), 404, 'NOT_FOUND');
  });
});

import { expect, it } from 'vitest';
import { heldAnswer, withArauto } from '../merchant/shop.js';

const HOUR_MS = 3_600_000;

withArauto('a jump of the clock', (arauto) => {
  it.each([-HOUR_MS, 40 * 24 * HOUR_MS])('by %i ms stops no queued delivery', async (ms) => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen(500);
    await shop.pay();
    await arauto.idle();
    await shop.setStatus('SUSPENDED');
    await shop.pay();
    await arauto.idle();
    endpoint.answer = 200;
    arauto.clock.jump(ms);
    await shop.setStatus('ACTIVE');
    await shop.pay();
    for (let second = 0; second < 4; second++) await arauto.advance(1000);
    expect(await shop.stats()).toMatchObject({ DELIVERED: 3, total: 3 });
  });

  it.each([-HOUR_MS, 40 * 24 * HOUR_MS])('by %i ms neither repeats nor loses an attempt in flight', async (ms) => {
    const shop = await arauto.shop();
    const { answer, release } = heldAnswer();
    const endpoint = await shop.listen(answer);
    const witness = await shop.listen(200, ['payout.paid']);
    await shop.pay();
    await endpoint.received(1);
    arauto.clock.jump(ms);
    arauto.clock.advance(1000);
    await shop.publish('payout.paid', { id: 'po_1', amount: 1 });
    await witness.received(1);
    release(500);
    await arauto.idle();
    expect(endpoint.requests).toHaveLength(1);
    endpoint.answer = 200;
    await arauto.advance(2200);
    const delivery = await shop.read((await shop.sentTo(endpoint))[0]);
    expect(delivery).toMatchObject({ status: 'DELIVERED', logs: [{ duration: 1000 }, { statusCode: 200 }] });
  });
});

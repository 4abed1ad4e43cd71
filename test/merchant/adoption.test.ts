import { expect, it } from 'vitest';
import { deliveriesAt, eventsAt, withArauto } from './shop.js';

withArauto('a delivery that another endpoint has adopted', (arauto) => {
  /** A shop that answered one 503, and a logger that was added just then. */
  async function adopted() {
    const merchant = await arauto.shop();
    const shop = await merchant.listen(503);
    const event = await merchant.pay();
    await arauto.idle();
    const logger = await merchant.listen();
    await arauto.advance(1000);
    const [lost] = await merchant.sentTo(shop);
    expect(lost).toMatchObject({ status: 'CANCELLED', cancelReason: 'ENDPOINT_REPLACED' });
    expect(eventsAt(logger)).toEqual([event]);
    shop.answer = 200;
    return { merchant, shop, logger, lost };
  }

  it("comes back under its own id at its endpoint's next success", async () => {
    const { merchant, shop, logger, lost } = await adopted();
    await merchant.pay();
    await arauto.advance(1000);
    expect(await merchant.read(lost)).toMatchObject({ status: 'DELIVERED', cancelReason: null, supersededById: null });
    await arauto.advance(3_600_000);
    expect(deliveriesAt(shop).filter((id) => id === lost.id)).toHaveLength(2);
    expect(logger.requests).toHaveLength(2);
  });

  it('comes back after an hour without one, and is not adopted again', async () => {
    const { merchant, shop, lost } = await adopted();
    shop.answer = 503;
    await arauto.advance(3_597_000);
    expect(shop.requests).toHaveLength(1);
    await arauto.advance(2000);
    expect(await merchant.read(lost)).toMatchObject({ status: 'FAILED', attempts: 1 });
  });

  it.each([{ status: 'INACTIVE' }, { events: ['payout.paid'] }])('stays away after %j', async (change) => {
    const { merchant, shop, lost } = await adopted();
    await merchant.change(shop, change);
    await arauto.advance(3_600_000);
    expect(await merchant.read(lost)).toMatchObject({ status: 'CANCELLED', cancelReason: 'ENDPOINT_REPLACED' });
  });

  it('does not come twice if it was replayed meanwhile', async () => {
    const { merchant, shop, lost } = await adopted();
    await merchant.post(`/deliveries/${lost.id}/replay`);
    await arauto.advance(3_600_000);
    expect(shop.requests).toHaveLength(2);
  });
});

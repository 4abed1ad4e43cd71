import { expect, it } from 'vitest';
import { API, PAID, refused, withArauto } from './shop.js';

const NOTHING = { requeued: 0, moved: 0, cancelled: 0, adopted: 0, more: false, changesWebhookUrlSecret: false };

withArauto('the preview of an endpoint change', (arauto) => {
  /** Its oldest endpoint fails two charges and a payout. Another, added since, takes only charges. */
  async function troubledShop() {
    const shop = await arauto.shop();
    const broken = await shop.listen(500, [...PAID, 'payout.paid']);
    await shop.payMany(2);
    await shop.publish('payout.paid', { id: 'po_1', amount: 1 });
    await arauto.idle();
    await shop.listen(200, PAID, { adoptFailing: false });
    return { shop, broken };
  }

  it('counts what each change would do, and changes nothing', async () => {
    const { shop, broken } = await troubledShop();
    const state = () => Promise.all(['/endpoints', '/deliveries', '/audit'].map(shop.get));
    const before = await state();
    const leaving = { moved: 2, cancelled: 1, changesWebhookUrlSecret: true };
    for (const [change, effects] of [
      [{ description: 'Main' }, {}],
      [{ url: `${broken.url}/new` }, { requeued: 3 }],
      [{ events: PAID }, { cancelled: 1 }],
      [
        { events: ['payout.paid'], url: `${broken.url}/new` },
        { moved: 2, requeued: 1 },
      ],
      [{ status: 'INACTIVE' }, leaving],
      [{ delete: true }, leaving],
    ])
      expect(await shop.post(`/endpoints/${broken.id}/preview`, change)).toEqual({ ...NOTHING, ...effects });
    const created = { url: broken.url, events: ['payout.paid'] };
    expect(await shop.post('/endpoints/preview', created)).toEqual({ ...NOTHING, adopted: 1 });
    expect(await shop.post('/endpoints/preview', { ...created, adoptFailing: false })).toEqual(NOTHING);

    await shop.pay();
    await arauto.idle();
    expect(broken.requests).toHaveLength(4);
    const after = await state();
    expect([after[0], after[1].data.slice(2), after[2]]).toEqual([before[0], before[1].data, before[2]]);
  });

  it('has a filter that tells exhausted deliveries from those that a change ended', async () => {
    const shop = await arauto.shop({ brand: 'moneyfly' });
    const endpoint = await shop.listen(500, ['deposit.paid']);
    const eventId = await shop.pay();
    for (let attempt = 1; attempt < 7; attempt++) await arauto.advance(27 * 3_600_000);
    await shop.pay();
    await arauto.idle();
    await shop.change(endpoint, { status: 'INACTIVE' });
    expect(await shop.stats()).toMatchObject({ CANCELLED: 2 });
    expect((await shop.get('/deliveries?endedBy=exhaustion')).data).toMatchObject([{ eventId }]);
    expect(await shop.post('/replays', { endedBy: 'exhaustion', dryRun: true })).toMatchObject({ total: 1 });
  });

  it('refuses what the change would refuse', async () => {
    const { shop, broken } = await troubledShop();
    const asking = shop.live('POST', `${API}/endpoints/${broken.id}/preview`, { events: ['no.such'] });
    await refused(asking, 400, 'UNKNOWN_EVENT_TYPE');
  });

  it('says when the queue is longer than it has counted', async () => {
    const shop = await arauto.shop();
    const { id } = await shop.listen();
    await shop.setStatus('SUSPENDED');
    await shop.payMany(1001);
    expect(await shop.post(`/endpoints/${id}/preview`, { delete: true })).toMatchObject({
      cancelled: 1000,
      more: true,
    });
  });
});

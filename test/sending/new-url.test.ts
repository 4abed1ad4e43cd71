import { expect, it, onTestFinished } from 'vitest';
import { ok, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

onBothDatabases('a new URL', (database) => {
  it('gets the queued deliveries while a request still hangs at the old one', async () => {
    const arauto = await startArauto({ database, clock: new TestClock() });
    onTestFinished(() => arauto.stop());
    const [hanging, mended] = [await startReceiver(() => {}), await startReceiver()];
    const tenant = await arauto.createTenant();
    const { id } = await tenant.addEndpoint(hanging.url, ['charge.paid']);
    for (const charge of ['ch_1', 'ch_2']) await tenant.publish('charge.paid', { id: charge, amount: 100 });
    await hanging.received(1);

    await ok(tenant.live('PATCH', `/v1/webhooks/endpoints/${id}`, { url: mended.url }));
    const [{ json }] = await mended.received(1);
    expect(json.data.object.id).toBe('ch_2');
    expect(hanging.requests).toHaveLength(1);
  });
});

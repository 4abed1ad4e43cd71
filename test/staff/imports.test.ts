import { createHmac } from 'node:crypto';
import { expect, it } from 'vitest';
import { PAID, refused, withArauto } from '../merchant/shop.js';
import { ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';

withArauto('an import that is run again', (arauto) => {
  it('brings the URL, the events and the secret up to date, and keeps what is left out', async () => {
    const [shop, before, after] = [await arauto.shop(), await startReceiver(), await startReceiver()];
    const put = (fields) => shop.operate('PUT', '/endpoints/old-1', fields);
    const first = { url: before.url, events: ['payout.paid'], secret: 'secret-of-march', description: 'ERP' };
    expect((await Promise.all([put(first), put(first)])).map(({ status }) => status).sort()).toEqual([200, 201]);

    const events = ['charge.paid', 'payment.failed'];
    const updated = await put({ url: after.url, events, secret: 'secret-of-april' });
    expect(updated).toMatchObject({ status: 200, body: { id: 'old-1', url: after.url, events, description: 'ERP' } });
    expect(updated.text).not.toContain('secret-of');
    await ok(put({ url: after.url, events }));

    await shop.pay();
    const [{ headers, body }] = await after.received(1);
    const [, time, signature] = /^t=(\d+),v1=(\w+)$/.exec(headers['x-moonip-signature']);
    expect(signature).toBe(createHmac('sha256', 'secret-of-april').update(`${time}.${body}`).digest('hex'));
  });

  it("adopts no other endpoint's failures when it reactivates one", async () => {
    const shop = await arauto.shop();
    const [failing, { url }] = [await shop.listen(500), await startReceiver()];
    await ok(shop.operate('PUT', '/endpoints/old-1', { url, events: PAID, status: 'INACTIVE' }));
    await shop.pay();
    await arauto.idle();
    await ok(shop.operate('PUT', '/endpoints/old-1', { url, events: PAID, status: 'ACTIVE' }));
    expect(await shop.deliveries()).toMatchObject([{ endpointId: failing.id, status: 'FAILED' }]);
  });

  it('refuses the id of a deleted endpoint, and two different ids', async () => {
    const shop = await arauto.shop();
    const { id, url } = await shop.listen();
    await refused(shop.operate('PUT', '/endpoints/other', { id, url, events: PAID }), 400, 'VALIDATION_ERROR');
    await shop.remove({ id });
    await refused(shop.operate('PUT', `/endpoints/${id}`, { url, events: PAID }), 409, 'CONFLICT');
    await refused(shop.operate('POST', '/endpoints', { id, url, events: PAID }), 409, 'CONFLICT');
  });
});

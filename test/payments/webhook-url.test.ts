import Stripe from 'stripe';
import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { sharedArauto } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

onBothDatabases('webhook_url', (database) => {
  const arauto = sharedArauto(database);
  const setUp = (answer) => Promise.all([arauto.createTenant({ brand: 'moneyfly' }), startReceiver(answer)]);
  const arrivals = async (receiver) => {
    await arauto.idle();
    return receiver.requests.map(({ url, json }) => `${url} ${json.event}`).sort();
  };

  it.each([
    ['charge', 'deposit.pending', 'deposit.paid'],
    ['payout', 'payout.pending_approval', 'payout.paid'],
  ])("of a %s replaces the tenant's endpoints, and the first one stands", async (kind, created, paid) => {
    const [tenant, receiver] = await setUp();
    await tenant.addEndpoint(receiver.url, [paid]);
    await tenant.publish(`${kind}.created`, { id: 'x', amount: 1, webhook_url: `${receiver.url}/first?order=1` });
    await tenant.publish(`${kind}.paid`, { id: 'x', webhook_url: `${receiver.url}/second` });
    expect(await arrivals(receiver)).toEqual([paid, created].map((name) => `/hooks/first?order=1 ${name}`));
  });

  it.each(['apart', 'in one batch'])('that is learnt late gets the earlier events, once (%s)', async (manner) => {
    const [tenant, receiver] = await setUp();
    const late = { type: 'charge.created', data: { id: 'x', webhook_url: receiver.url } };
    const events = [{ type: 'charge.paid', data: { id: 'x', amount: 1 } }, late, late].map((each) => ({
      ...each,
      tenant: tenant.id,
    }));
    for (const some of manner === 'apart' ? events.map((each) => [each]) : [events])
      await ok(arauto.admin('POST', '/admin/v1/events/batch', { events: some }));
    expect(await arrivals(receiver)).toEqual(['/hooks deposit.paid']);
  });

  it("is signed with the oldest active live endpoint's secret, or else the tenant's", async () => {
    const [tenant, receiver] = await setUp();
    const expectSignedWith = async (secret) => {
      await tenant.publish('charge.paid', { id: crypto.randomUUID(), amount: 1, webhook_url: receiver.url });
      await arauto.idle();
      const { body, headers } = receiver.requests.at(-1);
      expect(Stripe.webhooks.signature.verifyHeader(body, headers['x-moneyfly-signature'], secret, 300)).toBe(true);
    };
    await tenant.addEndpoint(`${receiver.url}/test`, ['deposit.paid'], { mode: 'test' });
    const oldest = await tenant.addEndpoint(`${receiver.url}/1`, ['payout.paid']);
    const newer = await tenant.addEndpoint(`${receiver.url}/2`, ['deposit.paid']);
    await expectSignedWith(oldest.secret);
    await ok(tenant.live('PATCH', `/v1/webhooks/endpoints/${oldest.id}`, { status: 'INACTIVE' }));
    await expectSignedWith(newer.secret);
    await ok(tenant.live('DELETE', `/v1/webhooks/endpoints/${newer.id}`));
    await expectSignedWith(tenant.webhookSecret);
  });

  it('has deliveries that are listed, retried and replayed, and that no new endpoint adopts', async () => {
    const [tenant, receiver] = await Promise.all([arauto.createTenant(), startReceiver(500)]);
    await tenant.publish('charge.paid', { id: 'x', amount: 1, webhook_url: receiver.url });
    await arauto.advance(3000);
    await tenant.addEndpoint(`${receiver.url}/new`, ['charge.paid']);
    const listed = await tenant.deliveries();
    expect(listed).toMatchObject([{ status: 'FAILED', attempts: 2, endpointId: null, url: receiver.url }]);
    receiver.answer = 200;
    await ok(tenant.live('POST', `/v1/webhooks/deliveries/${listed[0].id}/replay`));
    await arauto.idle();
    expect(await tenant.deliveries()).toMatchObject([{ id: listed[0].id, status: 'DELIVERED' }]);
    expect(receiver.requests.map(({ url }) => url)).toEqual(['/hooks', '/hooks', '/hooks']);
  });

  it('is refused for a test resource, or if it is no web address', async () => {
    const [tenant, receiver] = await setUp();
    for (const [webhook_url, test] of [
      [receiver.url, true],
      ['not a url', false],
    ]) {
      const { status, body } = await tenant.report('charge.paid', { id: 'x', amount: 1, webhook_url }, { test });
      expect([status, Object.keys(body.fieldErrors)]).toEqual([400, ['data.webhook_url']]);
      expect((await tenant[test ? 'test' : 'live']('GET', '/v1/charges/x')).status).toBe(404);
    }
  });
});

import { expect, it } from 'vitest';
import { createConfig } from '../../src/config/config.js';
import { tablesWith } from '../privacy/traces.js';
import { ok } from '../support/arauto.js';
import { addProvider, DAY_MS, feedOf, newId, sharedArauto, timelineOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const config = {
  extraFields: { charge: ['boleto', 'installments'], payout: ['end_to_end_id', 'metadata'] },
  eventTypes: {
    'card.chargeback': 'A card payment was charged back',
    'subscription.renewed': { description: 'A subscription was renewed', example: { id: 'sub_1', plan: 'gold' } },
  },
};

it.each([
  [{ charge: ['status'] }, /^extraFields.charge has status, which/],
  [{ payout: ['webhook_url'] }, /^extraFields.payout has webhook_url, which/],
  [{ charge: ['__proto__'] }, /^extraFields.charge.0 must be/],
  [{ charges: ['boleto'] }, /^extraFields.charges is not a known field/],
])('refuses the extra fields %j', (extraFields, message) =>
  expect(createConfig({ extraFields })).rejects.toThrow(message),
);

onBothDatabases('payments other than Pix', (database) => {
  const arauto = sharedArauto(database, { config });
  const erase = (tenant, target) => ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: tenant.id, ...target }));

  it('keeps the latest of each extra field, and shows it on GET and in the standard dialect', async () => {
    const [tenant, provider] = await Promise.all([arauto.createTenant({ brand: 'standard' }), addProvider(arauto)]);
    const txid = newId('tx');
    const boleto = '{"10":9007199254740993,"2":1.10}';
    const data = `{"id":"ch_1","amount":1000,"pix":{"txid":"${txid}"},"boleto":${boleto},"installments":1,"cvv":1}`;
    const created = `{"tenant":"${tenant.id}","type":"charge.created","data":${data}}`;
    expect((await ok(arauto.admin('POST', '/admin/v1/events', created))).dropped).toEqual(['cvv']);
    const revise = (installments, occurredAt) =>
      tenant.publish('charge.created', { id: 'ch_1', installments }, { occurredAt });
    await revise(3, '2026-07-23T12:00:00Z');
    await revise(2, '2026-07-23T11:00:00Z');
    await provider.send({ endToEndId: newId('E'), txid, valor: '10.00' });
    await arauto.advance(1000);

    expect((await tenant.live('GET', '/v1/charges/ch_1')).text).toContain(`"boleto":${boleto},"installments":3`);
    expect((await feedOf(tenant.live)).map(({ payload }) => payload.data.installments)).toEqual([1, 3]);
    const changes = await arauto.admin('GET', '/v1/webhooks/feed', undefined, { 'X-Arauto-Tenant': 'operator' });
    expect(changes.text).toContain('payment.changed');
    expect(changes.text).not.toContain('installments');
  });

  it('erases extra fields like metadata, on request and by retention', async () => {
    const tenant = await arauto.createTenant({ brand: 'standard' });
    const metadata = { name: 'Sacada', cpf: '529.982.247-25' };
    await tenant.publish('payout.created', { id: 'po_1', amount: 1, end_to_end_id: 'ESacada', metadata });
    await tenant.publish('charge.created', { id: 'ch_1', amount: 1, boleto: { payer: 'Boletada' } });
    expect(await ok(tenant.live('GET', '/v1/payouts/po_1'))).toMatchObject({ metadata });
    await erase(tenant, { document: '52998224725' });
    await tenant.publish('payout.paid', { id: 'po_1', metadata });
    expect(await tablesWith(arauto, /Sacada/)).toEqual([]);
    expect(await tablesWith(arauto, /Boletada/)).toEqual(['events', 'resources']);
    await arauto.advance(91 * DAY_MS);
    expect(await tablesWith(arauto, /Boletada/)).toEqual([]);
  });

  it.each([
    ['standard', 'payout.returned', { data: { status: 'returned' } }],
    ['moonip', 'payout.failed', { data: { object: { status: 'failed', failure_code: 'returned' } } }],
    ['moneyfly', 'payout.failed', { status: 'failed' }],
  ])('ends a payout of %s as returned, whichever report comes first', async (brand, type, payload) => {
    const tenant = await arauto.createTenant({ brand });
    const tell = async (id, ending) => (await tenant.report(`payout.${ending}`, { id, amount: 1 })).body;
    for (const ending of ['paid', 'returned']) await tell('po_1', ending);
    await tell('po_2', 'returned');
    expect(await tell('po_2', 'paid')).toMatchObject({ outcome: 'ignored' });
    expect(await tell('po_1', 'paid')).toMatchObject({ outcome: 'duplicate' });
    expect(await tell('po_1', 'failed')).toMatchObject({ statusCode: 409 });
    expect(await feedOf(tenant.live)).toMatchObject([{ type: 'payout.paid' }, { type, payload }, { type, payload }]);
    for (const id of ['po_1', 'po_2'])
      expect((await ok(tenant.live('GET', `/v1/payouts/${id}`))).status).toBe('returned');
  });

  it('finds a passed-on event by its id and external_id', async () => {
    const [tenant, receiver] = await Promise.all([arauto.createTenant(), startReceiver()]);
    await tenant.addEndpoint(receiver.url, ['subscription.renewed']);
    const ids = [];
    for (const [id, cycle] of [
      ['sub_1', 1],
      ['sub_2', 1],
      ['sub_1', 2],
    ])
      ids.push((await tenant.publish('subscription.renewed', { id, external_id: `Plan-${id}`, cycle })).events[0].id);
    await arauto.idle();
    const events = [ids[0], ids[2]].map((id) => ({ id, deliveries: [{ status: 'DELIVERED' }] }));
    for (const q of ['sub_1', 'plan-sub_1'])
      expect(await timelineOf(arauto, tenant, q)).toMatchObject([
        { kind: 'event', id: 'sub_1', state: { cycle: 2 }, events },
      ]);
    for (const filter of ['resourceId=sub_2', 'externalId=Plan-sub_2', 'q=sub_2'])
      expect(await tenant.deliveries(filter)).toMatchObject([{ eventId: ids[1] }]);
    expect(await tenant.deliveries('resourceId=Plan-sub_2')).toEqual([]);
    const catalog = await ok(tenant.live('GET', '/v1/webhooks/event-catalog'));
    expect(catalog.at(-1)).toMatchObject({
      description: 'A subscription was renewed',
      example: { data: { plan: 'gold' } },
    });
  });

  it("puts an event that names a charge in its timeline, at its webhook_url and in its erasure's reach", async () => {
    const [tenant, own, endpoint] = await Promise.all([arauto.createTenant(), startReceiver(), startReceiver()]);
    await tenant.addEndpoint(endpoint.url, ['card.chargeback']);
    const chargeback = (id, more) =>
      tenant.publish('card.chargeback', { id, charge_id: 'ch_1', holder: 'Portadora' }, more);
    await tenant.publish('charge.paid', { id: 'ch_1', amount: 1, external_id: 'o-1' });
    await chargeback('early');
    await tenant.publish('charge.paid', { id: 'ch_1', webhook_url: own.url });
    await chargeback('late');
    await tenant.publish('card.chargeback', { id: 'test', charge_id: 'ch_1' }, { test: true });
    await arauto.idle();
    const chargebacksAt = ({ requests }) => requests.flatMap(({ json }) => json.data.id ?? []).sort();
    expect([chargebacksAt(own), chargebacksAt(endpoint)]).toEqual([
      ['early', 'late'],
      ['early', 'test'],
    ]);
    const types = async () =>
      (await timelineOf(arauto, tenant, 'o-1')).map(({ events }) => events.map(({ type }) => type));
    expect(await types()).toEqual([['charge.paid', 'card.chargeback', 'card.chargeback']]);

    await erase(tenant, { resourceIds: ['ch_1'] });
    await chargeback('after');
    expect(await tablesWith(arauto, /Portadora/)).toEqual([]);
    expect((await types())[0]).toHaveLength(4);
  });

  it.each(['apart', 'in one batch'])(
    "sends an event that came before its charge to that charge's webhook_url, once (%s)",
    async (manner) => {
      const [tenant, own] = await Promise.all([arauto.createTenant(), startReceiver()]);
      const charge = { type: 'charge.paid', data: { id: 'ch_1', amount: 1, webhook_url: own.url } };
      const chargeback = { type: 'card.chargeback', data: { id: 'first', charge_id: 'ch_1' } };
      const events = [chargeback, { ...chargeback, test: true }, charge, charge].map((each) => ({
        ...each,
        tenant: tenant.id,
      }));
      for (const some of manner === 'apart' ? events.map((each) => [each]) : [events])
        await ok(arauto.admin('POST', '/admin/v1/events/batch', { events: some }));
      await arauto.idle();
      expect(own.requests.flatMap(({ json }) => json.data.id ?? [])).toEqual(['first']);
    },
  );

  it("makes a sandbox boleto without a Pix's fields, and closes a dispute", async () => {
    const { test } = await arauto.createTenant();
    const { id } = await ok(test('POST', '/v1/sandbox/charges', { amount: 100, payment_method: 'Boleto' }));
    const paid = await ok(test('POST', `/v1/sandbox/charges/${id}/pay`));
    expect(paid).toMatchObject({ status: 'paid', payment_method: 'boleto', end_to_end_id: null });
    expect(paid.pix).toBeUndefined();
    const dispute = await ok(test('POST', `/v1/sandbox/charges/${id}/dispute`));
    for (const outcome of ['lost', 'refunded_to_merchant'])
      expect(await ok(test('POST', `/v1/sandbox/disputes/${dispute.id}/close`, { outcome }))).toMatchObject({
        money_outcome: outcome,
      });
  });
});

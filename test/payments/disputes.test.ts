import { createHmac } from 'node:crypto';
import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { feedOf, sharedArauto, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const CASE = {
  id: 'med_3f1c2b9e-0d7a-4a55-9a51-6f0e3c1d2b10',
  object: 'med_case',
  type: 'med',
  status: 'open',
  amount: 15000,
  currency: 'BRL',
  charge_id: 'ch_6b0f4c1e-2a8d-4c1b-9d0e-1f2a3b4c5d6e',
  charge_metadata: { order_id: 'PED-10442' },
  customer_name: 'Maria Silva',
  reason: 'Pagador relata golpe',
  response_deadline: '2026-09-30T23:59:59.000Z',
  evidence_requested_at: null,
  appeal_reason: null,
  appealed_at: null,
  evidence_count: 0,
  money_outcome: null,
  opened_at: '2026-09-23T14:02:11.000Z',
  closed_at: null,
  created_at: '2026-09-23T14:02:12.000Z',
  updated_at: '2026-09-23T14:02:12.000Z',
};
const CLOSED_AT = '2026-09-24T14:32:07.000Z';
const CLOSING = { id: CASE.id, status: 'closed', money_outcome: 'closed_without_refund', updated_at: CLOSED_AT };

onBothDatabases('MED cases', (database) => {
  const arauto = sharedArauto(database);

  it("come out as in Moonip's document, and read back the same", async () => {
    const [tenant, receiver] = await Promise.all([arauto.createTenant(), startReceiver()]);
    const { secret } = await tenant.addEndpoint(receiver.url, ['med_case.created', 'med.resolved']);
    const { events, dropped } = await tenant.publish('med_case.created', CASE, { occurredAt: CASE.created_at });
    expect(dropped).toBeUndefined();
    const envelope = { id: events[0].id, object: 'event', api_version: '2026-07-23', type: 'med_case.created' };
    const [created] = await receiver.received(1);
    expect(created.body).toBe(JSON.stringify({ ...envelope, created_at: CASE.created_at, data: { object: CASE } }));
    expect(await ok(tenant.live('GET', `/v1/med/cases/${CASE.id}`))).toEqual(CASE);

    const closing = await tenant.publish('med_case.updated', CLOSING);
    const [, resolved] = await receiver.received(2);
    expect(resolved.json).toEqual({
      event: 'med.resolved',
      data: {
        infractionId: '3f1c2b9e-0d7a-4a55-9a51-6f0e3c1d2b10',
        transactionId: '6b0f4c1e-2a8d-4c1b-9d0e-1f2a3b4c5d6e',
        amount: 15000,
        currency: 'BRL',
        outcome: 'closed_without_refund',
        occurredAt: CLOSED_AT,
      },
    });
    const signature = createHmac('sha256', secret).update(resolved.body).digest('hex');
    expect(resolved.headers['x-moonip-signature']).toBe(`sha256=${signature}`);
    const updated = (await feedOf(tenant.live))[1].payload.data.object;
    expect(updated).toEqual({ ...CASE, ...CLOSING });
    expect(await ok(tenant.live('GET', `/v1/med/cases/${CASE.id}`))).toEqual(updated);
    expect(await tenant.publish('med_case.updated', CLOSING)).toMatchObject({
      outcome: 'duplicate',
      events: closing.events.map(({ id }) => ({ id })),
    });
  });

  it.each([
    ['moonip', 'accepted', ['charge.paid', 'med_case.created', 'med_case.updated']],
    ['moneyfly', 'rejected', ['deposit.paid']],
    ['standard', 'closed', ['charge.paid', 'med_case.created', 'med_case.updated', 'med.resolved']],
  ])('make a %s charge disputed until they are %s', async (brand, status, types) => {
    const tenant = await arauto.createTenant({ brand });
    const chargeStatus = async () => (await ok(tenant.live('GET', `/v1/charges/${CASE.charge_id}`))).status;
    await tenant.publish('charge.paid', { id: CASE.charge_id, amount: 15000 });
    await tenant.publish('med_case.created', CASE);
    expect(await chargeStatus()).toBe('disputed');
    await tenant.publish('med_case.updated', { ...CLOSING, status });
    expect(await chargeStatus()).toBe('paid');
    expect(await typesOf(tenant.live)).toEqual(types);
  });

  it('return to an earlier outcome without updated_at only at a later stated time', async () => {
    const tenant = await arauto.createTenant({ brand: 'standard' });
    const tell = (money_outcome, day) =>
      tenant.publish(
        'med_case.updated',
        { id: 'med_1', amount: 1, status: 'closed', money_outcome },
        { occurredAt: day && `2020-01-0${day}T00:00:00Z` },
      );
    await tell('lost', 1);
    await tell('refunded_to_merchant', 2);
    expect([(await tell('lost', 1)).outcome, (await tell('lost')).outcome]).toEqual(['duplicate', 'duplicate']);
    const { events } = await tell('lost', 3);
    expect(events.map(({ type }) => type)).toEqual(['med_case.updated', 'med.resolved']);
    expect(await tell('lost', 4)).toMatchObject({ outcome: 'duplicate', events: events.map(({ id }) => ({ id })) });
    expect((await ok(tenant.live('GET', '/v1/med/cases/med_1'))).money_outcome).toBe('lost');
  });

  it('are listed newest first, with filters and paging', async () => {
    const tenant = await arauto.createTenant();
    const times = [];
    for (const [at, status] of ['open', 'closed', 'open', 'appealed'].entries()) {
      await arauto.advance(1000);
      times.push(new Date(arauto.clock.now()).toISOString());
      await tenant.publish('med_case.created', { id: `m${at}`, amount: 1, status, charge_id: `ch_${at % 2}` });
    }
    await tenant.publish('med_case.created', { id: 'test', amount: 1 }, { test: true });
    const page = (search, client = tenant.live) => ok(client('GET', `/v1/med/cases?${search}`));
    const ids = async (...args) => (await page(...args)).data.map(({ id }) => id).join();
    expect(await ids('status=OPEN')).toBe('m2,m0');
    expect(await ids('chargeId=ch_1')).toBe('m3,m1');
    expect(await ids('charge_id=ch_1&status=closed')).toBe('m1');
    expect(await ids(`since=${times[1]}&until=${times[2]}`)).toBe('m2,m1');
    expect(await ids('', tenant.test)).toBe('test');
    const first = await page('limit=3');
    expect(first).toMatchObject({ data: [{ id: 'm3' }, { id: 'm2' }, { id: 'm1' }], hasMore: true });
    expect(await page(`limit=3&cursor=${first.nextCursor}`)).toMatchObject({ data: [{ id: 'm0' }], nextCursor: null });
    expect((await tenant.live('GET', '/v1/med/cases?cursor=nonsense')).status).toBe(400);
  });

  it.each([
    ['charge.paid', '/v1/charges', 'paid'],
    ['payout.partially_completed', '/v1/payouts', 'partially_completed'],
    ['med_case.created', '/v1/med/cases', 'open'],
  ])('show what %s left only to its tenant and mode', async (type, path, status) => {
    const [tenant, other] = await Promise.all([arauto.createTenant(), arauto.createTenant()]);
    const id = 'pedido 1/ação';
    const read = (client) => client('GET', `${path}/${encodeURIComponent(id)}`);
    const { dropped } = await tenant.publish(type, { id, amount: 700, provider_fee: 3 });
    expect(dropped).toEqual(['provider_fee']);
    expect(await ok(read(tenant.live))).toMatchObject({ id, amount: 700, status });
    expect([(await read(other.live)).status, (await read(tenant.test)).status]).toEqual([404, 404]);
    await tenant.publish(type, { id, amount: 5 }, { test: true });
    expect([(await ok(read(tenant.live))).amount, (await ok(read(tenant.test))).amount]).toEqual([700, 5]);
  });
});

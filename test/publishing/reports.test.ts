import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { startForTest } from '../support/for-test.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { describeWith, onBothDatabases, POSTGRES } from '../support/programs.js';

const charge = { id: 'ch_1', amount: 1000 };
const idsOf = ({ events }) => events.map(({ id }) => id);

function expectOneEvent(answers) {
  expect(answers.map(({ outcome }) => outcome).sort()).toEqual([...Array(19).fill('duplicate'), 'published']);
  expect(answers.map(idsOf)).toEqual(Array(20).fill([answers[0].events[0].id]));
}

onBothDatabases('a report', (database) => {
  const arauto = suiteServer({ database });

  it('gets 202 with its event, and a repeat gets the same id and sends nothing', async () => {
    const { report, publish, receiver } = await merchantWithReceiver(arauto);
    const first = await report('charge.paid', charge);
    expect(first.status).toBe(202);
    expect(first.body).toEqual({
      outcome: 'published',
      events: [{ id: expect.stringMatching(/^evt_[0-9a-f]{32}$/), type: 'charge.paid', deliveries: 1 }],
    });
    const [{ id }] = first.body.events;
    expect(await publish('charge.paid', { id: 'ch_1' })).toMatchObject({ outcome: 'duplicate', events: [{ id }] });
    expect(await publish('charge.expired', charge)).toEqual({
      outcome: 'ignored',
      events: [],
      reason: 'The charge is paid, no longer pending',
    });
    await arauto.idle();
    expect(receiver.requests.map(({ json }) => json.id)).toEqual([id]);
  });

  it('makes one event when it comes twenty times at once', async () => {
    const { pay, stats } = await merchantWithReceiver(arauto);
    expectOneEvent(await Promise.all(Array.from({ length: 20 }, () => pay())));
    expect((await stats()).total).toBe(1);
  });

  it('has an event id that only its tenant, mode, resource and fact decide', async () => {
    const [known, other] = [await arauto.createTenant({ id: 'loja' }), await arauto.createTenant()];
    const answers = [
      await known.publish('charge.paid', charge),
      await known.publish('charge.created', charge),
      await known.publish('charge.paid', { ...charge, amount: 5 }, { test: true }),
      await other.publish('charge.paid', charge),
    ];
    // A restored or upgraded installation must go on giving this id.
    expect(idsOf(answers[0])).toEqual(['evt_77c8f19e2783c87484e155ab51e1e490']);
    expect(new Set(answers.flatMap(idsOf)).size).toBe(4);
  });

  it.each([
    ['another amount', 'charge.paid', ['charge.paid', { amount: 999 }], 'data.amount'],
    ['another ending', 'payout.paid', ['payout.failed', {}], 'type'],
    [
      'a refund of more than all',
      'charge.paid',
      ['charge.refunded', { refund: { id: 'r', amount: 1001 } }],
      'data.refund.amount',
    ],
  ])('gets 409 for %s', async (_, first, [type, change], field) => {
    const { publish, report } = await arauto.createTenant();
    await publish(first, charge);
    const { status, body } = await report(type, { ...charge, ...change });
    expect([status, Object.keys(body.fieldErrors)]).toEqual([409, [field]]);
  });

  it('of passed-on data is a repeat only under its key, whatever the order of its fields', async () => {
    const { publish, report, stats } = await merchantWithReceiver(arauto);
    const key = { idempotencyKey: 'kyc 7' };
    const first = await publish('kyc.approved', { a: 1, b: 2 }, key);
    const repeat = await publish('kyc.approved', { b: 2, a: 1 }, key);
    expect([repeat.outcome, idsOf(repeat)]).toEqual(['duplicate', idsOf(first)]);
    expect((await report('kyc.approved', { a: 2 }, key)).body).toMatchObject({
      statusCode: 409,
      code: 'IDEMPOTENCY_CONFLICT',
    });
    expect((await report('charge.paid', charge, key)).status).toBe(409);
    await publish('kyc.approved', { a: 1, b: 2 });
    await publish('kyc.approved', { a: 1, b: 2 });
    await publish('kyc.approved', { a: 3 }, { ...key, test: true });
    expect((await stats()).total).toBe(4);
  });

  it('does not use up its key when it is refused', async () => {
    const { publish, report } = await arauto.createTenant();
    expect((await report('charge.paid', { id: 'ch_1' }, { idempotencyKey: 'k' })).status).toBe(400);
    expect((await publish('charge.paid', charge, { idempotencyKey: 'k' })).outcome).toBe('published');
  });

  it('keeps a given eventId, which no other event may take', async () => {
    const { arrivalsOf, publish, report } = await merchantWithReceiver(arauto);
    const [{ json, headers }] = await arrivalsOf('charge.paid', charge, { eventId: 'Old-42' });
    expect([json.id, headers['x-moonip-event-id']]).toEqual(['Old-42', 'Old-42']);
    expect(idsOf(await publish('charge.paid', charge))).toEqual(['Old-42']);
    expect((await report('charge.paid', { ...charge, id: 'ch_2' }, { eventId: 'Old-42' })).status).toBe(409);
    await publish('kyc.approved', {}, { eventId: 'Old-43' });
    expect((await publish('kyc.approved', {}, { eventId: 'Old-43' })).outcome).toBe('duplicate');
  });

  it('that is silent is remembered, and neither sent nor expired', async () => {
    const { publish, arrivalsOf, stats } = await merchantWithReceiver(arauto);
    const expires_at = new Date(arauto.clock.now() + 1000).toISOString();
    await publish('charge.created', { ...charge, expires_at }, { silent: true, eventId: 'old-1' });
    await publish('kyc.approved', {}, { silent: true, idempotencyKey: 'k' });
    await arauto.advance(5000);
    expect(await publish('charge.created', charge)).toMatchObject({ outcome: 'duplicate', events: [{ id: 'old-1' }] });
    expect((await publish('kyc.approved', {}, { idempotencyKey: 'k' })).outcome).toBe('duplicate');
    expect((await stats()).total).toBe(0);
    expect(await arrivalsOf('charge.paid', { id: 'ch_1' })).toHaveLength(1);
  });

  it('is read like a clean one when it is typed loosely', async () => {
    const { arrivalsOf } = await merchantWithReceiver(arauto);
    const loose = { ...charge, currency: ' brl', payment_method: 'PIX ', customer: null };
    const [{ json }] = await arrivalsOf(' Charge.PAID ', loose, {
      occurredAt: '2026-07-23 11:31:00 -0300',
      test: null,
    });
    expect(json).toMatchObject({
      type: 'charge.paid',
      created_at: '2026-07-23T14:31:00.000Z',
      data: { object: { currency: 'BRL', payment_method: 'pix' } },
    });
  });

  it.each([
    ['charge.created', (text) => `{"id":"ch_1","amount":1,"metadata":${text}}`],
    ['kyc.approved', (text) => text],
  ])('of %s keeps every digit and character', async (type, dataOf) => {
    const merchant = await merchantWithReceiver(arauto);
    const odd = String.raw`{"n":9007199254740993,"price":10.50,"e":1E400,"z":-0,"s":"\u0000 \ud800 ação 🎉","__proto__":{"a":[1.0]}}`;
    await ok(
      arauto.admin('POST', '/admin/v1/events', `{"tenant":"${merchant.id}","type":"${type}","data":${dataOf(odd)}}`),
    );
    const { id } = await merchant.lastDelivery();
    expect(merchant.receiver.requests[0].body).toContain(odd);
    for (const path of ['deliveries', `deliveries/${id}`, 'events', 'feed'])
      expect((await merchant.live('GET', `/v1/webhooks/${path}`)).text).toContain(odd);
  });

  it('in a batch is answered in its place, and a bad one is rejected alone', async () => {
    const { id: tenant, stats } = await merchantWithReceiver(arauto);
    const events = [
      { tenant, type: 'charge.created', data: charge },
      { tenant, type: 'charge.paid', data: { id: 'ch_1', amount: 5 } },
      null,
      { tenant: 'nobody', type: 'charge.paid', data: charge },
      { tenant, type: 'charge.paid', data: { id: 'ch_1' } },
      { tenant, type: 'charge.paid', data: charge },
      { tenant, type: 'charge.failed', data: charge },
    ];
    const { status, body } = await arauto.admin('POST', '/admin/v1/events/batch', { events });
    expect(status).toBe(202);
    expect(body.results.map(({ outcome, error }) => error?.statusCode ?? outcome)).toEqual([
      'published',
      409,
      400,
      404,
      'published',
      'duplicate',
      'ignored',
    ]);
    expect(body.results[1]).toMatchObject({ outcome: 'rejected', error: { code: 'CONFLICT' } });
    expect((await stats()).total).toBe(2);
  });

  it('among 300 of one millisecond is listed once with limit=1', async () => {
    const { id: tenant, live } = await merchantWithReceiver(arauto);
    const events = Array.from({ length: 300 }, (_, at) => ({ tenant, type: 'kyc.approved', data: { at } }));
    await ok(arauto.admin('POST', '/admin/v1/events/batch', { events }));
    await arauto.idle();
    const listed = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await ok(live('GET', `/v1/webhooks/events?limit=1&cursor=${cursor}`));
      listed.unshift(...page.data.map(({ payload }) => payload.data));
      cursor = page.nextCursor;
    }
    expect(listed).toEqual(events.map(({ data }) => data));
  });
});

describeWith(POSTGRES, 'two servers', () => {
  const arauto = suiteServer({ database: 'postgres' });

  it('make one event of a report that reaches both twenty times at once', async () => {
    const second = await startForTest({ location: arauto.location, clock: arauto.clock });
    const { id: tenant, stats } = await merchantWithReceiver(arauto);
    const send = (_, at) =>
      ok([arauto, second][at % 2].admin('POST', '/admin/v1/events', { tenant, type: 'charge.paid', data: charge }));
    expectOneEvent(await Promise.all(Array.from({ length: 20 }, send)));
    expect((await stats()).total).toBe(1);
  });
});

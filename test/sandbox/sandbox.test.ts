import { parsePix } from 'pix-utils';
import { expect, it } from 'vitest';
import { SCENARIO_NAMES } from '../../src/core/vocabulary.js';
import { ok } from '../support/arauto.js';
import { feedOf, sharedArauto, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const PAID = 'charge.created charge.paid';
const RESOLVED = 'med_case.updated med.resolved';
const DEPOSITED = 'deposit.pending deposit.paid';
/** What each scenario sends: in the Moonip and standard dialects, and in Moneyfly's. */
const SENT = {
  'late-payment': ['charge.created charge.expired charge.paid', 'deposit.pending deposit.cancelled deposit.paid'],
  'partial-refunds': [`${PAID} charge.refunded charge.refunded`, `${DEPOSITED} deposit.refunded`],
  'payer-mismatch': ['charge.created charge.refunded charge.paid', DEPOSITED],
  'med-won': [`${PAID} med_case.created ${RESOLVED}`, DEPOSITED],
  'med-lost': [`${PAID} med_case.created ${RESOLVED}`, DEPOSITED],
  'med-corrected': [`${PAID} med_case.created ${RESOLVED} ${RESOLVED}`, DEPOSITED],
  'payout-failed': [
    'payout.created payout.approved payout.failed',
    'payout.pending_approval payout.pending payout.failed',
  ],
};

onBothDatabases('the sandbox', (database) => {
  const arauto = sharedArauto(database);

  async function openSandbox(brand) {
    const tenant = await arauto.createTenant({ brand });
    const post = (path, body) => tenant.test('POST', `/v1/sandbox${path}`, body);
    const newCharge = async (fields) => `/charges/${(await ok(post('/charges', { amount: 1000, ...fields }))).id}`;
    return { tenant, post, newCharge };
  }

  it.each([1, 1999, 999_999_999_999])(
    'makes a charge of %i cents with a BR Code that cannot be paid',
    async (amount) => {
      const { tenant, post } = await openSandbox();
      const { status, body } = await post('/charges', { amount, metadata: { order: 1 } });
      expect([status, body]).toMatchObject([201, { amount, status: 'pending', metadata: { order: 1 } }]);
      expect(parsePix(body.pix.qr_code)).toMatchObject({
        pixKey: expect.stringMatching(/\.invalid$/),
        transactionAmount: amount / 100,
        txid: body.pix.txid,
      });
      expect((await tenant.live('GET', `/v1/charges/${body.id}`)).status).toBe(404);
    },
  );

  it.each([
    [
      'moonip',
      `${PAID} charge.refunded med_case.created ${RESOLVED} charge.refunded charge.created charge.expired charge.created charge.failed`,
      'payout.created payout.approved payout.paid payout.created payout.approved payout.failed',
    ],
    [
      'standard',
      `${PAID} charge.refunded med_case.created ${RESOLVED} charge.refunded charge.created charge.expired charge.created charge.failed`,
      'payout.created payout.approved payout.paid payout.created payout.approved payout.cancelled',
    ],
    [
      'moneyfly',
      `${DEPOSITED} deposit.refunded deposit.pending deposit.cancelled deposit.pending deposit.cancelled`,
      'payout.pending_approval payout.pending payout.paid payout.pending_approval payout.pending payout.cancelled',
    ],
  ])('plays every route in the %s dialect', async (brand, ofCharges, ofPayouts) => {
    const { tenant, post, newCharge } = await openSandbox(brand);
    const charge = await newCharge({ customer: { name: 'Fulana de Tal' }, metadata: { order: 7 } });
    expect(await ok(post(`${charge}/pay`))).toMatchObject({
      status: 'paid',
      end_to_end_id: expect.stringMatching(/^E\w{31}$/),
    });
    expect(await ok(post(`${charge}/refund`, { amount: 300 }))).toMatchObject({ status: 'paid', amount_refunded: 300 });
    expect(await ok(post(`${charge}/dispute`, { outcome: 'lost' }))).toMatchObject({
      status: 'closed',
      money_outcome: 'lost',
      customer_name: 'Fulana de Tal',
      charge_metadata: { order: 7 },
    });
    expect(await ok(post(`${charge}/refund`))).toMatchObject({ status: 'refunded', amount_refunded: 1000 });
    expect((await ok(post(`${await newCharge()}/expire`))).status).toBe('expired');
    expect((await ok(post(`${await newCharge()}/fail`))).status).toBe('failed');
    expect(await post('/payouts', { amount: 500 })).toMatchObject({
      status: 201,
      body: { status: 'paid', failure_code: null },
    });
    expect((await ok(post('/payouts', { outcome: 'cancelled' }))).status).toBe('cancelled');
    expect((await typesOf(tenant.test)).join(' ')).toBe(`${ofCharges} ${ofPayouts}`);
  });

  it.each(['moonip', 'standard', 'moneyfly'])('plays every scenario in the %s dialect', async (brand) => {
    const { tenant, post } = await openSandbox(brand);
    const ids = [];
    for (const name of SCENARIO_NAMES) {
      const { events } = await ok(post(`/scenarios/${name}`));
      expect(events.map(({ type }) => type).join(' '), name).toBe(SENT[name][brand === 'moneyfly' ? 1 : 0]);
      ids.push(...events.map(({ id }) => id));
    }
    const feed = await feedOf(tenant.test);
    expect(feed).toMatchObject(ids.map((id) => ({ id, test: true })));
    const outcomes = feed
      .filter(({ type }) => type === 'med.resolved')
      .map(({ payload: { data } }) => data.outcome ?? data.money_outcome);
    expect(outcomes.join()).toBe(brand === 'moneyfly' ? '' : 'refunded_to_merchant,lost,lost,refunded_to_merchant');
  });

  it.each([
    ['moonip', 'charge.paid', 'x-moonip-test'],
    ['moneyfly', 'deposit.paid', 'x-moneyfly-test'],
    ['standard', 'charge.paid', 'webhook-test'],
  ])('sends the body of a live %s event, with one more header', async (brand, name, header) => {
    const [{ tenant, post, newCharge }, receiver] = await Promise.all([openSandbox(brand), startReceiver()]);
    await tenant.addEndpoint(receiver.url, [name], { mode: 'all' });
    const paid = await ok(post(`${await newCharge({ external_id: 'o-1', metadata: { a: 1 } })}/pay`));
    await receiver.received(1);
    await tenant.publish('charge.paid', paid);
    const [test, live] = await receiver.received(2);
    expect(test.body.replace(/evt_\w+/, '')).toBe(live.body.replace(/evt_\w+/, ''));
    expect(test.headers[header]).toBe('true');
    expect(Object.keys(test.headers).filter((each) => each !== header)).toEqual(Object.keys(live.headers));
  });

  it('refuses what the rules refuse, and all that is live', async () => {
    const { tenant, post, newCharge } = await openSandbox();
    const [pending, paid] = [await newCharge(), await newCharge()];
    await ok(post(`${paid}/pay`));
    await tenant.publish('charge.created', { id: 'live', amount: 1 });
    for (const [status, path, body] of [
      [400, '/charges', {}],
      [400, '/charges', { amount: 10.5 }],
      [400, '/charges', { amount: 1, webhook_url: arauto.url }],
      [400, '/payouts', { webhook_url: arauto.url }],
      [409, `${pending}/refund`],
      [409, `${pending}/dispute`],
      [409, `${paid}/expire`],
      [409, `${paid}/refund`, { amount: 1001 }],
      [404, '/charges/live/pay'],
    ])
      expect((await post(path, body)).status, path).toBe(status);
    expect((await post('/scenarios/nothing')).body.message).toContain('late-payment');
    expect((await tenant.live('POST', '/v1/sandbox/charges', { amount: 1 })).status).toBe(403);
    expect(await typesOf(tenant.test)).toEqual(['charge.created', 'charge.created', 'charge.paid']);
  });
});

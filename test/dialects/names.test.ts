import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const refund = (id, amount) => ({ refund: { id, amount } });
const lost = { status: 'closed', money_outcome: 'lost', updated_at: '2030-01-01T00:00:00Z' };
const NOTHING = '';

// The reports before it, a report, and what Moonip, Moneyfly and the standard dialect send for it, as name/status.
// biome-ignore format: a table
const RULES = [
  [[], 'charge.created', 'charge.created/pending', 'deposit.pending/pending', 'charge.created/pending'],
  [['charge.paid'], 'charge.created', 'charge.created/paid', NOTHING, 'charge.created/paid'],
  [[], 'charge.paid', 'charge.paid/paid', 'deposit.paid/paid', 'charge.paid/paid'],
  [['charge.expired'], 'charge.paid', 'charge.paid/paid', 'deposit.paid/paid', 'charge.paid/paid'],
  [[['charge.refunded', refund('a', 100)]], 'charge.paid', NOTHING, NOTHING, NOTHING],
  [[], 'charge.failed', 'charge.failed/failed', 'deposit.cancelled/cancelled', 'charge.failed/failed'],
  [[], 'charge.cancelled', 'charge.failed/cancelled', 'deposit.cancelled/cancelled', 'charge.cancelled/cancelled'],
  [[], 'charge.expired', 'charge.expired/expired', 'deposit.cancelled/cancelled', 'charge.expired/expired'],
  [['charge.paid'], 'charge.failed', NOTHING, NOTHING, NOTHING],
  [['charge.failed'], 'charge.cancelled', NOTHING, NOTHING, NOTHING],
  [[['charge.refunded', refund('a', 40)]], 'charge.expired', NOTHING, NOTHING, NOTHING],
  [['charge.paid'], ['charge.refunded', refund('a', 40)], 'charge.refunded/refunded', NOTHING, 'charge.refunded/paid'],
  [[['charge.refunded', refund('a', 40)]], ['charge.refunded', refund('b', 60)],
    'charge.refunded/refunded', 'deposit.refunded/refunded', 'charge.refunded/refunded'],
  [[['charge.refunded', { ...refund('b', 60), amount_refunded: 100 }]], ['charge.refunded', refund('a', 40)],
    'charge.refunded/refunded', NOTHING, 'charge.refunded/refunded'],
  [[], 'payout.created', 'payout.created/pending', 'payout.pending_approval/pending_approval', 'payout.created/pending'],
  [[], 'payout.approved', 'payout.approved/processing', 'payout.pending/pending', 'payout.approved/processing'],
  [['payout.approved'], 'payout.created', NOTHING, NOTHING, NOTHING],
  [['payout.paid'], 'payout.approved', NOTHING, NOTHING, NOTHING],
  [[], 'payout.partially_completed', NOTHING, NOTHING, NOTHING],
  [['payout.partially_completed'], 'payout.paid', 'payout.paid/paid', 'payout.paid/paid', 'payout.paid/paid'],
  [[], 'payout.failed', 'payout.failed/failed', 'payout.failed/failed', 'payout.failed/failed'],
  [[], 'payout.cancelled', 'payout.failed/failed', 'payout.cancelled/cancelled', 'payout.cancelled/cancelled'],
  [[], 'med_case.created', 'med_case.created/open', NOTHING, 'med_case.created/open'],
  [['med_case.created'], ['med_case.updated', lost],
    'med.resolved/- med_case.updated/closed', NOTHING, 'med.resolved/closed med_case.updated/closed'],
  ...['kyc.submitted', 'kyc.approved', 'kyc.rejected', 'tenant.created', 'tenant.updated'].map(
    (type) => [[], type, `${type}/-`, NOTHING, `${type}/-`]),
];

function summary({ json }) {
  const object = json.object === 'event' ? json.data.object : (json.data ?? json);
  return `${json.type ?? json.event}/${object.status ?? '-'}`;
}

onBothDatabases('the names that reports are sent under', (database) => {
  const arauto = suiteServer({ database });

  it.each([
    ['moonip', 0],
    ['moneyfly', 1],
    ['standard', 2],
  ])('follow the rules in %s', async (brand, column) => {
    const { arrivalsOf } = await merchantWithReceiver(arauto, { brand });
    for (const [row, [earlier, last, ...sent]] of RULES.entries()) {
      let arrivals = [];
      for (const [type, data] of [...earlier, last].map((report) => [report].flat()))
        arrivals = await arrivalsOf(type, { id: `id_${row}`, amount: 100, ...data });
      expect(arrivals.map(summary).sort().join(' '), JSON.stringify([...earlier, last])).toBe(sent[column]);
    }
  });

  it('give an expiry to a subscriber of charge.failed alone, under the same event id', async () => {
    const merchant = await merchantWithReceiver(arauto, { events: ['charge.expired', 'charge.failed'] });
    await merchant.addEndpoint(`${merchant.receiver.url}/failed`, ['charge.failed']);
    const arrivals = await merchant.arrivalsOf('charge.expired', { id: 'ch_1', amount: 100 });
    expect(
      arrivals.map((each) => `${each.url} ${each.headers['x-moonip-event-type']} ${summary(each)}`).sort(),
    ).toEqual(['/hooks charge.expired charge.expired/expired', '/hooks/failed charge.failed charge.failed/expired']);
    expect(arrivals[0].json.id).toBe(arrivals[1].json.id);
  });

  it('include a retired name that an imported endpoint kept', async () => {
    const merchant = await merchantWithReceiver(arauto, { events: ['payout.paid'] });
    const imported = { url: merchant.receiver.url, events: ['payment.completed', 'charge.paid'] };
    await ok(arauto.admin('POST', `/admin/v1/tenants/${merchant.id}/endpoints`, imported));
    const occurredAt = '2026-07-23T14:31:00.000Z';
    const retiredOf = async (id, rest) => {
      const arrivals = await merchant.arrivalsOf('charge.paid', { id, amount: 100 }, { occurredAt, ...rest });
      expect(arrivals).toHaveLength(2);
      return arrivals.find(({ headers }) => headers['x-moonip-signature'].startsWith('sha256=')).json;
    };
    expect(await retiredOf('ch_1')).toEqual({
      event: 'payment.completed',
      data: { transactionId: '1', amount: 100, currency: 'BRL', status: 'paid', occurredAt },
    });
    expect((await retiredOf('ch_2', { legacyData: { old: true } })).data).toEqual({ old: true });
  });
});

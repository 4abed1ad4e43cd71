import { describe, expect, it } from 'vitest';
import { ledgerAfter, PAYER, refusalOf, returned, STRANGER, WRONG_PAYER } from './ledger.js';

const stranger = { payerDocument: STRANGER };
const refundOf = (amount, rest) => ({ refunds: [returned('r', amount, rest)] });

function holding(pix) {
  const ledger = ledgerAfter('created');
  ledger.pix('E0', pix);
  return ledger;
}

describe('an overpaying Pix that the operator accepted', () => {
  it('refunds what is left of the charge when it goes back', () => {
    const ledger = holding({ amount: 1200 });
    ledger.report('paid', { end_to_end_id: 'E0' });
    ledger.pix('E0', { refunds: [returned('a', 100)] });
    expect([ledger.pix('E0', refundOf(1100)), ledger.pix('E0'), ledger.refund('r', 1100)]).toEqual([
      ['refunded'],
      [],
      [],
    ]);
    expect(ledger.facts.at(-1).refund.amount).toBe(1000);
    expect(ledger.charge).toMatchObject({ status: 'refunded', amount_refunded: 1000 });
  });
});

describe('refunds that the two sides tell under unrelated ids', () => {
  it.each([
    [300, ['refunded'], 600],
    [600, ['refunded'], 1000],
    [1000, [], 1000],
  ])('of %i cents each are added, up to the Pix, whose whole return is announced once', (amount, announced, total) => {
    const ledger = ledgerAfter('paid');
    ledger.refund('own', amount);
    expect(ledger.pix('E1', refundOf(amount))).toEqual(announced);
    expect([ledger.charge.amount_refunded, ledger.standings[0].returned]).toEqual([total, total]);
  });
});

it("refuses a reason that would make a charge's reasons too long in all, and takes the refund without it", () => {
  const ledger = ledgerAfter('paid');
  const reason = 'x'.repeat(200_000);
  ledger.refund('a', 1, { reason });
  expect(refusalOf(() => ledger.refund('b', 1, { reason }))).toEqual([400, 'data.refund.reason']);
  expect(ledger.refund('b', 1)).toEqual(['refunded']);
});

it('the last event of each report or callback lists all refunds, and those before it only the newest', () => {
  const ledger = ledgerAfter('paid');
  ledger.pix('E1', { refunds: Array.from({ length: 30 }, (_, at) => returned(`r${at}`, 1)) });
  ledger.refund('own', 1);
  expect(ledger.facts.slice(-3).map(({ resource }) => resource.refunds.length)).toEqual([20, 30, 31]);
  expect(ledger.facts.at(-1).resource).toEqual(ledger.charge);
});

describe('a charge.paid that names no Pix', () => {
  it.each([{ amount: 1200 }, { amount: 900 }])('accepts the only held one (%o), whose refund then counts', (pix) => {
    const ledger = holding(pix);
    expect([ledger.report('paid'), ledger.verdicts]).toEqual([['paid'], ['applied']]);
    expect(ledger.pix('E0', refundOf(pix.amount))).toEqual(['refunded']);
    expect(ledger.charge).toMatchObject({ status: 'refunded', end_to_end_id: 'E0' });
  });

  it('is not undone by the return of an underpayment, when it came before that Pix or after its return', () => {
    const steps = {
      paid: (ledger) => ledger.report('paid'),
      short: (ledger) => ledger.pix('E0', { amount: 900 }),
      back: (ledger) => ledger.pix('E0', { amount: 900, ...refundOf(900) }),
    };
    for (const order of ['paid short back', 'paid back short', 'short back paid', 'back paid short']) {
      const ledger = ledgerAfter('created');
      const announced = order.split(' ').flatMap((name) => steps[name](ledger));
      expect([announced, ledger.pix('E1'), ledger.open], order).toEqual([['paid'], [], []]);
      expect(ledger.charge).toMatchObject({ status: 'paid', amount_refunded: 0, end_to_end_id: 'E1' });
    }
  });

  it.each([
    ['there are two', (ledger) => ledger.pix('E1', { amount: 1 })],
    ['it has gone back', (ledger) => ledger.refund('own', 1000, {}, { end_to_end_id: 'E0' })],
    [
      "a wrong payer's is on its way back",
      (ledger) => ledger.pix('E0', refundOf(1000, { status: 'EM_PROCESSAMENTO' })),
    ],
    ['the operator has refunded a wrong payer', (ledger) => ledger.refund('own', 1000, { origin: WRONG_PAYER })],
  ])('accepts none if %s', (_, prepare) => {
    const ledger = ledgerAfter('created');
    ledger.pix('E0', stranger);
    prepare(ledger);
    ledger.report('paid');
    expect([ledger.verdicts[0], ledger.charge.status, ledger.charge.end_to_end_id]).toEqual([
      'wrong_payer',
      'paid',
      null,
    ]);
  });

  it.each([
    ['a valid Pix', (ledger) => ledger.pix('E1', { payerDocument: PAYER }), 'E1'],
    ['a report that names another', (ledger) => ledger.report('paid', { end_to_end_id: 'E1' }), 'E1'],
    ["a wrong payer's refund", (ledger) => ledger.refund('r', 1000, { origin: WRONG_PAYER }), null],
  ])('holds that Pix again after %s', (_, correct, end_to_end_id) => {
    const ledger = holding(stranger);
    ledger.report('paid');
    expect([correct(ledger), ledger.pix('E0', refundOf(1000)), ledger.verdicts[0]]).toEqual([[], [], 'wrong_payer']);
    expect(ledger.charge).toMatchObject({ status: 'paid', amount_refunded: 0, end_to_end_id });
  });

  it('is final once a report names that Pix', () => {
    const ledger = holding(stranger);
    ledger.report('paid');
    ledger.report('paid', { end_to_end_id: 'E0' });
    ledger.pix('E1');
    expect(ledger.verdicts).toEqual(['applied', 'paid_by_another_pix']);
  });
});

describe("an operator's refund whose data names a held Pix", () => {
  it.each([
    [{ amount: 999 }, []],
    [stranger, ['refunded']],
  ])('leaves an unpaid charge alone (%o)', (pix, announced) => {
    const ledger = holding(pix);
    const before = ledger.charge;
    expect(ledger.refund('r', 999, {}, { end_to_end_id: 'E0', amount_refunded: 999 })).toEqual(announced);
    expect([ledger.pix('E0', refundOf(999)), ledger.charge]).toEqual([[], before]);
  });

  it("is not the paying Pix's refund of the same id", () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1');
    ledger.pix('E2');
    expect(ledger.refund('r', 1000, {}, { end_to_end_id: 'E2' })).toEqual([]);
    expect(ledger.pix('E1', refundOf(300))).toEqual(['refunded']);
    expect(ledger.charge).toMatchObject({ status: 'paid', amount_refunded: 300 });
  });
});

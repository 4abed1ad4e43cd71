import { describe, expect, it } from 'vitest';
import { ledgerAfter, PAYER, returned, STRANGER, WRONG_PAYER } from './ledger.js';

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

describe('refunds that add up to more than their Pix', () => {
  it('are one refund that each side told under its own id', () => {
    const ledger = ledgerAfter('paid');
    ledger.refund('own', 600);
    expect([ledger.pix('E1', refundOf(600)), ledger.charge.status]).toEqual([[], 'paid']);
  });
});

describe('a charge.paid that names no Pix', () => {
  it.each([{ amount: 1200 }, { amount: 900 }])('accepts the only held one (%o), whose refund then counts', (pix) => {
    const ledger = holding(pix);
    expect([ledger.report('paid'), ledger.verdicts]).toEqual([['paid'], ['applied']]);
    expect(ledger.pix('E0', refundOf(pix.amount))).toEqual(['refunded']);
    expect(ledger.charge).toMatchObject({ status: 'refunded', end_to_end_id: 'E0' });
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

import { describe, expect, it } from 'vitest';
import { definitelyDiffer } from '../../src/payments/documents.js';
import { Ledger, ledgerAfter, PAYER, returned, STRANGER, WRONG_PAYER } from './ledger.js';

const whole = { refunds: [returned('r', 1000)] };
const underWay = { refunds: [returned('r', 1000, { status: 'EM_PROCESSAMENTO' })] };

describe('a Pix', () => {
  it.each(['created', 'expired', 'failed', 'cancelled'])('pays a charge after %s, once', (type) => {
    const ledger = ledgerAfter(type);
    expect([ledger.pix('E1'), ledger.pix('E1'), ledger.report('paid')]).toEqual([['paid'], [], []]);
    expect(ledger.charge).toMatchObject({ status: 'paid', end_to_end_id: 'E1' });
  });

  it.each([
    ['wrong_amount', { amount: 999 }, () => {}],
    ['wrong_payer', { payerDocument: STRANGER }, () => {}],
    ['wrong_payer', { payerDocument: STRANGER, amount: 999 }, () => {}],
    [
      'wrong_receiver',
      { receiverKey: 'b@example.com' },
      (ledger) => ledger.report('created', { pix: { key: 'a@example.com' } }),
    ],
    ['charge_refunded', {}, (ledger) => ledger.pix('E0', { refunds: [returned('all', 1000)] })],
    ['paid_by_another_pix', {}, (ledger) => ledger.report('paid', { end_to_end_id: 'E0' })],
  ])('is held as %s, and its refund leaves the charge alone', (reason, pix, prepare) => {
    const ledger = ledgerAfter('created');
    prepare(ledger);
    const before = ledger.charge;
    expect([ledger.pix('E1', pix), ledger.verdicts.at(-1)]).toEqual([[], reason]);
    expect(ledger.pix('E1', { refunds: [returned('r', 999)] })).toEqual(reason === 'wrong_payer' ? ['refunded'] : []);
    expect(ledger.refund('r', 999)).toEqual([]);
    expect(ledger.charge).toEqual(before);
  });

  it('is adopted by a charge that was paid without one, if it is the first valid', () => {
    const ledger = ledgerAfter('paid');
    expect([ledger.pix('E0', { amount: 1 }), ledger.pix('E1'), ledger.pix('E2')].flat()).toEqual([]);
    expect(ledger.verdicts).toEqual(['wrong_amount', 'applied', 'paid_by_another_pix']);
    expect(ledger.charge.end_to_end_id).toBe('E1');
  });

  it("is released by the operator's charge.paid, unless it has gone back", () => {
    const [kept, gone] = [ledgerAfter('created'), ledgerAfter('created')];
    kept.pix('E1', { payerDocument: STRANGER });
    gone.pix('E1', { payerDocument: STRANGER, ...whole });
    expect([kept, gone].map((ledger) => ledger.report('paid', { end_to_end_id: 'E1' }))).toEqual([['paid'], []]);
    expect([kept.verdicts, kept.charge.status, gone.charge.status]).toEqual([['applied'], 'paid', 'refunded']);
  });

  it('that has gone back whole is announced as a refund only', () => {
    const ledger = ledgerAfter('created');
    expect([ledger.pix('E1', whole), ledger.report('paid')]).toEqual([['refunded'], []]);
  });

  it('that brings the last of the refunds is not announced as paid', () => {
    const ledger = ledgerAfter('created');
    ledger.refund('a', 400);
    expect(ledger.pix('E1', { refunds: [returned('b', 600)] })).toEqual(['refunded']);
  });

  it.each([
    ['another Pix', (ledger) => ledger.pix('E2')],
    ['the operator', (ledger) => ledger.report('paid', { end_to_end_id: 'E2' })],
  ])('that a MED took back pays nothing, and %s still can', (_, pay) => {
    const ledger = ledgerAfter('created');
    expect(ledger.pix('E1', { refunds: [returned('m', 1000, { nature: 'MED_FRAUDE' })] })).toEqual([]);
    expect([ledger.verdicts, ledger.open]).toEqual([['taken_by_med'], []]);
    expect(pay(ledger)).toEqual(['paid']);
    ledger.pix('E1');
    expect(ledger.charge).toMatchObject({ status: 'paid', end_to_end_id: 'E2', amount_refunded: 0 });
  });
});

describe('a waiting Pix', () => {
  const waiting = (pix) => {
    const ledger = new Ledger();
    ledger.pix('E1', pix);
    return ledger;
  };

  it('follows the creation, and beats an expiry', () => {
    expect([waiting().report('created'), waiting().report('expired')]).toEqual([['created', 'paid'], ['paid']]);
  });

  it('is not announced as paid by the report of its full refund', () => {
    expect(waiting().refund('r', 1000)).toEqual(['refunded']);
    expect(waiting().refund('r', 300)).toEqual(['paid', 'refunded']);
  });

  it('is held if the operator says that another one paid', () => {
    const ledger = waiting();
    expect([ledger.report('paid', { end_to_end_id: 'E2' }), ledger.pix('E1', whole)]).toEqual([['paid'], []]);
    expect(ledger.charge).toMatchObject({ status: 'paid', end_to_end_id: 'E2' });
  });

  it("is held if the report returns it as a wrong payer's", () => {
    const ledger = waiting(underWay);
    expect([ledger.refund('r', 1000, { origin: WRONG_PAYER }), ledger.pix('E2')]).toEqual([['refunded'], ['paid']]);
  });
});

describe('a refund that both the operator and the provider tell of', () => {
  it.each([
    ['r', undefined],
    ['D-r', undefined],
    ['own', 'r'],
    ['own', 'D-r'],
  ])('is one, under the id %s and the end-to-end id %s', (id, end_to_end_id) => {
    const tellers = [
      (ledger) => ledger.refund(id, 300, { end_to_end_id }),
      (ledger) => ledger.pix('E1', { refunds: [returned('r', 300)] }),
    ];
    for (const order of [tellers, tellers.toReversed()]) {
      const ledger = ledgerAfter('paid');
      expect(order.map((tell) => tell(ledger))).toEqual([['refunded'], []]);
      expect(ledger.charge.amount_refunded).toBe(300);
    }
  });

  it('has one key whoever tells first, which the same id on another Pix does not take', () => {
    const [operator, provider] = [ledgerAfter('paid'), ledgerAfter('paid')];
    operator.refund('r', 1000);
    provider.pix('E1', whole);
    expect(provider.facts[1].key).toBe(operator.facts[1].key);
    const ledger = ledgerAfter('created');
    ledger.pix('E0', { payerDocument: STRANGER, ...whole });
    expect([ledger.pix('E1'), ledger.pix('E1', whole), ledger.pix('E1')]).toEqual([['paid'], ['refunded'], []]);
  });

  it('does not refund the charge when it returns a second Pix, even if the operator tells first', () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1');
    ledger.pix('E2', underWay);
    expect([ledger.refund('r', 1000), ledger.pix('E2', whole)]).toEqual([[], []]);
    expect(ledger.charge).toMatchObject({ status: 'paid', amount_refunded: 0 });
  });

  it('shows a wrong payer whom the provider does not name', () => {
    const ledger = ledgerAfter('created');
    ledger.refund('r', 1000, { origin: WRONG_PAYER });
    expect([ledger.pix('E1', whole), ledger.pix('E2')]).toEqual([[], ['paid']]);
    expect(ledger.verdicts).toEqual(['wrong_payer', 'applied']);
  });
});

it.each([
  [PAYER, '123.456.789-09', false],
  [PAYER, '***.456.789-**', false],
  [PAYER, 'xxx.456.789-xx', false],
  [PAYER, '•••.456.789-••', false],
  [PAYER, '***.***.***-**', false],
  [PAYER, '123***09', false],
  [PAYER, '***.456.780-**', true],
  [PAYER, STRANGER, true],
  [PAYER, '12.345.678/0001-95', true],
  ['00000000191', '191', false],
  ['12.ABC.345/01DE-35', '12abc34501de35', false],
  ['12.ABC.345/01DE-35', '12.ABD.345/01DE-35', true],
  ['12.XBC.345/01DE-35', '12.ABC.345/01DE-35', true],
])('the payer %s and the payer %s definitely differ: %s', (expected, payer, differ) => {
  expect(definitelyDiffer(expected, payer)).toBe(differ);
});

import { describe, expect, it } from 'vitest';
import { Ledger, ledgerAfter, refusalOf } from './ledger.js';
import { ordersOf } from './stories.js';

const day = (number) => `2027-01-0${number}T00:00:00.000Z`;

describe('charge.updated', () => {
  it('leaves the highest revision standing, in any order', () => {
    const reports = [
      ['created', { amount: 1000, expires_at: day(1) }],
      ['updated', { revision: 1, amount: 1100, expires_at: day(3), pix: { txid: 'one' } }],
      ['updated', { revision: 2, amount: 1200, expires_at: day(2), pix: { txid: 'two' } }],
    ];
    for (const order of ordersOf(reports)) {
      const ledger = new Ledger();
      for (const report of [...order, ...order]) ledger.report(...report);
      expect(ledger.charge).toMatchObject({ revision: 2, amount: 1200, expires_at: day(2), pix: { txid: 'two' } });
      expect(ledger.facts.filter(({ key }) => key === 'charge.updated:2')).toHaveLength(1);
      expect(refusalOf(() => ledger.report('paid', { amount: 1300 }))).toEqual([409, 'data.amount']);
      expect([ledger.report('paid', { amount: 1100 }), ledger.charge.amount]).toEqual([['paid'], 1200]);
    }
  });

  it('needs a revision, refuses another amount for a known one, and changes only a pending charge', () => {
    const ledger = ledgerAfter('created');
    expect(refusalOf(() => ledger.report('updated'))).toEqual([400, 'data.revision']);
    ledger.report('updated', { revision: 0, amount: 1100 });
    expect(refusalOf(() => ledger.report('updated', { revision: 0, amount: 1200 }))).toEqual([409, 'data.amount']);
    ledger.report('paid');
    expect([ledger.report('updated', { revision: 1, amount: 1200 }), ledger.charge.amount]).toEqual([[], 1100]);
    expect(ledger.decision.ignored).toMatch(/no longer pending/);
  });

  it('lets a Pix of the new amount pay, even one that came first', () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1', { amount: 1200 });
    expect(ledger.report('updated', { revision: 1, amount: 1200 })).toEqual(['updated', 'paid']);
  });
});

it('a repeat of an earlier report does not bring back its expires_at', () => {
  const ledger = new Ledger();
  for (const number of [1, 2, 1]) ledger.report('created', { expires_at: day(number) });
  expect(ledger.charge.expires_at).toBe(day(2));
});

describe('amount_paid', () => {
  it.each([
    ['nothing', () => {}, 0],
    ['a report', (ledger) => ledger.report('paid'), 1000],
    ['a late boleto', (ledger) => ledger.report('paid', { amount_paid: 1030 }), 1030],
    [
      'a Pix with interest',
      (ledger) => ledger.pix('E1', { amount: 1030, components: { original: 1000, juros: 30 } }),
      1030,
    ],
    ['a Pix Troco', (ledger) => ledger.pix('E1', { amount: 6000, components: { original: 1000, troco: 5000 } }), 1000],
    ['a Pix whose parts do not add up', (ledger) => ledger.pix('E1', { amount: 1, components: { original: 1000 } }), 0],
  ])('after %s', (_, pay, amount_paid) => {
    const ledger = ledgerAfter('created');
    pay(ledger);
    expect(ledger.charge.amount_paid).toBe(amount_paid);
  });

  it.each([1030, 600])('of %i may all be refunded, which refunds the charge in full', (amount_paid) => {
    const ledger = new Ledger();
    ledger.report('paid', { amount_paid });
    expect(refusalOf(() => ledger.report('paid', { amount_paid: 5 }))).toEqual([409, 'data.amount_paid']);
    expect(refusalOf(() => ledger.refund('r', 1031))).toEqual([409, 'data.refund.amount']);
    ledger.refund('r', amount_paid);
    expect(ledger.charge).toMatchObject({ status: 'refunded', amount_refunded: 1000, amount_paid });
  });
});

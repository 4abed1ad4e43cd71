import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Ledger, ledgerAfter, refusalOf, WRONG_PAYER } from './ledger.js';

const ENDINGS = ['failed', 'cancelled', 'expired'];

describe('a charge', () => {
  it('starts pending, in reais, by Pix', () => {
    expect(ledgerAfter('created').charge).toMatchObject({ status: 'pending', currency: 'BRL', payment_method: 'pix' });
  });

  it.each(['created', 'paid', ...ENDINGS])('announces %s once, even as the first report', (type) => {
    const ledger = new Ledger();
    expect([ledger.report(type), ledger.report(type)]).toEqual([[type], []]);
    expect(ledger.decision.ignored).toBeUndefined();
  });

  it('needs an amount the first time only, and refuses other money later', () => {
    expect(refusalOf(() => new Ledger().report('paid', { amount: undefined }))).toEqual([400, 'data.amount']);
    const ledger = ledgerAfter('created');
    expect(refusalOf(() => ledger.report('paid', { amount: 999 }))).toEqual([409, 'data.amount']);
    expect(refusalOf(() => ledger.report('paid', { currency: 'USD' }))).toEqual([409, 'data.currency']);
    expect(ledger.report('paid', { amount: undefined })).toEqual(['paid']);
  });

  it.each(ENDINGS)('is paid after it has %s', (ending) => {
    const ledger = ledgerAfter('created', ending);
    expect(ledger.charge.status).toBe(ending);
    expect(ledger.report('paid')).toEqual(['paid']);
    expect(ledger.charge.status).toBe('paid');
  });

  it.each(ENDINGS)('is %s only from pending', (ending) => {
    for (const before of ['paid', ...ENDINGS.filter((other) => other !== ending)]) {
      const ledger = ledgerAfter(before);
      expect(ledger.report(ending)).toEqual([]);
      expect(ledger.decision.ignored).toContain(before);
      expect(ledger.charge.status).toBe(before);
    }
  });

  it('takes from a late creation only what it lacks', () => {
    const ledger = new Ledger();
    ledger.report('paid', { utm: 'new', customer: { name: 'New' } });
    ledger.report('created', { utm: 'old', external_id: 'o-1', customer: { name: 'Old', email: 'a@example.com' } });
    expect(ledger.facts[1]).toMatchObject({
      type: 'charge.created',
      resource: { status: 'paid', utm: 'new', external_id: 'o-1', customer: { name: 'New', email: 'a@example.com' } },
    });
  });

  it('is announced paid at most once, and stays paid, in any order of its reports', () => {
    const types = fc.array(fc.constantFrom('created', 'paid', 'r1', 'r2', ...ENDINGS), { minLength: 1, maxLength: 14 });
    const holds = (order) => {
      const ledger = new Ledger();
      for (const type of order) /^r\d/.test(type) ? ledger.refund(type, 500) : ledger.report(type);
      const refundsIn = (some) => new Set(some.filter((type) => /^r\d/.test(type))).size;
      const isDue = order.includes('paid') && refundsIn(order.slice(0, order.indexOf('paid'))) < 2;
      const keys = ledger.facts.map(({ key }) => key);
      expect(keys).toEqual([...new Set(keys)]);
      expect(keys.includes('charge.paid')).toBe(isDue);
      expect(ledger.charge.amount_refunded).toBe(500 * refundsIn(order));
      if (!isDue) return;
      expect(ledger.charge.status).toBe(refundsIn(order) === 2 ? 'refunded' : 'paid');
      expect(keys.slice(keys.indexOf('charge.paid')).join()).not.toMatch(/expired|failed|cancelled/);
    };
    fc.assert(fc.property(types, holds), { seed: 2, numRuns: 1500 });
  });
});

describe("a charge's refunds", () => {
  it('are announced once for each id, and add up', () => {
    const ledger = ledgerAfter('paid');
    expect([ledger.refund('a', 500), ledger.refund('a', 500)]).toEqual([['refunded'], []]);
    expect(ledger.charge).toMatchObject({ status: 'paid', amount_refunded: 500 });
    expect(ledger.refund('b', 500)).toEqual(['refunded']);
    expect(ledger.charge).toMatchObject({ status: 'refunded', amount_refunded: 1000 });
  });

  it('total the greater of their sum and the highest total stated', () => {
    const ledger = ledgerAfter('paid');
    const totals = [
      ['b', 200, 500],
      ['a', 300, 300],
      ['c', 100, 100],
    ].map(([id, amount, amount_refunded]) => {
      ledger.refund(id, amount, {}, { amount_refunded });
      return ledger.charge.amount_refunded;
    });
    expect(totals).toEqual([500, 500, 600]);
  });

  it('are refused beyond the amount, with another amount, or without a refund', () => {
    const ledger = ledgerAfter('paid');
    ledger.refund('a', 600);
    const before = structuredClone(ledger.state);
    expect(refusalOf(() => ledger.refund('b', 401))).toEqual([409, 'data.refund.amount']);
    expect(refusalOf(() => ledger.refund('b', 1, {}, { amount_refunded: 1001 }))).toEqual([
      409,
      'data.amount_refunded',
    ]);
    expect(refusalOf(() => ledger.refund('a', 100))).toEqual([409, 'data.refund.amount']);
    expect(refusalOf(() => ledger.report('refunded'))).toEqual([400, 'data.refund']);
    expect(ledger.state).toEqual(before);
  });

  it('end its being pending, and a partial one lets the payment follow', () => {
    const ledger = ledgerAfter('created');
    ledger.refund('a', 300);
    expect([ledger.report('expired'), ledger.report('paid')]).toEqual([[], ['paid']]);
  });

  it('keep the payment from being announced once they are complete', () => {
    const ledger = new Ledger();
    ledger.refund('a', 1000);
    expect(ledger.report('paid')).toEqual([]);
    expect(ledger.decision.ignored).toMatch(/refunded in full/);
    expect(new Ledger().report('paid', { amount_refunded: 1000 })).toEqual([]);
  });

  it("leave it unchanged when they return a wrong payer's money", () => {
    const ledger = ledgerAfter('created');
    expect(ledger.refund('a', 1000, { origin: WRONG_PAYER }, { amount_refunded: 1000 })).toEqual(['refunded']);
    expect(ledger.charge).toMatchObject({ status: 'pending', amount_refunded: 0 });
    expect([ledger.report('paid'), ledger.refund('b', 1000, { origin: WRONG_PAYER })]).toEqual([['paid'], []]);
    expect(ledger.charge).toMatchObject({ status: 'paid', amount_refunded: 0 });
  });
});

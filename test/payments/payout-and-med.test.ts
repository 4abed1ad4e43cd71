import { describe, expect, it } from 'vitest';
import { decideMedCase } from '../../src/payments/med-case.js';
import { decidePayout, publicPayout } from '../../src/payments/payout.js';
import { AT, refusalOf } from './ledger.js';

/** Folds `[type, data]` reports. `told` has what each one announced, or else `ignored` or `repeat`. */
function fold(decide, kind, reports) {
  let state: unknown;
  const told = reports.map(([type, data]) => {
    const decision = decide(state, { type: `${kind}.${type}`, data: { id: 'x', amount: 1000, ...data }, at: AT });
    state = decision.state;
    return decision.facts.map((fact) => fact.type.split('.')[1]).join('+') || (decision.ignored ? 'ignored' : 'repeat');
  });
  return { state, told };
}

describe('a payout', () => {
  const FINALS = ['paid', 'failed', 'cancelled'];
  const payout = (...types) =>
    fold(
      decidePayout,
      'payout',
      types.map((type) => [type]),
    );

  it.each(FINALS)('goes to %s, which is final', (final) => {
    const steps = ['created', 'approved', final];
    expect(payout(...steps, ...steps).told).toEqual([...steps, 'repeat', 'repeat', 'repeat']);
    for (const other of FINALS.filter((each) => each !== final))
      expect(refusalOf(() => payout(final, other))).toEqual([409, 'type']);
  });

  it('ignores a step that it has passed', () => {
    expect(payout('approved', 'created').told).toEqual(['approved', 'ignored']);
    expect(payout('paid', 'approved', 'partially_completed')).toMatchObject({
      told: ['paid', 'ignored', 'ignored'],
      state: { status: 'paid' },
    });
  });

  it('announces nothing of a partial completion, which a final report may follow', () => {
    expect(payout('partially_completed')).toMatchObject({
      told: ['ignored'],
      state: { status: 'partially_completed' },
    });
    expect(payout('partially_completed', 'paid').told).toEqual(['ignored', 'paid']);
  });

  it('refuses another amount', () => {
    expect(refusalOf(() => fold(decidePayout, 'payout', [['paid'], ['paid', { amount: 1 }]]))).toEqual([
      409,
      'data.amount',
    ]);
  });

  it.each([
    ['failed', 'invalid_pix_key', 'invalid_pix_key', 'The Pix key is not valid.'],
    ['failed', 'constructor', 'constructor', 'The payout could not be completed.'],
    ['failed', undefined, 'unknown', 'The payout could not be completed.'],
    ['cancelled', 'other', 'cancelled', 'The payout was cancelled.'],
    ['paid', 'other', null, null],
  ])('words %s with the code %s neutrally', (type, given, failure_code, failure_message) => {
    const { state } = fold(decidePayout, 'payout', [[type, { failure_code: given }]]);
    expect(publicPayout(state)).toMatchObject({ failure_code, failure_message });
  });
});

describe('a MED case', () => {
  const onDay = (day) => `2026-09-0${day}T00:00:00.000Z`;
  const opened = ['created', { status: 'open', updated_at: onDay(1) }];
  const update = (day, status, money_outcome = null) => ['updated', { status, money_outcome, updated_at: onDay(day) }];
  const med = (...reports) => fold(decideMedCase, 'med_case', reports);

  it('ignores an older state, and knows a repeat', () => {
    const reports = [update(3, 'appealed'), update(2, 'open'), opened, update(3, 'appealed')];
    expect(med(...reports)).toMatchObject({
      told: ['updated', 'ignored', 'ignored', 'repeat'],
      state: { fields: { status: 'appealed' } },
    });
  });

  it.each([
    ['an ended status beats an open one', update(2, 'closed'), update(2, 'open')],
    ['an outcome beats none', update(2, 'closed', 'lost'), update(2, 'closed')],
  ])('breaks a tie: %s', (_, winner, loser) => {
    expect(med(winner, loser).told[1]).toBe('ignored');
    for (const { state } of [med(winner, loser), med(loser, winner)]) expect(state.fields).toMatchObject(winner[1]);
  });

  it('is resolved by each outcome that differs from the last one announced', () => {
    const outcomes = [null, 'lost', 'lost', null, 'lost', 'refunded_to_merchant', 'lost'];
    const { told } = med(...outcomes.map((outcome, at) => update(at + 1, 'closed', outcome)));
    expect(told.map((types) => types === 'updated+resolved')).toEqual([false, true, false, false, false, true, true]);
  });

  it('knows its newest update when it is told again with more fields', () => {
    const [type, data] = update(2, 'closed', 'lost');
    expect(med([type, data], [type, { ...data, currency: 'BRL' }]).told).toEqual(['updated+resolved', 'repeat']);
  });

  it('is not resolved by the merchant accepting it', () => {
    expect(med(opened, update(2, 'accepted', 'lost')).told).toEqual(['created', 'updated']);
  });

  it('follows updates that state no time, but is not reopened by one', () => {
    const reports = [['created'], ['updated', { evidence_count: 1 }], ['updated', { status: 'closed' }]];
    expect(med(...reports, ['updated', { status: 'open' }]).told).toEqual(['created', 'updated', 'updated', 'ignored']);
  });

  it('refuses a repeat with another amount', () => {
    expect(refusalOf(() => med(opened, ['created', { ...opened[1], amount: 1 }]))).toEqual([409, 'data.amount']);
    const later = ['created', { updated_at: onDay(3), amount: 1 }];
    expect(refusalOf(() => med(opened, later))).toEqual([409, 'data.amount']);
  });

  it('knows its creation again after an update has changed the amount', () => {
    expect(med(opened, ['updated', { amount: 400, updated_at: onDay(2) }], opened).told[2]).toBe('repeat');
  });
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { addToBalance, emptyBalance } from '../../src/payments/ledger/standing.js';
import { Ledger, PAYER, refusalOf, STRANGER, WRONG_PAYER } from './ledger.js';
import { beliefAfter } from './stories.js';

// The generator makes up what really happened, and then tells it in any order, with repeats. The checks are written
// from that truth, and use none of the ledger's own arithmetic.

const KINDS = {
  exact: { fits: true, amount: 1000 },
  rightPayer: { fits: true, amount: 1000, payerDocument: PAYER },
  interest: { fits: true, amount: 1030, components: { original: 1000, multa: 20, juros: 10 } },
  discount: { fits: true, amount: 900, components: { original: 1000, desconto: 100 } },
  troco: { fits: true, amount: 6000, cash: 5000, components: { original: 1000, troco: 5000 } },
  short: { amount: 900 },
  over: { amount: 2000 },
  wrongPayer: { amount: 1000, payerDocument: STRANGER },
  wrongKey: { amount: 1000, receiverKey: 'other@example.com' },
  noTxid: { amount: 1000, txid: undefined },
};

const refundPlan = fc.record({
  part: fc.constantFrom('half', 'rest', 'cash'),
  toldBy: fc.constantFrom('provider', 'operator', 'both'),
  isMed: fc.constantFrom(false, false, false, true),
});
const pixPlan = fc.record({
  kind: fc.constantFrom(...Object.keys(KINDS)),
  refunds: fc.array(refundPlan, { maxLength: 2 }),
});
const anyPix = fc.nat(2);
const plans = fc.record({
  pix: fc.array(pixPlan, { minLength: 1, maxLength: 3 }),
  paid: fc.oneof(fc.constantFrom('never', 'never', 'unnamed'), anyPix),
  expires: fc.boolean(),
  decisions: fc.array(fc.tuple(fc.constantFrom('accept', 'dismiss', 'reopen'), anyPix), { maxLength: 3 }),
});

const CHARGE = { expected_payer_document: PAYER, pix: { txid: 'ch_1', key: 'shop@example.com' } };

function truthOf({ kind, refunds: planned }, at) {
  const { fits = false, cash = 0, ...fields } = KINDS[kind];
  const pix = { id: `E${at}`, fits, fields, purchase: fields.amount - cash, refunds: [] };
  const left = { cash, purchase: pix.purchase };
  for (const [number, { part, toldBy, isMed }] of planned.entries()) {
    const of = part === 'cash' ? 'cash' : 'purchase';
    const amount = part === 'half' ? Math.floor(left.purchase / 2) : left[of];
    const nature = of === 'cash' ? 'RETIRADA' : isMed ? 'MED_FRAUDE' : undefined;
    left[of] -= amount;
    // An operator reports no more than the charge's amount.
    const teller = nature || pix.purchase > 1000 ? 'provider' : toldBy;
    if (amount > 0) pix.refunds.push({ id: `r${at}${number}`, rtrId: `D${at}${number}`, amount, nature, teller });
  }
  return pix;
}

function messagesOf(plan, truths) {
  const named = (number) => truths[number % truths.length].id;
  const messages = [{ report: 'created' }];
  if (plan.expires) messages.push({ report: 'expired' });
  if (plan.paid !== 'never')
    messages.push({ report: 'paid', names: plan.paid === 'unnamed' ? undefined : named(plan.paid) });
  for (const [action, number] of plan.decisions) messages.push({ action, names: named(number) });
  for (const pix of truths) {
    messages.push({ pix, refunds: [] });
    for (const { teller, ...refund } of pix.refunds) {
      if (teller !== 'operator') messages.push({ pix, refunds: [{ ...refund, status: 'DEVOLVIDO' }] });
      const origin = pix.fields.payerDocument === STRANGER ? WRONG_PAYER : 'MERCHANT';
      const reported = { id: `own-${refund.id}`, amount: refund.amount, end_to_end_id: refund.rtrId, origin };
      if (teller !== 'provider') messages.push({ report: 'refunded', names: pix.id, refund: reported });
    }
  }
  return messages;
}

const scenarios = plans.chain((plan) => {
  const truths = plan.pix.map(truthOf);
  const messages = messagesOf(plan, truths);
  return fc
    .subarray(messages)
    .chain((repeats) => fc.shuffledSubarray([...messages, ...repeats], { minLength: messages.length + repeats.length }))
    .map((order) => ({ truths, order }));
});

const sumOf = (items) => items.reduce((sum, { amount }) => sum + amount, 0);

/** Tells one message. Gives whether the operator has just vouched for the payment. */
function tell(ledger, { report, action, pix, refunds, names, refund }) {
  if (pix) ledger.pix(pix.id, { ...pix.fields, refunds });
  else if (report) ledger.report(report, { ...CHARGE, end_to_end_id: names, refund });
  else if (ledger.received.has(names)) {
    const refusal = refusalOf(() => ledger.decide(action, names, 'ch_1'));
    if (refusal) expect([404, 409]).toContain(refusal[0]);
    return action === 'accept' && !refusal;
  }
  return report === 'paid';
}

function expectBalanced(ledger, seen) {
  const balance = emptyBalance();
  for (const standing of ledger.standings) addToBalance(balance, standing);
  const { received, applied, returned, open, dismissed } = balance;
  expect(received).toBe(sumOf([...seen].map(({ fields }) => fields)));
  expect(applied + returned + open + dismissed).toBe(received);
  return balance;
}

function holds({ truths, order }) {
  const ledger = new Ledger();
  const seen = new Set();
  const gone = new Map();
  let isVouched = false;
  for (const message of order) {
    const before = ledger.facts.length;
    isVouched = tell(ledger, message) || isVouched;
    if (message.pix) seen.add(message.pix);
    for (const { rtrId, end_to_end_id, amount, nature } of message.refunds ?? [message.refund ?? {}])
      if (amount && nature !== 'RETIRADA') gone.set(rtrId ?? end_to_end_id, amount);
    const isStillThere = (pix) =>
      sumOf(pix.refunds.map(({ rtrId }) => ({ amount: gone.get(rtrId) ?? 0 }))) < pix.purchase;
    if (ledger.facts.slice(before).some(({ type }) => type === 'charge.paid'))
      expect(isVouched || [...seen].some((pix) => pix.fits && isStillThere(pix)), 'a false charge.paid').toBe(true);
    expectBalanced(ledger, seen);
  }

  const keys = ledger.facts.map(({ key }) => key);
  expect(keys).toEqual([...new Set(keys)]);
  expect(expectBalanced(ledger, seen).returned).toBe(sumOf(truths.flatMap(({ refunds }) => refunds)));
  const applied = ledger.standings.filter(({ status }) => status === 'applied');
  expect(applied.length).toBeLessThanOrEqual(1);
  const keeps = beliefAfter(ledger.facts.map(({ type, resource }) => ({ type, charge: resource })));
  const paying = truths.find(({ id }) => id === applied[0]?.id);
  if (!paying) {
    expect(isVouched || keeps === 0, 'a merchant that counts on no Pix').toBe(true);
    return;
  }
  const refunded = sumOf(paying.refunds.filter(({ nature }) => !nature));
  const taken = sumOf(paying.refunds.filter(({ nature }) => nature === 'MED_FRAUDE'));
  if (refunded + taken < paying.purchase && refunded < 1000)
    expect(keys, 'money that nobody was told of').toContain('charge.paid');
  if (refunded === paying.purchase) expect(keeps).toBe(0);
  else if (keys.includes('charge.paid') && paying.fits) expect(keeps).toBe(1000 - refunded);
}

it('no order of Pix, refunds, repeats and decisions gives a false or second charge.paid, or loses a cent', () => {
  fc.assert(fc.property(scenarios, holds), {
    seed: Number(process.env.LEDGER_SEED ?? 13),
    numRuns: Number(process.env.LEDGER_RUNS ?? 1000),
  });
});

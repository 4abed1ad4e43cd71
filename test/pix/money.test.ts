import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Ledger, PAYER, returned, STRANGER, WRONG_PAYER } from '../payments/ledger.js';
import { ok } from '../support/arauto.js';
import { addProvider, feedOf, newId, sharedArauto } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';

// Each story is what really happened to a charge of 1,000 cents. Its messages arrive in any order, some of them twice.

const report = (type, data = {}, rest = {}) => ({ type, data, ...rest });
const refund = (id, amount, rest) => report('refunded', { refund: { id, amount, ...rest } });
const pix = (name, fields = {}) => ({ name, fields });
const created = report('created');
const paid = report('paid', { end_to_end_id: 'E1' });
const outcome = (day, money_outcome) => ({ med: { money_outcome, updated_at: `2026-09-0${day}T00:00:00Z` } });
const stranger = { payerDocument: STRANGER };
const paysAll = pix('E1');
const returnsAll = [pix('E1', { refunds: [returned('r', 1000)] }), refund('own', 1000, { end_to_end_id: 'D-r' })];

const STORIES = {
  'a late payment': { messages: [created, report('expired'), report('failed'), paysAll, paid], refunded: 0 },
  'two Pix for one charge': { messages: [created, paysAll, pix('E2'), paid], refunded: 0 },
  'a wrong amount that goes back': {
    messages: [created, pix('E0', { amount: 999 }), pix('E0', { amount: 999, refunds: [returned('r', 999)] }), paysAll],
    refunded: 0,
  },
  'a wrong payer and then the right one': {
    messages: [
      created,
      pix('E0', stranger),
      pix('E0', { ...stranger, refunds: [returned('r', 1000)] }),
      refund('r', 1000, { origin: WRONG_PAYER }),
      pix('E1', { payerDocument: PAYER }),
    ],
    refunded: 0,
  },
  'a Pix that a MED took back, and another': {
    messages: [created, pix('E0', { refunds: [returned('m', 1000, { med: true })] }), paysAll],
    refunded: 0,
  },
  'one refund told twice': {
    messages: [
      paid,
      pix('E1', { refunds: [returned('r', 400, { status: 'EM_PROCESSAMENTO' })] }),
      pix('E1', { refunds: [returned('r', 400)] }),
      refund('own', 400, { end_to_end_id: 'D-r' }),
    ],
    refunded: 400,
  },
  'a full refund': { messages: [created, paysAll, paid, ...returnsAll], refunded: 1000 },
  'a corrected MED outcome': {
    messages: [created, paysAll, outcome(1, 'lost'), outcome(2, 'refunded_to_merchant')],
    refunded: 0,
  },
};

const ordersOf = (messages) =>
  fc
    .subarray(messages)
    .chain((repeats) =>
      fc.shuffledSubarray([...messages, ...repeats], { minLength: messages.length + repeats.length }),
    );

/** Whether the charge and its payment were both known before anything told that all the money had gone back. */
function isPaymentDue(order) {
  const goneAt = order.findIndex((message) => returnsAll.includes(message));
  const before = order.slice(0, goneAt);
  return goneAt < 0 || before.includes(paid) || (before.includes(paysAll) && before.includes(created));
}

function expectTruth({ refunded }, order, types, charge) {
  expect(types.filter((type) => type === 'charge.paid')).toHaveLength(isPaymentDue(order) ? 1 : 0);
  expect(charge).toMatchObject({ status: refunded === 1000 ? 'refunded' : 'paid', amount_refunded: refunded });
  if (refunded > 0) expect(types.filter((type) => type === 'charge.refunded')).toHaveLength(1);
}

it.each(Object.entries(STORIES))('the rules tell the truth about %s', (_, story) => {
  const holds = (order) => {
    const ledger = new Ledger();
    for (const { type, data, name, fields } of order) {
      if (type) ledger.report(type, { ...data, expected_payer_document: PAYER });
      else if (name) ledger.pix(name, fields);
      expect(ledger.state ? ledger.charge.amount_refunded : 0).toBeLessThanOrEqual(story.refunded);
    }
    expectTruth(
      story,
      order,
      ledger.facts.map(({ type }) => type),
      ledger.charge,
    );
  };
  fc.assert(fc.property(ordersOf(story.messages), holds), { seed: 4, numRuns: 300 });
});

it('the rules never leave a merchant paid by an unnamed wrong payer whose Pix went back', () => {
  const messages = [
    (ledger) => ledger.report('created'),
    (ledger) => ledger.pix('E0'),
    (ledger) => ledger.pix('E0', { refunds: [returned('r', 1000)] }),
    (ledger) => ledger.refund('r', 1000, { origin: WRONG_PAYER }),
  ];
  const holds = (order) => {
    const ledger = new Ledger();
    const told = order.flatMap((tell) => tell(ledger)).filter((type) => type !== 'created');
    expect(told.join()).toMatch(/^((refunded,)?paid,)?refunded$/);
    expect(ledger.charge.status).toMatch(told.includes('paid') ? 'refunded' : /pending|refunded/);
  };
  fc.assert(fc.property(ordersOf(messages), holds), { seed: 4, numRuns: 300 });
});

const reais = (cents) => (cents / 100).toFixed(2);

function callbackItem(txid, name, { amount = 1000, payerDocument, refunds = [] }) {
  const devolucoes = refunds.map(({ amount, med, ...rest }) => ({
    ...rest,
    valor: reais(amount),
    natureza: med ? 'MED_FRAUDE' : 'ORIGINAL',
  }));
  return { endToEndId: name + txid, txid, valor: reais(amount), pagador: { cpf: payerDocument }, devolucoes };
}

onBothDatabases('reports and callbacks in any order', (database) => {
  const arauto = sharedArauto(database);

  it.each([
    ['standard', ['refund', 'pix'], ['charge.refunded', 'charge.paid', 'charge.refunded']],
    ['moneyfly', ['refund', 'pix'], ['deposit.paid', 'deposit.refunded']],
    ['moneyfly', ['pix', 'refund'], ['deposit.paid', 'deposit.refunded']],
  ])('tell a %s merchant that an unnamed wrong payer was refunded, after %j', async (brand, order, types) => {
    const [tenant, provider] = await Promise.all([arauto.createTenant({ brand }), addProvider(arauto)]);
    const txid = newId('tx');
    const charge = { id: 'ch_1', amount: 1000, pix: { txid } };
    const steps = {
      refund: () =>
        tenant.publish('charge.refunded', { ...charge, refund: { id: 'r', amount: 1000, origin: WRONG_PAYER } }),
      pix: () => provider.send(callbackItem(txid, 'E0', {})),
    };
    await tenant.publish('charge.created', charge);
    for (const name of order) await steps[name]();
    await provider.send(callbackItem(txid, 'E0', { refunds: [returned('r', 1000)] }));
    expect((await steps.refund()).outcome).toBe('duplicate');
    const events = (await feedOf(tenant.live)).slice(1);
    expect(events.map(({ type }) => type)).toEqual(types);
    expect(new Set(events.map(({ id }) => id)).size).toBe(types.length);
  });

  it.each(Object.entries(STORIES))('tell the truth about %s', async (_, story) => {
    const provider = await addProvider(arauto);
    const play = async (order) => {
      const tenant = await arauto.createTenant({ brand: 'standard' });
      const txid = newId('tx');
      const charge = { id: 'ch_1', amount: 1000, pix: { txid }, expected_payer_document: PAYER };
      for (const { type, data, name, fields, med } of order) {
        if (name) await provider.send(callbackItem(txid, name, fields));
        else if (med)
          await tenant.publish('med_case.updated', {
            id: 'med_1',
            amount: 1000,
            charge_id: 'ch_1',
            status: 'closed',
            ...med,
          });
        else
          await tenant.publish(`charge.${type}`, {
            ...charge,
            ...data,
            end_to_end_id: data.end_to_end_id?.concat(txid),
          });
      }
      const events = await feedOf(tenant.live);
      expectTruth(
        story,
        order,
        events.map(({ type }) => type),
        await ok(tenant.live('GET', '/v1/charges/ch_1')),
      );
      if (!order.some(({ med }) => med)) return;
      const resolved = events
        .filter(({ type }) => type === 'med.resolved')
        .map(({ payload }) => payload.data.money_outcome);
      expect(resolved.join()).toMatch(/^(lost,)?refunded_to_merchant$/);
    };
    await Promise.all(fc.sample(ordersOf(story.messages), { seed: 7, numRuns: 4 }).map(play));
  });
});

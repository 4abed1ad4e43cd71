import { describe, expect, it } from 'vitest';
import { withoutPersonalData } from '../../src/payments/kinds.js';
import { enterChargeEnding } from '../../src/payments/ledger/callbacks.js';
import { Ledger, ledgerAfter, PAYER, refusalOf, returned, STRANGER } from './ledger.js';
import { beliefAfter, ordersOf } from './stories.js';

const med = (amount) => ({ refunds: [returned('m', amount, { nature: 'MED_FRAUDE' })] });

/** Runs the steps in every order, each on a new ledger. */
function inEveryOrder(steps, check) {
  for (const order of ordersOf(Object.keys(steps))) {
    const ledger = new Ledger();
    const told = order.flatMap((name) => steps[name](ledger));
    expect(check(ledger, told), order.join(', ')).toBeUndefined();
  }
}

const count = (told, type) => told.filter((each) => each === type).length;

describe('a txid', () => {
  const charge = (id, provider_id, key) => ({ id, provider_id, pix: { txid: 'shared', key } });

  it('belongs to one charge of a receiver, where an unknown receiver equals any', () => {
    const ledger = new Ledger();
    ledger.report('created', charge('ch_1', 'bank', 'a@example.com'));
    const created = (...fields) => refusalOf(() => ledger.report('created', charge(...fields)));
    expect([created('ch_2'), created('ch_2', 'bank'), created('ch_2', undefined, 'A@example.com')]).toEqual(
      Array(3).fill([409, 'data.pix.txid']),
    );
    expect([created('ch_2', 'bank', 'b@example.com'), created('ch_3', 'other')]).toEqual([undefined, undefined]);
  });

  it('that is taken is left out of any report but charge.created', () => {
    const ledger = ledgerAfter('created', 'expired');
    expect(ledger.report('paid', { id: 'ch_2', pix: { txid: 'ch_1', qr_code: 'q' } })).toEqual(['paid']);
    expect([ledger.decision.droppedTxid, ledger.charges.get('ch_2').pix]).toEqual([true, { qr_code: 'q' }]);
  });

  it('of *** is none, so any number of charges may have it', () => {
    const ledger = new Ledger();
    const told = ['ch_1', 'ch_2'].map((id) => ledger.report('created', { id, pix: { txid: '***' } }));
    expect([told.flat(), ledger.charge.pix, ledger.links.size]).toEqual([['created', 'created'], { txid: '***' }, 0]);
  });

  it("leads a Pix to its own receiver's charge, whichever is reported first", () => {
    const steps = {
      other: (ledger) => ledger.report('created', charge('ch_2', 'bank', 'b@example.com')),
      own: (ledger) => ledger.report('created', charge('ch_1', 'bank', '123.456.789-09')),
      pix: (ledger) => ledger.pix('E1', { txid: 'shared', receiverKey: '12345678909' }),
    };
    inEveryOrder(steps, (ledger) => {
      expect(ledger.standings).toMatchObject([{ status: 'applied', chargeId: 'ch_1' }]);
      expect(ledger.charges.get('ch_2').status).toBe('pending');
    });
  });

  it('leads nowhere if the Pix could be for two charges', () => {
    const ledger = new Ledger();
    ledger.report('created', charge('ch_1', 'bank', 'a@example.com'));
    ledger.report('created', charge('ch_2', 'bank', 'b@example.com'));
    expect([ledger.pix('E1', { txid: 'shared' }), ledger.verdicts]).toEqual([[], ['unmatched']]);
  });
});

it.each([
  ['another provider', {}, { id: 'other' }],
  ['another key', { receiverKey: 'b@example.com' }, {}],
  ["a key that is not among its provider's", { receiverKey: 'a@example.com' }, { pixKeys: ['c@example.com'] }],
])('a Pix from or to %s is held, and the merchant sees neither provider nor key', (_, pix, sender) => {
  const ledger = new Ledger();
  ledger.report('created', {
    provider_id: 'bank',
    provider_reference: 'pay_1',
    pix: { txid: 'ch_1', key: 'a@example.com' },
  });
  expect([ledger.pix('E1', pix, sender), ledger.verdicts]).toEqual([[], ['wrong_receiver']]);
  expect(JSON.stringify(ledger.facts)).not.toMatch(/bank|pay_1|a@example/);
});

it("a held Pix pays when it is told again after its key has become one of its provider's, and stays paid", () => {
  const ledger = ledgerAfter('created');
  const tell = (sender) => ledger.pix('E1', { receiverKey: 'a@example.com' }, sender);
  const [without, added] = [{ pixKeys: ['b@example.com'] }, { pixKeys: ['a@example.com'] }];
  expect([tell(without), tell({ ...added, id: 'other' }), tell(added), tell(without)]).toEqual([[], [], ['paid'], []]);
  expect(ledger.state).toMatchObject({ announcedPix: 'E1' });
  expect([ledger.verdicts, ledger.received.get('E1').foreignKey]).toEqual([['applied'], undefined]);
});

describe('a Pix that only an announced refund names', () => {
  const steps = {
    paid: (ledger) => ledger.report('paid'),
    refund: (ledger) => ledger.refund('r', 300, {}, { end_to_end_id: 'E1' }),
  };

  it('pays that charge, so the desk cannot give it to another', () => {
    inEveryOrder({ ...steps, pix: (ledger) => ledger.pix('E1', { txid: undefined }) }, (ledger) => {
      ledger.report('created', { id: 'ch_2' });
      expect(refusalOf(() => ledger.decide('accept', 'E1', 'ch_2'))).toEqual([409]);
      expect(ledger.standings).toMatchObject([{ status: 'applied', chargeId: 'ch_1', returned: 300, open: false }]);
    });
  });

  it('opens if it then comes for the txid of another charge, and pays that charge too', () => {
    const others = {
      created: (ledger) => ledger.report('created', { id: 'ch_2' }),
      pix: (ledger) => ledger.pix('E1', { txid: 'ch_2' }),
    };
    for (const order of [Object.values(others), Object.values(others).reverse()])
      inEveryOrder(steps, (ledger) => {
        expect(order.flatMap((step) => step(ledger))).toContain('paid');
        expect([ledger.verdicts, ledger.open]).toEqual([['pays_two_charges'], ['E1']]);
      });
  });
});

describe('a Pix that charge.paid names', () => {
  it('leaves the charge that holds it, with the refunds that were reported there', () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1', { amount: 900 });
    ledger.refund('r', 300, {}, { end_to_end_id: 'E1' });
    expect(ledger.report('paid', { id: 'ch_2', amount: 900, end_to_end_id: 'E1' })).toEqual(['paid', 'refunded']);
    expect(ledger.standings).toMatchObject([{ status: 'applied', chargeId: 'ch_2', returned: 300, open: false }]);
    expect(ledger.charge).toMatchObject({ status: 'pending', amount_refunded: 0 });
  });

  it('does not pay the charge of its txid', () => {
    const ledger = ledgerAfter('created');
    ledger.report('paid', { id: 'ch_2', end_to_end_id: 'E1' });
    expect([ledger.pix('E1'), ledger.charge.status, ledger.standings[0].chargeId]).toEqual([[], 'pending', 'ch_2']);
  });

  it('opens if it already pays another, and then refunds both', () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1');
    expect(ledger.report('paid', { id: 'ch_2', end_to_end_id: 'E1' })).toEqual(['paid']);
    expect(ledger.pix('E1', { refunds: [returned('r', 1000)] })).toEqual(['refunded', 'refunded']);
    expect(ledger.standings).toMatchObject([{ chargeId: 'ch_1', reason: 'pays_two_charges', open: true }]);
    ledger.decide('dismiss', 'E1');
    expect(ledger.standings).toMatchObject([{ status: 'applied', open: false }]);
  });
});

describe('a provider without end-to-end ids', () => {
  const charge = { provider_reference: 'order_1', pix: undefined };
  const payment = { kind: 'pix', paymentId: 'pay_1', references: ['tag', 'order_1'], amount: 1000 };
  const created = (ledger) => ledger.report('created', charge);

  it('pays by any reference, as the Pix that charge.paid names, and its refund is the reported one', () => {
    const steps = {
      created,
      pix: (ledger) => ledger.observe([payment]),
      paid: (ledger) => ledger.report('paid', { ...charge, end_to_end_id: 'E1' }),
      back: (ledger) => ledger.observe([{ kind: 'refund', paymentId: 'pay_1', refunds: [returned('r', 300)] }]),
      refund: (ledger) => ledger.refund('own', 300, { end_to_end_id: 'D-r' }, { ...charge, end_to_end_id: 'E1' }),
    };
    inEveryOrder(steps, (ledger, told) => {
      const keeps = beliefAfter(ledger.facts.map(({ type, resource }) => ({ type, charge: resource })));
      expect([count(told, 'paid'), keeps, ledger.charge.refunds.length, ledger.open]).toEqual([1, 700, 1, []]);
      expect(ledger.charge).toMatchObject({ amount_refunded: 300, end_to_end_id: 'E1' });
      expect(ledger.standings).toMatchObject([{ id: 'pay_1', status: 'applied', returned: 300 }]);
    });
  });

  it('has one Pix when a later callback gives its end-to-end id', () => {
    const steps = {
      created,
      bare: (ledger) => ledger.observe([payment]),
      whole: (ledger) => ledger.observe([{ ...payment, endToEndId: 'E1' }]),
      back: (ledger) => ledger.observe([{ kind: 'refund', endToEndId: 'E1', refunds: [returned('r', 300)] }]),
    };
    inEveryOrder(steps, (ledger, told) => {
      expect([count(told, 'paid'), ledger.verdicts]).toEqual([1, ['applied']]);
      expect(ledger.charge).toMatchObject({ amount_refunded: 300, end_to_end_id: 'E1' });
    });
  });

  it("does not show its own id to the merchant, or share it with another provider's payment", () => {
    const ledger = new Ledger();
    created(ledger);
    ledger.observe([payment]);
    ledger.observe([{ ...payment, references: [] }], { id: 'other' });
    expect([ledger.charge.end_to_end_id, ledger.verdicts]).toEqual([null, ['applied', 'unmatched']]);
  });

  it('has one charge for each reference', () => {
    const ledger = new Ledger();
    ledger.report('created', { ...charge, provider_id: 'bank' });
    const second = (provider_id) => refusalOf(() => ledger.report('paid', { ...charge, id: 'ch_2', provider_id }));
    expect([second('bank'), second('other')]).toEqual([[409, 'data.provider_reference'], undefined]);
  });
});

describe("a provider's refund", () => {
  it.each([{ endToEndId: 'E1' }, { txid: 'ch_1' }])('that names only %j finds its Pix in any order', (identity) => {
    const steps = {
      created: (ledger) => ledger.report('created'),
      pix: (ledger) => ledger.pix('E1'),
      back: (ledger) => ledger.observe([{ kind: 'refund', ...identity, refunds: [returned('r', 300)] }]),
    };
    inEveryOrder(steps, (ledger, told) => {
      expect([told, ledger.verdicts, ledger.charge.amount_refunded]).toEqual([
        ['created', 'paid', 'refunded'],
        ['applied'],
        300,
      ]);
    });
  });

  it.each([
    ['txid', { txid: 'ch_1' }, {}],
    ["provider's id", { paymentId: 'pay_1', references: ['order_1'] }, { provider_reference: 'order_1' }],
  ])('is one, whether it names its Pix by end-to-end id or by %s', (_, other, charge) => {
    const back = (identity, id) => (ledger) =>
      ledger.observe([{ kind: 'refund', ...identity, refunds: [returned(id, 300)] }]);
    const steps = {
      paid: (ledger) => ledger.report('paid', { ...charge, end_to_end_id: 'E1' }),
      byOther: back(other, 'r'),
      byEndToEndId: back({ endToEndId: 'E1' }, 'r'),
      pix: (ledger) => ledger.pix('E1', other),
      ...(other.paymentId && { bare: (ledger) => ledger.observe([{ kind: 'pix', ...other, amount: 1000 }]) }),
    };
    inEveryOrder(steps, (ledger, told) => {
      expect([count(told, 'refunded'), ledger.charge.amount_refunded, ledger.verdicts]).toEqual([1, 300, ['applied']]);
      expect([back(other, 'later')(ledger), ledger.charge.amount_refunded]).toEqual([['refunded'], 600]);
    });
  });

  it('that names only a txid with several Pix is set aside', () => {
    const ledger = new Ledger();
    ledger.pix('E1');
    ledger.pix('E2');
    expect(() => ledger.observe([{ kind: 'refund', txid: 'ch_1', refundedTotal: 1 }])).toThrow(/several Pix/);
  });

  it.each([
    ['a running total', (gone) => ({ refundedTotal: gone })],
    ['what remains', (gone) => ({ remainder: 1000 - gone })],
  ])('given as %s is never added to a reported one', (_, told) => {
    const steps = {
      created: (ledger) => ledger.report('created'),
      first: (ledger) => ledger.pix('E1', told(300)),
      second: (ledger) => ledger.pix('E1', told(500)),
      reported: (ledger) => ledger.refund('r', 300, {}, { end_to_end_id: 'E1' }),
    };
    inEveryOrder(steps, (ledger) => {
      const amounts = ledger.facts.map(({ refund }) => refund?.amount ?? 0);
      expect([ledger.charge.amount_refunded, amounts.reduce((a, b) => a + b), ledger.standings[0].returned]).toEqual([
        500, 500, 500,
      ]);
    });
  });

  it('that is reported after a lower total gets one event of its own', () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1', { refundedTotal: 300 });
    ledger.refund('r1', 500);
    ledger.refund('r2', 200);
    const events = ledger.facts.filter(({ refund }) => refund);
    expect(events.map(({ refund, resource }) => [refund.id, resource.amount_refunded])).toEqual([
      ['total_300', 300],
      ['r1', 500],
      ['r2', 700],
    ]);
  });

  it.each([
    [undefined, 400],
    [900, 300],
  ])('that leaves 600 before its Pix is announced at once, with amount_paid %s', (paid, total) => {
    const ledger = new Ledger();
    ledger.report('paid', { amount_paid: paid });
    expect(ledger.observe([{ kind: 'refund', txid: 'ch_1', remainder: 600 }])).toEqual(['refunded']);
    expect(ledger.charge.amount_refunded).toBe(total);
  });

  it('is announced once when its callback also gives a total that includes it', () => {
    expect(ledgerAfter('paid').pix('E1', { refunds: [returned('r', 300)], refundedTotal: 300 })).toEqual(['refunded']);
  });
});

describe('a MED', () => {
  it.each([
    ['refund', (ledger) => ledger.pix('E1', med(1000))],
    ['notice', (ledger) => ledger.observe([{ kind: 'med_notice', endToEndId: 'E1' }])],
  ])('%s opens the paying Pix, unless the charge has a case', (_, tell) => {
    for (const hasMedCase of [false, true]) {
      const ledger = Object.assign(ledgerAfter('created'), { hasMedCase });
      expect([ledger.pix('E1'), tell(ledger), ledger.charge.amount_refunded]).toEqual([['paid'], [], 0]);
      expect(ledger.standings).toMatchObject([
        { status: 'applied', open: !hasMedCase, reason: hasMedCase ? null : 'med_without_case' },
      ]);
    }
  });

  it('that comes after a dismissal opens the Pix again', () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1');
    ledger.decide('dismiss', 'E1');
    ledger.pix('E1', med(400));
    expect(ledger.open).toEqual(['E1']);
  });

  it.each([
    ['med_without_case', (ledger) => ledger.pix('E1', med(400))],
    ['pays_two_charges', (ledger) => ledger.report('paid', { id: 'ch_2', end_to_end_id: 'E1' })],
  ])('notice that was dismissed does not hide a later %s', (reason, tell) => {
    const ledger = ledgerAfter('created');
    const notice = () => ledger.observe([{ kind: 'med_notice', endToEndId: 'E1' }]);
    ledger.pix('E1');
    notice();
    ledger.decide('dismiss', 'E1');
    notice();
    expect(ledger.open).toEqual([]);
    tell(ledger);
    expect([ledger.verdicts, ledger.open]).toEqual([[reason], ['E1']]);
    ledger.decide('dismiss', 'E1');
    tell(ledger);
    expect(ledger.open).toEqual([]);
  });
});

it("a provider's ending of a charge applies before or after its report, and only from its own provider", () => {
  const end = (ledger, id) =>
    ledger.step((draft) => enterChargeEnding({ draft, sender: { id } }, { type: 'charge.cancelled', txid: 'ch_1' }));
  for (const [provider, status] of [
    ['bank', 'cancelled'],
    ['other', 'pending'],
  ]) {
    const steps = {
      created: (ledger) => ledger.report('created', { provider_id: 'bank' }),
      end: (ledger) => end(ledger, provider),
    };
    inEveryOrder(steps, (ledger) => void expect(ledger.charge.status).toBe(status));
  }
});

it('an erased charge that was locked to a payer holds each Pix that names one', () => {
  const ledger = ledgerAfter('created');
  ledger.charges.set('ch_1', withoutPersonalData({ kind: 'charge', state: ledger.state }).state);
  expect([
    ledger.pix('E1', { payerDocument: STRANGER }),
    ledger.pix('E2', { payerDocument: PAYER }),
    ledger.pix('E3'),
  ]).toEqual([[], [], ['paid']]);
  expect(ledger.verdicts).toEqual(['wrong_payer', 'wrong_payer', 'applied']);
});

describe('the desk', () => {
  it('keeps a dismissed Pix from paying, until it is reopened', () => {
    const ledger = new Ledger();
    ledger.pix('E1');
    ledger.decide('dismiss', 'E1');
    expect([ledger.report('created'), ledger.verdicts, ledger.open]).toEqual([['created'], ['dismissed'], []]);
    expect(ledger.decide('reopen', 'E1')).toEqual(['paid']);
  });

  it.each([
    ['dismissed', {}, [], 'reopen'],
    ['provider_revoked', { revoked: true }, ['E1'], 'accept'],
  ])('alone releases a Pix that is held as %s, even if charge.paid names it', (reason, sender, open, release) => {
    const ledger = new Ledger();
    ledger.pix('E1', {}, sender);
    if (reason === 'dismissed') ledger.decide('dismiss', 'E1');
    expect(ledger.report('paid', { end_to_end_id: 'E1' })).toEqual(['paid']);
    expect([ledger.standings[0].status, ledger.verdicts, ledger.open]).toEqual(['held', [reason], open]);
    // The merchant was told of this payment, so it must hear of its refunds too.
    expect(ledger.refund('r', 100, {}, { end_to_end_id: 'E1' })).toEqual(['refunded']);
    expect([ledger.decide(release, 'E1'), ledger.verdicts, ledger.open]).toEqual([[], ['applied'], []]);
  });

  it('opens a dismissed Pix that pays, when charge.paid names it for a second charge', () => {
    const ledger = ledgerAfter('created');
    ledger.pix('E1');
    ledger.decide('dismiss', 'E1');
    ledger.report('paid', { id: 'ch_2', end_to_end_id: 'E1' });
    expect([ledger.verdicts, ledger.open]).toEqual([['pays_two_charges'], ['E1']]);
  });

  it.each([
    ['a fitting Pix pays the charge', (ledger) => ledger.pix('E1')],
    ['charge.paid names another', (ledger) => ledger.report('paid', { end_to_end_id: 'E1' })],
    ['the charge is refunded', (ledger) => ledger.refund('all', 1000)],
    ['the Pix has gone back', (ledger) => ledger.pix('E0', { refunds: [returned('r', 900)] })],
    ['the Pix pays another charge', (ledger) => ledger.report('paid', { id: 'ch_2', end_to_end_id: 'E0' })],
  ])('refuses to accept when %s', (_, prepare) => {
    const ledger = ledgerAfter('created');
    ledger.pix('E0', { amount: 900 });
    prepare(ledger);
    expect(refusalOf(() => ledger.decide('accept', 'E0', 'ch_1'))).toEqual([409]);
  });

  it('overrules a presumption, and announces the refunds of the Pix that it accepts', () => {
    const ledger = ledgerAfter('paid');
    ledger.pix('E1', { amount: 900, refunds: [returned('r', 100)], txid: undefined });
    ledger.pix('E0', { amount: 800 });
    expect([ledger.decide('accept', 'E1', 'ch_1'), ledger.verdicts]).toEqual([
      ['refunded'],
      ['applied', 'wrong_amount'],
    ]);
    expect(ledger.charge).toMatchObject({ amount_paid: 900, amount_refunded: 100 });
  });
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readCallback } from '../../src/providers/adapters.js';
import { bodyOf } from './samples.js';

// What providers send beyond the samples.

const LIMITS = { callbackItems: 100, refunds: 5 };
const read = (kind, body) =>
  readCallback(kind, Buffer.from(typeof body === 'string' ? body : JSON.stringify(body)), LIMITS);
const UNREAD = [{ kind: 'unread' }];

describe('the Pix API', () => {
  const PIX = { endToEndId: 'E1', txid: 'tx1', valor: '19.99' };
  const REFUND = { id: 'r', valor: '0.01', status: 'DEVOLVIDO' };

  it.each([[{ pix: [PIX] }], [{ pix: PIX }], [[PIX]], [PIX], [{ parametros: { paginacao: {} }, pix: [PIX] }]])(
    'reads one Pix from %j',
    (body) => expect(read('pix', body)).toMatchObject([{ kind: 'pix', endToEndId: 'E1', txid: 'tx1', amount: 1999 }]),
  );

  it.each([
    [{ valor: '19,99' }, 'valor'],
    [{ valor: '1.999' }, 'valor'],
    [{ valor: '-1.00' }, 'valor'],
    [{ valor: '0.00' }, 'valor'],
    [{ endToEndId: 'E\u0000' }, 'endToEndId'],
    [{ txid: {} }, 'txid'],
    [{ devolucoes: [{ id: 'r', valor: '19.99' }] }, 'devolucoes.status'],
  ])('takes a Pix with %j for invalid, and names the field', (fields, field) => {
    expect(read('pix', { pix: [{ ...PIX, ...fields }] })).toMatchObject([
      { kind: 'invalid', reason: expect.stringMatching(`^${field} `) },
    ]);
  });

  it('reads every amount to the cent, as text or as a number', () => {
    const holds = (cents) => {
      const digits = String(cents).padStart(3, '0').replace(/\d\d$/, '.$&');
      for (const valor of [digits, `"${digits}"`])
        expect(read('pix', `{"pix":[{"endToEndId":"E1","valor":${valor}}]}`)[0].amount).toBe(cents);
    };
    fc.assert(fc.property(fc.integer({ min: 1, max: 999_999_999_999 }), holds), { seed: 1, numRuns: 500 });
  });

  it('takes an empty page for a ping, and leaves a page of anything but Pix unread', () => {
    const parametros = { paginacao: { paginaAtual: 0 } };
    expect(read('pix', { parametros })).toEqual([]);
    expect(read('pix', { parametros, cobs: [{ txid: 'tx1', pix: [PIX] }] })).toMatchObject(UNREAD);
  });

  it('takes *** for no txid', () => expect(read('pix', { ...PIX, txid: '***' })[0].txid).toBeUndefined());

  it('leaves a Pix with too many refunds unread, and refuses too many items', () => {
    const pix = [{ ...PIX, devolucoes: Array(6).fill(REFUND) }, PIX];
    expect(read('pix', { pix })).toMatchObject([{ kind: 'unread' }, { kind: 'pix' }]);
    expect(() => read('pix', { pix: Array(101).fill(0) })).toThrow('limit of 100 items');
    expect(() => read('pix', { cobsr: Array(2).fill({ pix: Array(50).fill(PIX) }) })).toThrow('limit of 100 items');
  });

  it.each([
    ['EXPIRADA', [{ kind: 'charge_ending', type: 'charge.expired', txid: 'tx1' }]],
    ['REJEITADA', [{ type: 'charge.failed' }]],
    ['CANCELADA', [{ type: 'charge.cancelled' }]],
    ['ATIVA', []],
    ['CONCLUIDA', UNREAD],
  ])('reads a recurring charge that is %s and lists no Pix', (status, findings) => {
    const tentativas = [{ status: 'AGENDADA', endToEndId: 'E1' }];
    expect(read('pix', { cobsr: [{ txid: 'tx1', status, tentativas }] })).toMatchObject(findings);
  });
});

it.each([
  [95, { value: 5, type: 'FIXED' }, 500],
  [94.99, { value: 5, type: 'FIXED' }, undefined],
  [1, { value: 5, type: 'FIXED' }, undefined],
  [95, { value: 0, type: 'FIXED' }, undefined],
  [97.5, { value: 2.5, type: 'PERCENTAGE' }, 250],
  [97.49, { value: 2.5, type: 'PERCENTAGE' }, undefined],
])('at Asaas, R$ %d of 100 with the discount %j is explained by %s cents', (value, discount, desconto) => {
  const changes = { 'payment.originalValue': 100, 'payment.value': value, 'payment.discount': discount };
  expect(read('asaas', bodyOf('asaas', 'charge paid', changes))[0].components).toEqual({ original: 10000, desconto });
});

const D = 'D87654321202603101430Exemplo0401';
const OLD_CELCOIN = { TransactionId: 7, Amount: 4.1, EndToEndId: 'E1', transactionIdentification: 'tx1' };

it.each([
  ['a boleto paid as a boleto', 'pix', bodyOf('inter', 'boleto', { '0.origemRecebimento': 'BOLETO' }), UNREAD],
  ['an unconfirmed status of a payout', 'pix', bodyOf('inter', 'payout', { status: 'REPROVADO' }), UNREAD],
  ['a payout under way', 'pix', bodyOf('efi', 'payout paid', { 'pix.0.status': 'EM_PROCESSAMENTO' }), []],
  ['a boleto', 'woovi', bodyOf('woovi', 'charge paid', { pix: null }), UNREAD],
  ['another prefix', 'woovi', bodyOf('woovi', 'charge paid', { event: 'woovi:CHARGE_COMPLETED' }), [{ kind: 'pix' }]],
  [
    'the oldest body',
    'woovi',
    bodyOf('woovi', 'charge paid', { event: undefined, 'pix.endToEndId': undefined }),
    [{ kind: 'pix', paymentId: '0401aa11bb22cc33dd44ee55ff660077' }],
  ],
  ['an unnamed refund', 'woovi', bodyOf('woovi', 'charge paid', { event: undefined, 'pix.endToEndId': D }), UNREAD],
  [
    'the deprecated refund',
    'woovi',
    bodyOf('woovi', 'charge paid', { event: 'OPENPIX:TRANSACTION_REFUND_RECEIVED', 'pix.endToEndId': D }),
    [{ kind: 'refund', txid: '0401aa11bb22cc33dd44ee55ff660077', refunds: [{ id: D, amount: 4990 }] }],
  ],
  [
    'a payout that came back',
    'woovi',
    bodyOf('woovi', 'refund', { event: 'PIX_TRANSACTION_REFUND_RECEIVED_CONFIRMED' }),
    UNREAD,
  ],
  ['a held Pix', 'asaas', bodyOf('asaas', 'charge paid', { event: 'PAYMENT_CONFIRMED' }), []],
  ['a card', 'asaas', bodyOf('asaas', 'charge paid', { 'payment.billingType': 'CREDIT_CARD' }), UNREAD],
  ['cash', 'asaas', bodyOf('asaas', 'charge paid', { 'payment.status': 'RECEIVED_IN_CASH' }), UNREAD],
  [
    'interest',
    'asaas',
    bodyOf('asaas', 'charge paid', { 'payment.originalValue': 19, 'payment.interestValue': 0.99 }),
    [{ amount: 1999, components: { original: 1900, juros: 99 }, paidAt: '2026-03-10T14:30:13.000Z' }],
  ],
  [
    'a refund without an id',
    'asaas',
    bodyOf('asaas', 'refund', { 'payment.refunds.0.endToEndIdentifier': null }),
    [{ refunds: [], refundedTotal: 410 }],
  ],
  [
    'a refund that has only begun',
    'asaas',
    bodyOf('asaas', 'refund', { event: 'PAYMENT_REFUND_IN_PROGRESS', 'payment.refunds.0.status': 'PENDING' }),
    [{ kind: 'refund', refunds: [{ status: 'EM_PROCESSAMENTO' }] }],
  ],
  ...['PAYMENT_REFUNDED', 'PAYMENT_PARTIALLY_REFUNDED'].map((event) => [
    `${event} without a finished refund`,
    'asaas',
    bodyOf('asaas', 'refund', { event, 'payment.refunds': [{ value: 4.1, status: 'PENDING' }] }),
    UNREAD,
  ]),
  [
    'a MED that names no payment',
    'asaas',
    bodyOf('asaas', 'MED', { 'balance.paymentId': null }),
    [{ kind: 'unread' }, { kind: 'notice' }],
  ],
  ['a card', 'pagarme', bodyOf('pagarme', 'an order', { 'data.charges.0.payment_method': 'credit_card' }), UNREAD],
  [
    'an underpayment',
    'pagarme',
    bodyOf('pagarme', 'charge paid', { type: 'charge.underpaid', 'data.status': 'underpaid', 'data.paid_amount': 5 }),
    [{ kind: 'pix', amount: 5 }],
  ],
  ['a chargeback', 'pagarme', bodyOf('pagarme', 'charge paid', { type: 'charge.chargedback' }), UNREAD],
  ['a boleto', 'pagbank', bodyOf('pagbank', 'paid', { 'charges.0.payment_method.type': 'BOLETO' }), UNREAD],
  ['an unpaid order', 'pagbank', bodyOf('pagbank', 'paid', { charges: undefined }), []],
  ['a TED', 'starkbank', bodyOf('starkbank', 'without an invoice', { 'event.log.deposit.type': 'ted' }), UNREAD],
  [
    'a Pix Troco',
    'starkinfra',
    bodyOf('starkinfra', 'Pix received', { 'event.log.request.cashAmount': 900 }),
    [{ amount: 9900, components: { original: 9000, troco: 900 } }],
  ],
  [
    'a refund for fraud',
    'starkinfra',
    bodyOf('starkinfra', 'refund', { 'event.log.reversal.reason': 'fraud' }),
    [{ refunds: [{ nature: 'MED_FRAUDE' }] }],
  ],
  [
    'a payout that came back',
    'starkinfra',
    bodyOf('starkinfra', 'refund', { 'event.subscription': 'pix-reversal.in' }),
    UNREAD,
  ],
  [
    'an older Pix',
    'celcoin',
    { RequestBody: { ...OLD_CELCOIN, TransactionType: 'RECEIVEPIX', DebitParty: { TaxId: '52998224725' } } },
    [{ kind: 'pix', endToEndId: 'E1', txid: 'tx1', amount: 410, payerDocument: '52998224725' }],
  ],
  [
    'an older payout',
    'celcoin',
    { RequestBody: { ...OLD_CELCOIN, TransactionType: 'PAYMENT', StatusCode: { StatusId: 3 } } },
    [{ type: 'payout.failed', references: ['7', 'E1'], amount: 410 }],
  ],
  ['a payout that came back', 'celcoin', { RequestBody: { ...OLD_CELCOIN, TransactionType: 'REVERTED' } }, UNREAD],
])('reads %s at %s', (_, kind, body, findings) => expect(read(kind, body)).toMatchObject(findings));

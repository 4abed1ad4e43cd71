import { NOT_RETURNED, RETURNED } from '../payments/observations.js';
import type { Adapter, Finding } from './adapter.js';
import type { Fields } from './fields.js';
import { medNotice, payoutFailed, payoutPaid } from './findings.js';
import { signatureProof } from './proofs.js';

// Stark Infra. Amounts are cents. A callback is one log entry of a Pix request, reversal, infraction or chargeback.

const UNDER_WAY = ['CREATED', 'PROCESSING', 'APPROVED', 'SENT'];
/** A reversal's `reason`, as the Pix API's `natureza`. Any other is an ordinary refund. */
const NATURES = new Map([
  ['FRAUD', 'MED_FRAUDE'],
  ['BANKERROR', 'MED_OPERACIONAL'],
  ['CASHIERERROR', 'RETIRADA'],
  ['PIXWITHDRAWERROR', 'RETIRADA'],
]);

function readReceived(log: Fields): Finding[] {
  const type = log.word('type');
  if (type === 'FAILED' || type === 'DENIED') return [];
  if (type !== 'SUCCESS' && type !== 'CREDITED') log.unknown('type');
  const request = log.at('request');
  if (request.word('flow') === 'OUT') request.unknown('flow');
  const amount = request.cents('amount');
  const cash = request.optionalCents('cashAmount') ?? 0;
  if (cash > amount) request.fail('cashAmount', 'must be a part of the amount');
  return [
    {
      kind: 'pix',
      endToEndId: request.id('endToEndId'),
      txid: request.txid('reconciliationId'),
      references: request.references('id'),
      amount,
      ...(cash > 0 && { components: cash < amount ? { original: amount - cash, troco: cash } : { saque: cash } }),
      payerDocument: request.text('senderTaxId'),
      payerName: request.text('senderName'),
      message: request.text('description'),
      receiverKey: request.text('receiverKeyId'),
      paidAt: request.time('created'),
    },
  ];
}

function hasSucceeded(log: Fields): boolean {
  if (!['SUCCESS', 'FAILED'].includes(log.word('type'))) log.unknown('type');
  return log.word('type') === 'SUCCESS';
}

function readPayout(log: Fields): Finding[] {
  const request = log.at('request');
  const payout = {
    references: request.references('id', 'externalId', 'endToEndId'),
    amount: request.cents('amount'),
  };
  return hasSucceeded(log) ? payoutPaid(payout) : payoutFailed(payout, log.word('errors.0.code'));
}

function readRefund(log: Fields): Finding[] {
  const reversal = log.at('reversal');
  const rtrId = reversal.optionalId('returnId') ?? null;
  const refund = {
    id: rtrId ?? reversal.id('id'),
    rtrId,
    amount: reversal.cents('amount'),
    status: hasSucceeded(log) ? RETURNED : NOT_RETURNED,
    nature: NATURES.get(reversal.word('reason')),
  };
  return [{ kind: 'refund', endToEndId: reversal.id('endToEndId'), refunds: [refund] }];
}

/** One whose `flow` is `out` is the account's own complaint, about a Pix that it sent. */
function readMed(log: Fields, med: Fields): Finding[] {
  if (med.word('flow') !== 'IN') med.unknown('flow');
  return medNotice({ endToEndId: med.optionalId('referenceId') }, log.word('type'));
}

const TRANSFERS = new Map([
  ['PIX-REQUEST.IN', readReceived],
  ['PIX-REQUEST.OUT', readPayout],
  ['PIX-REVERSAL.OUT', readRefund],
]);

export const starkinfra: Adapter = {
  proof: signatureProof('digital-signature', 'ec'),
  read(body) {
    const log = body.at('event.log');
    const subscription = body.word('event.subscription');
    if (subscription === 'PIX-INFRACTION') return readMed(log, log.at('infraction'));
    if (subscription === 'PIX-CHARGEBACK') return readMed(log, log.at('chargeback'));
    const read = TRANSFERS.get(subscription) ?? body.unknown('event.subscription');
    return UNDER_WAY.includes(log.word('type')) ? [] : read(log);
  },
};

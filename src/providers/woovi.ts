import { NOT_RETURNED, type PixRefund, RETURNED } from '../payments/observations.js';
import type { Adapter, Finding } from './adapter.js';
import type { Fields } from './fields.js';
import { medNotice, payoutFailed, payoutPaid } from './findings.js';
import { signatureProof } from './proofs.js';

// Woovi, formerly OpenPix. Amounts are cents.

function readPayment(body: Fields): Finding[] {
  // A boleto completes a charge too.
  if (!body.has('pix') || body.has('boleto')) body.fail('pix', 'is not how it was paid: report this payment yourself');
  const pix = body.at('pix');
  if (!['', 'CONFIRMED'].includes(pix.word('status'))) pix.unknown('status');
  if (!['', 'PAYMENT', 'DYNAMIC', 'STATIC'].includes(pix.word('type'))) pix.unknown('type');
  const endToEndId = pix.optionalId('endToEndId');
  // The oldest bodies have no event name, and those of refunds look like a payment's.
  if (pix.has('partial') || endToEndId?.startsWith('D')) pix.fail('endToEndId', "is a refund's");
  // The oldest have no end-to-end id either. A charge is paid once, so its txid can stand in, but a static code's cannot.
  const standIn = body.has('charge') ? pix.txid('transactionID') : undefined;
  return [
    {
      kind: 'pix',
      ...(endToEndId || !standIn ? { endToEndId: pix.id('endToEndId') } : { paymentId: standIn }),
      txid: pix.txid('transactionID') ?? body.txid('charge.transactionID'),
      references: body.references('charge.correlationID', 'pixQrCode.correlationID'),
      amount: pix.cents('value'),
      payerDocument: pix.text('payer.taxID.taxID') ?? pix.text('debitParty.holder.taxID.taxID'),
      payerName: pix.text('payer.name'),
      message: pix.text('infoPagador'),
      receiverKey: pix.text('pixKey') ?? body.text('charge.pixKey'),
      paidAt: pix.time('time'),
    },
  ];
}

function refundOf(transaction: Fields, status: string): PixRefund {
  const id = transaction.id('endToEndId');
  return { id, rtrId: id, amount: transaction.cents('value'), status };
}

const readRefund = (body: Fields, status: string): Finding[] => [
  {
    kind: 'refund',
    endToEndId: body.id('originalTransaction.endToEndId'),
    refunds: [refundOf(body.at('refundTransaction'), status)],
  },
];

/** Without a charge, this deprecated event may be a payout that came back, so it is not read. */
const readDeprecatedRefund = (body: Fields): Finding[] => [
  { kind: 'refund', txid: body.id('charge.transactionID'), refunds: [refundOf(body.at('pix'), RETURNED)] },
];

const payoutOf = (body: Fields) => ({
  references: body.references('payment.correlationID', 'transaction.endToEndId'),
  amount: body.cents('payment.value'),
});

export const woovi: Adapter = {
  proof: signatureProof('x-webhook-signature', 'rsa'),
  read(body) {
    // The ping at registration bears the name of a real event.
    const isPing = body.has('data_criacao') || body.word('evento') === 'TESTE_WEBHOOK';
    if (isPing && !['pix', 'charge', 'payment', 'dispute', 'refundTransaction'].some((name) => body.has(name)))
      return [];
    const event = body.word('event').replace(/^(OPENPIX|WOOVI):/, '');
    switch (event) {
      case '':
        return body.has('pix.value') ? readPayment(body) : body.unknown('event');
      case 'CHARGE_COMPLETED':
      case 'CHARGE_COMPLETED_NOT_SAME_CUSTOMER_PAYER':
      case 'TRANSACTION_RECEIVED':
        return readPayment(body);
      case 'PIX_TRANSACTION_REFUND_SENT_CONFIRMED':
        return readRefund(body, RETURNED);
      case 'PIX_TRANSACTION_REFUND_SENT_REJECTED':
        return readRefund(body, NOT_RETURNED);
      case 'TRANSACTION_REFUND_RECEIVED':
        return readDeprecatedRefund(body);
      case 'MOVEMENT_CONFIRMED':
        return payoutPaid(payoutOf(body));
      case 'MOVEMENT_FAILED':
        return payoutFailed(payoutOf(body), body.word('transaction.providerRejectedReason').slice(0, 4));
      case 'MOVEMENT_REMOVED':
        return payoutFailed(payoutOf(body), 'CANCELLED');
      case 'DISPUTE_CREATED':
      case 'DISPUTE_ACCEPTED':
      case 'DISPUTE_REJECTED':
      case 'DISPUTE_CANCELED':
        return medNotice({ endToEndId: body.optionalId('dispute.endToEndId') }, event);
      case 'CHARGE_CREATED':
      case 'CHARGE_EXPIRED':
      case 'PIX_TRANSACTION_REFUND_RECEIVED_REJECTED':
        return [];
      default:
        return body.unknown('event');
    }
  },
};

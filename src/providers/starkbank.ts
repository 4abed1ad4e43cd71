import type { PixObservation } from '../payments/observations.js';
import type { Adapter, Finding } from './adapter.js';
import type { Fields } from './fields.js';
import { payoutFailed, payoutPaid, requirePix } from './findings.js';
import { signatureProof } from './proofs.js';

// Stark Bank. Amounts are cents. A callback is one log entry of an invoice, deposit or transfer, with no end-to-end id.

const MOVE_NO_MONEY = /^(CREATED|REGISTERED|UPDATED|OVERDUE|EXPIRED|CANCELED|PROCESSING|SENDING|SENT|REVERSING)$/;

/** An invoice's `taxId` is whom the gateway named, not who paid. */
const invoiceDetails = (invoice: Fields): Partial<PixObservation> => ({
  components: {
    original: invoice.optionalCents('nominalAmount') ?? 0,
    multa: invoice.optionalCents('fineAmount') ?? 0,
    juros: invoice.optionalCents('interestAmount') ?? 0,
    desconto: invoice.optionalCents('discountAmount') ?? 0,
  },
});

function depositDetails(deposit: Fields): Partial<PixObservation> {
  requirePix(deposit, 'type');
  return { payerDocument: deposit.text('taxId'), payerName: deposit.text('name') };
}

function readReceived(log: Fields, payment: Fields, detailsOf: typeof depositDetails): Finding[] {
  const type = log.word('type');
  if (MOVE_NO_MONEY.test(type)) return [];
  const identity = { paymentId: payment.id('id'), references: payment.references('tags') };
  const details = detailsOf(payment);
  // A refund has no amount of its own. It lowers the payment's to what remains.
  if (type === 'REVERSED') return [{ kind: 'refund', ...identity, remainder: payment.cents('amount', 0) }];
  if (type !== 'PAID' && type !== 'CREDITED') log.unknown('type');
  return [{ ...details, kind: 'pix', ...identity, amount: payment.cents('amount'), paidAt: log.time('created') }];
}

function readTransfer(log: Fields): Finding[] {
  const type = log.word('type');
  const payout = () => ({
    references: log.references('transfer.id', 'transfer.externalId'),
    amount: log.cents('transfer.amount'),
  });
  if (type === 'SUCCESS') return payoutPaid(payout());
  if (type === 'FAILED') return payoutFailed(payout(), log.word('errors.0.code'));
  if (type === 'CANCELED') return payoutFailed(payout(), 'CANCELLED');
  return MOVE_NO_MONEY.test(type) ? [] : log.unknown('type');
}

export const starkbank: Adapter = {
  proof: signatureProof('digital-signature', 'ec'),
  read(body) {
    const log = body.at('event.log');
    switch (body.word('event.subscription')) {
      case 'INVOICE':
        return readReceived(log, log.at('invoice'), invoiceDetails);
      case 'DEPOSIT':
        return readReceived(log, log.at('deposit'), depositDetails);
      case 'TRANSFER':
        return readTransfer(log);
      default:
        return body.unknown('event.subscription');
    }
  },
};

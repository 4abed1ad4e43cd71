import { NOT_RETURNED, RETURNED } from '../payments/observations.js';
import type { Adapter, Finding } from './adapter.js';
import type { Fields } from './fields.js';
import { medNotice, payoutFailed, payoutPaid } from './findings.js';
import { basicAuthentication } from './proofs.js';

// Celcoin, in today's format and in the older `RequestBody` one. Amounts are reais, as JSON numbers.

/** The Pix network's reasons for a refund, as the Pix API's `natureza`. Any other is an ordinary refund. */
const NATURES = new Map([
  ['FR01', 'MED_FRAUDE'],
  ['BE08', 'MED_OPERACIONAL'],
  ['SL02', 'RETIRADA'],
]);

const readReceived = (pix: Fields, paidAt?: string): Finding[] => [
  {
    kind: 'pix',
    endToEndId: pix.id('endToEndId'),
    txid: pix.txid('transactionIdentification'),
    references: pix.references('id', 'transactionId', 'transactionIdBRCode'),
    amount: pix.reais('amount'),
    payerDocument: pix.text('debitParty.taxId'),
    payerName: pix.text('debitParty.name'),
    message: pix.text('remittanceInformation'),
    receiverKey: pix.text('creditParty.key'),
    paidAt,
  },
];

function readPayout(payout: Fields, isPaid: boolean): Finding[] {
  return (isPaid ? payoutPaid : payoutFailed)({
    references: payout.references('id', 'transactionId', 'clientCode', 'endToEndId'),
    amount: payout.reais('amount'),
  });
}

function readRefund(refund: Fields, status: string): Finding[] {
  const id = refund.id('returnIdentification');
  const refunds = [
    { id, rtrId: id, amount: refund.reais('amount'), status, nature: NATURES.get(refund.word('reason')) },
  ];
  return [{ kind: 'refund', endToEndId: refund.id('originalEndToEndId'), refunds }];
}

function readOlder(body: Fields): Finding[] {
  const type = body.word('TransactionType');
  const statusId = body.word('StatusCode.StatusId');
  if (type !== 'RECEIVEPIX' && type !== 'PAYMENT') body.unknown('TransactionType');
  if (type === 'RECEIVEPIX' && (statusId === '2' || !body.has('StatusCode'))) return readReceived(body);
  if (statusId !== '2' && statusId !== '3') body.unknown('StatusCode.StatusId');
  return type === 'PAYMENT' ? readPayout(body, statusId === '2') : [];
}

export const celcoin: Adapter = {
  proof: basicAuthentication,
  read(callback) {
    const envelope = callback.ignoringCase();
    if (envelope.has('RequestBody')) return readOlder(envelope.at('RequestBody'));
    const body = envelope.at('body');
    const entity = envelope.word('entity');
    const status = envelope.word('status');
    if (entity === 'PIX-INFRACTION' || entity === 'PIX-MED-REFUND')
      return medNotice({ endToEndId: /^E.+/.exec(body.optionalId('transactionId') ?? '')?.[0] }, entity);
    if (!['PIX-PAYMENT-IN', 'PIX-PAYMENT-OUT', 'PIX-REVERSAL-OUT'].includes(entity)) envelope.unknown('entity');
    // A Pix under a precautionary hold is PENDING, with an amount of zero.
    if (status === 'PENDING') return [];
    if (status !== 'CONFIRMED' && status !== 'ERROR') envelope.unknown('status');
    const isConfirmed = status === 'CONFIRMED';
    if (entity === 'PIX-PAYMENT-OUT') return readPayout(body, isConfirmed);
    if (entity === 'PIX-REVERSAL-OUT') return readRefund(body, isConfirmed ? RETURNED : NOT_RETURNED);
    return isConfirmed ? readReceived(body, envelope.time('createTimestamp')) : [];
  },
};

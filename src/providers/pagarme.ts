import { BEING_RETURNED, type PixObservation, RETURNED } from '../payments/observations.js';
import { type Adapter, type Finding, readPart } from './adapter.js';
import type { Fields } from './fields.js';
import { requirePix, requireReais } from './findings.js';
import { basicAuthentication } from './proofs.js';

// Pagar.me's API v5. Amounts are cents. One payment comes both as a charge's event and as its order's.

const PAID = ['PAID', 'OVERPAID', 'UNDERPAID'];
const UNPAID = ['PENDING', 'PROCESSING', 'FAILED', 'CANCELED'];
const REFUND_STATUSES = new Map([
  ['REFUNDED', RETURNED],
  ['PARTIAL_REFUNDED', RETURNED],
  ['PENDING_REFUND', BEING_RETURNED],
]);
const MOVE_NO_MONEY = new RegExp(
  `^(${[
    'CHARGE\\.(CREATED|UPDATED|PENDING|PROCESSING|PAYMENT_FAILED|ANTIFRAUD_\\w+)',
    'ORDER\\.(CREATED|UPDATED|CLOSED|CANCELED|PAYMENT_FAILED)',
    '(CUSTOMER|CARD|ADDRESS|ORDER_ITEM|CHECKOUT|RECIPIENT|BANK_ACCOUNT|PLAN|SUBSCRIPTION)\\.\\w+',
  ].join('|')})$`,
);

function paymentOf(charge: Fields, orderReferences: string[] = []): PixObservation {
  requirePix(charge, 'payment_method');
  requireReais(charge, 'currency');
  return {
    kind: 'pix',
    paymentId: charge.id('id'),
    references: [...new Set([...charge.references('code', 'order.id', 'order.code'), ...orderReferences])],
    amount: charge.cents('paid_amount'),
    payerDocument: charge.text('last_transaction.payer.document'),
    payerName: charge.text('last_transaction.payer.name'),
    paidAt: charge.time('paid_at'),
  };
}

/** What `end_to_end_id` holds once `last_transaction` is a refund is unconfirmed, so the charge's id names the Pix. */
function readRefund(charge: Fields): Finding[] {
  const pix = paymentOf(charge);
  const refund = charge.at('last_transaction');
  const status = REFUND_STATUSES.get(refund.word('status')) ?? refund.unknown('status');
  const refunds = [{ id: refund.id('id'), rtrId: null, amount: refund.cents('amount'), status }];
  // The total covers an earlier refund whose callback never came.
  return [{ ...pix, refunds, ...(status === RETURNED && { refundedTotal: charge.optionalCents('canceled_amount') }) }];
}

function readPaid(charge: Fields, orderReferences?: string[]): Finding[] {
  if (REFUND_STATUSES.has(charge.word('last_transaction.status'))) return readRefund(charge);
  const pix = paymentOf(charge, orderReferences);
  if (!PAID.includes(charge.word('status'))) charge.unknown('status');
  return [{ ...pix, endToEndId: charge.optionalId('last_transaction.end_to_end_id') }];
}

/** A paid order also lists the tries that failed before the one that paid. */
function readOrder(order: Fields): Finding[] {
  const paid = order.items('charges').filter((charge) => !UNPAID.includes(charge.word('status')));
  if (paid.length === 0) order.fail('charges', 'must list the charge that paid');
  return paid.flatMap((charge) => readPart(() => readPaid(charge, order.references('id', 'code'))));
}

export const pagarme: Adapter = {
  proof: basicAuthentication,
  read(body) {
    const type = body.word('type');
    switch (type) {
      case 'CHARGE.PAID':
      case 'CHARGE.OVERPAID':
      case 'CHARGE.UNDERPAID':
        return readPaid(body.at('data'));
      case 'ORDER.PAID':
        return readOrder(body.at('data'));
      case 'CHARGE.REFUNDED':
      case 'CHARGE.PARTIAL_CANCELED':
        return readRefund(body.at('data'));
      default:
        return MOVE_NO_MONEY.test(type) ? [] : body.unknown('type');
    }
  },
};

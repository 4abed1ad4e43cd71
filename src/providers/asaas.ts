import { isoTime, parseTime } from '../core/time.js';
import {
  BEING_RETURNED,
  NOT_RETURNED,
  type PixComponents,
  RETURNED,
  type RefundFacts,
} from '../payments/observations.js';
import type { Adapter, Finding } from './adapter.js';
import type { Fields } from './fields.js';
import { medNotice, payoutFailed, payoutPaid, requirePix } from './findings.js';
import { headerOf, isSame, tokenProof } from './proofs.js';

// Asaas. Amounts are reais, as JSON numbers. A payment's body has no end-to-end id and no payer.

/** A Pix is `CONFIRMED` while Asaas holds it for a risk analysis, and `RECEIVED` only once it is released. */
const MOVE_NO_MONEY = new RegExp(
  `^(${[
    'PAYMENT_(CREATED|UPDATED|CONFIRMED|OVERDUE|DELETED|RESTORED|AUTHORIZED|REFUND_DENIED|CREDIT_CARD_CAPTURE_REFUSED)',
    'PAYMENT_(\\w+_VIEWED|\\w+_RISK_ANALYSIS|BANK_SLIP_CANCELLED)',
    'TRANSFER_(CREATED|PENDING|IN_BANK_PROCESSING|BLOCKED)',
  ].join('|')})$`,
);

function refundStatusOf(refund: Fields): string {
  const status = refund.word('status');
  if (status === 'DONE') return RETURNED;
  if (status === 'CANCELLED') return NOT_RETURNED;
  return /^(PENDING$|AWAITING_)/.test(status) ? BEING_RETURNED : refund.unknown('status');
}

/** A refund's only id is `endToEndIdentifier`, which may be null. Refunds without one can be told only as a total. */
function readRefunds(payment: Fields, event: string): RefundFacts {
  const listed = payment.list('refunds').map((refund) => ({
    id: /^D.+/.exec(refund.optionalId('endToEndIdentifier') ?? '')?.[0],
    amount: refund.reais('value'),
    status: refundStatusOf(refund),
  }));
  if (listed.length === 0 && event === 'PAYMENT_REFUNDED') return { refundedTotal: payment.reais('value') };
  const done = listed.filter(({ status }) => status === RETURNED);
  if (done.length === 0 && event.endsWith('_REFUNDED')) payment.fail('refunds', 'must list a refund that is DONE');
  return {
    refunds: listed.flatMap(({ id, ...refund }) => (id ? [{ id, rtrId: id, ...refund }] : [])),
    ...(done.some(({ id }) => !id) && { refundedTotal: done.reduce((sum, { amount }) => sum + amount, 0) }),
  };
}

/** The most that the payment's stated discount takes off. Asaas's rounding of a percentage is not documented. */
function discountOn(original: number, payment: Fields): number {
  const hundredths = payment.optionalReais('discount.value') ?? 0;
  return payment.word('discount.type') === 'PERCENTAGE' ? Math.ceil((original * hundredths) / 10_000) : hundredths;
}

/** `originalValue` is set when something else was paid. Only stated interest or a stated discount explains that. */
function readComponents(payment: Fields): PixComponents | undefined {
  const original = payment.optionalReais('originalValue');
  if (!original) return undefined;
  const shortfall = original - payment.reais('value');
  if (shortfall > 0 && shortfall <= discountOn(original, payment)) return { original, desconto: shortfall };
  const juros = payment.optionalReais('interestValue');
  return juros ? { original, juros } : { original };
}

/** A payment has only a day, in Brasília. The event's own time is closer, if it is of that day. */
function paidAtOf(body: Fields): string | undefined {
  const day = body.text('payment.paymentDate') ?? '';
  const eventTime = body.text('dateCreated') ?? '';
  const ms = day ? parseTime(`${eventTime.startsWith(`${day} `) ? eventTime : `${day}T00:00`}-03:00`) : undefined;
  return ms === undefined ? undefined : isoTime(ms);
}

function readPayment(body: Fields, event: string): Finding[] {
  const payment = body.at('payment');
  requirePix(payment, 'billingType');
  // The same event tells that the merchant has marked the charge as paid in cash.
  if (payment.word('status') === 'RECEIVED_IN_CASH') payment.unknown('status');
  const pix = {
    paymentId: payment.id('id'),
    references: payment.references('externalReference', 'pixQrCodeId'),
    ...readRefunds(payment, event),
  };
  // A refund that has only begun may be that of a Pix which Asaas held and never released.
  const hasReturned = pix.refundedTotal || pix.refunds?.some(({ status }) => status === RETURNED);
  if (event !== 'PAYMENT_RECEIVED' && !hasReturned) return pix.refunds?.length ? [{ kind: 'refund', ...pix }] : [];
  const amount = payment.reais('value');
  return [{ kind: 'pix', ...pix, amount, components: readComponents(payment), paidAt: paidAtOf(body) }];
}

const payoutOf = (transfer: Fields) => ({
  references: transfer.references('id', 'externalReference', 'endToEndIdentifier'),
  amount: transfer.reais('value'),
});

/** Asaas's guide calls the object `balance`, and its changelog `balanceData`. */
function readBlock(body: Fields, event: string): Finding[] {
  const balance = body.at(body.has('balanceData') ? 'balanceData' : 'balance');
  if (balance.word('type') !== 'PIX_INFRACTION') balance.unknown('type');
  return medNotice({ paymentId: balance.optionalId('paymentId') }, event);
}

export const asaas: Adapter = {
  proof: tokenProof((callback, token) => isSame(headerOf(callback, 'asaas-access-token'), token)),
  read(body) {
    const event = body.word('event');
    switch (event) {
      case 'PAYMENT_RECEIVED':
      case 'PAYMENT_REFUNDED':
      case 'PAYMENT_PARTIALLY_REFUNDED':
      case 'PAYMENT_REFUND_IN_PROGRESS':
        return readPayment(body, event);
      case 'TRANSFER_DONE':
        return payoutPaid(payoutOf(body.at('transfer')));
      case 'TRANSFER_FAILED':
        return payoutFailed(payoutOf(body.at('transfer')));
      case 'TRANSFER_CANCELLED':
        return payoutFailed(payoutOf(body.at('transfer')), 'CANCELLED');
      case 'BALANCE_VALUE_BLOCKED':
      case 'BALANCE_VALUE_UNBLOCKED':
        return readBlock(body, event);
      default:
        return MOVE_NO_MONEY.test(event) ? [] : body.unknown('event');
    }
  },
};

import type { PayoutEndingObservation, PixIdentity } from '../payments/observations.js';
import type { Finding } from './adapter.js';
import type { Fields } from './fields.js';

// Findings that several adapters give.

/** Providers' codes that have a counterpart among Arauto's. The four-character ones are the Pix network's own. */
const FAILURE_CODES = new Map([
  ['AC03', 'destination_unavailable'],
  ['AC06', 'destination_unavailable'],
  ['AC07', 'destination_unavailable'],
  ['INSUFFICIENTFUNDS', 'insufficient_funds'],
  ['CANCELLED', 'cancelled'],
]);

type Payout = Pick<PayoutEndingObservation, 'references' | 'amount'>;

export const payoutPaid = (payout: Payout): Finding[] => [{ kind: 'payout_ending', type: 'payout.paid', ...payout }];

export const payoutFailed = (payout: Payout, providerCode = ''): Finding[] => [
  {
    kind: 'payout_ending',
    type: 'payout.failed',
    ...payout,
    failureCode: FAILURE_CODES.get(providerCode) ?? 'provider_rejected',
  },
];

/** A notice that names no Pix still goes to the backend, and is left for the operator too. */
export function medNotice(pix: PixIdentity, status: string): Finding[] {
  const reference = pix.endToEndId ?? pix.paymentId;
  return [
    reference ? { kind: 'med_notice', ...pix } : { kind: 'unread', reason: 'It is a MED notice that names no Pix' },
    { kind: 'notice', topic: 'med', reference, status },
  ];
}

/** Cards and boletos come under the same event names as Pix. They move money, so such a callback is kept. */
export function requirePix(payment: Fields, methodPath: string): void {
  if (payment.word(methodPath) !== 'PIX') payment.fail(methodPath, 'is not Pix: report this payment yourself');
}

export function requireReais(payment: Fields, currencyPath: string): void {
  if (!['', 'BRL'].includes(payment.word(currencyPath))) payment.unknown(currencyPath);
}

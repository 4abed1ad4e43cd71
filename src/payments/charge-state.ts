import { spliced } from './common.js';
import type { ChargeFact, ChargeType } from './facts.js';
import type { CHARGE_STATUSES, ChargeData, PublicCharge, PublicRefund } from './schemas.js';

export interface Refund extends PublicRefund {
  /** The Pix whose callback told of it. Absent if the operator did. */
  pix?: string;
  /** The held Pix that the operator's report named. */
  heldPix?: string;
  /** What really went back of an overpaying Pix, if that is more than `amount`. */
  returnedAmount?: number;
  /** The key of its fact: the same whoever tells first, so that its event keeps its id after a restore. */
  key: string;
  /** False for money that never paid the charge: a held Pix going back. */
  counts: boolean;
}

export interface ChargeState
  extends Pick<
    ChargeData,
    | 'customer'
    | 'pix'
    | 'external_id'
    | 'utm'
    | 'webhook_url'
    | 'expires_at'
    | 'expected_payer_document'
    | 'end_to_end_id'
  > {
  id: string;
  amount: number;
  currency: string;
  status: (typeof CHARGE_STATUSES)[number];
  payment_method: string;
  created_at: string;
  /** JSON text. */
  metadata?: string;
  /** Every `txid` that it has had: an earlier QR code can still be paid. */
  txids?: string[];
  refunds?: Refund[];
  highestRefundedTotal?: number;
  /** Why its Pix was held, while it is only presumed that the operator's `charge.paid` meant that Pix. */
  liftedHold?: string;
  announced: string[];
}

export function amountRefunded(charge: ChargeState): number {
  const sum = (charge.refunds ?? []).reduce((total, refund) => total + (refund.counts ? refund.amount : 0), 0);
  return Math.max(sum, charge.highestRefundedTotal ?? 0);
}

export const holdsOrHeldMoney = (charge: ChargeState): boolean =>
  charge.status === 'paid' || charge.status === 'refunded';

/** A refund proves that the charge was paid, even if that report has not come yet. */
export function followRefunds(charge: ChargeState): void {
  const refunded = amountRefunded(charge);
  if (refunded > 0) charge.status = refunded >= charge.amount ? 'refunded' : 'paid';
}

function publicRefund({ id, amount, origin, reason, end_to_end_id }: Refund): PublicRefund {
  return { id, amount, origin, reason, end_to_end_id };
}

export function publicCharge(charge: ChargeState): PublicCharge {
  return {
    id: charge.id,
    object: 'charge',
    amount: charge.amount,
    currency: charge.currency,
    status: charge.status,
    payment_method: charge.payment_method,
    amount_refunded: amountRefunded(charge),
    customer: charge.customer,
    pix: charge.pix,
    metadata: spliced(charge.metadata),
    external_id: charge.external_id ?? null,
    utm: charge.utm ?? null,
    expires_at: charge.expires_at ?? null,
    expected_payer_document: charge.expected_payer_document,
    end_to_end_id: charge.end_to_end_id ?? null,
    created_at: charge.created_at,
    refunds: (charge.refunds ?? []).filter((refund) => refund.counts).map(publicRefund),
  };
}

/** The fact, in a list, unless it has been announced. */
export function announceOnce(charge: ChargeState, type: ChargeType, refund?: Refund): ChargeFact[] {
  const key = refund?.key ?? type;
  if (charge.announced.includes(key)) return [];
  charge.announced.push(key);
  return [{ kind: 'charge', key, type, resource: publicCharge(charge), refund: refund && publicRefund(refund) }];
}

/** The operator and the provider may each tell of one refund, under the other's id or its end-to-end id. */
export function isSameRefund(one: Refund, other: Refund): boolean {
  const [onePix, otherPix] = [one.pix ?? one.heldPix, other.pix ?? other.heldPix];
  if (onePix && otherPix && onePix !== otherPix) return false;
  const names = [one.id, one.end_to_end_id].filter(Boolean);
  return Boolean(one.pix) !== Boolean(other.pix) && (names.includes(other.id) || names.includes(other.end_to_end_id));
}

export function findRefund({ refunds = [] }: ChargeState, incoming: Refund): Refund | undefined {
  return (
    refunds.find((known) => known.id === incoming.id && known.pix === incoming.pix) ??
    refunds.find((known) => isSameRefund(known, incoming))
  );
}

export function addRefund(charge: ChargeState, refund: Refund): void {
  // A provider's ids are unique only within one Pix.
  if (charge.refunds?.some(({ key }) => key === refund.key)) refund.key += `:${refund.pix ?? refund.heldPix}`;
  charge.refunds = [...(charge.refunds ?? []), refund];
  followRefunds(charge);
}

import { spliced } from './common.js';
import type { ChargeFact, ChargeType } from './facts.js';
import type { CHARGE_STATUSES, ChargeData, PublicCharge, PublicRefund } from './schemas.js';

/**
 * When one callback brings many refunds, only its last event lists them all. The others list this many of the newest,
 * or else n refunds would cost n² bytes.
 */
export const ABRIDGED_REFUNDS = 20;

export const ENDED_STATUS = {
  'charge.failed': 'failed',
  'charge.cancelled': 'cancelled',
  'charge.expired': 'expired',
} as const;
export type ChargeEnding = keyof typeof ENDED_STATUS;

export interface ReportedRefund extends PublicRefund {
  /** The Pix that the report named. */
  pix?: string;
  /** The `amount_refunded` that the report stated. It counts only if the refund does. */
  statedTotal?: number;
}

export interface AnnouncedRefund {
  /** The key of its fact. */
  key: string;
  /** The id that the merchant knows it by. */
  id: string;
  /** The Pix whose callback told of it. Absent if the operator's report did. */
  pix?: string;
  /** It stands for a rise in a provider's running total, and for no one refund. */
  rise?: { to: number; by: number };
  /** It had no event of its own, because an announced rise had included it. */
  covered?: boolean;
}

/** What reports say the charge is. */
interface ChargeDetails
  extends Pick<
      ChargeData,
      | 'external_id'
      | 'utm'
      | 'webhook_url'
      | 'expires_at'
      | 'expected_payer_document'
      | 'provider_id'
      | 'provider_reference'
      | 'revision'
    >,
    Pick<PublicCharge, 'id' | 'amount' | 'currency' | 'payment_method' | 'created_at' | 'customer' | 'pix'> {
  /** JSON text. */
  metadata?: string;
  /** `pix.key`, which is kept apart because no merchant sees it. */
  pixKey?: string;
  /** Every `txid` that it has had: an earlier QR code can still be paid. */
  txids?: string[];
  /** Once it has been revised, the amount of each known revision. */
  amounts?: Record<number, number>;
  /** Values of `expires_at` that a later report replaced. */
  pastExpiries?: string[];
  /** It had an `expected_payer_document`, which has been erased. */
  payerErased?: boolean;
}

/** What reports and the desk say of its money. These only grow. */
interface ChargeObservations {
  /** `charge.paid` was reported, or the desk accepted a Pix for it. */
  vouched?: boolean;
  /** The Pix that `charge.paid` or the desk named. */
  namedPix?: string[];
  /** An `end_to_end_id` from a report that neither pays nor refunds. It is only shown. */
  statedPix?: string;
  reportedAmountPaid?: number;
  reportedRefunds?: ReportedRefund[];
  /** The highest `amount_refunded` in a report without a refund. */
  statedTotal?: number;
  /** The first ending that was reported. */
  ending?: ChargeEnding;
  /** The ids of the Pix that are read whenever the charge is settled. */
  knownPix?: string[];
  /** More Pix are linked to it than `knownPix` lists, as with a static code. None of the others pays it. */
  crowded?: boolean;
}

/** What the merchant has been told, which later facts cannot take back. */
interface ChargeAnnouncements {
  /** The keys of its facts, apart from refunds. */
  announced: string[];
  announcedRefunds?: AnnouncedRefund[];
  /** The `amount_refunded` of its last `charge.paid` or `charge.refunded`. */
  announcedTotal?: number;
  /** The fitting Pix for which `charge.paid` was announced. */
  announcedPix?: string;
  /** The held Pix that was presumed to have paid when `charge.paid` was announced. */
  presumedPix?: string;
  /** The Pix that a MED had taken back when `charge.paid` was announced. */
  emptiedBeforePaid?: string[];
  /** The paying Pix, once one of its refunds has been announced. */
  fixedPix?: string;
}

/** What `settle` derived last. It is stored so that reading a charge needs no Pix, and no rule reads it back. */
interface ChargeOutcome {
  status: (typeof CHARGE_STATUSES)[number];
  end_to_end_id?: string;
  /** Absent when it equals `amount`. */
  amount_paid?: number;
  amount_refunded?: number;
  refunds?: PublicRefund[];
}

export interface ChargeState extends ChargeDetails, ChargeObservations, ChargeAnnouncements, ChargeOutcome {}

export function publicCharge(charge: ChargeState): PublicCharge {
  const wasPaid = charge.status === 'paid' || charge.status === 'refunded';
  return {
    id: charge.id,
    object: 'charge',
    amount: charge.amount,
    currency: charge.currency,
    status: charge.status,
    payment_method: charge.payment_method,
    amount_paid: wasPaid ? (charge.amount_paid ?? charge.amount) : 0,
    amount_refunded: charge.amount_refunded ?? 0,
    customer: charge.customer,
    pix: charge.pix,
    metadata: spliced(charge.metadata),
    external_id: charge.external_id ?? null,
    utm: charge.utm ?? null,
    expires_at: charge.expires_at ?? null,
    expected_payer_document: charge.expected_payer_document,
    end_to_end_id: charge.end_to_end_id ?? null,
    created_at: charge.created_at,
    revision: charge.revision,
    refunds: charge.refunds ?? [],
  };
}

export function chargeFact(
  charge: ChargeState,
  type: ChargeType,
  key: string = type,
  refund?: PublicRefund,
): ChargeFact {
  return { kind: 'charge', key, type, resource: publicCharge(charge), refund };
}

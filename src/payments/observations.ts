// What a provider's callback can tell the ledger. An adapter turns a body into these, and knows nothing of charges.
// All amounts are whole cents. Any observation may come twice, or before the ones that it follows in real life.

/** How a callback names a Pix. It gives at least one of `endToEndId`, `paymentId` and `txid`. */
export interface PixIdentity {
  endToEndId?: string;
  /**
   * The provider's own id for this one payment. It stands in where there is no end-to-end id. Give it beside an
   * end-to-end id too, since it is how a refund that has only this id finds its Pix.
   */
  paymentId?: string;
  /** Absent for `***`. */
  txid?: string;
  /** Other ids that a charge's `provider_reference` may equal. `txid` and `paymentId` count without being listed. */
  references?: string[];
}

/** `componentesValor`. The parts add up if `original + saque + troco + multa + juros - abatimento - desconto` is paid. */
export const PIX_COMPONENTS = ['original', 'saque', 'troco', 'multa', 'juros', 'abatimento', 'desconto'] as const;
export type PixComponents = Partial<Record<(typeof PIX_COMPONENTS)[number], number>>;

export const RETURNED = 'DEVOLVIDO';
export const NOT_RETURNED = 'NAO_REALIZADO';
export const BEING_RETURNED = 'EM_PROCESSAMENTO';

/** One refund. Two that share an `id` or an `rtrId` within a Pix are the same. */
export interface PixRefund {
  id: string;
  rtrId: string | null;
  amount: number;
  /** In the Pix API's words. Only `RETURNED` moves money, and it is never undone. */
  status: string;
  /** The Pix API's `natureza`. Absent for `ORIGINAL`. `RETIRADA` and those that begin with `MED` never change a charge. */
  nature?: string;
}

/** What a callback says has gone back of a Pix. */
export interface RefundFacts {
  refunds?: PixRefund[];
  /** A running total of ordinary refunds. The highest stands, and it is never added to refunds that it may include. */
  refundedTotal?: number;
  /** What is left of the Pix, from a provider that tells nothing else of a refund. The lowest stands. */
  remainder?: number;
}

/** Money has arrived. A Pix that the provider still holds is not observed yet. */
export interface PixObservation extends PixIdentity, RefundFacts {
  kind: 'pix';
  amount: number;
  components?: PixComponents;
  /** Of whoever really paid, in any punctuation. It may be masked. */
  payerDocument?: string;
  /** It was read from an erased callback, so whoever it names as the payer may have been anybody. */
  payerErased?: boolean;
  payerName?: string;
  /** `infoPagador`. */
  message?: string;
  receiverKey?: string;
  /** An ISO time. Without it, the Pix counts as paid when Arauto heard of it. */
  paidAt?: string;
}

/** Refunds of a Pix that the body only names. They are kept until that Pix comes. */
export interface RefundObservation extends PixIdentity, RefundFacts {
  kind: 'refund';
}

/** The payer's bank has begun a MED about a Pix. It moves no money, and opens the Pix as `med_without_case`. */
export interface MedNoticeObservation extends PixIdentity {
  kind: 'med_notice';
}

/** An item that should be a Pix, but cannot be read. It is listed on the desk as `invalid`. */
export interface InvalidPixObservation extends Pick<PixIdentity, 'endToEndId' | 'txid'> {
  kind: 'invalid';
  reason: string;
  /** The item as it came. */
  raw: string;
}

/** The provider has ended a charge unpaid, as a `cobsr` callback tells. Only a pending charge changes. */
export interface ChargeEndingObservation extends Pick<PixIdentity, 'txid' | 'references'> {
  kind: 'charge_ending';
  type: 'charge.expired' | 'charge.failed' | 'charge.cancelled';
}

export interface PayoutEndingObservation {
  kind: 'payout_ending';
  type: 'payout.paid' | 'payout.failed';
  /** The ids that the payout's `provider_reference` may equal. */
  references: string[];
  amount: number;
  /** A short code in lower case, never the provider's text. */
  failureCode?: string;
}

/** What `recordObservations` takes. */
export type LedgerObservation =
  PixObservation | RefundObservation | MedNoticeObservation | InvalidPixObservation | ChargeEndingObservation;

export type Observation = LedgerObservation | PayoutEndingObservation;

import { copyOf } from '../../core/collections.js';
import type { DeskAction, HoldReason } from '../../core/vocabulary.js';
import { bareDocument } from '../documents.js';
import {
  type MedNoticeObservation,
  type PixComponents,
  type PixIdentity,
  type PixObservation,
  type PixRefund,
  RETURNED,
  type RefundObservation,
} from '../observations.js';

/** A live charge. Test charges have no Pix. */
export interface ChargeId {
  tenant: number;
  id: string;
}

/** What ties a refund that the operator reported to a provider's account of it. */
export interface RefundNotice {
  id: string;
  amount: number;
  end_to_end_id: string | null;
}

/** What one charge's ledger makes of a Pix. */
export interface Verdict {
  pays: boolean;
  /** Why it does not pay. */
  reason: HoldReason | null;
  /** The refunds of this Pix that were reported on that charge. */
  reported: RefundNotice[];
}

/** A Pix usually concerns one charge. It concerns more only when reports name it for several. */
export interface PixRole extends ChargeId, Verdict {
  /** False if only a refund names it. Such a Pix stays unmatched, unless that refund has been announced. */
  linked: boolean;
  /** A MED case has been reported for the charge. */
  disputed?: boolean;
}

/** The desk's last decision about a Pix. */
export interface Resolution {
  action: DeskAction;
  note: string;
  by: string;
  at: string;
  /** The marks of the alarms that a dismissal closed. It does not close a MED or a second charge that comes later. */
  dismissedAlarms?: string[];
}

/** All that has been observed of one Pix. */
export interface Pix {
  /** Its end-to-end id, or else the first id that it was known by. It never changes. */
  id: string;
  /** Grows in the order in which Pix were seen. */
  key: number;
  endToEndId: string | null;
  provider: string;
  txid: string | null;
  /** The other ids that a charge's `provider_reference` may equal. */
  references: string[];
  /** Null for an invalid item, and while only its refunds or a MED notice have been seen. */
  amount: number | null;
  components?: PixComponents;
  /** Empty once erased, which still tells that it named a payer. */
  payerDocument: string | null;
  /** Empty once the Pix is erased, so that a repeated callback brings nothing personal back. */
  payerName: string | null;
  message: string | null;
  receiverKey?: string;
  /** It went to a key that is not among its provider's `pixKeys`. */
  foreignKey?: boolean;
  /** Its provider was revoked before it paid. */
  revoked?: boolean;
  paidAt?: number;
  refunds: PixRefund[];
  /** Each running total that was higher than the one before. */
  refundedTotals?: number[];
  remainders?: number[];
  medNotice?: boolean;
  /** Release 1.0.0 told its merchant of other refunds than today's rules find. The upgrade sets this. */
  rulesChanged?: boolean;
  /** Why the item could not be read or applied. */
  invalid?: string;
  /** An invalid item as it came. */
  raw: string | null;
  resolution?: Resolution;
  roles: PixRole[];
}

export type ObservationOfPix = PixObservation | RefundObservation | MedNoticeObservation;

const MAX_REFERENCES = 24;

export function blankPix(id: string, key: number, provider: string): Pix {
  const unknown = { endToEndId: null, txid: null, amount: null, payerDocument: null, payerName: null, message: null };
  return { id, key, provider, ...unknown, raw: null, references: [], refunds: [], roles: [] };
}

export const referencesIn = ({ txid, paymentId, references = [] }: PixIdentity): string[] =>
  [...new Set([txid, paymentId, ...references])].filter((each) => each !== undefined).slice(0, MAX_REFERENCES);

export const isSameCharge = (one: ChargeId, other: ChargeId): boolean =>
  one.tenant === other.tenant && one.id === other.id;

export const isDismissed = (pix: Pix): boolean => pix.resolution?.action === 'dismiss';

export const hasMed = ({ medNotice, refunds }: Pick<Pix, 'medNotice' | 'refunds'>): boolean =>
  Boolean(medNotice) || refunds.some(({ nature }) => nature?.startsWith('MED'));

/** What counts toward the limit on the refunds of one Pix. */
export const refundCountOf = ({ refunds, refundedTotals = [], remainders = [] }: Pix): number =>
  Math.max(refunds.length, refundedTotals.length, remainders.length);

/** A Pix key is the same in any letter case and, unless it is an e-mail address, in any punctuation. */
export const bareKey = (key: string): string =>
  key.includes('@') ? key.trim().toLowerCase() : key.toLowerCase().replace(/[^0-9a-z]/g, '');

/** Text that both databases can store, and that a provider cannot make large. */
export const storableText = (text: string, maxLength: number): string =>
  text.slice(0, maxLength).toWellFormed().replaceAll('\0', '\uFFFD');

function joinedRefund(known: PixRefund, incoming: PixRefund): PixRefund {
  const newest = known.status === RETURNED ? known : incoming;
  return {
    // A refund that first came with only its `rtrId` takes its own id when that comes.
    id: known.id === known.rtrId ? incoming.id : known.id,
    rtrId: known.rtrId ?? incoming.rtrId,
    amount: newest.amount,
    status: newest.status,
    nature: known.nature ?? incoming.nature,
  };
}

export function mergedRefunds(known: PixRefund[], incoming: PixRefund[]): PixRefund[] {
  const refunds: (PixRefund | undefined)[] = [];
  const positions = new Map<string, number>();
  for (const refund of [...known, ...incoming]) {
    const otherId = refund.rtrId ?? refund.id;
    if (!positions.has(refund.id) && !positions.has(otherId)) {
      positions.set(refund.id, refunds.length).set(otherId, refunds.length);
      refunds.push(refund);
      continue;
    }
    const ids = [refund.id, otherId];
    const same = [...new Set(ids.map((id) => positions.get(id)))].filter((at) => at !== undefined);
    const position = Math.min(...same);
    let joined = refund;
    // One observation with both ids can show that two earlier ones, each with one id, were the same refund.
    for (const at of same) {
      const earlier = refunds[at] as PixRefund;
      ids.push(earlier.id, earlier.rtrId ?? earlier.id);
      joined = joinedRefund(earlier, joined);
      refunds[at] = undefined;
    }
    refunds[position] = joined;
    for (const id of ids) positions.set(id, position);
  }
  return refunds.filter((refund) => refund !== undefined);
}

function withPayment(known: Pix, seen: PixObservation): Pix {
  const erased = known.payerName === '' || seen.payerErased;
  const document = bareDocument(seen.payerDocument ?? '').slice(0, 32) || null;
  const personal = (text?: string) => (text && !erased ? storableText(text, 200) : null);
  const isSameAmount = (known.amount ?? seen.amount) === seen.amount;
  return Object.assign(copyOf(known), {
    amount: known.amount ?? seen.amount,
    components: known.components ?? (isSameAmount ? seen.components : undefined),
    payerDocument: known.payerDocument ?? (erased ? document && '' : document),
    payerName: known.payerName ?? personal(seen.payerName),
    message: known.message ?? personal(seen.message),
    receiverKey: known.receiverKey ?? (seen.receiverKey ? storableText(seen.receiverKey, 200) : undefined),
    paidAt: known.paidAt ?? (Date.parse(seen.paidAt ?? '') || undefined),
  });
}

/** Callbacks come in any order: the first amount stands, blanks are filled, and a finished refund stays finished. */
export function withObservation(known: Pix, seen: ObservationOfPix): Pix {
  const pix = seen.kind === 'pix' ? withPayment(known, seen) : copyOf(known);
  pix.endToEndId ??= seen.endToEndId ?? null;
  pix.txid ??= seen.txid ?? null;
  pix.references = referencesIn({ references: [...known.references, ...referencesIn({ ...seen, txid: undefined })] });
  if (seen.kind === 'med_notice') return { ...pix, medNotice: true };
  const { refunds = [], refundedTotal = 0, remainder = Infinity } = seen;
  const { refundedTotals = [], remainders = [] } = known;
  if (refunds.length > 0) pix.refunds = mergedRefunds(known.refunds, refunds);
  if (refundedTotal > (refundedTotals.at(-1) ?? 0)) pix.refundedTotals = [...refundedTotals, refundedTotal];
  if (remainder < (remainders.at(-1) ?? Infinity)) pix.remainders = [...remainders, remainder];
  return pix;
}

/** What a Pix paid for goods: its `valor` less any cash that the payer took. */
export const purchaseOf = (amount: number, { saque = 0, troco = 0 }: PixComponents = {}): number =>
  Math.max(0, amount - saque - troco);

/** The price that a Pix settles: before interest, fine, discount and cash if its parts add up, and else its `valor`. */
export function priceOf(amount: number, components: PixComponents = {}): number {
  const { original = 0, saque = 0, troco = 0, multa = 0, juros = 0, abatimento = 0, desconto = 0 } = components;
  return original + saque + troco + multa + juros - abatimento - desconto === amount ? original : amount;
}

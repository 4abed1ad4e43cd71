import type { PixStatus } from '../core/vocabulary.js';
import {
  addRefund,
  amountRefunded,
  announceOnce,
  type ChargeState,
  findRefund,
  followRefunds,
  holdsOrHeldMoney,
  isSameRefund,
  type Refund,
} from './charge-state.js';
import { definitelyDiffer } from './documents.js';
import type { ChargeFact } from './facts.js';
import { WRONG_PAYER_ORIGIN } from './schemas.js';

export interface PixRefund {
  id: string;
  rtrId: string | null;
  amount: number;
  status: string;
  /** Taken back in a dispute, which is not a refund. */
  med: boolean;
}

export interface ReceivedPix {
  endToEndId: string;
  amount: number;
  payerDocument: string | null;
  refunds: PixRefund[];
  status: PixStatus;
  reason: string | null;
}

export const RETURNED = 'DEVOLVIDO';
const NOT_RETURNED = 'NAO_REALIZADO';

function toRefund(pix: ReceivedPix, { id, rtrId, amount }: PixRefund): Refund {
  return {
    id,
    amount,
    origin: pix.reason === 'wrong_payer' ? WRONG_PAYER_ORIGIN : 'MERCHANT',
    reason: null,
    end_to_end_id: rtrId,
    pix: pix.endToEndId,
    key: `refund:${id}`,
    counts: pix.status === 'applied',
  };
}

const namesPix = (incoming: Refund, { endToEndId }: ReceivedPix): boolean =>
  incoming.heldPix === endToEndId || incoming.end_to_end_id === endToEndId;

const sumOf = (refunds: { amount: number }[]): number => refunds.reduce((total, { amount }) => total + amount, 0);

/** Whether an operator's refund names this Pix, or one of its refunds, finished or not. */
export const isRefundOf = (pix: ReceivedPix, incoming: Refund): boolean =>
  namesPix(incoming, pix) || pix.refunds.some((refund) => isSameRefund(toRefund(pix, refund), incoming));

/** The operator may know that a refund has finished before the provider says so. */
export function wentBackWhole(charge: ChargeState, pix: ReceivedPix): boolean {
  const finished = pix.refunds.filter(
    (refund) => refund.status === RETURNED || findRefund(charge, toRefund(pix, refund)),
  );
  const reported = (charge.refunds ?? []).filter((refund) => !refund.pix && namesPix(refund, pix));
  return Math.max(sumOf(finished), sumOf(reported)) >= pix.amount;
}

/** The operator says that this Pix paid the charge. */
export function overrideHold(pix: ReceivedPix): void {
  pix.status = 'applied';
  pix.reason = null;
}

/** A wrong payer is refunded as a matter of course, so once that has begun, a payment is somebody else's. */
function isGoingBack(charge: ChargeState, pix: ReceivedPix): boolean {
  if (wentBackWhole(charge, pix)) return true;
  const begun = pix.refunds.some(({ status }) => status !== NOT_RETURNED);
  const reported = charge.refunds?.some((refund) => !refund.pix && refund.origin === WRONG_PAYER_ORIGIN);
  return pix.reason === 'wrong_payer' && Boolean(begun || reported);
}

/** A `charge.paid` that names no Pix is taken to mean the only held one that is still there. */
export function presumeHeldPixPaid(charge: ChargeState, receivedPix: ReceivedPix[]): void {
  const [only, another] = receivedPix.filter((pix) => pix.status === 'held' && !isGoingBack(charge, pix));
  if (!only?.reason || another) return;
  charge.end_to_end_id = only.endToEndId;
  charge.liftedHold = only.reason;
  overrideHold(only);
}

/** The presumption has proved wrong. It stands all the same once the merchant has been told of a refund. */
export function restoreHold(charge: ChargeState, receivedPix: ReceivedPix[]): void {
  const presumed = receivedPix.find(({ endToEndId }) => endToEndId === charge.end_to_end_id);
  if (!presumed || !charge.liftedHold || amountRefunded(charge) > 0) return;
  presumed.status = 'held';
  presumed.reason = charge.liftedHold;
  charge.end_to_end_id = undefined;
  charge.liftedHold = undefined;
}

/** Many providers do not name the payer. Then only the operator's refund shows that it was the wrong one. */
function hasWrongPayer({ expected_payer_document: expected, refunds = [] }: ChargeState, pix: ReceivedPix): boolean {
  if (expected && pix.payerDocument && definitelyDiffer(expected, pix.payerDocument)) return true;
  return refunds.some((refund) => refund.origin === WRONG_PAYER_ORIGIN && isRefundOf(pix, refund));
}

function reasonToHold(charge: ChargeState, pix: ReceivedPix): string | null {
  const paidUnder = charge.end_to_end_id;
  if (paidUnder === pix.endToEndId && charge.announced.includes('charge.paid')) return null;
  if (hasWrongPayer(charge, pix)) return 'wrong_payer';
  if (pix.amount !== charge.amount || charge.currency !== 'BRL') return 'wrong_amount';
  if (paidUnder === pix.endToEndId) return null;
  if (charge.status === 'refunded') return 'charge_refunded';
  return paidUnder && holdsOrHeldMoney(charge) ? 'paid_by_another_pix' : null;
}

const settledRefunds = (pix: ReceivedPix): Refund[] =>
  pix.refunds.filter(({ status, med }) => status === RETURNED && !med).map((refund) => toRefund(pix, refund));

function applyHeldPix(charge: ChargeState, pix: ReceivedPix): ChargeFact[] {
  return settledRefunds(pix).flatMap((refund) => {
    if (findRefund(charge, refund)) return [];
    // Remembered, so that the operator's report of the same refund does not change the charge either.
    addRefund(charge, refund);
    const hints = pix.reason === 'wrong_payer' && !holdsOrHeldMoney(charge);
    return hints ? announceOnce(charge, 'charge.refunded', refund) : [];
  });
}

/** A refund that was announced as a wrong payer's, ahead of `charge.paid`, is news again when it undoes that payment. */
function keyOfCounted({ announced }: ChargeState, { key }: Refund): string {
  return announced.includes(key) && announced.indexOf(key) < announced.indexOf('charge.paid') ? `${key}/counted` : key;
}

function applyRefundOfPayingPix(charge: ChargeState, pix: ReceivedPix, incoming: Refund): ChargeFact[] {
  const known = findRefund(charge, incoming);
  const refund = known ?? incoming;
  const left = charge.amount - amountRefunded({ ...charge, highestRefundedTotal: 0 });
  if (known?.counts || left === 0) return [];
  if (refund.amount > left) {
    // Only an overpaying Pix can return more than is left. Otherwise this is a known refund under another id.
    if (pix.amount <= charge.amount) return [];
    refund.returnedAmount = refund.amount;
    refund.amount = left;
  }
  if (known) known.counts = true;
  else addRefund(charge, incoming);
  followRefunds(charge);
  return announceOnce(charge, 'charge.refunded', { ...refund, key: keyOfCounted(charge, refund) });
}

function applyPayingPix(charge: ChargeState, pix: ReceivedPix): ChargeFact[] {
  // A Pix that a MED took back before it paid leaves the charge open for another.
  if (!(charge.end_to_end_id && holdsOrHeldMoney(charge))) charge.end_to_end_id = pix.endToEndId;
  const facts: ChargeFact[] = [];
  if (!wentBackWhole(charge, pix) && charge.status !== 'refunded') {
    charge.status = 'paid';
    facts.push(...announceOnce(charge, 'charge.paid'));
  }
  return [...facts, ...settledRefunds(pix).flatMap((refund) => applyRefundOfPayingPix(charge, pix, refund))];
}

/** Judges each new Pix, once, and announces what follows. Applying the same Pix again changes nothing. */
export function applyPix(charge: ChargeState, receivedPix: ReceivedPix[]): ChargeFact[] {
  const couldPay = (pix: ReceivedPix): boolean =>
    pix.status === 'unmatched' && !reasonToHold({ ...charge, end_to_end_id: undefined }, pix);
  if (charge.liftedHold && receivedPix.some(couldPay)) restoreHold(charge, receivedPix);
  return receivedPix.flatMap((pix) => {
    if (pix.status === 'unmatched') {
      pix.reason = reasonToHold(charge, pix);
      pix.status = pix.reason ? 'held' : 'applied';
    }
    return pix.status === 'held' ? applyHeldPix(charge, pix) : applyPayingPix(charge, pix);
  });
}

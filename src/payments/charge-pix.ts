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
  WRONG_PAYER_ORIGIN,
} from './charge-state.js';
import { definitelyDiffer } from './documents.js';
import type { ChargeFact } from './facts.js';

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

/** Whether an operator's refund names this Pix, or one of its refunds, finished or not. */
export const isRefundOf = (pix: ReceivedPix, told: Refund): boolean =>
  told.end_to_end_id === pix.endToEndId || pix.refunds.some((refund) => isSameRefund(toRefund(pix, refund), told));

/** The operator may know that a refund has finished before the provider says so. */
export function wentBackWhole(charge: ChargeState, pix: ReceivedPix): boolean {
  const finished = pix.refunds.filter(
    (refund) => refund.status === RETURNED || findRefund(charge, toRefund(pix, refund)),
  );
  return finished.reduce((total, { amount }) => total + amount, 0) >= pix.amount;
}

/** The operator says that this Pix paid the charge. */
export function overrideHold(pix: ReceivedPix): void {
  pix.status = 'applied';
  pix.reason = null;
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
    const news = pix.reason === 'wrong_payer' && !holdsOrHeldMoney(charge);
    return news ? announceOnce(charge, 'charge.refunded', refund) : [];
  });
}

function applyRefundOfPayingPix(charge: ChargeState, told: Refund): ChargeFact[] {
  const known = findRefund(charge, told);
  const counted = amountRefunded({ ...charge, highestRefundedTotal: 0 });
  if (known?.counts || counted + (known ?? told).amount > charge.amount) return [];
  if (known) known.counts = true;
  else addRefund(charge, told);
  followRefunds(charge);
  return announceOnce(charge, 'charge.refunded', known ?? told);
}

function applyPayingPix(charge: ChargeState, pix: ReceivedPix): ChargeFact[] {
  // A Pix that a MED took back before it paid leaves the charge open for another.
  if (!(charge.end_to_end_id && holdsOrHeldMoney(charge))) charge.end_to_end_id = pix.endToEndId;
  const facts: ChargeFact[] = [];
  if (!wentBackWhole(charge, pix) && charge.status !== 'refunded') {
    charge.status = 'paid';
    facts.push(...announceOnce(charge, 'charge.paid'));
  }
  return [...facts, ...settledRefunds(pix).flatMap((refund) => applyRefundOfPayingPix(charge, refund))];
}

/** Judges each new Pix, once, and announces what follows. Applying the same Pix again changes nothing. */
export function applyPix(charge: ChargeState, receivedPix: ReceivedPix[]): ChargeFact[] {
  return receivedPix.flatMap((pix) => {
    if (pix.status === 'unmatched') {
      pix.reason = reasonToHold(charge, pix);
      pix.status = pix.reason ? 'held' : 'applied';
    }
    return pix.status === 'held' ? applyHeldPix(charge, pix) : applyPayingPix(charge, pix);
  });
}

import type { PixStatus } from '../core/vocabulary.js';
import {
  addRefund,
  amountRefunded,
  announceOnce,
  type ChargeState,
  findRefund,
  followRefunds,
  holdsOrHeldMoney,
  type Refund,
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

export function wentBackWhole(pix: ReceivedPix): boolean {
  const returned = pix.refunds.reduce((total, refund) => total + (refund.status === RETURNED ? refund.amount : 0), 0);
  return returned >= pix.amount;
}

/** The operator says that this Pix paid the charge. */
export function overrideHold(pix: ReceivedPix): void {
  pix.status = 'applied';
  pix.reason = null;
}

function reasonToHold(charge: ChargeState, pix: ReceivedPix): string | null {
  const { expected_payer_document: expected, end_to_end_id: paidUnder } = charge;
  if (paidUnder === pix.endToEndId && charge.announced.includes('charge.paid')) return null;
  if (expected && pix.payerDocument && definitelyDiffer(expected, pix.payerDocument)) return 'wrong_payer';
  if (pix.amount !== charge.amount || charge.currency !== 'BRL') return 'wrong_amount';
  if (paidUnder === pix.endToEndId) return null;
  if (charge.status === 'refunded') return 'charge_refunded';
  return paidUnder && (holdsOrHeldMoney(charge) || charge.clawedBack) ? 'paid_by_another_pix' : null;
}

function settledRefunds(pix: ReceivedPix): Refund[] {
  const origin = pix.reason === 'wrong_payer' ? 'AUTOMATIC_PAYER_RESTRICTION' : 'MERCHANT';
  return pix.refunds
    .filter((refund) => refund.status === RETURNED && !refund.med)
    .map(({ id, rtrId, amount }) => ({
      id,
      amount,
      origin,
      reason: null,
      end_to_end_id: rtrId,
      toldBy: 'provider',
      key: `pix-refund:${pix.endToEndId}:${id}`,
      counts: pix.status === 'applied',
    }));
}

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
  charge.end_to_end_id = pix.endToEndId;
  const facts: ChargeFact[] = [];
  if (wentBackWhole(pix)) charge.clawedBack = true;
  else if (charge.status !== 'refunded') {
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

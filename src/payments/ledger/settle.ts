import assert from 'node:assert';
import { copyOf } from '../../core/collections.js';
import type { HoldReason } from '../../core/vocabulary.js';
import { ABRIDGED_REFUNDS, type ChargeState, chargeFact, ENDED_STATUS } from '../charge-state.js';
import type { ChargeFact } from '../facts.js';
import { type Account, type Accounts, accountsOf, type ChargePix } from './accounts.js';
import { barOf, hasGoneBack, isEmptiedByMed, type PayingPix, payingPixOf } from './paying-pix.js';
import { isDismissed, type Verdict } from './pix.js';
import { AnnouncedRefunds, type RefundLine, refundLinesOf, wrongPayerRefundsOf } from './refund-events.js';
import { sumOf } from './refunds.js';

export interface Settlement {
  state: ChargeState;
  /** The events that were owed. `state` has them as announced. */
  facts: ChargeFact[];
  /** By the id of each Pix that was passed in. */
  verdicts: Map<string, Verdict>;
  paying?: PayingPix;
  accounts: Accounts;
}

const isWhole = (charge: ChargeState, refunded: number): boolean => refunded > 0 && refunded >= charge.amount;

function endToEndIdOf(charge: ChargeState, accounts: Accounts, { id, pix }: PayingPix): string | undefined {
  if (!pix || pix.endToEndId) return pix?.endToEndId ?? id;
  // A provider's own id for the payment is not shown to merchants.
  return charge.namedPix?.find((name) => name !== id && accounts.named(name).id === id);
}

function owesPayment(charge: ChargeState, paying: PayingPix, refunded: number): boolean {
  const isTrusted = charge.vouched || (paying.seen && !paying.misfit);
  return isTrusted && !charge.announced.includes('charge.paid') && !hasGoneBack(paying) && !isWhole(charge, refunded);
}

/** The charge as it stood with only its first `count` refunds. */
function withRefunds(charge: ChargeState, lines: RefundLine[], count: number): ChargeState {
  if (count === lines.length) return charge;
  const total = lines[count - 1]?.total ?? charge.statedTotal;
  const refunds = lines.slice(Math.max(0, count - ABRIDGED_REFUNDS), count).map(({ refund }) => refund);
  return { ...charge, amount_refunded: total, refunds, status: isWhole(charge, total ?? 0) ? 'refunded' : 'paid' };
}

/** Another paying Pix, or the news of what this one paid, can raise the total without any new refund. */
function raisedTotalFact(charge: ChargeState, paying: PayingPix, lines: RefundLine[]): ChargeFact[] {
  const last = lines.at(-1);
  const stated = Math.max(charge.statedTotal ?? 0, ...paying.reports.map(({ statedTotal = 0 }) => statedTotal));
  if (!last || (charge.amount_refunded ?? 0) <= Math.max(charge.announcedTotal ?? 0, stated)) return [];
  const key = `${last.key}/counted-${charge.amount_refunded}`;
  return [chargeFact(charge, 'charge.refunded', key, last.refund)];
}

/** Fills in what follows from the paying Pix, and gives the `charge.paid` and `charge.refunded` that are owed. */
function settlePayment(
  charge: ChargeState,
  accounts: Accounts,
  paying: PayingPix,
  announced: AnnouncedRefunds,
): ChargeFact[] {
  const { lines, total } = refundLinesOf(charge, paying, announced);
  const wasPaid = charge.announced.includes('charge.paid');
  const isPaidNow = owesPayment(charge, paying, total);
  if (!(wasPaid || isPaidNow || total > 0 || lines.length > 0)) return [];

  charge.status = isWhole(charge, total) ? 'refunded' : 'paid';
  charge.end_to_end_id = endToEndIdOf(charge, accounts, paying) ?? charge.statedPix;
  if (paying.purchase !== charge.amount) charge.amount_paid = paying.purchase;
  if (total > 0) charge.amount_refunded = total;
  if (lines.length > 0) charge.refunds = lines.map(({ refund }) => refund);

  const facts: ChargeFact[] = [];
  if (isPaidNow) {
    charge.announced = [...charge.announced, 'charge.paid'];
    if (paying.chosenAs === 'fits') charge.announcedPix = paying.id;
    else if (paying.chosenAs === 'presumed' && paying.seen) charge.presumedPix = paying.id;
    const emptied = accounts.all.filter(isEmptiedByMed).flatMap(({ id }) => id ?? []);
    if (emptied.length > 0) charge.emptiedBeforePaid = emptied;
    facts.push(chargeFact(withRefunds(charge, lines, lines.filter(({ isNew }) => !isNew).length), 'charge.paid'));
  }
  for (const [at, { key, refund, isNew }] of lines.entries()) {
    if (isNew) facts.push(chargeFact(withRefunds(charge, lines, at + 1), 'charge.refunded', key, refund));
  }
  if (wasPaid && facts.length === 0) facts.push(...raisedTotalFact(charge, paying, lines));
  if (facts.length > 0) charge.announcedTotal = charge.amount_refunded;
  if (lines.length > 0 && (paying.chosenAs !== 'presumed' || wasPaid || isPaidNow)) charge.fixedPix = paying.id;
  return facts;
}

/** The ending that was reported, and the refunds to wrong payers. Both are news only while the charge is unpaid. */
function settleUnpaid(charge: ChargeState, accounts: Accounts, announced: AnnouncedRefunds): ChargeFact[] {
  const { ending } = charge;
  if (ending) charge.status = ENDED_STATUS[ending];
  const facts = wrongPayerRefundsOf(accounts, announced).map(({ key, refund }) =>
    chargeFact(charge, 'charge.refunded', key, refund),
  );
  if (!ending || charge.announced.includes(ending)) return facts;
  charge.announced = [...charge.announced, ending];
  return [...facts, chargeFact(charge, ending)];
}

function reasonToHold(charge: ChargeState, account: Account, paying: PayingPix | undefined): HoldReason | null {
  if (!account.seen || !account.pix) return null;
  if (account.misfit) return account.misfit;
  if (paying) return charge.status === 'refunded' ? 'charge_refunded' : 'paid_by_another_pix';
  return isDismissed(account.pix) ? 'dismissed' : 'taken_by_med';
}

function verdictsOf(charge: ChargeState, accounts: Accounts, paying: PayingPix | undefined): Map<string, Verdict> {
  const verdicts = new Map<string, Verdict>();
  for (const account of accounts.all) {
    if (!account.pix) continue;
    const isPaying = account.id === paying?.id;
    const { reports } = isPaying && paying ? paying : account;
    // A Pix whose refund the merchant was told of is this charge's, even if nothing else links the two.
    const isOwn = account.seen || (account.pix.amount !== null && account.id === charge.fixedPix);
    // The merchant is told what the operator reports, but only the desk releases the money of such a Pix.
    const bar = isPaying && isOwn ? barOf(account.pix) : null;
    verdicts.set(account.pix.id, {
      pays: isPaying && isOwn && !bar,
      reason: isPaying ? bar : reasonToHold(charge, account, paying),
      reported: reports.map(({ id, amount, end_to_end_id }) => ({ id, amount, end_to_end_id })),
    });
  }
  return verdicts;
}

function assertConserved({ state, accounts, paying, verdicts }: Settlement): void {
  const others = accounts.all.filter(({ id }) => id !== paying?.id).flatMap(({ reports }) => reports);
  const placed = sumOf(paying?.reports ?? []) + sumOf(others) + sumOf(accounts.ofNoPix);
  assert(placed === sumOf(state.reportedRefunds ?? []), 'Each reported refund must belong to exactly one Pix');
  assert((state.amount_refunded ?? 0) <= state.amount, 'A charge cannot refund more than its amount');
  assert(paying || !state.announced.includes('charge.paid'), 'A charge that was announced as paid must stay paid');
  assert([...verdicts.values()].filter(({ pays }) => pays).length <= 1, 'Only one Pix can pay a charge');
}

/**
 * The ledger. From a charge's observations, its Pix and what has been announced, it derives the charge's state and the
 * events that are still owed. It changes neither argument, and settling its result again gives no event.
 */
export function settle(observed: ChargeState, pix: ChargePix[] = []): Settlement {
  const state = copyOf(observed);
  state.status = 'pending';
  state.end_to_end_id = observed.statedPix;
  state.amount_paid = state.amount_refunded = state.refunds = undefined;
  const accounts = accountsOf(state, pix);
  const paying = payingPixOf(state, accounts);
  const announced = new AnnouncedRefunds(state.announcedRefunds);
  const facts = paying ? settlePayment(state, accounts, paying, announced) : [];
  if (state.status === 'pending') facts.push(...settleUnpaid(state, accounts, announced));
  if (announced.list.length > 0) state.announcedRefunds = announced.list;
  const settlement = { state, facts, verdicts: verdictsOf(state, accounts, paying), paying, accounts };
  assertConserved(settlement);
  return settlement;
}

import { copyOf } from '../core/collections.js';
import { conflict, invalid, pastLimit } from '../core/errors.js';
import { checkAmount, mergeDetails, revise } from './charge-details.js';
import { type ChargeEnding, type ChargeState, chargeFact, ENDED_STATUS, type ReportedRefund } from './charge-state.js';
import { firstAmount } from './common.js';
import type { ChargeFact, ChargeType, Decision } from './facts.js';
import type { PaymentReport } from './kind.js';
import type { ChargePix } from './ledger/accounts.js';
import { AnnouncedRefunds } from './ledger/refund-events.js';
import { refundFinder, sumOf } from './ledger/refunds.js';
import { type Settlement, settle } from './ledger/settle.js';
import { RETURNED } from './observations.js';
import type { ChargeData } from './schemas.js';

// A report about a charge is handled in two steps: it is added to the charge's observations, and the ledger settles them.

export type ChargeReport = PaymentReport<ChargeType, ChargeData>;

export interface ChargeDecision extends Omit<Decision<ChargeState>, 'facts'>, Settlement {}

/** A charge with a report added, which the ledger has not settled yet. */
export interface ObservedCharge {
  state: ChargeState;
  report: ChargeReport;
  /** The refund that the report tells of for the first time. */
  newRefund?: ReportedRefund;
  /** Why a `charge.updated` changed nothing. */
  stale?: string;
}

/** Far more than a charge's honest reports name. It bounds the state of one whose reports never agree. */
const MAX_NAMED_PIX = 20;

/** The reasons of a charge's refunds are read and written again with each new one, and a sandbox key can send them. */
const MAX_LENGTH_OF_REASONS = 256 * 1024;

const isEnding = (type: ChargeType): type is ChargeEnding => type in ENDED_STATUS;

/** The end-to-end id of a refund begins with D, and that of a Pix with E. */
const isRefundId = (endToEndId: string | undefined): boolean => Boolean(endToEndId?.startsWith('D'));

/** The Pix that a report names as the one that paid, or as the one that it refunds. */
export function pixNamedIn(type: ChargeType, { end_to_end_id }: ChargeData): string | undefined {
  const namesOne = type === 'charge.paid' || (type === 'charge.refunded' && !isRefundId(end_to_end_id));
  return (namesOne && end_to_end_id) || undefined;
}

/** Notes that the operator vouches for the payment: by `charge.paid`, or by accepting a Pix at the desk. */
export function vouchedFor(charge: ChargeState, pix: string | undefined): ChargeState {
  const { namedPix = [] } = charge;
  const isNew = pix !== undefined && !namedPix.includes(pix) && namedPix.length < MAX_NAMED_PIX;
  const vouched = copyOf(charge);
  vouched.vouched = true;
  if (isNew) vouched.namedPix = [...namedPix, pix];
  return vouched;
}

function newCharge({ data, at }: ChargeReport): ChargeState {
  const { id, currency = 'BRL' } = data;
  const amount = firstAmount(data);
  return { id, amount, currency, status: 'pending', payment_method: 'pix', created_at: at, announced: [] };
}

const otherRefundAmount = (reported: number, known: number): Error =>
  conflict('data.refund.amount', `is ${reported}, but this refund is known with ${known}`);

/** Gives the refund if it is new. */
function observeRefund(charge: ChargeState, { type, data }: ChargeReport): ReportedRefund | undefined {
  if (!data.refund) throw invalid('data.refund', 'is required, with its id and amount, in a charge.refunded report');
  const { id, amount, origin = 'MERCHANT', reason = null } = data.refund;
  const end_to_end_id = data.refund.end_to_end_id || (isRefundId(data.end_to_end_id) && data.end_to_end_id) || null;
  const refunds = charge.reportedRefunds ?? [];
  const known = refunds.find((each) => each.id === id);
  if (known && known.amount !== amount) throw otherRefundAmount(amount, known.amount);
  const refund: ReportedRefund = {
    ...(known ?? { id, amount, origin, reason }),
    end_to_end_id: known?.end_to_end_id ?? end_to_end_id,
    pix: known?.pix ?? pixNamedIn(type, data),
    statedTotal: Math.max(known?.statedTotal ?? 0, data.amount_refunded ?? 0) || undefined,
  };
  charge.reportedRefunds = known ? refunds.map((each) => (each === known ? refund : each)) : [...refunds, refund];
  return known ? undefined : refund;
}

function observeAmountPaid(charge: ChargeState, { amount_paid }: ChargeData): void {
  if (!amount_paid) return;
  charge.reportedAmountPaid ??= amount_paid;
  if (charge.reportedAmountPaid !== amount_paid)
    throw conflict('data.amount_paid', `is ${amount_paid}, but this id was reported with ${charge.reportedAmountPaid}`);
}

/** Adds a report to what is known of a charge. Throws a 400 or 409 if it contradicts an earlier report. */
export function observeReport(known: ChargeState | undefined, report: ChargeReport): ObservedCharge {
  const { type, data } = report;
  const before = known ?? newCharge(report);
  const state = type === 'charge.paid' ? vouchedFor(before, pixNamedIn(type, data)) : copyOf(before);
  checkAmount(state, type, data);
  mergeDetails(state, type, data);
  if (type === 'charge.paid' || type === 'charge.refunded') observeAmountPaid(state, data);
  else if (data.end_to_end_id) state.statedPix = data.end_to_end_id;
  if (type === 'charge.refunded') return { state, report, newRefund: observeRefund(state, report) };
  if (data.amount_refunded) state.statedTotal = Math.max(state.statedTotal ?? 0, data.amount_refunded);
  if (isEnding(type)) state.ending ??= type;
  return { state, report, stale: type === 'charge.updated' ? revise(state, data) : undefined };
}

/** The reported refund, with the provider's account of it, and the Pix that it belongs to. */
function placeOf({ accounts, paying }: Settlement, refund: ReportedRefund) {
  const account = [paying, ...accounts.all].find((each) => each?.reports.includes(refund));
  const callback = refundFinder(account?.pix?.refunds ?? [])(refund);
  return { account, callback, isOfPayingPix: account !== undefined && account === paying };
}

/** Refuses a report that takes the paying Pix's refunds past what was paid, or past the limit on their number. */
function refuseImpossibleRefunds({ report, newRefund }: ObservedCharge, settled: Settlement, maxRefunds: number): void {
  const { state, paying } = settled;
  const most = Math.max(state.amount, paying?.purchase ?? 0);
  const refuseBeyond = (field: string, refunded = 0): void => {
    if (refunded > most)
      throw conflict(field, `takes the refunds to ${refunded} cents, more than the charge's ${most}`);
  };
  const isCounted =
    report.type !== 'charge.refunded' || paying?.reports.some(({ id }) => id === report.data.refund?.id);
  if (isCounted) refuseBeyond('data.amount_refunded', report.data.amount_refunded);
  if (!newRefund) return;
  const reasonsLength = (state.reportedRefunds ?? []).reduce((sum, { reason }) => sum + (reason?.length ?? 0), 0);
  if (newRefund.reason && reasonsLength > MAX_LENGTH_OF_REASONS)
    throw pastLimit('data.refund.reason', `takes this charge's reasons past ${MAX_LENGTH_OF_REASONS} characters`);

  const { callback, isOfPayingPix } = placeOf(settled, newRefund);
  if (callback && callback.amount !== newRefund.amount) throw otherRefundAmount(newRefund.amount, callback.amount);
  const counted = isOfPayingPix && paying && callback?.status !== RETURNED ? paying.returns.refunds : [];
  // The ledger takes it for one of the provider's only because it would be too much otherwise.
  const isTakenForAnother = !callback && counted.some((each) => each.report === newRefund && each.callback);
  refuseBeyond('data.refund.amount', sumOf(counted) + (isTakenForAnother ? newRefund.amount : 0));
  if (Math.max(counted.length, state.reportedRefunds?.length ?? 0) > maxRefunds)
    throw pastLimit('data.refund', `is past the limit of ${maxRefunds} refunds of one charge (limits.refunds)`);
}

/** The key of the fact that a report states, and why that fact is not announced if it is not. */
function outcomeOf(
  { report, stale }: ObservedCharge,
  settled: Settlement,
): Pick<ChargeDecision, 'reported' | 'ignored'> {
  const { type, data } = report;
  const { state } = settled;
  const refund = type === 'charge.refunded' && state.reportedRefunds?.find(({ id }) => id === data.refund?.id);
  if (refund) {
    const { account, callback, isOfPayingPix } = placeOf(settled, refund);
    const announced = new AnnouncedRefunds(state.announcedRefunds).find(account?.id, { report: refund, callback });
    if (announced) return { reported: announced.key };
    const ignored = isOfPayingPix
      ? 'The provider shows this refund as cash or as a MED, which never change a charge'
      : 'This refund returns a Pix that did not pay the charge';
    return { reported: `refund:${refund.id}`, ignored };
  }
  const reported = type === 'charge.updated' ? `${type}:${data.revision}` : type;
  if (type === 'charge.created' || state.announced.includes(reported)) return { reported };
  if (type === 'charge.updated') return { reported, ignored: stale };
  if (type !== 'charge.paid') return { reported, ignored: `The charge is ${state.status}, no longer pending` };
  const isRefunded = state.status === 'refunded';
  return {
    reported,
    ignored: isRefunded
      ? 'The charge has already been refunded in full'
      : 'That Pix has already gone back to the payer',
  };
}

/** Settles a charge that a report has just been added to. Throws a 400 or 409 if the report breaks a rule. */
export function decideObserved(observed: ObservedCharge, pix: ChargePix[], maxRefunds = Infinity): ChargeDecision {
  const settled = settle(observed.state, pix);
  refuseImpossibleRefunds(observed, settled, maxRefunds);
  const { reported, ignored } = outcomeOf(observed, settled);
  const { state, facts, verdicts, paying, accounts } = settled;
  const { type } = observed.report;
  const own: ChargeFact[] = [];
  if ((type === 'charge.created' || type === 'charge.updated') && !ignored && !state.announced.includes(reported)) {
    state.announced = [...state.announced, reported];
    // It comes before what a waiting Pix adds, so it shows the charge as it was until then.
    const shown = facts.length > 0 ? observed.state : state;
    own.push(chargeFact(shown, type, reported));
  }
  return { state, facts: [...own, ...facts], verdicts, paying, accounts, reported, ignored };
}

/** Applies a report to a charge that has no Pix. */
export const decideCharge = (known: ChargeState | undefined, report: ChargeReport): ChargeDecision =>
  decideObserved(observeReport(known, report), []);

import { conflict, invalid } from '../core/errors.js';
import { toJson } from '../core/json.js';
import {
  applyPix,
  isRefundOf,
  overrideHold,
  presumeHeldPixPaid,
  type ReceivedPix,
  restoreHold,
  wentBackWhole,
} from './charge-pix.js';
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
import { firstAmount, refuseOtherMoney } from './common.js';
import type { ChargeFact, ChargeType, Decision } from './facts.js';
import { type ChargeData, WRONG_PAYER_ORIGIN } from './schemas.js';

export interface ChargeReport {
  type: ChargeType;
  data: ChargeData;
  /** When it happened, as an ISO time. */
  at: string;
}

export interface ChargeDecision extends Decision<ChargeState> {
  /** The Pix that were passed in, each with its verdict. */
  pix: ReceivedPix[];
}

/** What the report itself comes to, apart from the Pix around it. */
type Effect = { facts: ChargeFact[]; reported?: string; ignored?: string };

const PLAIN_FIELDS = [
  'payment_method',
  'external_id',
  'utm',
  'expires_at',
  'expected_payer_document',
  'created_at',
] as const;

const ENDED_STATUS = {
  'charge.failed': 'failed',
  'charge.cancelled': 'cancelled',
  'charge.expired': 'expired',
} as const;

function newCharge({ data, at }: ChargeReport): ChargeState {
  const { id, currency = 'BRL' } = data;
  const amount = firstAmount(data);
  return { id, amount, currency, status: 'pending', payment_method: 'pix', created_at: at, announced: [] };
}

function copyOf(charge: ChargeState): ChargeState {
  return { ...charge, announced: [...charge.announced], refunds: charge.refunds?.map((refund) => ({ ...refund })) };
}

function mergeDetails(charge: ChargeState, { type, data }: ChargeReport): void {
  // A late `charge.created` is older than what is known, so it only fills blanks and replaces defaults.
  const older = type === 'charge.created' && charge.status !== 'pending';
  const merged = <T extends object>(known: T | undefined, incoming: T): T =>
    older ? { ...incoming, ...known } : { ...known, ...incoming };
  for (const field of PLAIN_FIELDS) {
    const incoming = data[field];
    const mayReplace = !older || charge[field] === undefined || field === 'created_at' || field === 'payment_method';
    if (incoming !== undefined && mayReplace) charge[field] = incoming;
  }
  if (data.customer) charge.customer = merged(charge.customer, data.customer);
  if (data.pix) charge.pix = merged(charge.pix, data.pix);
  if (data.metadata && !(older && charge.metadata)) charge.metadata = toJson(data.metadata);
  if (data.webhook_url) charge.webhook_url ??= data.webhook_url;
  const txid = data.pix?.txid;
  if (txid && !charge.txids?.includes(txid)) charge.txids = [...(charge.txids ?? []), txid];
}

function operatorRefund({ type, data }: ChargeReport): Refund | undefined {
  if (type !== 'charge.refunded') return undefined;
  if (!data.refund) throw invalid('data.refund', 'is required, with its id and amount, in a charge.refunded report');
  const { id, amount, origin = 'MERCHANT', reason = null, end_to_end_id } = data.refund;
  const counts = origin !== WRONG_PAYER_ORIGIN;
  return {
    id,
    amount,
    origin,
    reason,
    end_to_end_id: end_to_end_id || null,
    key: `refund:${id}`,
    counts,
  };
}

function refuseExcess(charge: ChargeState, refunded: number, field: string): void {
  if (refunded > charge.amount) {
    throw conflict(field, `takes the refunds to ${refunded} cents, more than the charge's ${charge.amount}`);
  }
}

/** Notes what the report says of the money: which Pix paid, and how much has gone back. */
function mergeMoney(charge: ChargeState, data: ChargeData): void {
  if (data.end_to_end_id && !(charge.end_to_end_id && holdsOrHeldMoney(charge)))
    charge.end_to_end_id = data.end_to_end_id;
  if (!data.amount_refunded) return;
  refuseExcess(charge, data.amount_refunded, 'data.amount_refunded');
  charge.highestRefundedTotal = Math.max(charge.highestRefundedTotal ?? 0, data.amount_refunded);
  followRefunds(charge);
}

/** A held Pix's refund does not change the charge, whatever origin the operator gives it. */
function inViewOfHolds(incoming: Refund, data: ChargeData, pix: ReceivedPix[]): Refund {
  const named = pix.find(({ endToEndId, status }) => status === 'held' && endToEndId === data.end_to_end_id);
  const returned = named ? [named] : pix.filter((received) => isRefundOf(received, incoming));
  if (returned.length === 0 || returned.some(({ status }) => status !== 'held')) return incoming;
  const origin = returned[0]?.reason === 'wrong_payer' ? WRONG_PAYER_ORIGIN : incoming.origin;
  return { ...incoming, counts: false, origin, heldPix: named?.endToEndId };
}

function ruleOnRefund(charge: ChargeState, incoming: Refund, data: ChargeData): Effect {
  const known = findRefund(charge, incoming);
  if (known && known.amount !== incoming.amount && known.returnedAmount !== incoming.amount) {
    throw conflict('data.refund.amount', `is ${incoming.amount}, but this refund is known with ${known.amount}`);
  }
  const refund = known ?? incoming;
  if (refund.counts && incoming.counts) mergeMoney(charge, data);
  if (!known) {
    addRefund(charge, refund);
    if (refund.counts) refuseExcess(charge, amountRefunded(charge), 'data.refund.amount');
  }
  const isNews = refund.counts || (!known && refund.origin === WRONG_PAYER_ORIGIN && !holdsOrHeldMoney(charge));
  if (!isNews && !charge.announced.includes(refund.key)) {
    return { facts: [], reported: refund.key, ignored: 'This refund returns a Pix that did not pay the charge' };
  }
  return { facts: announceOnce(charge, 'charge.refunded', refund), reported: refund.key };
}

function ruleOnPayment(charge: ChargeState, data: ChargeData, pix: ReceivedPix[]): Effect {
  const meant = pix.find(({ endToEndId }) => endToEndId === (data.end_to_end_id || charge.end_to_end_id));
  const repeat = charge.announced.includes('charge.paid');
  if (!repeat && charge.status === 'refunded')
    return { facts: [], ignored: 'The charge has already been refunded in full' };
  if (meant && wentBackWhole(charge, meant)) {
    return { facts: [], ignored: repeat ? undefined : 'That Pix has already gone back to the payer' };
  }
  mergeMoney(charge, data);
  if (meant && charge.end_to_end_id === meant.endToEndId) overrideHold(meant);
  if (!repeat && !charge.end_to_end_id) presumeHeldPixPaid(charge, pix);
  if (!repeat) charge.status = 'paid';
  return { facts: announceOnce(charge, 'charge.paid') };
}

function ruleOnEnding(charge: ChargeState, type: keyof typeof ENDED_STATUS): Effect {
  if (charge.announced.includes(type)) return { facts: [] };
  if (charge.status !== 'pending') return { facts: [], ignored: `The charge is ${charge.status}, no longer pending` };
  charge.status = ENDED_STATUS[type];
  return { facts: announceOnce(charge, type) };
}

/** The operator's word settles whether the Pix that was presumed to have paid really did. */
function reviewLiftedHold(charge: ChargeState, { type, data }: ChargeReport, pix: ReceivedPix[]): void {
  if (type === 'charge.paid' && data.end_to_end_id) {
    if (data.end_to_end_id !== charge.end_to_end_id) restoreHold(charge, pix);
    charge.liftedHold = undefined;
  } else if (charge.liftedHold === 'wrong_payer' && data.refund?.origin === WRONG_PAYER_ORIGIN)
    restoreHold(charge, pix);
}

/** A waiting Pix comes first, so that the report meets all that is known of the money, unless the report judges it. */
function precedesReport(pix: ReceivedPix, { type, data }: ChargeReport, refund: Refund | undefined): boolean {
  if (pix.status !== 'unmatched') return true;
  if (type === 'charge.paid' && data.end_to_end_id) return pix.endToEndId === data.end_to_end_id;
  return refund?.origin !== WRONG_PAYER_ORIGIN;
}

/** A payment that is learnt together with the last of its refunds is never announced. */
function withoutReturnedPayment(charge: ChargeState, facts: ChargeFact[]): ChargeFact[] {
  if (charge.status !== 'refunded' || !facts.some(({ type }) => type === 'charge.paid')) return facts;
  charge.announced = charge.announced.filter((key) => key !== 'charge.paid');
  return facts.filter(({ type }) => type !== 'charge.paid');
}

/** Applies a report, and the Pix received for the charge's `txid`. Throws a 400 or 409 if the report breaks a rule. */
export function decideCharge(
  known: ChargeState | undefined,
  report: ChargeReport,
  receivedPix: ReceivedPix[] = [],
): ChargeDecision {
  const { type, data } = report;
  const state = known ? copyOf(known) : newCharge(report);
  const pix = receivedPix.map((received) => ({ ...received }));
  const refund = operatorRefund(report);
  refuseOtherMoney(state, data);
  mergeDetails(state, report);
  if (state.liftedHold) reviewLiftedHold(state, report, pix);
  if (!refund)
    mergeMoney(state, type === 'charge.paid' ? { id: data.id, amount_refunded: data.amount_refunded } : data);

  const facts = type === 'charge.created' ? announceOnce(state, type) : [];
  const earlier = pix.filter((received) => precedesReport(received, report, refund));
  facts.push(...applyPix(state, earlier));

  let effect: Effect = { facts: [] };
  if (refund) effect = ruleOnRefund(state, inViewOfHolds(refund, data, pix), data);
  else if (type === 'charge.paid') effect = ruleOnPayment(state, data, pix);
  else if (type !== 'charge.created' && type !== 'charge.refunded') effect = ruleOnEnding(state, type);
  facts.push(...effect.facts, ...applyPix(state, pix));
  const { reported = type, ignored } = effect;
  return { state, facts: withoutReturnedPayment(state, facts), pix, reported, ignored };
}

/** Applies Pix callbacks to a known charge. */
export function decidePix(known: ChargeState, receivedPix: ReceivedPix[]): ChargeDecision {
  const state = copyOf(known);
  const pix = receivedPix.map((received) => ({ ...received }));
  return { state, facts: withoutReturnedPayment(state, applyPix(state, pix)), pix, reported: '' };
}

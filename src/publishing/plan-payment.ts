import { present } from '../core/collections.js';
import { isoTime } from '../core/time.js';
import { decideObserved, observeReport } from '../payments/charge.js';
import type { ResourceKind } from '../payments/facts.js';
import type { Circumstances } from '../payments/kind.js';
import {
  PAYMENT_KINDS,
  type Payment,
  type PaymentContent,
  stateIf,
  summaryOf,
  withoutPersonalData,
  withoutPersonalFields,
} from '../payments/kinds.js';
import { enterChargeEnding, enterInvalid, enterObservations, setAside } from '../payments/ledger/callbacks.js';
import { enterDecision } from '../payments/ledger/decisions.js';
import { LedgerDraft } from '../payments/ledger/draft.js';
import { claimPayoutReference, enterChargeReport } from '../payments/ledger/reports.js';
import type { ResourceRef } from '../store/resources.js';
import { type Cause, keepRuling, type Ruling, renderRuling } from './announcing.js';
import { type Command, liveCharge, type ReportResult, resourceName } from './commands.js';
import { ledgerSourceOf, NotLoaded } from './ledger-snapshot.js';
import { ignored, type PlanContext } from './plan-context.js';
import { keepPixAndLinks } from './plan-pix.js';
import { refuseUnknownPassword } from './report.js';
import { namedChargeOf } from './snapshot.js';

// Plans the commands about payments and Pix. Each runs the rules on a draft, and then keeps all of it or nothing.

const APPLIED: ReportResult = { outcome: 'published', events: [] };

const newDraft = ({ snapshot }: PlanContext): LedgerDraft => new LedgerDraft(ledgerSourceOf(snapshot));

/** Keeps a draft, and the ruling on the payment that was reported, if one was. Gives the result for that payment. */
function keep(context: PlanContext, draft: LedgerDraft, cause: Cause, own?: [ResourceRef, Ruling]): ReportResult {
  const unlocked = [...draft.changedLinks.keys()].filter((name) => !context.snapshot.lockedLinks.has(name));
  if (unlocked.length > 0) throw new NotLoaded({ links: unlocked });
  draft.expectChargesOfChangedPix();
  const rendered = own ? [renderRuling(context, ...own, cause)] : [];
  for (const { tenant, id, state, facts } of draft.charges.values()) {
    if (own?.[0].kind === 'charge' && own[0].tenant === tenant && own[0].id === id) continue;
    const ref = liveCharge({ tenant, id });
    const ruling: Ruling = { payment: { kind: 'charge', state }, facts, reported: '' };
    rendered.push(renderRuling(context, ref, ruling, { source: cause.source }));
  }
  keepPixAndLinks(context, draft);
  const results = rendered.map((each) => keepRuling(context, each));
  return own ? present(results[0], 'A result') : { ...APPLIED };
}

function ruleByKind<Kind extends ResourceKind>(
  known: Payment | undefined,
  { kind, type, data }: PaymentContent<Kind>,
  circumstances: Circumstances,
): Ruling {
  const { state, ...decision } = PAYMENT_KINDS[kind].decide(stateIf(kind, known), { type, data, ...circumstances });
  return { ...decision, payment: { kind, state } as Payment };
}

/** A live charge is ruled on together with its Pix. A test charge has none. */
function ruleOnCharge(
  { config: { limits } }: PlanContext,
  draft: LedgerDraft,
  { tenant, test, id }: ResourceRef,
  known: Payment | undefined,
  { type, data }: PaymentContent<'charge'>,
  at: string,
): Ruling & { droppedTxid?: boolean } {
  const report = { type, data, at };
  if (test) {
    const observed = observeReport(stateIf('charge', known), report);
    const { state, facts, reported, ignored } = decideObserved(observed, [], limits.refunds);
    return { payment: { kind: 'charge', state }, facts, reported, ignored };
  }
  const { state, facts, reported, ignored, droppedTxid } = enterChargeReport(
    draft,
    { tenant, id },
    report,
    limits.refunds,
  );
  return { payment: { kind: 'charge', state }, facts, reported, ignored, droppedTxid };
}

export function planPaymentReport(
  context: PlanContext,
  ref: ResourceRef,
  sent: PaymentContent,
  cause: Cause,
): ReportResult {
  const { snapshot, keys } = context;
  const before = snapshot.resources.get(resourceName(ref));
  refuseUnknownPassword(sent, before?.payment);
  const disputedRef = namedChargeOf(ref, sent);
  const disputedName = disputedRef && resourceName(disputedRef);
  const disputed = disputedName === undefined ? undefined : snapshot.resources.get(disputedName);
  const disputedCharge = stateIf('charge', disputed?.payment);
  // An erased payment takes no personal field from a later report.
  const erased = before?.erased || disputed?.erased;
  const content = erased ? withoutPersonalFields(sent) : sent;
  const known = erased && before ? withoutPersonalData(before.payment) : before?.payment;
  const at = cause.occurredAt ?? isoTime(keys.now);
  const draft = new LedgerDraft(ledgerSourceOf(snapshot, disputedName));

  if (content.kind === 'charge') {
    const ruling = ruleOnCharge(context, draft, ref, known, content, at);
    const result = keep(context, draft, cause, [ref, ruling]);
    return ruling.droppedTxid ? { ...result, dropped: ['pix.txid'] } : result;
  }
  const chargeMetadata = erased ? undefined : disputedCharge?.metadata;
  const ruling = ruleByKind(known, content, { at, atIsStated: cause.occurredAt !== undefined, chargeMetadata });
  const payout = ref.test ? undefined : stateIf('payout', ruling.payment);
  if (payout) claimPayoutReference(draft, ref.tenant, stateIf('payout', known), payout);
  if (disputedRef && disputedCharge?.knownPix) {
    // The case closes the charge's Pix that were open as `med_without_case`.
    draft.unsettle(disputedRef);
    draft.settleRest();
  }
  const result = keep(context, draft, cause, [ref, { ...ruling, erased }]);
  if (disputedName) snapshot.disputedCharges.add(disputedName);
  return result;
}

/** The charge is looked at again under the lock: it may have been paid, extended or expired by another server. */
export function planExpiry(context: PlanContext, ref: ResourceRef): ReportResult {
  const name = resourceName(ref);
  const charge = context.snapshot.resources.get(name);
  if (charge?.expiresAt == null || charge.expiresAt > context.keys.now)
    return ignored('The charge is not due to expire');
  const content = { kind: 'charge', type: 'charge.expired', data: { id: ref.id } } as const;
  return planPaymentReport(context, ref, content, {
    occurredAt: summaryOf(charge.payment).expiresAt,
    source: 'expiry',
  });
}

export function planObservation(
  context: PlanContext,
  command: Extract<Command, { action: 'observe' | 'observePix' }>,
): ReportResult {
  const { sender } = command;
  const nextKey = () => context.keys.nextSharedKey();
  const parts = { draft: newDraft(context), sender, maxRefunds: context.config.limits.refunds, nextKey };
  if (command.action === 'observePix') {
    const obstacle = enterObservations(parts, command.observations);
    if (obstacle) {
      parts.draft = newDraft(context);
      enterInvalid(parts, setAside(command.observations, obstacle));
      return { ...keep(context, parts.draft, { source: 'provider' }), reason: obstacle };
    }
  } else if (command.observation.kind === 'invalid') enterInvalid(parts, command.observation);
  else enterChargeEnding(parts, command.observation);
  return keep(context, parts.draft, { source: 'provider' });
}

/** Links a stored Pix anew, after the desk's decision if there is one, and settles its charges. The outcome is `published` only if the decision is new. */
export function planStoredPix(
  context: PlanContext,
  command: Extract<Command, { action: 'recheck' | 'decide' }>,
): ReportResult {
  const draft = newDraft(context);
  const pix = present(draft.pix(command.pix), 'The Pix');
  if (command.action === 'decide') enterDecision(draft, pix, command.decision);
  else if (pix.invalid) draft.changedPix.set(pix.id, pix);
  else draft.putPix(pix);
  draft.settleRest();
  const result = keep(context, draft, { source: command.action === 'decide' ? 'desk' : 'provider' });
  return draft.pix(pix.id)?.resolution === pix.resolution ? { ...result, outcome: 'duplicate' } : result;
}

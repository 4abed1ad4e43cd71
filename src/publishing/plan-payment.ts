import { getOrAdd } from '../core/collections.js';
import { deriveEventId } from '../core/ids.js';
import { isoTime } from '../core/time.js';
import { deliveryToUrl } from '../delivery/fan-out.js';
import type { Tenant } from '../delivery/tenant-cache.js';
import { renderEvent } from '../dialects/brand.js';
import type { PaymentFact } from '../payments/facts.js';
import { type PaymentContent, searchTermsOf, summaryOf } from '../payments/kinds.js';
import { documentTermsIn } from '../payments/search-terms.js';
import type { Resource, ResourceRef } from '../store/resources.js';
import { type PublishedEvent, type ReportResult, resourceName } from './commands.js';
import { type Ruling, ruleOnPix, ruleOnReport } from './decide.js';
import {
  addEvent,
  duplicateOf,
  ignored,
  noEventIn,
  type PlanContext,
  refuseTakenEventId,
  SILENT,
} from './plan-context.js';
import type { Report } from './report.js';

/** How the fact that a report states is to be announced. What a waiting Pix adds is announced as usual. */
type Manner = Pick<Report, 'occurredAt' | 'eventId' | 'silent' | 'legacyData'>;

interface Step {
  context: PlanContext;
  tenant: Tenant;
  ref: ResourceRef;
  name: string;
  before: Resource | undefined;
}

const stemsFrom = (key: string, reported: string): boolean => key === reported || key === `${reported}/resolved`;

function stepFor(context: PlanContext, tenant: Tenant, ref: ResourceRef): Step {
  const name = resourceName(ref);
  return { context, tenant, ref, name, before: context.snapshot.resources.get(name) };
}

function announce(
  { context, tenant, ref, name }: Step,
  resource: Resource,
  fact: PaymentFact,
  manner: Manner,
): PublishedEvent | undefined {
  const id = manner.eventId ?? deriveEventId(tenant.id, ref.test, ref.kind, ref.id, fact.key);
  const at = manner.occurredAt ?? isoTime(context.keys.now);
  const legacyData = resource.erased ? undefined : manner.legacyData;
  const renderings = renderEvent(tenant.brand, { id, at, test: ref.test, fact }, legacyData);
  const type = renderings[0]?.name;
  if (!type) return undefined;
  if (
    tenant.brand.dialect.sendsOnce?.includes(type) &&
    Object.values(resource.events).some((sent) => sent.type === type)
  )
    return undefined;
  if (manner.silent) {
    resource.events[fact.key] = { id, type };
    return undefined;
  }
  const draft = { id, resource: resource.key, test: ref.test, renderings };
  const { event, published } = addEvent(context, tenant, draft, summaryOf(resource.payment).webhookUrl);
  resource.events[fact.key] = { id, type, key: event.key };
  if (legacyData)
    context.changes.terms.push({ tenant: tenant.key, key: event.key, terms: documentTermsIn(legacyData) });
  getOrAdd(context.snapshot.earlierEvents, name, () => []).push(event);
  return published;
}

function noteTxidsAndVerdicts({ context: { snapshot, changes }, ref }: Step, { payment, pix }: Ruling): void {
  for (const txid of payment.kind === 'charge' && !ref.test ? (payment.state.txids ?? []) : []) {
    if (snapshot.txidOwners.has(txid)) continue;
    const owner = { txid, tenant: ref.tenant, chargeId: ref.id };
    snapshot.txidOwners.set(txid, owner);
    changes.txids.push(owner);
  }
  for (const [stored, { status, reason }] of pix) {
    if (stored.status !== status)
      changes.verdicts.add(Object.assign(stored, { status, reason, tenant: ref.tenant, chargeId: ref.id }));
  }
}

function queueEarlierEvents({ context, tenant, name, before }: Step, resource: Resource): void {
  const url = summaryOf(resource.payment).webhookUrl;
  if (!url || !before || summaryOf(before.payment).webhookUrl) return;
  for (const event of context.snapshot.earlierEvents.get(name) ?? []) {
    context.changes.deliveries.push(deliveryToUrl(context.keys, tenant, event, url));
  }
}

/** A silent report sets no expiry: the system that announced it also expires it. */
function expiryOf({ before }: Step, { payment, facts }: Ruling, silent: boolean | undefined): number | null {
  const { expiresAt } = summaryOf(payment);
  if (!expiresAt) return null;
  const isNews = !silent && (facts.length > 0 || expiresAt !== (before && summaryOf(before.payment).expiresAt));
  return isNews || before?.expiresAt != null ? Date.parse(expiresAt) : null;
}

function store({ context: { snapshot, changes }, name, before }: Step, resource: Resource): void {
  if (before && JSON.stringify(before) === JSON.stringify(resource)) return;
  snapshot.resources.set(name, resource);
  changes.resources.set(name, resource);
  const had = new Set(before && searchTermsOf(before.payment));
  const terms = searchTermsOf(resource.payment).filter((term) => !had.has(term));
  if (terms.length > 0) changes.terms.push({ tenant: resource.tenant, key: resource.key, terms });
}

function resultOf(
  { tenant }: Step,
  resource: Resource,
  ruling: Ruling,
  events: PublishedEvent[],
  { silent }: Manner,
): ReportResult {
  if (events.length > 0) return { outcome: 'published', events };
  if (ruling.ignored) return ignored(ruling.ignored);
  if (ruling.facts.length > 0) return ignored(silent ? SILENT : noEventIn(tenant));
  return duplicateOf(
    Object.entries(resource.events).flatMap(([key, event]) => (stemsFrom(key, ruling.reported) ? [event] : [])),
  );
}

function apply(step: Step, ruling: Ruling, manner: Manner, reportType?: string): ReportResult {
  const { context, tenant, ref, before } = step;
  const { payment, facts, reported } = ruling;
  if (facts.some(({ key }) => key === reported)) refuseTakenEventId(context, tenant, ref.test, manner.eventId);
  const resource: Resource = {
    tenant: ref.tenant,
    key: before?.key ?? context.keys.nextKey(ref.tenant),
    test: ref.test,
    payment,
    events: before ? { ...before.events } : {},
    ignored: before?.ignored,
    erased: before?.erased,
    expiresAt: expiryOf(step, ruling, manner.silent),
  };
  if (ruling.erased) resource.erased = true;
  noteTxidsAndVerdicts(step, ruling);
  if (!manner.silent) queueEarlierEvents(step, resource);

  const derived = { occurredAt: manner.occurredAt, silent: manner.silent };
  const mannerOf = ({ key }: PaymentFact): Manner =>
    key === reported ? manner : stemsFrom(key, reported) ? derived : {};
  const events = facts
    .map((fact) => announce(step, resource, fact, mannerOf(fact)))
    .filter((event) => event !== undefined);
  const result = resultOf(step, resource, ruling, events, manner);
  if (reportType && result.reason) resource.ignored = { ...resource.ignored, [reportType]: result.reason };
  store(step, resource);
  return result;
}

export function planPaymentReport(
  context: PlanContext,
  tenant: Tenant,
  report: Report,
  content: PaymentContent,
): ReportResult {
  const step = stepFor(context, tenant, {
    tenant: tenant.key,
    test: report.test,
    kind: content.kind,
    id: content.data.id,
  });
  const at = report.occurredAt ?? isoTime(context.keys.now);
  const ruling = ruleOnReport(context.snapshot, step.ref, step.before, content, at, report.occurredAt !== undefined);
  return apply(step, ruling, report, content.type);
}

/** The charge is looked at again under the lock: it may have been paid, extended or expired by another server. */
export function planExpiry(context: PlanContext, tenant: Tenant, charge: ResourceRef): ReportResult {
  const step = stepFor(context, tenant, charge);
  const expiresAt = step.before?.expiresAt;
  if (expiresAt == null || expiresAt > context.keys.now) return ignored('The charge is not due to expire');
  const occurredAt = isoTime(expiresAt);
  const content = { kind: 'charge', type: 'charge.expired', data: { id: charge.id } } as const;
  return apply(step, ruleOnReport(context.snapshot, charge, step.before, content, occurredAt), { occurredAt });
}

export function planPix(context: PlanContext, tenant: Tenant, charge: ResourceRef): ReportResult {
  const step = stepFor(context, tenant, charge);
  return step.before ? apply(step, ruleOnPix(context.snapshot, step.before), {}) : ignored('The charge is unknown');
}

import { getOrAdd } from '../core/collections.js';
import { deriveEventId } from '../core/ids.js';
import type { JsonObject } from '../core/json.js';
import { isoTime } from '../core/time.js';
import { deliveryToUrl } from '../delivery/fan-out.js';
import { requireTenant, type Tenant } from '../delivery/tenant-cache.js';
import { renderEvent } from '../dialects/brand.js';
import type { Rendering } from '../dialects/dialect.js';
import { mergedExtraFields, withExtraFields } from '../payments/extra-fields.js';
import { type Decision, type PaymentFact, USUAL_STATUS } from '../payments/facts.js';
import { type Payment, searchTermsOf, summaryOf } from '../payments/kinds.js';
import { documentTermsIn } from '../payments/search-terms.js';
import type { Resource, ResourceRef } from '../store/resources.js';
import { type PublishedEvent, type ReportResult, resourceName } from './commands.js';
import { tellBackend } from './payment-changed.js';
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

// Turns the rules' decision about one payment into rows: its state, its events and their deliveries.

/** The rules' decision about a payment of any kind. */
export interface Ruling extends Omit<Decision<unknown>, 'state'> {
  payment: Payment;
  /** A MED case shares the erasure of its charge. */
  erased?: boolean;
}

/** A report's options apply to the fact that it states. Other facts, such as a waiting Pix's, are announced as usual. */
export type Cause = Pick<Report, 'occurredAt' | 'eventId' | 'silent' | 'legacyData' | 'source'> & {
  content?: { type: string; extra?: JsonObject };
};

interface RenderedFact extends Pick<Cause, 'silent' | 'legacyData' | 'source'> {
  fact: PaymentFact;
  id: string;
  renderings: Rendering[];
}

/** A ruling whose events have their bodies. Nothing can refuse it any more. */
export interface RenderedRuling {
  tenant: Tenant;
  ref: ResourceRef;
  name: string;
  before: Resource | undefined;
  ruling: Ruling;
  cause: Cause;
  facts: RenderedFact[];
}

const stemsFrom = (key: string, reported: string): boolean => key === reported || key === `${reported}/resolved`;

/** Changes nothing, and throws if the report's `eventId` is taken or the tenant's dialect fails. */
export function renderRuling(context: PlanContext, ref: ResourceRef, ruling: Ruling, cause: Cause): RenderedRuling {
  const tenant = requireTenant(context.snapshot.tenants, ref.tenant);
  const name = resourceName(ref);
  const before = context.snapshot.resources.get(name);
  const reportedExtra = before?.erased ? undefined : cause.content?.extra;
  const extra = mergedExtraFields(before?.payment.extra, reportedExtra, cause.occurredAt);
  const facts = ruling.facts.map((fact): RenderedFact => {
    const isStated = fact.key === ruling.reported;
    const { occurredAt, silent, source }: Cause = stemsFrom(fact.key, ruling.reported)
      ? cause
      : { source: cause.source === 'desk' ? 'desk' : 'provider' };
    if (isStated) refuseTakenEventId(context, tenant, ref.test, cause.eventId);
    const id = (isStated && cause.eventId) || deriveEventId(tenant.id, ref.test, ref.kind, ref.id, fact.key);
    const legacyData = isStated && !(before?.erased || ruling.erased) ? cause.legacyData : undefined;
    const at = occurredAt ?? isoTime(context.keys.now);
    const shown = extra ? ({ ...fact, resource: withExtraFields(fact.resource, extra) } as PaymentFact) : fact;
    const renderings = renderEvent(tenant.brand, { id, at, test: ref.test, fact: shown }, legacyData);
    return { fact, id, renderings, silent, legacyData, source };
  });
  return {
    tenant,
    ref,
    name,
    before,
    ruling: extra ? { ...ruling, payment: { ...ruling.payment, extra } } : ruling,
    cause,
    facts,
  };
}

function announce(
  context: PlanContext,
  { tenant, name }: RenderedRuling,
  resource: Resource,
  { fact, id, renderings, silent, legacyData }: RenderedFact,
): PublishedEvent | undefined {
  const type = renderings[0]?.name;
  if (!type) return undefined;
  const isSentOnce = tenant.brand.dialect.sendsOnce?.includes(type);
  if (isSentOnce && Object.values(resource.events).some((sent) => sent.type === type)) return undefined;
  if (silent) {
    resource.events[fact.key] = { id, type };
    return undefined;
  }
  const draft = { id, resource: resource.key, test: resource.test, renderings };
  const { event, published } = addEvent(context, tenant, draft, {
    webhookUrl: summaryOf(resource.payment).webhookUrl,
    isExpiry: fact.type === 'charge.expired',
  });
  const { status } = fact.resource;
  resource.events[fact.key] =
    status === USUAL_STATUS[fact.key] ? { id, type, key: event.key } : { id, type, key: event.key, status };
  if (tenant.hasFilters && fact.kind !== 'med_case')
    context.changes.shownPayments.set(event, withExtraFields(fact.resource, resource.payment.extra));
  if (legacyData)
    context.changes.firstTerms.push({ tenant: tenant.key, key: event.key, terms: documentTermsIn(legacyData) });
  getOrAdd(context.snapshot.earlierEvents, name, () => []).push(event);
  return published;
}

/** A `webhook_url` that is learnt late gets the payment's earlier events too, also those that named it before its first report. */
function queueEarlierEvents(context: PlanContext, { tenant, name, before }: RenderedRuling, resource: Resource): void {
  const url = summaryOf(resource.payment).webhookUrl;
  if (!url || (before && summaryOf(before.payment).webhookUrl)) return;
  for (const event of context.snapshot.earlierEvents.get(name) ?? []) {
    context.changes.deliveries.push(deliveryToUrl(context.keys, tenant, event, url));
  }
}

/** A silent report sets no expiry: the system that announced it also expires it. */
function expiryOf({ before, ruling: { payment, facts }, cause }: RenderedRuling): number | null {
  const { expiresAt } = summaryOf(payment);
  if (!expiresAt) return null;
  const isAnnounced =
    !cause.silent && (facts.length > 0 || expiresAt !== (before && summaryOf(before.payment).expiresAt));
  return isAnnounced || before?.expiresAt != null ? Date.parse(expiresAt) : null;
}

/** Most changes add an event, so comparing the numbers of events first spares serializing both. */
const isSame = (one: Resource, other: Resource): boolean =>
  Object.keys(one.events).length === Object.keys(other.events).length && JSON.stringify(one) === JSON.stringify(other);

export function keepResource({ snapshot, changes }: PlanContext, name: string, resource: Resource): void {
  const before = snapshot.resources.get(name);
  if (before && isSame(before, resource)) return;
  snapshot.resources.set(name, resource);
  (!before || changes.newResources.has(name) ? changes.newResources : changes.resources).set(name, resource);
  const had = new Set(before && searchTermsOf(before.payment));
  const terms = searchTermsOf(resource.payment).filter((term) => !had.has(term));
  (before ? changes.laterTerms : changes.firstTerms).push({ tenant: resource.tenant, key: resource.key, terms });
}

function resultOf(
  { tenant, ruling, cause }: RenderedRuling,
  resource: Resource,
  events: PublishedEvent[],
): ReportResult {
  if (events.length > 0) return { outcome: 'published', events };
  if (ruling.ignored) return ignored(ruling.ignored);
  if (ruling.facts.length > 0) return ignored(cause.silent ? SILENT : noEventIn(tenant));
  return duplicateOf(
    Object.entries(resource.events).flatMap(([key, event]) => (stemsFrom(key, ruling.reported) ? [event] : [])),
  );
}

export function keepRuling(context: PlanContext, rendered: RenderedRuling): ReportResult {
  const { tenant, ref, name, before, ruling, cause } = rendered;
  const resource: Resource = Object.assign({}, before, {
    tenant: ref.tenant,
    key: before?.key ?? context.keys.nextKey(ref.tenant),
    test: ref.test,
    payment: ruling.payment,
    events: before ? { ...before.events } : {},
    expiresAt: expiryOf(rendered),
  });
  if (ruling.erased) resource.erased = true;
  if (!cause.silent) queueEarlierEvents(context, rendered, resource);
  const events: PublishedEvent[] = [];
  for (const each of rendered.facts) {
    const event = announce(context, rendered, resource, each);
    if (event) events.push(event);
    if (each.source && !ref.test)
      tellBackend(context, tenant, ruling.payment, each.fact, each.source, event?.id ?? null);
  }
  const result = resultOf(rendered, resource, events);
  if (cause.content && result.reason) resource.ignored = { ...resource.ignored, [cause.content.type]: result.reason };
  keepResource(context, name, resource);
  return result;
}

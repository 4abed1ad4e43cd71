import type { Context } from '../../context.js';
import { groupBy } from '../../core/collections.js';
import { encodeCursor, requireCursor } from '../../core/cursor.js';
import { invalid } from '../../core/errors.js';
import { RawJson, toJson } from '../../core/json.js';
import { fillPage, PageBudget } from '../../core/page.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { passedOnData } from '../../dialects/scrub.js';
import { ignoredCodeOf } from '../../publishing/ignored-codes.js';
import { type PassedOnEvent, passedOnOfCharge } from '../../publishing/passed-on.js';
import { paymentView } from '../../publishing/payment-reads.js';
import { pixView } from '../../publishing/pix-view.js';
import type { Reader } from '../../store/driver.js';
import { eventsByKey } from '../../store/events.js';
import { pixOfCharges, type StoredPix } from '../../store/pix.js';
import {
  type AnnouncedEvent,
  findResources,
  medCasesOfCharges,
  type Resource,
  type RowRef,
} from '../../store/resources.js';
import { findMatches, matchingPix } from './matching.js';
import { addDeliveries, type DeliveryPlace, eventsOf } from './timeline-events.js';

type Parts = Pick<Context, 'store' | 'tenantCache' | 'config'>;

/** Where a page starts: at a payment, by its key, and perhaps among its deliveries. */
interface Place extends DeliveryPlace {
  tenant: number;
  resource: number;
}

/** A static code can have any number of Pix. The desk lists them all. */
const MAX_PIX = 100;
const FIRST_DELIVERY: DeliveryPlace = { event: 0, delivery: 0 };

/** A MED case has its charge's metadata, so one search can find both. The case is then listed after the charge. */
const chargesFirst = (resources: Resource[]): Resource[] =>
  resources.toSorted((a, b) => Number(a.payment.kind === 'med_case') - Number(b.payment.kind === 'med_case'));

const cursorOf = ({ tenant, resource, event, delivery }: Place): string =>
  [tenant, resource, event, delivery].map(encodeCursor).join('.');

function placeOf(cursor: string): Place {
  const [tenant = 0, resource = 0, event = 0, delivery = 0] = cursor.split('.').map((part) => requireCursor(part));
  return { tenant, resource, event, delivery };
}

/** What one entry of the timeline is about, with its events, oldest first. */
interface Subject extends RowRef {
  events: AnnouncedEvent[];
  describe(tenant: Tenant): Promise<Awaited<ReturnType<typeof describePayment | typeof describePassedOn>>>;
}

async function describePayment(reader: Reader, tenant: Tenant, resource: Resource, medCases: Resource[]) {
  const { payment, test, ignored = {}, refused = [] } = resource;
  const pix = await pixOfCharges(reader, [resource], MAX_PIX);
  return {
    kind: payment.kind,
    id: payment.state.id,
    test,
    state: new RawJson(toJson(paymentView(payment, medCases))),
    pix: pix.map((each) => pixView(each, tenant.id)),
    refused,
    ignored: Object.entries(ignored).map(([type, reason]) => ({ type, code: ignoredCodeOf(reason), reason })),
  };
}

async function describePassedOn(reader: Reader, latest: PassedOnEvent) {
  const [event] = await eventsByKey(reader, [latest]);
  const state = new RawJson(toJson((event && passedOnData(event)) ?? {}));
  return {
    kind: 'event' as const,
    id: latest.dataId ?? latest.id,
    test: latest.test,
    state,
    pix: [],
    refused: [],
    ignored: [],
  };
}

/** A held Pix is not the charge's `end_to_end_id`, but it is what the payer's receipt shows. */
const chargesOfPix = (reader: Reader, pix: StoredPix[]): Promise<Resource[]> =>
  findResources(
    reader,
    pix.flatMap(({ tenant, chargeId: id }) =>
      tenant !== null && id ? { tenant, test: false, kind: 'charge', id } : [],
    ),
  );

const nameOf = ({ tenant, key }: RowRef): string => `${tenant}:${key}`;

/** The payments that match, each once and each charge followed by its MED cases. Then the other passed-on events that match. */
async function* subjectsMatching(
  reader: Reader,
  tenant: number | undefined,
  q: string,
  pix: StoredPix[],
): AsyncGenerator<Subject> {
  const [matches, ofPix] = await Promise.all([findMatches(reader, tenant, q), chargesOfPix(reader, pix)]);
  const seen = new Set<string>();
  const isNew = (row: RowRef) => !seen.has(nameOf(row));
  for (const match of chargesFirst([...matches.payments, ...ofPix])) {
    if (!isNew(match)) continue;
    const medCases = await medCasesOfCharges(reader, [match]);
    for (const resource of [match, ...medCases].filter(isNew)) {
      const passedOn = await passedOnOfCharge(reader, resource);
      for (const row of [resource, ...passedOn]) seen.add(nameOf(row));
      const events = [...Object.values(resource.events), ...passedOn].sort((a, b) => (a.key ?? 0) - (b.key ?? 0));
      yield { ...resource, events, describe: (owner) => describePayment(reader, owner, resource, medCases) };
    }
  }
  const others = matches.passedOn.filter(isNew);
  for (const events of groupBy(others, (each) => `${each.tenant} ${each.test} ${each.dataId ?? each.id}`).values()) {
    const [first, latest] = [events[0], events.at(-1)] as [PassedOnEvent, PassedOnEvent];
    yield { ...first, events, describe: () => describePassedOn(reader, latest) };
  }
}

/**
 * All that happened to the payments that match. A payment that does not fit starts the next page. One that fills a page
 * by itself comes again on the next, with the deliveries that were left out.
 */
async function pageOfSubjects(
  { store: { reader }, tenantCache }: Parts,
  subjects: AsyncIterable<Subject>,
  budget: PageBudget,
  cursor: string | undefined,
) {
  const start = cursor ? placeOf(cursor) : undefined;
  const data = [];
  for await (const subject of subjects) {
    const at = { tenant: subject.tenant, resource: subject.key };
    const isFirst = data.length === 0;
    if (isFirst && start && (start.tenant !== at.tenant || start.resource !== at.resource)) continue;
    const [tenant, events] = await Promise.all([
      tenantCache.current(subject.tenant),
      eventsOf(reader, subject, subject.events),
    ]);
    const entry = { tenant: tenant.id, ...(await subject.describe(tenant)), events: events.map(({ view }) => view) };
    budget.reserve(entry);
    const next = await addDeliveries(reader, tenant.brand, events, budget, (isFirst && start) || FIRST_DELIVERY);
    if (!isFirst && (next || budget.isOver)) return { data, nextCursor: cursorOf({ ...at, ...FIRST_DELIVERY }) };
    data.push(entry);
    if (next) return { data, nextCursor: cursorOf({ ...at, ...next }) };
  }
  if (start && data.length === 0)
    throw invalid('cursor', 'is at a payment that no longer matches: search again without it');
  return { data, nextCursor: null };
}

export async function timeline(parts: Parts, tenant: number, q: string, cursor?: string) {
  const { reader } = parts.store;
  const subjects = subjectsMatching(reader, tenant, q, await matchingPix(reader, tenant, q));
  return pageOfSubjects(parts, subjects, new PageBudget(parts.config.limits.pageBytes), cursor);
}

/** The timeline over all tenants. Its first page also has the Pix that match and belong to no charge. */
export async function searchAllTenants(parts: Parts, q: string, cursor?: string) {
  const { reader } = parts.store;
  const found = await matchingPix(reader, undefined, q);
  const budget = new PageBudget(parts.config.limits.pageBytes);
  const unlinked = cursor ? [] : found.filter(({ tenant }) => tenant === null);
  const { items: pix } = await fillPage(budget, unlinked, (some) => some.map((each) => pixView(each, undefined)));
  return { ...(await pageOfSubjects(parts, subjectsMatching(reader, undefined, q, found), budget, cursor)), pix };
}

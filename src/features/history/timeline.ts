import type { Context } from '../../context.js';
import { encodeCursor, requireCursor } from '../../core/cursor.js';
import { invalid } from '../../core/errors.js';
import { fillPage, PageBudget } from '../../core/page.js';
import { pixView } from '../../publishing/pix-view.js';
import { matchingPix } from './matching.js';
import { type DeliveryPlace, TimelineEvents } from './timeline-events.js';
import { describerOf, type Subject, subjectsMatching } from './timeline-subjects.js';

type Parts = Pick<Context, 'store' | 'tenantCache' | 'config'>;

/** Where a page starts: at a payment, by its key, and perhaps among its deliveries. */
interface Place extends DeliveryPlace {
  tenant: number;
  resource: number;
}

const FIRST_DELIVERY: DeliveryPlace = { event: 0, delivery: 0 };
/** More would save few queries, and read too much that a page of large entries has no room for. */
const ENTRIES_PER_READ = 25;

const cursorOf = ({ tenant, resource, event, delivery }: Place): string =>
  [tenant, resource, event, delivery].map(encodeCursor).join('.');

function placeOf(cursor: string): Place {
  const [tenant = 0, resource = 0, event = 0, delivery = 0] = cursor.split('.').map((part) => requireCursor(part));
  return { tenant, resource, event, delivery };
}

/** Each subject's entry, as yet without its deliveries, and a function that adds those. */
async function* entriesOf({ store: { reader }, tenantCache }: Parts, subjects: Subject[]) {
  const tenantOf = await tenantCache.several(subjects.map(({ tenant }) => tenant));
  for (let from = 0; from < subjects.length; from += ENTRIES_PER_READ) {
    const some = subjects.slice(from, from + ENTRIES_PER_READ);
    const [describe, allEvents] = await Promise.all([
      describerOf(reader, some),
      TimelineEvents.load(reader, (tenant) => tenantOf(tenant).brand, some),
    ]);
    for (const subject of some) {
      const tenant = tenantOf(subject.tenant).id;
      const events = await allEvents.of(subject);
      yield {
        at: { tenant: subject.tenant, resource: subject.key },
        entry: { tenant, ...describe(subject, tenant), events: events.map(({ view }) => view) },
        addDeliveries: (budget: PageBudget, place: DeliveryPlace) => allEvents.addDeliveries(events, budget, place),
      };
    }
  }
}

/**
 * All that happened to the payments that match. A payment that does not fit starts the next page. One that fills a page
 * by itself comes again on the next, with the deliveries that were left out.
 */
async function pageOfSubjects(parts: Parts, subjects: Subject[], budget: PageBudget, cursor: string | undefined) {
  const start = cursor ? placeOf(cursor) : undefined;
  const first = start ? subjects.findIndex(({ tenant, key }) => tenant === start.tenant && key === start.resource) : 0;
  if (first < 0) throw invalid('cursor', 'is at a payment that no longer matches: search again without it');
  const data = [];
  for await (const { at, entry, addDeliveries } of entriesOf(parts, subjects.slice(first))) {
    const isFirst = data.length === 0;
    budget.reserve(entry);
    const next = await addDeliveries(budget, (isFirst && start) || FIRST_DELIVERY);
    if (!isFirst && (next || budget.isOver)) return { data, nextCursor: cursorOf({ ...at, ...FIRST_DELIVERY }) };
    data.push(entry);
    if (next) return { data, nextCursor: cursorOf({ ...at, ...next }) };
  }
  return { data, nextCursor: null };
}

export async function timeline(parts: Parts, tenant: number, q: string, cursor?: string) {
  const { reader } = parts.store;
  const subjects = await subjectsMatching(reader, tenant, q, await matchingPix(reader, tenant, q));
  return pageOfSubjects(parts, subjects, new PageBudget(parts.config.limits.pageBytes), cursor);
}

/** The timeline over all tenants. Its first page also has the Pix that match and belong to no charge. */
export async function searchAllTenants(parts: Parts, q: string, cursor?: string) {
  const { reader } = parts.store;
  const found = await matchingPix(reader, undefined, q);
  const budget = new PageBudget(parts.config.limits.pageBytes);
  const unlinked = cursor ? [] : found.filter(({ tenant }) => tenant === null);
  const { items: pix } = await fillPage(budget, unlinked, (some) => some.map((each) => pixView(each, undefined)));
  const subjects = await subjectsMatching(reader, undefined, q, found);
  return { ...(await pageOfSubjects(parts, subjects, budget, cursor)), pix };
}

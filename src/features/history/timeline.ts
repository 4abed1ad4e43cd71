import type { Context } from '../../context.js';
import { groupBy } from '../../core/collections.js';
import { encodeCursor, requireCursor } from '../../core/cursor.js';
import { invalid } from '../../core/errors.js';
import { RawJson, toJson } from '../../core/json.js';
import { PageBudget } from '../../core/page.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { passedOnData } from '../../dialects/scrub.js';
import { type PassedOnEvent, passedOnOfCharge, searchPassedOn } from '../../publishing/passed-on.js';
import { paymentView } from '../../publishing/payment-reads.js';
import { pixView } from '../../publishing/pix-view.js';
import type { Reader } from '../../store/driver.js';
import { eventsByKey } from '../../store/events.js';
import { findPix, pixOfCharges } from '../../store/pix.js';
import {
  type AnnouncedEvent,
  findResources,
  medCasesOfCharges,
  type Resource,
  type RowRef,
} from '../../store/resources.js';
import { searchPayments } from './filter.js';
import { addDeliveries, type DeliveryPlace, eventsOf } from './timeline-events.js';

/** Where a page starts: at a payment, by its key, and perhaps among its deliveries. */
interface Place extends DeliveryPlace {
  resource: number;
}

/** A static code can have any number of Pix. The desk lists them all. */
const MAX_PIX = 100;
const FIRST_DELIVERY: DeliveryPlace = { event: 0, delivery: 0 };

/** A MED case has its charge's metadata, so one search can find both. The case is then listed after the charge. */
const chargesFirst = (resources: Resource[]): Resource[] =>
  resources.toSorted((a, b) => Number(a.payment.kind === 'med_case') - Number(b.payment.kind === 'med_case'));

const cursorOf = ({ resource, event, delivery }: Place): string =>
  [resource, event, delivery].map(encodeCursor).join('.');

function placeOf(cursor: string): Place {
  const [resource = 0, event = 0, delivery = 0] = cursor.split('.').map((part) => requireCursor(part));
  return { resource, event, delivery };
}

/** What one entry of the timeline is about, with its events, oldest first. */
interface Subject extends RowRef {
  events: AnnouncedEvent[];
  describe(): Promise<Awaited<ReturnType<typeof describePayment | typeof describePassedOn>>>;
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
    ignored: Object.entries(ignored).map(([type, reason]) => ({ type, reason })),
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
async function chargeOfPix(reader: Reader, tenant: number, endToEndId: string): Promise<Resource[]> {
  const pix = await findPix(reader, endToEndId);
  return pix?.tenant === tenant && pix.chargeId
    ? findResources(reader, [{ tenant, test: false, kind: 'charge', id: pix.chargeId }])
    : [];
}

/** The payments that match, each once and each charge followed by its MED cases. Then the other passed-on events that match. */
async function* subjectsMatching(reader: Reader, tenant: Tenant, q: string): AsyncGenerator<Subject> {
  const found = await Promise.all([searchPayments(reader, tenant.key, q), chargeOfPix(reader, tenant.key, q)]);
  const seen = new Set<number>();
  for (const match of chargesFirst(found.flat())) {
    const medCases = await medCasesOfCharges(reader, [match]);
    for (const resource of [match, ...medCases].filter(({ key }) => !seen.has(key))) {
      const passedOn = await passedOnOfCharge(reader, resource);
      for (const { key } of [resource, ...passedOn]) seen.add(key);
      const events = [...Object.values(resource.events), ...passedOn].sort((a, b) => (a.key ?? 0) - (b.key ?? 0));
      yield { ...resource, events, describe: () => describePayment(reader, tenant, resource, medCases) };
    }
  }
  const others = (await searchPassedOn(reader, tenant.key, q)).filter(({ key }) => !seen.has(key));
  for (const events of groupBy(others, ({ test, dataId, id }) => `${test} ${dataId ?? id}`).values()) {
    const [first, latest] = [events[0], events.at(-1)] as [PassedOnEvent, PassedOnEvent];
    yield { ...first, events, describe: () => describePassedOn(reader, latest) };
  }
}

/**
 * All that happened to the payments that match. A payment that does not fit starts the next page. One that fills a page
 * by itself comes again on the next, with the deliveries that were left out.
 */
export async function timeline(
  { store: { reader }, tenantCache, config }: Pick<Context, 'store' | 'tenantCache' | 'config'>,
  tenantKey: number,
  q: string,
  cursor?: string,
) {
  const start = cursor ? placeOf(cursor) : undefined;
  const tenant = await tenantCache.current(tenantKey);
  const budget = new PageBudget(config.limits.pageBytes);
  const data = [];
  for await (const subject of subjectsMatching(reader, tenant, q)) {
    const isFirst = data.length === 0;
    if (isFirst && start && start.resource !== subject.key) continue;
    const events = await eventsOf(reader, subject, subject.events);
    const entry = { ...(await subject.describe()), events: events.map(({ view }) => view) };
    budget.reserve(entry);
    const next = await addDeliveries(reader, tenant.brand, events, budget, (isFirst && start) || FIRST_DELIVERY);
    if (!isFirst && (next || budget.isOver))
      return { data, nextCursor: cursorOf({ resource: subject.key, ...FIRST_DELIVERY }) };
    data.push(entry);
    if (next) return { data, nextCursor: cursorOf({ resource: subject.key, ...next }) };
  }
  if (start && data.length === 0)
    throw invalid('cursor', 'is at a payment that no longer matches: search again without it');
  return { data, nextCursor: null };
}

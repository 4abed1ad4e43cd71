import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { firstKeyAt, keyOfDeliveryId } from '../../core/ids.js';
import type { DeliveryStatus } from '../../core/vocabulary.js';
import { spelled } from '../../dialects/catalog.js';
import { summaryOf } from '../../payments/kinds.js';
import { searchTerm } from '../../payments/search-terms.js';
import { passedOnOfCharge, searchPassedOn } from '../../publishing/passed-on.js';
import { countsByLane } from '../../store/counters.js';
import { COUNTER_OF } from '../../store/deliveries.js';
import { type DeliveryFilter, findDeliveryKeys } from '../../store/delivery-listing.js';
import type { Reader } from '../../store/driver.js';
import { findEndpoint, testLanesOf } from '../../store/endpoints.js';
import { eventsById } from '../../store/events.js';
import { eventRefsOf, type Resource, type RowRef, resourcesById, resourcesByTerm } from '../../store/resources.js';

export interface Period {
  since?: string;
  until?: string;
}

export interface AskedFilter extends Period {
  status?: DeliveryStatus;
  eventType?: string;
  endpointId?: string;
  eventId?: string;
  resourceId?: string;
  externalId?: string;
  q?: string;
}

/** A search looks at the newest payments that match. */
const MAX_MATCHES = 100;

export const keyRangeOf = ({ since, until }: Period): { fromKey: number; beforeKey: number } => ({
  fromKey: since ? firstKeyAt(Date.parse(since)) : 0,
  beforeKey: until ? firstKeyAt(Date.parse(until) + 1) : Number.MAX_SAFE_INTEGER,
});

/** The lanes that the caller may see. Nothing stands for all. */
export const visibleLanes = async (reader: Reader, caller: Caller): Promise<number[] | undefined> =>
  caller.onlyTests ? testLanesOf(reader, caller.tenant) : undefined;

/** The payments with this id, `external_id`, `txid`, `end_to_end_id` or top-level `metadata` value. */
export async function searchPayments(reader: Reader, tenant: number, text: string): Promise<Resource[]> {
  const found = await Promise.all([
    resourcesById(reader, tenant, [text]),
    resourcesByTerm(reader, tenant, searchTerm(text), MAX_MATCHES),
  ]);
  return [...new Map(found.flat().map((resource) => [resource.key, resource])).values()];
}

/** The payments' own events, and the passed-on ones that name one of them. */
async function eventsOfPayments(reader: Reader, payments: Resource[]): Promise<RowRef[]> {
  const refs = payments.flatMap(eventRefsOf);
  for (const payment of payments) refs.push(...(await passedOnOfCharge(reader, payment)));
  return refs;
}

/** The keys of the events that every filter on events lets through. Nothing if there is no such filter. */
async function matchingEvents(
  reader: Reader,
  tenant: number,
  { eventId, resourceId, externalId, q }: AskedFilter,
): Promise<number[] | undefined> {
  const withId = (id: string) => eventsById(reader, [{ tenant, id }]);
  const matches: { key: number }[][] = [];
  if (eventId) matches.push(await withId(eventId));
  if (resourceId) {
    const passedOn = await searchPassedOn(reader, tenant, resourceId, ['dataId']);
    matches.push([
      ...(await eventsOfPayments(reader, await resourcesById(reader, tenant, [resourceId]))),
      ...passedOn.filter(({ dataId }) => dataId === resourceId),
    ]);
  }
  if (externalId) {
    const term = searchTerm(externalId);
    const found = await resourcesByTerm(reader, tenant, term, MAX_MATCHES);
    matches.push([
      ...(await eventsOfPayments(
        reader,
        found.filter(({ payment }) => searchTerm(summaryOf(payment).externalId ?? '') === term),
      )),
      ...(await searchPassedOn(reader, tenant, externalId, ['externalId'])),
    ]);
  }
  if (q) {
    const ofPayments = await eventsOfPayments(reader, await searchPayments(reader, tenant, q));
    matches.push([...(await withId(q)), ...ofPayments, ...(await searchPassedOn(reader, tenant, q))]);
  }
  const [first, ...others] = matches.map((refs) => new Set(refs.map(({ key }) => key)));
  return first && [...first].filter((key) => others.every((keys) => keys.has(key)));
}

export async function resolveFilter(
  { store: { reader }, tenantCache }: Pick<Context, 'store' | 'tenantCache'>,
  caller: Caller,
  asked: AskedFilter,
): Promise<Omit<DeliveryFilter, 'limit'>> {
  const { tenant } = caller;
  let lanes = await visibleLanes(reader, caller);
  if (asked.endpointId) {
    const endpoint = await findEndpoint(reader, tenant, asked.endpointId);
    lanes = endpoint && (!lanes || lanes.includes(endpoint.key)) ? [endpoint.key] : [];
  }
  const name = asked.eventType && spelled((await tenantCache.current(tenant)).brand, asked.eventType);
  const filter = { tenant, lanes, status: asked.status, name, ...keyRangeOf(asked) };
  const events = await matchingEvents(reader, tenant, asked);
  // An order's own id can look like a delivery's, so it is taken for one only when it finds nothing else.
  const key = asked.q && events?.length === 0 ? keyOfDeliveryId(asked.q.toLowerCase()) : undefined;
  if (key === undefined) return { ...filter, events };
  return {
    ...filter,
    events: await matchingEvents(reader, tenant, { ...asked, q: undefined }),
    fromKey: Math.max(filter.fromKey, key),
    beforeKey: Math.min(filter.beforeKey, key + 1),
  };
}

/** Asks the counters first: a search for a status that no delivery has would walk through the whole backlog. */
export async function matchingDeliveries(reader: Reader, filter: DeliveryFilter): Promise<RowRef[]> {
  const { tenant, status, lanes, events } = filter;
  if (status && !events) {
    const having = (await countsByLane(reader, tenant)).filter((counts) => counts[COUNTER_OF[status]] > 0);
    if (!having.some(({ lane }) => !lanes || lanes.includes(lane))) return [];
  }
  return findDeliveryKeys(reader, filter);
}

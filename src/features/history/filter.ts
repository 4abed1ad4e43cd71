import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { firstKeyAt, keyOfDeliveryId } from '../../core/ids.js';
import type { DeliveryStatus, EndpointMode } from '../../core/vocabulary.js';
import { spelled } from '../../dialects/catalog.js';
import { summaryOf } from '../../payments/kinds.js';
import { passedOnOfCharges } from '../../publishing/passed-on.js';
import { countsByLane } from '../../store/counters.js';
import { COUNTER_OF } from '../../store/deliveries.js';
import { type DeliveryFilter, findDeliveryKeys } from '../../store/delivery-listing.js';
import type { Reader } from '../../store/driver.js';
import { findEndpoint, testLanesOf } from '../../store/endpoints.js';
import { eventsById } from '../../store/events.js';
import { eventRefsOf, type Resource, type RowRef } from '../../store/resources.js';
import { everyExactMatch, findMatches, type MatchMode } from './matching.js';

export interface Period {
  since?: string;
  until?: string;
}

export interface AskedFilter extends Period {
  status?: DeliveryStatus;
  mode?: EndpointMode;
  endedBy?: 'exhaustion';
  eventType?: string;
  endpointId?: string;
  eventId?: string;
  resourceId?: string;
  externalId?: string;
  q?: string;
  match?: MatchMode;
}

export type ResolvedFilter = Omit<DeliveryFilter, 'limit'>;

type Viewer = Pick<Caller, 'tenant' | 'onlyTests'>;

export const keyRangeOf = ({ since, until }: Period): { fromKey: number; beforeKey: number } => ({
  fromKey: since ? firstKeyAt(Date.parse(since)) : 0,
  beforeKey: until ? firstKeyAt(Date.parse(until) + 1) : Number.MAX_SAFE_INTEGER,
});

/** The lanes that the caller may see, or undefined if it may see all. */
export const visibleLanes = async (reader: Reader, caller: Viewer): Promise<number[] | undefined> =>
  caller.onlyTests ? testLanesOf(reader, caller.tenant) : undefined;

/** The payments' own events, and the passed-on ones that name one of them. */
async function eventsOfPayments(reader: Reader, payments: Resource[]): Promise<RowRef[]> {
  return [payments.flatMap(eventRefsOf), ...(await passedOnOfCharges(reader, payments)).values()].flat();
}

/** The keys of the events that pass every filter on events, or undefined if there is no such filter. */
async function matchingEvents(
  reader: Reader,
  tenant: number,
  { eventId, resourceId, externalId, q, match }: AskedFilter,
): Promise<number[] | undefined> {
  const withId = (id: string) => eventsById(reader, [{ tenant, id }]);
  const matches: { key: number }[][] = [];
  if (eventId) matches.push(await withId(eventId));
  const matching = async (
    text: string,
    mode: MatchMode | undefined,
    passes: (ids: { id?: string; externalId?: string }) => boolean,
  ) => {
    const events: { key: number }[][] = [];
    const pages = match === 'exact' ? everyExactMatch(reader, tenant, text) : [findMatches(reader, tenant, text, mode)];
    for await (const { payments, passedOn } of pages) {
      const passing = payments.filter(({ payment }) => passes({ id: payment.state.id, ...summaryOf(payment) }));
      events.push(
        await eventsOfPayments(reader, passing),
        passedOn.filter((event) => passes({ ...event, id: event.dataId })),
      );
    }
    return events.flat();
  };
  if (resourceId) matches.push(await matching(resourceId, 'exact', ({ id }) => id === resourceId));
  if (externalId) {
    const wanted = externalId.toLowerCase();
    matches.push(await matching(externalId, 'exact', (ids) => ids.externalId?.trim().toLowerCase() === wanted));
  }
  if (q) matches.push([...(await withId(q)), ...(await matching(q, match, () => true))]);
  const [first, ...others] = matches.map((refs) => new Set(refs.map(({ key }) => key)));
  return first && [...first].filter((key) => others.every((keys) => keys.has(key)));
}

export async function resolveFilter(
  { store: { reader }, tenantCache }: Pick<Context, 'store' | 'tenantCache'>,
  caller: Viewer,
  asked: AskedFilter,
): Promise<ResolvedFilter> {
  const { tenant } = caller;
  let lanes = await visibleLanes(reader, caller);
  if (asked.endpointId) {
    const endpoint = await findEndpoint(reader, tenant, asked.endpointId);
    lanes = endpoint && (!lanes || lanes.includes(endpoint.key)) ? [endpoint.key] : [];
  }
  const name = asked.eventType && spelled((await tenantCache.current(tenant)).brand, asked.eventType);
  const onlyExhausted = asked.endedBy !== undefined;
  const status = asked.status ?? (onlyExhausted ? 'CANCELLED' : undefined);
  const filter = { tenant, lanes, status, mode: asked.mode, onlyExhausted, name, ...keyRangeOf(asked) };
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

/** The counters are read first, because a search for a status or mode that no delivery has would walk the whole history to find none. */
export async function matchingDeliveries(reader: Reader, filter: DeliveryFilter): Promise<RowRef[]> {
  const { tenant, status, mode = 'all', lanes, events } = filter;
  if ((status || mode !== 'all') && !events) {
    const statuses = status ? [COUNTER_OF[status]] : Object.values(COUNTER_OF);
    const having = (await countsByLane(reader, tenant, mode)).filter((counts) =>
      statuses.some((each) => counts[each] > 0),
    );
    if (!having.some(({ lane }) => !lanes || lanes.includes(lane))) return [];
  }
  return findDeliveryKeys(reader, filter);
}

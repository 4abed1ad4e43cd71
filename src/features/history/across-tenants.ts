import type { Context } from '../../context.js';
import { groupBy } from '../../core/collections.js';
import { invalid } from '../../core/errors.js';
import { keyOfDeliveryId } from '../../core/ids.js';
import type { DeliveryStatus } from '../../core/vocabulary.js';
import { searchTerm } from '../../payments/search-terms.js';
import {
  endpointLanes,
  lanesWithDeliveries,
  tenantsWithDelivery,
  tenantsWithEvent,
  tenantsWithKeysFrom,
} from '../../store/across-tenants.js';
import type { LaneRef } from '../../store/counters.js';
import { COUNTER_OF } from '../../store/deliveries.js';
import { describeLanes } from '../../store/delivery-listing.js';
import type { Reader } from '../../store/driver.js';
import type { RowRef } from '../../store/resources.js';
import { tenantsWithTerms } from '../../store/search.js';
import { type AskedFilter, keyRangeOf, matchingDeliveries, type ResolvedFilter, resolveFilter } from './filter.js';
import { termsToFind } from './matching.js';

// Deliveries are indexed by tenant, and one more index over all tenants would slow every report. So these listings first
// rule out the tenants that can have no match, and then ask each of the others in turn.

export interface AcrossFilter extends AskedFilter {
  tenant?: number;
  host?: string;
}

type Parts = Pick<Context, 'store' | 'tenantCache'>;

interface Candidate {
  tenant: number;
  /** None of its deliveries has a greater key. */
  lastKey: number;
  /** With the filter `host`: its lanes that go there. */
  lanes?: number[];
}

/** People paste a whole URL too. A host without a port stands for every port. */
async function lanesToHost(reader: Reader, typed: string): Promise<LaneRef[]> {
  const authority = typed.replace(/^https?:\/\//i, '');
  // Under `ftp:`, the parser keeps the ports 80 and 443, which it would drop as a scheme's own.
  const wanted = URL.parse(`ftp://${authority}`);
  if (!wanted) throw invalid('host', 'must be a host such as hooks.shop.example, with or without a port');
  const goesThere = ({ url }: { url: string | null }) => {
    const parsed = URL.parse(url ?? '');
    const port = parsed?.port || (parsed?.protocol === 'https:' ? '443' : '80');
    return parsed?.hostname === wanted.hostname && (!wanted.port || wanted.port === port);
  };
  const urlLanes = (await lanesWithDeliveries(reader, Object.values(COUNTER_OF))).filter(({ lane }) => lane < 0);
  return [...(await endpointLanes(reader)), ...(await describeLanes(reader, urlLanes))].filter(goesThere);
}

/** For each filter that an index answers over all tenants: the tenants that may pass it. */
async function tenantsPassing(
  reader: Reader,
  asked: AcrossFilter,
  statuses: DeliveryStatus[],
  all: number[],
): Promise<{ tenant: number }[][]> {
  const { endpointId, eventId, resourceId, externalId, q, match } = asked;
  const found = [];
  if (statuses.length > 0)
    found.push(
      await lanesWithDeliveries(
        reader,
        statuses.map((status) => COUNTER_OF[status]),
      ),
    );
  if (endpointId) found.push(await endpointLanes(reader, endpointId));
  if (eventId) found.push(await tenantsWithEvent(reader, eventId));
  for (const id of [resourceId, externalId])
    if (id) found.push(await tenantsWithTerms(reader, { terms: [searchTerm(id)] }));
  if (q) {
    const key = keyOfDeliveryId(q.toLowerCase());
    found.push([
      ...(await tenantsWithTerms(reader, termsToFind(q, match))),
      ...(await tenantsWithEvent(reader, q)),
      ...(key === undefined ? [] : await tenantsWithDelivery(reader, all, key)),
    ]);
  }
  return found;
}

/** The tenants that may have a match, the most recently active first. */
async function candidatesFor(reader: Reader, asked: AcrossFilter, statuses: DeliveryStatus[]): Promise<Candidate[]> {
  let candidates: Candidate[] = await tenantsWithKeysFrom(reader, keyRangeOf(asked).fromKey, asked.tenant);
  const all = candidates.map(({ tenant }) => tenant);
  for (const rows of asked.tenant === undefined ? await tenantsPassing(reader, asked, statuses, all) : []) {
    const passing = new Set(rows.map(({ tenant }) => tenant));
    candidates = candidates.filter(({ tenant }) => passing.has(tenant));
  }
  if (!asked.host) return candidates;
  const lanesOf = groupBy(await lanesToHost(reader, asked.host), ({ tenant }) => tenant);
  return candidates
    .filter(({ tenant }) => lanesOf.has(tenant))
    .map((candidate) => ({ ...candidate, lanes: lanesOf.get(candidate.tenant)?.map(({ lane }) => lane) }));
}

async function filterFor(parts: Parts, { tenant, lanes }: Candidate, asked: AskedFilter): Promise<ResolvedFilter> {
  const filter = await resolveFilter(parts, { tenant, onlyTests: false }, asked);
  return lanes ? { ...filter, lanes: lanes.filter((lane) => filter.lanes?.includes(lane) ?? true) } : filter;
}

/** The filter as it applies to each tenant that may have matching deliveries in one of these statuses. */
export async function* tenantFilters(
  parts: Parts,
  asked: AcrossFilter,
  statuses: DeliveryStatus[],
): AsyncGenerator<ResolvedFilter> {
  for (const candidate of await candidatesFor(parts.store.reader, asked, statuses))
    yield filterFor(parts, candidate, asked);
}

/** The newest deliveries of all tenants that match. */
export async function newestOfAllTenants(parts: Parts, asked: AcrossFilter, limit: number): Promise<RowRef[]> {
  const { reader } = parts.store;
  let newest: RowRef[] = [];
  for (const candidate of await candidatesFor(reader, asked, asked.status ? [asked.status] : [])) {
    // Once the list is full, only a newer delivery than its last can enter it.
    const floor = newest[limit - 1]?.key ?? 0;
    if (candidate.lastKey < floor) break;
    const filter = await filterFor(parts, candidate, asked);
    const found = await matchingDeliveries(reader, { ...filter, fromKey: Math.max(filter.fromKey, floor), limit });
    if (found.length > 0)
      newest = [...newest, ...found].sort((a, b) => b.key - a.key || b.tenant - a.tenant).slice(0, limit);
  }
  return newest;
}

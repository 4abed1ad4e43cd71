import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { present } from '../../core/collections.js';
import { HOUR_MS, isoTime, isoTimeOrNull } from '../../core/time.js';
import type { EndpointMode } from '../../core/vocabulary.js';
import { addressesOf, byLane } from '../../publishing/lane-address.js';
import {
  type Activity,
  activityBy,
  countsByLane,
  countsOfAll,
  largestBacklogs,
  nameOfLane,
  type StatusCounts,
} from '../../store/counters.js';
import type { Reader } from '../../store/driver.js';
import {
  countFailingLanes,
  type FailingScope,
  failingLanes,
  healthOfTenant,
  lastFailedDeliveries,
  standingOf,
} from '../../store/lane-health.js';
import { TRACK, tracksWithWork } from '../../store/queue.js';
import { visibleLanes } from './filter.js';

const MAX_LISTED = 100;
const MAX_FAILING_OF_TENANT = 10;

interface InMode {
  mode?: EndpointMode;
}

function statsOf(counts: StatusCounts[]) {
  const sum = (status: keyof StatusCounts) => counts.reduce((total, each) => total + each[status], 0);
  const stats = {
    PENDING: sum('pending'),
    PROCESSING: sum('processing'),
    DELIVERED: sum('delivered'),
    FAILED: sum('failed'),
    CANCELLED: sum('cancelled'),
  };
  return { ...stats, total: Object.values(stats).reduce((total, count) => total + count) };
}

function activityView(activity: Activity | undefined) {
  const { successes: delivered = 0, failures: failed = 0, durationMs = 0 } = activity ?? {};
  const attempts = delivered + failed;
  return { delivered, failed, averageDurationMs: attempts > 0 ? Math.round(durationMs / attempts) : null };
}

/** A page of the failing endpoints and `webhook_url` origins, the worst first, and how many there are in all. */
async function failingPage(reader: Reader, scope: FailingScope, offset: number, limit: number) {
  const [count, lanes] = await Promise.all([
    countFailingLanes(reader, scope),
    failingLanes(reader, scope, offset, limit),
  ]);
  const [addresses, lastFailed, standings] = await Promise.all([
    addressesOf(reader, lanes),
    lastFailedDeliveries(reader, lanes).then(byLane),
    standingOf(reader, lanes).then(byLane),
  ]);
  const rows = lanes.map(({ tenantName, failures, failingSince, ...lane }) => {
    const name = nameOfLane(lane);
    const { tenant, endpointId, url } = present(addresses.get(name), "A failing lane's tenant");
    const last = lastFailed.get(name);
    return {
      tenant,
      tenantName,
      endpointId,
      url: url ?? '',
      failures,
      failingSince: isoTime(failingSince),
      awaitingRetry: standings.get(name)?.failed ?? 0,
      deliveryId: last?.id ?? null,
      lastStatusCode: last?.statusCode ?? null,
      lastErrorCode: last?.errorCode ?? null,
    };
  });
  return { count, rows };
}

export async function tenantStats({ store: { reader } }: Pick<Context, 'store'>, caller: Caller, { mode }: InMode) {
  const [lanes, counts] = await Promise.all([visibleLanes(reader, caller), countsByLane(reader, caller.tenant, mode)]);
  return statsOf(counts.filter(({ lane }) => lanes?.includes(lane) ?? true));
}

export async function tenantOverview(
  { store: { reader }, tenantCache, clock }: Pick<Context, 'store' | 'tenantCache' | 'clock'>,
  caller: Caller,
  { hours = 24, mode: askedMode }: InMode & { hours?: number },
) {
  // A test key sees only endpoints in test mode, so all that it can count is a test.
  const mode = caller.onlyTests ? 'all' : askedMode;
  const fromHour = Math.floor(clock.now() / HOUR_MS) - hours + 1;
  const lanes = await visibleLanes(reader, caller);
  const filter = { tenant: caller.tenant, fromHour, mode: mode ?? 'live', lanes };
  const [tenant, ofHours, ofLanes, counts, health, failing] = await Promise.all([
    tenantCache.current(caller.tenant),
    activityBy(reader, 'hour', filter),
    activityBy(reader, 'lane', filter),
    countsByLane(reader, caller.tenant, mode),
    healthOfTenant(reader, caller.tenant),
    failingPage(reader, filter, 0, MAX_FAILING_OF_TENANT),
  ]);
  const byHour = new Map(ofHours.map((row) => [row.hour, row]));
  const keyed = <Row extends { lane: number }>(rows: Row[]) => new Map(rows.map((row) => [row.lane, row]));
  const [activityOf, countsOf, healthOf] = [keyed(ofLanes), keyed(counts), keyed(health)];
  return {
    series: Array.from({ length: hours }, (_, at) => ({
      at: isoTime((fromHour + at) * HOUR_MS),
      ...activityView(byHour.get(fromHour + at)),
    })),
    endpoints: [...tenant.endpoints.values()]
      .filter(({ mode }) => !caller.onlyTests || mode === 'test')
      .map(({ id, key }) => ({
        id,
        ...activityView(activityOf.get(key)),
        stats: statsOf([countsOf.get(key) ?? []].flat()),
        failingSince: isoTimeOrNull(healthOf.get(key)?.failingSince),
      })),
    failing: failing.rows.map(({ tenant: _id, tenantName: _name, ...row }) => row),
    failingCount: failing.count,
  };
}

/** The counts of all tenants, and since when the oldest due delivery has waited. */
export async function queueState(
  { store: { reader }, clock }: Pick<Context, 'store' | 'clock'>,
  mode: EndpointMode = 'all',
) {
  const [counts, tracks] = await Promise.all([countsOfAll(reader, mode), tracksWithWork(reader)]);
  const dueAt = tracks
    .filter(({ track }) => mode === 'all' || (track === TRACK.test) === (mode === 'test'))
    .reduce((earliest, track) => Math.min(earliest, track.dueAt), Infinity);
  return { stats: statsOf([counts]), oldestDueAt: dueAt <= clock.now() ? dueAt : null };
}

export async function operatorOverview(
  context: Pick<Context, 'store' | 'clock' | 'paused'>,
  { offset = 0, limit = MAX_LISTED, mode = 'all' }: InMode & { offset?: number; limit?: number },
) {
  const { reader } = context.store;
  const [{ stats, oldestDueAt }, backlog, failing] = await Promise.all([
    queueState(context, mode),
    largestBacklogs(reader, mode, MAX_LISTED),
    failingPage(reader, {}, offset, limit),
  ]);
  return {
    paused: context.paused,
    stats,
    oldestDueAt: isoTimeOrNull(oldestDueAt),
    backlog: backlog.map((row) => ({ tenant: row.id, name: row.name, stats: statsOf([row]) })),
    failingEndpoints: failing.rows.flatMap(({ endpointId, ...row }) => (endpointId ? [{ endpointId, ...row }] : [])),
    failingWebhookUrls: failing.rows.flatMap(({ endpointId, ...row }) => (endpointId ? [] : [row])),
    failingCount: failing.count,
  };
}

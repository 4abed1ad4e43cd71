import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { HOUR_MS, isoTime, isoTimeOrNull } from '../../core/time.js';
import {
  type Activity,
  activityBy,
  countsByLane,
  countsOfAll,
  failingEndpoints,
  healthOfTenant,
  largestBacklogs,
  type StatusCounts,
} from '../../store/counters.js';
import { tracksWithWork } from '../../store/queue.js';
import { visibleLanes } from './filter.js';

const MAX_LISTED = 100;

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

function activityView({ successes, failures, durationMs }: Activity = { successes: 0, failures: 0, durationMs: 0 }) {
  const attempts = successes + failures;
  return {
    delivered: successes,
    failed: failures,
    averageDurationMs: attempts > 0 ? Math.round(durationMs / attempts) : null,
  };
}

export async function tenantStats({ store: { reader } }: Pick<Context, 'store'>, caller: Caller) {
  const [lanes, counts] = await Promise.all([visibleLanes(reader, caller), countsByLane(reader, caller.tenant)]);
  return statsOf(counts.filter(({ lane }) => lanes?.includes(lane) ?? true));
}

export async function tenantOverview(
  { store: { reader }, tenantCache, clock }: Pick<Context, 'store' | 'tenantCache' | 'clock'>,
  caller: Caller,
  hours = 24,
) {
  const fromHour = Math.floor(clock.now() / HOUR_MS) - hours + 1;
  const lanes = await visibleLanes(reader, caller);
  const filter = { tenant: caller.tenant, fromHour, lanes };
  const [tenant, ofHours, ofLanes, counts, health] = await Promise.all([
    tenantCache.current(caller.tenant),
    activityBy(reader, 'hour', filter),
    activityBy(reader, 'lane', filter),
    countsByLane(reader, caller.tenant),
    healthOfTenant(reader, caller.tenant),
  ]);
  const byHour = new Map(ofHours.map((row) => [row.hour, row]));
  const byLane = <Row extends { lane: number }>(rows: Row[]) => new Map(rows.map((row) => [row.lane, row]));
  const [activityOf, countsOf, healthOf] = [byLane(ofLanes), byLane(counts), byLane(health)];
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
  };
}

/** The counts of all tenants, and since when the oldest due delivery has waited. */
export async function queueState({ store: { reader }, clock }: Pick<Context, 'store' | 'clock'>) {
  const [counts, lanes] = await Promise.all([countsOfAll(reader), tracksWithWork(reader)]);
  const dueAt = lanes.reduce((earliest, lane) => Math.min(earliest, lane.dueAt), Infinity);
  return { stats: statsOf([counts]), oldestDueAt: dueAt <= clock.now() ? dueAt : null };
}

export async function operatorOverview(context: Context) {
  const { reader } = context.store;
  const [{ stats, oldestDueAt }, backlog, failing] = await Promise.all([
    queueState(context),
    largestBacklogs(reader, MAX_LISTED),
    failingEndpoints(reader, MAX_LISTED),
  ]);
  return {
    paused: context.paused,
    stats,
    oldestDueAt: isoTimeOrNull(oldestDueAt),
    backlog: backlog.map((row) => ({ tenant: row.id, name: row.name, stats: statsOf([row]) })),
    failingEndpoints: failing.map((row) => ({ ...row, failingSince: isoTime(row.failingSince) })),
  };
}

import { getOrAdd } from '../core/collections.js';
import { type Connection, insertInto, type Reader, upsertInto, whereGiven } from './driver.js';

// Counting rows is too slow, so each transaction adds what it changed, and a job folds those changes into totals.

export interface StatusCounts {
  pending: number;
  processing: number;
  delivered: number;
  failed: number;
  cancelled: number;
}

export interface Activity {
  successes: number;
  failures: number;
  durationMs: number;
}

export interface LaneRef {
  tenant: number;
  lane: number;
}

export interface CounterChange extends LaneRef, StatusCounts, Activity {
  hour: number;
  exhausted: number;
}

export interface LaneHealth extends LaneRef {
  /** Failed attempts since the last success. */
  failures: number;
  failingSince: number | null;
  alerted: boolean;
  /** Exhausted deliveries that no alert has told of yet. */
  exhausted: number;
  exhaustedAlertAt: number;
}

type Writer = Reader & Pick<Connection, 'write'>;

const STATUSES = ['pending', 'processing', 'delivered', 'failed', 'cancelled'] as const;
const AMOUNTS = [...STATUSES, 'successes', 'failures', 'durationMs', 'exhausted'] as const;
const STATUS_SUMS = STATUSES.map((column) => `COALESCE(SUM(${column}), 0) AS ${column}`).join(', ');
const ACTIVITY_SUMS = 'SUM(successes) AS successes, SUM(failures) AS failures, SUM(duration_ms) AS duration_ms';

function addInto(table: string, keys: string, amounts: readonly string[]): string {
  const columns = amounts.map((field) => field.replace('durationMs', 'duration_ms'));
  const sums = columns.map((column) => `${column} = ${table}.${column} + excluded.${column}`);
  return `${insertInto(table, `${keys}, ${amounts.join(', ')}`)} ON CONFLICT (${keys}) DO UPDATE SET ${sums.join(', ')}`;
}

// Each connection has rows of its own, so transactions never wait for each other here.
const ADD_CHANGES = addInto('counter_changes', 'tenant, lane, hour, writer', AMOUNTS).replace(
  'r.writer',
  '{pg_backend_pid()|0}',
);
const ADD_COUNTS = addInto('counters', 'tenant, lane', STATUSES);
const ADD_ACTIVITY = addInto('activity', 'tenant, hour, lane', ['successes', 'failures', 'durationMs']);
const SAVE_HEALTH = upsertInto(
  'lane_health',
  'tenant, lane',
  'tenant, lane',
  'failures, failingSince, alerted, exhausted, exhaustedAlertAt',
);

/** Totals and unfolded changes in one statement, so that a fold between them cannot be seen. */
const countsWhere = (condition: string): string => `(
  SELECT tenant, lane, ${STATUSES.join(', ')} FROM counters WHERE ${condition} UNION ALL
  SELECT tenant, lane, ${STATUSES.join(', ')} FROM counter_changes WHERE ${condition}) c`;

export function emptyChange(tenant: number, lane: number, hour: number): CounterChange {
  return {
    tenant,
    lane,
    hour,
    pending: 0,
    processing: 0,
    delivered: 0,
    failed: 0,
    cancelled: 0,
    successes: 0,
    failures: 0,
    durationMs: 0,
    exhausted: 0,
  };
}

export function addCounterChanges(writer: Writer, changes: CounterChange[]): void {
  writer.write(ADD_CHANGES, changes);
}

function summed(changes: CounterChange[], nameOf: (change: CounterChange) => string): CounterChange[] {
  const sums = new Map<string, CounterChange>();
  for (const change of changes) {
    const sum = getOrAdd(sums, nameOf(change), () => emptyChange(change.tenant, change.lane, change.hour));
    for (const amount of AMOUNTS) sum[amount] += change[amount];
  }
  return [...sums.values()];
}

export async function hasCountersToFold(reader: Reader, alertBefore: number): Promise<boolean> {
  const rows = await reader.all(
    `SELECT 1 AS found WHERE EXISTS (SELECT 1 FROM counter_changes)
      OR EXISTS (SELECT 1 FROM lane_health WHERE exhausted > 0 AND exhausted_alert_at <= $alertBefore)`,
    { alertBefore },
  );
  return rows.length > 0;
}

/** Folds up to `limit` changes into the totals, and gives their sum for each lane. One caller at a time. */
export async function foldCounters(writer: Writer, limit: number): Promise<{ lanes: CounterChange[]; more: boolean }> {
  const changes = await writer.all<CounterChange>(
    'SELECT * FROM counter_changes LIMIT $limit {FOR UPDATE SKIP LOCKED}',
    { limit },
  );
  const lanes = summed(changes, ({ tenant, lane }) => `${tenant}:${lane}`);
  const hours = summed(changes, ({ tenant, lane, hour }) => `${tenant}:${lane}:${hour}`);
  writer.write(
    'DELETE FROM counter_changes WHERE tenant = r.tenant AND lane = r.lane AND hour = r.hour AND writer = r.writer',
    changes,
  );
  writer.write(ADD_COUNTS, lanes);
  writer.write(
    ADD_ACTIVITY,
    hours.filter(({ successes, failures }) => successes + failures > 0),
  );
  return { lanes, more: changes.length === limit };
}

export function countsByLane(reader: Reader, tenant: number): Promise<(StatusCounts & { lane: number })[]> {
  return reader.all(`SELECT lane, ${STATUS_SUMS} FROM ${countsWhere('tenant = $tenant')} GROUP BY lane`, { tenant });
}

export async function countsOfAll(reader: Reader): Promise<StatusCounts> {
  const [counts = emptyChange(0, 0, 0)] = await reader.all<StatusCounts>(
    `SELECT ${STATUS_SUMS} FROM ${countsWhere('1 = 1')}`,
  );
  return counts;
}

export function largestBacklogs(
  reader: Reader,
  limit: number,
): Promise<(StatusCounts & { id: string; name: string })[]> {
  return reader.all(
    `SELECT t.id, t.name, ${STATUS_SUMS} FROM ${countsWhere('1 = 1')} JOIN tenants t ON t.key = c.tenant
      GROUP BY t.id, t.name HAVING SUM(pending + processing + failed) > 0
      ORDER BY SUM(pending + processing + failed) DESC LIMIT $limit`,
    { limit },
  );
}

export function activityBy<Group extends 'hour' | 'lane'>(
  reader: Reader,
  group: Group,
  filter: { tenant: number; fromHour: number; lanes?: number[] },
): Promise<(Activity & Record<Group, number>)[]> {
  const select = `SELECT hour, lane, successes, failures, duration_ms FROM`;
  const where = `WHERE tenant = $tenant AND hour >= $fromHour${whereGiven([filter.lanes, 'lane IN ($lanes...)'])}`;
  return reader.all(
    `SELECT ${group}, ${ACTIVITY_SUMS} FROM (${select} activity ${where} UNION ALL ${select} counter_changes ${where}) a GROUP BY ${group}`,
    filter,
  );
}

export function deleteOldActivity(writer: Writer, tenant: number, beforeHour: number): void {
  writer.write('DELETE FROM activity WHERE tenant = r.tenant AND hour < r.beforeHour', [{ tenant, beforeHour }]);
}

export function healthOf(reader: Reader, lanes: LaneRef[]): Promise<LaneHealth[]> {
  return reader.each('SELECT * FROM lane_health WHERE tenant = r.tenant AND lane = r.lane', lanes);
}

export function healthOfTenant(reader: Reader, tenant: number): Promise<LaneHealth[]> {
  return reader.all('SELECT * FROM lane_health WHERE tenant = $tenant', { tenant });
}

export function lanesWithUntoldExhaustion(reader: Reader, alertBefore: number, limit: number): Promise<LaneHealth[]> {
  return reader.all(
    'SELECT * FROM lane_health WHERE exhausted > 0 AND exhausted_alert_at <= $alertBefore LIMIT $limit',
    {
      alertBefore,
      limit,
    },
  );
}

export function saveHealth(writer: Writer, lanes: LaneHealth[]): void {
  writer.write(SAVE_HEALTH, lanes);
}

export interface FailingEndpoint {
  tenant: string;
  endpointId: string;
  url: string;
  failingSince: number;
  failures: number;
}

export function failingEndpoints(reader: Reader, limit: number): Promise<FailingEndpoint[]> {
  return reader.all(
    `SELECT t.id AS tenant, e.id AS endpoint_id, e.url, h.failing_since, h.failures FROM lane_health h
      JOIN endpoints e ON e.tenant = h.tenant AND e.key = h.lane JOIN tenants t ON t.key = h.tenant
      WHERE h.failing_since IS NOT NULL AND e.status = 'ACTIVE' ORDER BY h.failing_since LIMIT $limit`,
    { limit },
  );
}

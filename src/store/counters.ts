import { type Expression, sql } from 'kysely';
import { getOrAdd } from '../core/collections.js';
import { HOUR_MS } from '../core/time.js';
import type { Connection, Reader, Writer } from './driver.js';
import { addInto, deleteFrom } from './sql/bulk.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer, type RowOf } from './sql/table.js';
import { activity, counterChanges, counters } from './tables/index.js';

// Counting rows is too slow, so each transaction adds what it changed, and a job folds those changes into totals.

export interface LaneRef {
  tenant: number;
  lane: number;
}

export type StatusCounts = Omit<RowOf<typeof counters>, keyof LaneRef>;
export type Activity = Omit<RowOf<typeof activity>, keyof LaneRef | 'hour'>;
export type CounterChange = Omit<RowOf<typeof counterChanges>, 'writer'>;

const STATUSES = ['pending', 'processing', 'delivered', 'failed', 'cancelled'] as const;
const OF_ATTEMPTS = ['successes', 'failures', 'durationMs', 'testSuccesses', 'testFailures', 'testDurationMs'] as const;
const AMOUNTS = [...STATUSES, ...OF_ATTEMPTS, 'exhausted'] as const;

const ADD_CHANGES = addInto(counterChanges);
const DELETE_CHANGES = deleteFrom(counterChanges, counterChanges.key);
const ADD_COUNTS = addInto(counters);
const ADD_ACTIVITY = addInto(activity);
const DELETE_ACTIVITY = deleteFrom(activity, activity.key);
const isEmpty = sql<boolean>`pending = 0 AND processing = 0 AND delivered = 0 AND failed = 0 AND cancelled = 0`;
const DELETE_COUNTS = deleteFrom(counters, counters.key);
const DELETE_HEALTH = perRow({ tenant: integer(), lane: integer() }, ({ tenant, lane }) =>
  db
    .deleteFrom('lane_health')
    .where('tenant', '=', tenant)
    .where('lane', '=', lane)
    .where('exhausted', '=', sql.lit(0)),
);

const total = (amount: Expression<number>) => sql<number>`COALESCE(SUM(${amount}), 0)`;

const totals = <Field extends string>(fields: readonly Field[]) =>
  fields.map((field) => total(sql.ref(field)).as(field));

/** Totals and unfolded changes in one statement, so that a fold between them cannot be seen. */
const COUNTS = db.selectFrom(
  db
    .selectFrom('counters')
    .select(counters.fields)
    .unionAll(db.selectFrom('counter_changes').select(counters.fields))
    .as('c'),
);
const ACTIVITY = db.selectFrom(
  db
    .selectFrom('activity')
    .select(activity.fields)
    .unionAll(db.selectFrom('counter_changes').select(activity.fields))
    .as('a'),
);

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
    testSuccesses: 0,
    testFailures: 0,
    testDurationMs: 0,
    exhausted: 0,
  };
}

export function countAttempt(
  change: CounterChange,
  attempt: { test: boolean; failed: boolean; durationMs: number },
): void {
  change[attempt.failed ? 'failures' : 'successes']++;
  change.durationMs += attempt.durationMs;
  if (!attempt.test) return;
  change[attempt.failed ? 'testFailures' : 'testSuccesses']++;
  change.testDurationMs += attempt.durationMs;
}

export function addCounterChanges(connection: Connection, changes: CounterChange[]): void {
  connection.write(
    ADD_CHANGES,
    changes.map((change) => ({ writer: connection.id, ...change })),
  );
}

function summed(changes: CounterChange[], nameOf: (change: CounterChange) => string): CounterChange[] {
  const sums = new Map<string, CounterChange>();
  for (const change of changes) {
    const sum = getOrAdd(sums, nameOf(change), () => emptyChange(change.tenant, change.lane, change.hour));
    for (const amount of AMOUNTS) sum[amount] += change[amount];
  }
  return [...sums.values()];
}

export async function hasCountersToFold(reader: Reader): Promise<boolean> {
  return (await reader.all(db.selectFrom('counter_changes').select('tenant').limit(1))).length > 0;
}

/** Folds up to `limit` changes into the totals, and gives their sum for each lane. One caller at a time. */
export async function foldCounters(writer: Writer, limit: number): Promise<{ lanes: CounterChange[]; more: boolean }> {
  const changes = await writer.all(
    db.selectFrom('counter_changes').select(counterChanges.fields).limit(limit).forUpdate().skipLocked(),
  );
  const lanes = summed(changes, ({ tenant, lane }) => `${tenant}:${lane}`);
  const hours = summed(changes, ({ tenant, lane, hour }) => `${tenant}:${lane}:${hour}`);
  writer.write(DELETE_CHANGES, changes);
  writer.write(ADD_COUNTS, lanes);
  writer.write(
    ADD_ACTIVITY,
    hours.filter(({ successes, failures }) => successes + failures > 0),
  );
  return { lanes, more: changes.length === limit };
}

export function countsByLane(reader: Reader, tenant: number): Promise<(StatusCounts & { lane: number })[]> {
  return reader.all(COUNTS.select('lane').select(totals(STATUSES)).where('tenant', '=', tenant).groupBy('lane'));
}

export async function countsOfAll(reader: Reader): Promise<StatusCounts> {
  const [counts = emptyChange(0, 0, 0)] = await reader.all(COUNTS.select(totals(STATUSES)));
  return counts;
}

export function largestBacklogs(
  reader: Reader,
  limit: number,
): Promise<(StatusCounts & { id: string; name: string })[]> {
  const backlog = total(sql`pending + processing + failed`);
  return reader.all(
    COUNTS.innerJoin('tenants as t', 't.key', 'c.tenant')
      .select(['t.id', 't.name'])
      .select(totals(STATUSES))
      .groupBy(['t.id', 't.name'])
      .having(backlog, '>', 0)
      .orderBy(backlog, 'desc')
      .orderBy('t.id')
      .limit(limit),
  );
}

export function activityBy<Group extends 'hour' | 'lane'>(
  reader: Reader,
  group: Group,
  filter: { tenant: number; fromHour: number; lanes?: number[] },
): Promise<(Activity & Record<Group, number>)[]> {
  let query = ACTIVITY.where('tenant', '=', filter.tenant).where('hour', '>=', filter.fromHour);
  if (filter.lanes) query = query.where('lane', 'in', filter.lanes);
  const column: 'hour' | 'lane' = group;
  return reader.all(query.select(column).select(totals(OF_ATTEMPTS)).groupBy(column));
}

/** Gives how many rows it deleted. */
export async function deleteOldActivity(writer: Writer, before: number, limit: number): Promise<number> {
  const rows = await writer.all(
    db
      .selectFrom('tenant_states as s')
      .crossJoin('activity as a')
      .select(['a.tenant', 'a.hour', 'a.lane'])
      .whereRef('a.tenant', '=', 's.tenant')
      .where('a.hour', '<', Math.floor(before / HOUR_MS))
      .limit(limit),
  );
  writer.write(DELETE_ACTIVITY, rows);
  return rows.length;
}

/**
 * Forgets the `webhook_url` origins that have no delivery left. A tenant's payments can name any number of them.
 * Their lanes are negative. Gives how many it forgot.
 */
export async function deleteEmptyOrigins(writer: Writer, before: number, limit: number): Promise<number> {
  const lanes = await writer.all(
    db
      .selectFrom('counters')
      .select(['tenant', 'lane'])
      .where('lane', '<', sql.lit(0))
      .where(isEmpty)
      .limit(limit)
      .forUpdate()
      .skipLocked(),
  );
  writer.write(DELETE_COUNTS, lanes);
  writer.write(DELETE_HEALTH, lanes);
  // `deleteOldActivity` takes the earlier hours, and leaves the one that retention is passing through.
  const hour = Math.floor(before / HOUR_MS);
  writer.write(
    DELETE_ACTIVITY,
    lanes.map((lane) => ({ ...lane, hour })),
  );
  return lanes.length;
}

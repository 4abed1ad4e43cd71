import { type Expression, sql } from 'kysely';
import { getOrAdd, present } from '../core/collections.js';
import { HOUR_MS } from '../core/time.js';
import type { EndpointMode } from '../core/vocabulary.js';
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

export interface LaneInMode extends LaneRef {
  test: boolean;
}

export const nameOfLane = ({ tenant, lane }: LaneRef): string => `${tenant}:${lane}`;

export type StatusCounts = Omit<RowOf<typeof counters>, keyof LaneInMode>;
export type Activity = Omit<RowOf<typeof activity>, keyof LaneInMode | 'hour'>;
export type CounterChange = Omit<RowOf<typeof counterChanges>, 'writer'>;
export type LaneChange = Omit<CounterChange, 'test' | 'hour'>;

const STATUSES = ['pending', 'processing', 'delivered', 'failed', 'cancelled'] as const;
const OF_ATTEMPTS = ['successes', 'failures', 'durationMs'] as const;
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

const inMode = (mode: EndpointMode) => (mode === 'all' ? sql<boolean>`TRUE` : sql<boolean>`test = ${mode === 'test'}`);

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

export function emptyChange({ tenant, lane, test }: LaneInMode, hour: number): CounterChange {
  return {
    tenant,
    lane,
    test,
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

export function countAttempt(change: CounterChange, attempt: { failed: boolean; durationMs: number }): void {
  change[attempt.failed ? 'failures' : 'successes']++;
  change.durationMs += attempt.durationMs;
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
    const sum = getOrAdd(sums, nameOf(change), () => emptyChange(change, change.hour));
    for (const amount of AMOUNTS) sum[amount] += change[amount];
  }
  return [...sums.values()];
}

export async function hasCountersToFold(reader: Reader): Promise<boolean> {
  return (await reader.all(db.selectFrom('counter_changes').select('tenant').limit(1))).length > 0;
}

/** Folds up to `limit` changes into the totals, and gives each lane's sum of both modes. One caller at a time. */
export async function foldCounters(writer: Writer, limit: number): Promise<{ lanes: LaneChange[]; more: boolean }> {
  const changes = await writer.all(
    db.selectFrom('counter_changes').select(counterChanges.fields).limit(limit).forUpdate().skipLocked(),
  );
  const lanes = summed(changes, nameOfLane);
  const modes = summed(changes, ({ tenant, lane, test }) => `${tenant}:${lane}:${test}`);
  const hours = summed(changes, ({ tenant, lane, test, hour }) => `${tenant}:${lane}:${test}:${hour}`);
  writer.write(DELETE_CHANGES, changes);
  writer.write(ADD_COUNTS, modes);
  writer.write(
    ADD_ACTIVITY,
    hours.filter(({ successes, failures }) => successes + failures > 0),
  );
  return { lanes, more: changes.length === limit };
}

export function countsByLane(
  reader: Reader,
  tenant: number,
  mode: EndpointMode = 'all',
): Promise<(StatusCounts & { lane: number })[]> {
  return reader.all(
    COUNTS.select('lane').select(totals(STATUSES)).where('tenant', '=', tenant).where(inMode(mode)).groupBy('lane'),
  );
}

export async function countsOfAll(reader: Reader, mode: EndpointMode): Promise<StatusCounts> {
  const [counts] = await reader.all(COUNTS.select(totals(STATUSES)).where(inMode(mode)));
  return present(counts, 'The row of a sum');
}

export function largestBacklogs(
  reader: Reader,
  mode: EndpointMode,
  limit: number,
): Promise<(StatusCounts & { id: string; name: string })[]> {
  const backlog = total(sql`pending + processing + failed`);
  return reader.all(
    COUNTS.innerJoin('tenants as t', 't.key', 'c.tenant')
      .select(['t.id', 't.name'])
      .select(totals(STATUSES))
      .where(inMode(mode))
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
  filter: { tenant: number; fromHour: number; mode: EndpointMode; lanes?: number[] },
): Promise<(Activity & Record<Group, number>)[]> {
  let query = ACTIVITY.where('tenant', '=', filter.tenant)
    .where('hour', '>=', filter.fromHour)
    .where(inMode(filter.mode));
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
      .select(['a.tenant', 'a.hour', 'a.lane', 'a.test'])
      .whereRef('a.tenant', '=', 's.tenant')
      .where('a.hour', '<', Math.floor(before / HOUR_MS))
      .limit(limit),
  );
  writer.write(DELETE_ACTIVITY, rows);
  return rows.length;
}

/**
 * Forgets the `webhook_url` origins that have no delivery left. A tenant's payments can name any number of them.
 * Their lanes are negative, and have one row each, since a test has no `webhook_url`. Gives how many it forgot.
 */
export async function deleteEmptyOrigins(writer: Writer, before: number, limit: number): Promise<number> {
  const lanes = await writer.all(
    db
      .selectFrom('counters')
      .select(['tenant', 'lane', 'test'])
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

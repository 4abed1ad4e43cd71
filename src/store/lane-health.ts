import { sql } from 'kysely';
import type { LaneRef } from './counters.js';
import type { Reader, Writer } from './driver.js';
import { selectFrom, upsertInto } from './sql/bulk.js';
import { db, unindexedFilter } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer, prefixed, type RowOf } from './sql/table.js';
import { laneHealth } from './tables/index.js';

export type LaneHealth = RowOf<typeof laneHealth>;

/** A lane's newest failed delivery is looked for among this many, since a backlog may stand in front of it. */
const RECENT_DELIVERIES = 200;

const LANE = { tenant: integer(), lane: integer() };
const SAVE = upsertInto(laneHealth);
const OF_LANE = selectFrom(laneHealth, laneHealth.key);
const ALL = db.selectFrom('lane_health').select(laneHealth.fields);
/** A `webhook_url` lane has no endpoint. */
const FAILING = db
  .selectFrom('lane_health as h')
  .leftJoin('endpoints as e', (join) => join.onRef('e.tenant', '=', 'h.tenant').onRef('e.key', '=', 'h.lane'))
  .where('h.failingSince', 'is not', null);

const STANDING = perRow(LANE, ({ tenant, lane }) => {
  const failedIn = (table: 'counters' | 'counter_changes') =>
    db
      .selectFrom(table)
      .select(sql<number>`COALESCE(SUM(failed), 0)`.as('failed'))
      .where('tenant', '=', tenant)
      .where('lane', '=', lane);
  return db
    .selectFrom('tenant_states as t')
    .leftJoin('endpoints as e', (join) => join.onRef('e.tenant', '=', 't.tenant').on('e.key', '=', lane))
    .select(['t.tenant', lane.as('lane'), 'e.urlVersion'])
    .select(sql<number>`${failedIn('counters')} + ${failedIn('counter_changes')}`.as('failed'))
    .where('t.tenant', '=', tenant);
});

const LAST_FAILED = perRow(LANE, ({ tenant, lane }) => {
  const recent = db
    .selectFrom('deliveries')
    .select(['tenant', 'lane', 'key', 'id', 'logged', 'status'])
    .where('lane', '=', lane)
    .where((eb) => unindexedFilter(eb('tenant', '=', tenant)))
    .orderBy('key', 'desc')
    .limit(RECENT_DELIVERIES);
  return db
    .selectFrom(recent.as('d'))
    .innerJoin('attempts as a', (join) =>
      join.onRef('a.tenant', '=', 'd.tenant').onRef('a.delivery', '=', 'd.key').onRef('a.position', '=', 'd.logged'),
    )
    .select(['d.tenant', 'd.lane', 'd.id', 'a.statusCode', 'a.errorCode'])
    .where('a.errorCode', 'is not', null)
    .orderBy('d.key', 'desc')
    .limit(1);
});

export function healthOf(reader: Reader, lanes: LaneRef[]): Promise<LaneHealth[]> {
  return reader.each(OF_LANE, lanes);
}

export function healthOfTenant(reader: Reader, tenant: number): Promise<LaneHealth[]> {
  return reader.all(ALL.where('tenant', '=', tenant).where('lane', '>', 0));
}

export function saveHealth(writer: Writer, lanes: LaneHealth[]): void {
  writer.write(SAVE, lanes);
}

export function lanesWithUntoldExhaustion(reader: Reader, alertBefore: number, limit: number): Promise<LaneHealth[]> {
  return reader.all(ALL.where('exhausted', '>', sql.lit(0)).where('exhaustedAlertAt', '<=', alertBefore).limit(limit));
}

/** How many of each lane's deliveries await a retry, and the version of its endpoint's URL. */
export function standingOf(reader: Reader, lanes: LaneRef[]) {
  return reader.each(STANDING, lanes);
}

/** Failing lanes whose endpoint is gone or has a new URL, and `webhook_url` origins with no failure since `unusedSince`. */
export function outdatedFailures(reader: Reader, unusedSince: number, limit: number) {
  return reader.all(
    FAILING.select([...prefixed('h', laneHealth.fields), 'e.status'])
      .where((eb) =>
        eb.or([
          eb('e.status', '<>', 'ACTIVE'),
          eb('e.urlVersion', '>', eb.ref('h.urlVersion')),
          eb('h.lane', '<', 0).and('h.lastFailureAt', '<', unusedSince),
        ]),
      )
      .limit(limit),
  );
}

export interface FailingScope {
  tenant?: number;
  lanes?: number[];
}

function failingIn({ tenant, lanes }: FailingScope) {
  let query = FAILING.where((eb) => eb('h.lane', '<', 0).or('e.status', '=', 'ACTIVE'));
  if (tenant !== undefined) query = query.where('h.tenant', '=', tenant);
  return lanes ? query.where('h.lane', 'in', lanes) : query;
}

export async function countFailingLanes(reader: Reader, scope: FailingScope): Promise<number> {
  const [row] = await reader.all(failingIn(scope).select(({ fn }) => fn.countAll<number>().as('count')));
  return row?.count ?? 0;
}

/** The one with most failures first. */
export function failingLanes(reader: Reader, scope: FailingScope, offset: number, limit: number) {
  return reader.all(
    failingIn(scope)
      .innerJoin('tenants as t', 't.key', 'h.tenant')
      .select(['h.tenant', 'h.lane', 'h.failingSince', 'h.failures', 't.name as tenantName'])
      .$narrowType<{ failingSince: number }>()
      .orderBy('h.failures', 'desc')
      .orderBy('h.tenant')
      .orderBy('h.lane')
      .limit(limit)
      .offset(offset),
  );
}

export function lastFailedDeliveries(reader: Reader, lanes: LaneRef[]) {
  return reader.each(LAST_FAILED, lanes);
}

import { sql } from 'kysely';
import type { LaneRef } from './counters.js';
import { DELIVERY_FIELDS, type Delivery } from './deliveries.js';
import type { Reader } from './driver.js';
import { DUE_DELIVERIES, type DueDelivery } from './hot/due-deliveries.js';
import { type DueLane, LANES_WITH_WORK } from './hot/lanes-with-work.js';
import { ROW_REF, type RowRef } from './resources.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer, nullable } from './sql/table.js';
import type { Transaction } from './transaction.js';

export type { DueDelivery, DueLane };

/** No lane is 0. Saying so admits the partial index `queue_by_lane`. */
const IN_LANES = db.selectFrom('queue').where('lane', '<>', sql.lit(0));

export const STILL_LEASED = perRow({ ...ROW_REF, lease: nullable(integer()) }, ({ tenant, key, lease }) =>
  db
    .selectFrom('queue')
    .select(['tenant', 'delivery as key', 'lease'])
    .where('tenant', '=', tenant)
    .where('delivery', '=', key)
    .where('lease', '=', lease)
    .$narrowType<{ lease: number }>()
    .forUpdate(),
);

const NEXT_DUE = perRow({ tenant: integer(), lane: integer() }, ({ tenant, lane }) =>
  IN_LANES.select(['tenant', 'lane', 'dueAt'])
    .where('tenant', '=', tenant)
    .where('lane', '=', lane)
    .where('lease', 'is', null)
    .orderBy('dueAt')
    .limit(1),
);

export function lockDueDeliveries(
  transaction: Transaction,
  lanes: (LaneRef & { count: number })[],
): Promise<DueDelivery[]> {
  const { now } = transaction;
  return transaction.each(
    DUE_DELIVERIES,
    lanes.map(({ tenant, lane, count }) => ({ tenant, lane, count, now })),
  );
}

/** Those of the deliveries that still carry their lease. Nobody can take them before the commit. */
export function lockStillLeased(
  transaction: Transaction,
  deliveries: Delivery[],
): Promise<(RowRef & { lease: number })[]> {
  return transaction.each(STILL_LEASED, deliveries);
}

export function nextDueTimes(reader: Reader, lanes: LaneRef[]): Promise<DueLane[]> {
  return reader.each(NEXT_DUE, lanes);
}

export function lanesWithWork(reader: Reader): Promise<DueLane[]> {
  return reader.all(LANES_WITH_WORK);
}

export function queuedInLane(
  reader: Reader,
  { tenant, lane, afterDueAt, afterKey, limit }: LaneRef & { afterDueAt: number; afterKey: number; limit: number },
): Promise<(RowRef & { dueAt: number })[]> {
  return reader.all(
    IN_LANES.select(['tenant', 'delivery as key', 'dueAt'])
      .where('tenant', '=', tenant)
      .where('lane', '=', lane)
      .where(({ eb, refTuple, tuple }) => eb(refTuple('dueAt', 'delivery'), '>', tuple(afterDueAt, afterKey)))
      .orderBy('dueAt')
      .orderBy('delivery')
      .limit(limit),
  );
}

/** Everything in flight. For the sole server of a database, at its start, these are its own dead claims. */
export function leasedDeliveries(reader: Reader): Promise<Delivery[]> {
  return reader.all(
    db
      .selectFrom('queue as q')
      .crossJoin('deliveries as d')
      .select(DELIVERY_FIELDS)
      .where('q.lease', 'is not', null)
      .whereRef('d.tenant', '=', 'q.tenant')
      .whereRef('d.key', '=', 'q.delivery'),
  );
}

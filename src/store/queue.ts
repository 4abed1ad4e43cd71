import type { LaneRef } from './counters.js';
import { DELIVERY_COLUMNS, type Delivery, WITH_QUEUE } from './deliveries.js';
import type { Reader } from './driver.js';
import type { RowRef } from './resources.js';
import type { Transaction } from './transaction.js';

const IN_LANE = 'tenant = r.tenant AND lane = r.lane AND lane <> 0';

export interface DueDelivery extends Delivery {
  eventId: string;
  body: string;
  /** Only when the delivery goes under another name than its event's main one. */
  otherBodies: string | null;
}

export interface DueLane extends LaneRef {
  dueAt: number;
}

/**
 * The oldest due deliveries of each named lane. Naming the lanes makes this a short walk along one index, however
 * many deliveries wait in other lanes. A lease's end is a due time too, so a dead server's claims come up by themselves.
 * PostgreSQL locks a row's newest version but joins what the statement first saw, so one that changed between is left out.
 */
const DUE_IN_LANE = `SELECT ${DELIVERY_COLUMNS}, e.id AS event_id, e.body,
    CASE WHEN e.name <> d.name THEN e.other_bodies END AS other_bodies
  FROM (SELECT *{, ctid AS locked} FROM queue WHERE ${IN_LANE} AND due_at <= r.now ORDER BY due_at, delivery LIMIT r.count {FOR UPDATE SKIP LOCKED}) q
  {|CROSS} JOIN deliveries d ON d.tenant = q.tenant AND d.key = q.delivery
  {|CROSS} JOIN events e ON e.tenant = d.tenant AND e.key = d.event
  {WHERE q.locked = (SELECT ctid FROM queue s WHERE s.tenant = q.tenant AND s.delivery = q.delivery)}`;

export function lockDueDeliveries(
  transaction: Transaction,
  lanes: (LaneRef & { count: number })[],
): Promise<DueDelivery[]> {
  const { now } = transaction;
  return transaction.each(
    DUE_IN_LANE,
    lanes.map(({ tenant, lane, count }) => ({ tenant, lane, count, now })),
  );
}

export const STILL_LEASED =
  'SELECT tenant, delivery AS key, lease FROM queue WHERE tenant = r.tenant AND delivery = r.key AND lease = r.lease {FOR UPDATE}';

/** Those of the deliveries that still carry their lease. Nobody can take them before the commit. */
export function lockStillLeased(
  transaction: Transaction,
  deliveries: Delivery[],
): Promise<(RowRef & { lease: number })[]> {
  return transaction.each(STILL_LEASED, deliveries);
}

export function nextDueTimes(reader: Reader, lanes: LaneRef[]): Promise<DueLane[]> {
  return reader.each(
    `SELECT tenant, lane, due_at FROM queue WHERE ${IN_LANE} AND lease IS NULL ORDER BY due_at LIMIT 1`,
    lanes,
  );
}

const FIRST_OF_NEXT_LANE = `FROM queue WHERE (tenant, lane) >= (l.tenant, l.lane + 1) AND lane <> 0 ORDER BY tenant, lane, due_at LIMIT 1`;

/** A skip scan: one step along the index for each lane, not for each delivery. */
const LANES_WITH_WORK = `WITH RECURSIVE l(tenant, lane, due_at) AS (
    SELECT CAST(0 AS bigint), CAST(0 AS bigint), CAST(0 AS bigint) UNION ALL
    SELECT q.tenant, q.lane, q.due_at FROM l,
      {LATERAL (SELECT tenant, lane, due_at ${FIRST_OF_NEXT_LANE}) q|queue q
        WHERE (q.tenant, q.delivery) = (SELECT tenant, delivery ${FIRST_OF_NEXT_LANE})})
  SELECT l.* FROM l {|CROSS} JOIN tenants t ON t.key = l.tenant WHERE t.status = 'ACTIVE'`;

/** Each lane of an active tenant that has queued deliveries, with its earliest due time. */
export function lanesWithWork(reader: Reader): Promise<DueLane[]> {
  return reader.all(LANES_WITH_WORK);
}

export function queuedInLane(
  reader: Reader,
  range: LaneRef & { afterDueAt: number; afterKey: number; limit: number },
): Promise<(RowRef & { dueAt: number })[]> {
  return reader.each(
    `SELECT tenant, delivery AS key, due_at FROM queue WHERE ${IN_LANE} AND (due_at, delivery) > (r.afterDueAt, r.afterKey)
      ORDER BY due_at, delivery LIMIT r.limit`,
    [range],
  );
}

/** Everything in flight. For the sole server of a database, at its start, these are its own dead claims. */
export function leasedDeliveries(reader: Reader): Promise<Delivery[]> {
  return reader.all(
    `SELECT ${DELIVERY_COLUMNS} FROM queue l CROSS JOIN deliveries d ${WITH_QUEUE}
      WHERE l.lease IS NOT NULL AND d.tenant = l.tenant AND d.key = l.delivery`,
  );
}

import { DELIVERY_FIELDS, type Delivery } from '../deliveries.js';
import { plainSql } from '../sql/statement.js';
import { columnName, integer } from '../sql/table.js';

export interface DueDelivery extends Delivery {
  eventId: string;
  body: string;
  /** Only when the delivery goes under another name than its event's main one. */
  otherBodies: string | null;
  /** It was taken from the newest end of its track. */
  isNewest?: boolean;
}

const COLUMNS = `${DELIVERY_FIELDS.map(columnName).join(', ')}, e.id AS event_id, e.body,
  CASE WHEN e.name <> d.name THEN e.other_bodies END AS other_bodies`;

/**
 * Locks the first due deliveries of each named track. Naming the tracks makes this a short walk along `queue_by_lane`,
 * however many deliveries wait in other tracks. That index is partial, and `lane <> 0` admits it. A lease's end is a due
 * time too, so a dead server's claims come up by themselves.
 */
const dueDeliveries = (order: 'ASC' | 'DESC') =>
  plainSql<DueDelivery>()({
    input: { tenant: integer(), lane: integer(), track: integer(), now: integer(), count: integer() },

    // PostgreSQL locks a row's newest version, but joins what the statement first saw. The last condition leaves out a
    // row that changed in between. OFFSET 0 keeps the planner from merging the tracks' look-ups into one scan.
    postgres: (rows) => `
    SELECT due.* FROM (SELECT * FROM ${rows}) AS asked(tenant, lane, track, now, count), LATERAL (
      SELECT ${COLUMNS}
      FROM (
        SELECT *, ctid AS locked FROM queue
        WHERE tenant = asked.tenant AND lane = asked.lane AND lane <> 0 AND track = asked.track AND due_at <= asked.now
        ORDER BY due_at ${order}, delivery ${order} LIMIT asked.count FOR UPDATE SKIP LOCKED
      ) q
      JOIN deliveries d ON d.tenant = q.tenant AND d.key = q.delivery
      JOIN events e ON e.tenant = d.tenant AND e.key = d.event
      WHERE q.locked = (SELECT ctid FROM queue s WHERE s.tenant = q.tenant AND s.delivery = q.delivery)
      OFFSET 0
    ) due`,

    // CROSS JOIN fixes the order of the joins. A bare LIMIT parameter would make SQLite plan the statement at each run.
    sqlite: {
      text: `
      SELECT ${COLUMNS}
      FROM (
        SELECT * FROM queue WHERE tenant = ? AND lane = ? AND lane <> 0 AND track = ? AND due_at <= ?
        ORDER BY due_at ${order}, delivery ${order} LIMIT 0 + ?
      ) q
      CROSS JOIN deliveries d ON d.tenant = q.tenant AND d.key = q.delivery
      CROSS JOIN events e ON e.tenant = d.tenant AND e.key = d.event`,
      fields: ['tenant', 'lane', 'track', 'now', 'count'],
    },
  });

export const OLDEST_DUE = dueDeliveries('ASC');
export const NEWEST_DUE = dueDeliveries('DESC');

import { sql } from 'kysely';
import { perEngine } from '../sql/query.js';

/** The options are matched as text, because damaged JSON must not fail the scan. A quote inside a value is escaped, so none can match. */
const IS_NOT_PAUSED = sql`t.status = 'ACTIVE' AND t.deliveries_paused = 0 AND (
  SELECT 1 FROM endpoints e WHERE e.tenant = l.tenant AND e.key = l.lane AND e.options LIKE '%"paused":true%'
) IS NULL`;

/**
 * Each track that has queued deliveries, with its earliest due time, unless it is suspended or paused. It is a
 * skip scan: one step along `queue_by_lane` for each track, not for each delivery. That index is partial, and
 * `lane <> 0` admits it.
 */
export const TRACKS_WITH_WORK = perEngine<{ tenant: number; lane: number; track: number; dueAt: number }>({
  postgres: sql`
    WITH RECURSIVE l(tenant, lane, track, due_at) AS (
      SELECT 0::bigint, 0::bigint, 0::bigint, 0::bigint
      UNION ALL
      SELECT q.tenant, q.lane, q.track, q.due_at FROM l, LATERAL (
        SELECT tenant, lane, track, due_at FROM queue
        WHERE (tenant, lane, track) >= (l.tenant, l.lane, l.track + 1) AND lane <> 0
        ORDER BY tenant, lane, track, due_at LIMIT 1
      ) q
    )
    SELECT l.tenant, l.lane, l.track, l.due_at FROM l JOIN tenants t ON t.key = l.tenant
    WHERE ${IS_NOT_PAUSED}`,

  // SQLite has no LATERAL, so a subquery finds the next track's first row, and the join reads it. Each unary plus drops
  // a column's affinity: without them, SQLite seeks by the tenant alone and walks that tenant's whole queue.
  sqlite: sql`
    WITH RECURSIVE l(tenant, lane, track, due_at) AS (
      SELECT 0, 0, 0, 0
      UNION ALL
      SELECT q.tenant, q.lane, q.track, q.due_at FROM l, queue q WHERE (q.tenant, q.delivery) = (
        SELECT tenant, delivery FROM queue
        WHERE (tenant, lane, track) >= (+l.tenant, +l.lane, l.track + 1) AND lane <> 0
        ORDER BY tenant, lane, track, due_at LIMIT 1
      )
    )
    SELECT l.tenant, l.lane, l.track, l.due_at FROM l CROSS JOIN tenants t ON t.key = l.tenant
    WHERE ${IS_NOT_PAUSED}`,
});

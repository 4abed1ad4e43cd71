import { sql } from 'kysely';
import type { LaneRef } from '../counters.js';
import { perEngine } from '../sql/query.js';

export interface DueLane extends LaneRef {
  dueAt: number;
}

/**
 * Each lane of an active tenant that has queued deliveries, with its earliest due time. It is a skip scan: one step along
 * `queue_by_lane` for each lane, not for each delivery. That index is partial, and `lane <> 0` admits it.
 */
export const LANES_WITH_WORK = perEngine<DueLane>({
  postgres: sql`
    WITH RECURSIVE l(tenant, lane, due_at) AS (
      SELECT 0::bigint, 0::bigint, 0::bigint
      UNION ALL
      SELECT q.tenant, q.lane, q.due_at FROM l, LATERAL (
        SELECT tenant, lane, due_at FROM queue WHERE (tenant, lane) >= (l.tenant, l.lane + 1) AND lane <> 0
        ORDER BY tenant, lane, due_at LIMIT 1
      ) q
    )
    SELECT l.tenant, l.lane, l.due_at FROM l JOIN tenants t ON t.key = l.tenant WHERE t.status = 'ACTIVE'`,

  // SQLite has no LATERAL, so a subquery finds the next lane's first row, and the join reads it.
  sqlite: sql`
    WITH RECURSIVE l(tenant, lane, due_at) AS (
      SELECT 0, 0, 0
      UNION ALL
      SELECT q.tenant, q.lane, q.due_at FROM l, queue q WHERE (q.tenant, q.delivery) = (
        SELECT tenant, delivery FROM queue WHERE (tenant, lane) >= (l.tenant, l.lane + 1) AND lane <> 0
        ORDER BY tenant, lane, due_at LIMIT 1
      )
    )
    SELECT l.tenant, l.lane, l.due_at FROM l CROSS JOIN tenants t ON t.key = l.tenant WHERE t.status = 'ACTIVE'`,
});

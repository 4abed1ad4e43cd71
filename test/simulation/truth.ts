import { sql } from 'kysely';
import { countsByLane } from '#dist/store/counters.js';

// An erasure leaves a blank row for the attempt that is in flight, so the next position of a log is not counted.
const QUERIES = {
  deliveries: `SELECT d.id, d.key, d.lane, d.event, d.status, d.name, d.test, d.logged, d.superseded_by, t.id AS tenant,
      e.id AS event_id, e.resource, COALESCE(d.url, p.url) AS url, p.status AS endpoint_status, p.events, p.mode,
      p.options, q.due_at, q.lease,
      (SELECT COUNT(*) FROM attempts a WHERE a.tenant = d.tenant AND a.delivery = d.key
        AND a.position <> d.logged + 1) AS attempt_rows,
      (SELECT MIN(status) FROM failed_deliveries s WHERE s.tenant = d.tenant AND s.delivery = d.key) AS setback,
      d.tenant AS tenant_key
    FROM deliveries d JOIN tenants t ON t.key = d.tenant LEFT JOIN events e ON e.tenant = d.tenant AND e.key = d.event
    LEFT JOIN endpoints p ON p.tenant = d.tenant AND p.key = d.lane
    LEFT JOIN queue q ON q.tenant = d.tenant AND q.delivery = d.key ORDER BY d.key`,
  events: `SELECT e.id, e.test, e.name, e.resource, e.body, t.id AS tenant
    FROM events e JOIN tenants t ON t.key = e.tenant WHERE t.id <> 'operator'`,
  endpoints: `SELECT p.id, p.url, p.options, t.id AS tenant FROM endpoints p JOIN tenants t ON t.key = p.tenant
    WHERE p.status <> 'DELETED' ORDER BY p.key`,
  charges: `SELECT r.id, r.key, r.test, r.status, r.record, t.id AS tenant
    FROM resources r JOIN tenants t ON t.key = r.tenant ORDER BY r.key`,
  pix: `SELECT p.id, p.amount, p.returned, p.status, p.reason, p.open, p.charge_id, p.payer_document, p.payer_name,
      t.id AS tenant
    FROM pix p LEFT JOIN tenants t ON t.key = p.tenant WHERE p.status <> 'unseen' ORDER BY p.key`,
  callbacks: 'SELECT body FROM callbacks',
  replayJobs: 'SELECT id, status, total, replayed, skipped FROM replay_jobs',
  tenants: "SELECT key, id FROM tenants WHERE id <> 'operator'",
};

/** The rows themselves, read past the servers and their faults. */
export async function readTruth(reader) {
  const tables = Object.entries(QUERIES).map(async ([name, text]) => [name, await reader.all(sql.raw(text))]);
  const truth = Object.fromEntries(await Promise.all(tables));
  for (const tenant of truth.tenants) {
    tenant.counts = await countsByLane(reader, tenant.key);
    tenant.testCounts = await countsByLane(reader, tenant.key, 'test');
  }
  return truth;
}

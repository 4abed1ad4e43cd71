import assert from 'node:assert/strict';
import { sql } from 'kysely';
import { countsByLane } from '../../src/store/counters.js';
import { TENANTS } from './merchants.js';
import { arrivalKey } from './receiver.js';

const STATUSES = ['PENDING', 'PROCESSING', 'DELIVERED', 'FAILED', 'CANCELLED'];

const DELIVERIES = `SELECT d.id, d.status, d.name, d.test, d.logged, d.superseded_by, t.id AS tenant, e.id AS event_id,
    COALESCE(d.url, p.url) AS url, p.status AS endpoint_status, p.events, p.mode, q.due_at, q.lease,
    (SELECT COUNT(*) FROM attempts a WHERE a.tenant = d.tenant AND a.delivery = d.key) AS attempt_rows,
    (SELECT MIN(status) FROM failed_deliveries s WHERE s.tenant = d.tenant AND s.delivery = d.key) AS setback
  FROM deliveries d JOIN tenants t ON t.key = d.tenant LEFT JOIN events e ON e.tenant = d.tenant AND e.key = d.event
  LEFT JOIN endpoints p ON p.tenant = d.tenant AND p.key = d.lane
  LEFT JOIN queue q ON q.tenant = d.tenant AND q.delivery = d.key ORDER BY d.key`;

/** The rows themselves, read past the servers and their faults. */
export async function readTruth(reader) {
  const read = (text) => reader.all(sql.raw(text));
  const [deliveries, events, endpoints, tenants, pix] = await Promise.all([
    read(DELIVERIES),
    read('SELECT e.id, e.test, t.id AS tenant FROM events e JOIN tenants t ON t.key = e.tenant'),
    read(`SELECT p.id, p.url, t.id AS tenant FROM endpoints p JOIN tenants t ON t.key = p.tenant
      WHERE p.status <> 'DELETED' ORDER BY p.key`),
    read('SELECT key, id FROM tenants'),
    read(`SELECT p.id, p.status, r.id AS charge_id FROM pix p
      LEFT JOIN resources r ON r.kind = 'charge' AND r.test = 0 AND r.record LIKE '%"txids":["' || p.txid || '"%'`),
  ]);
  for (const tenant of tenants) tenant.counts = await countsByLane(reader, tenant.key);
  return { deliveries, events, endpoints, tenants, pix };
}

function trueStats(deliveries, tenant) {
  const shown = deliveries.filter((each) => each.tenant === tenant).map((d) => (d.lease ? 'PROCESSING' : d.status));
  return Object.fromEntries(STATUSES.map((status) => [status, shown.filter((each) => each === status).length]));
}

function checkDelivery(delivery, all) {
  const { id, status, dueAt, lease, endpointStatus, events, mode, supersededBy, eventId } = delivery;
  assert(eventId, `${id} has lost its event`);
  assert.equal(dueAt !== null, status === 'PENDING' || status === 'FAILED', `${id} is ${status}, and due at ${dueAt}`);
  assert.equal(delivery.setback, ['FAILED', 'CANCELLED'].includes(status) ? status : null, `${id} is listed wrongly`);
  assert.equal(delivery.attemptRows, delivery.logged, `${id} has a wrong log`);
  if (supersededBy)
    assert.equal(all.find((other) => other.id === supersededBy)?.eventId, eventId, `${id} has lost its successor`);
  if (dueAt === null || lease || !endpointStatus) return;
  const isWanted = endpointStatus === 'ACTIVE' && events.includes(delivery.name);
  assert(isWanted && mode !== (delivery.test ? 'live' : 'test'), `${id} is stranded on an endpoint that refuses it`);
}

/** What must hold after every step, whatever has gone wrong. */
export function checkAlways({ seen, calls, receiver, violations }) {
  assert(violations.length === 0, violations.join('\n'));
  for (const [id, { tenant, test, deliveries }] of calls.events) {
    const stored = seen.events.filter((event) => event.id === id);
    assert.deepEqual(stored, [{ id, test, tenant }], `${id} was acknowledged, but is stored ${stored.length} times`);
    assert(seen.deliveries.filter(({ eventId }) => eventId === id).length >= deliveries, `${id} has lost a delivery`);
  }
  for (const id of calls.pix.keys())
    assert(
      seen.pix.some((pix) => pix.id === id),
      `The Pix ${id} is lost`,
    );
  for (const delivery of seen.deliveries) checkDelivery(delivery, seen.deliveries);

  const delivered = seen.deliveries.filter(({ status }) => status === 'DELIVERED');
  const keys = new Set(delivered.map(({ url, eventId }) => arrivalKey(new URL(url).pathname, eventId)));
  for (const key of keys) assert(receiver.accepted.has(key), `${key} is DELIVERED, but was never accepted`);
  for (const key of receiver.recorded) assert(keys.has(key), `${key} was DELIVERED, and no longer is`);
  receiver.recorded = keys;

  for (const { id, counts } of seen.tenants) {
    const sum = (status) => counts.reduce((total, lane) => total + lane[status.toLowerCase()], 0);
    const [counted, truth] = [STATUSES.map(sum), Object.values(trueStats(seen.deliveries, id))];
    assert.deepEqual(counted, truth, `The stats of ${id} are ${counted}, but its rows are ${truth}`);
  }
}

async function feedOf(calls, tenant, mode) {
  const ids = [];
  for (let search = ''; ; ) {
    const page = await calls.call('GET', `/v1/webhooks/feed${search}`, undefined, tenant, { 'x-arauto-mode': mode });
    if (page.data.length === 0) return ids.sort();
    ids.push(...page.data.map(({ id }) => id));
    search = `?after=${page.nextCursor}`;
  }
}

/** What must hold once the faults have stopped and every setback has been replayed. */
export async function checkAtEnd({ seen, calls, receiver }) {
  const arrived = new Set([...receiver.accepted.keys()].map((key) => key.split(' ')[1]));
  for (const { eventId } of seen.deliveries) assert(arrived.has(eventId), `${eventId} never reached a receiver`);
  for (const { id, status, chargeId } of seen.pix)
    assert(!chargeId || status === 'applied', `The Pix ${id} is ${status} beside its charge`);
  for (const tenant of Object.keys(TENANTS)) {
    const { total: _, ...stats } = await calls.call('GET', '/v1/webhooks/stats', undefined, tenant);
    assert.deepEqual(stats, trueStats(seen.deliveries, tenant), `The API gives ${tenant} wrong stats`);
    for (const mode of ['live', 'test']) {
      const own = seen.events.filter((event) => event.tenant === tenant && (event.test || mode === 'live'));
      assert.deepEqual(await feedOf(calls, tenant, mode), own.map(({ id }) => id).sort(), `${tenant} has a wrong feed`);
    }
  }
}

import assert from 'node:assert/strict';
import { chargeName, holdsPersonalData, SHOPS, TENANTS } from './merchants.js';
import { arrivalKey } from './receiver.js';

const STATUSES = ['PENDING', 'PROCESSING', 'DELIVERED', 'FAILED', 'CANCELLED'];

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

/** A delivery that has been in the queue since it was made holds back its payment's later ones in that lane. */
function checkOrder({ seen: { deliveries }, dequeued }) {
  for (const earlier of deliveries) {
    const { id, tenant, tenantKey, key, lane, event, resource, dueAt, options } = earlier;
    if (dueAt === null || !options?.includes('"ordered":true') || dequeued.has(`${tenantKey} ${key}`)) continue;
    const ofPayment = deliveries.filter((d) => d.tenant === tenant && d.lane === lane && d.resource === resource);
    const ahead = ofPayment.find((later) => later.key > key && later.event > event && later.logged > 0);
    assert(!ahead, `${ahead?.id} was sent out of order, before ${id} had ended`);
  }
}

function checkErasures({ seen, calls }) {
  for (const charge of seen.charges.filter((each) => calls.erasedAt.has(chargeName(each)))) {
    const events = seen.events.filter(({ tenant, resource }) => tenant === charge.tenant && resource === charge.key);
    const kept = [charge.record, ...events.map(({ body }) => body)].find(holdsPersonalData);
    assert(!kept, `${chargeName(charge)} was erased, and still has ${kept}`);
  }
  for (const { id, payerName, payerDocument } of seen.pix)
    assert(!(calls.erasedPix.has(id) && (payerName || payerDocument)), `${id} was erased, and still has its payer`);
}

function checkReplayJobs({ seen, calls }) {
  for (const id of calls.replayJobs) {
    const job = seen.replayJobs.find((each) => each.id === id);
    assert(job, `The replay job ${id} is lost`);
    const left = job.total - job.replayed - job.skipped;
    assert(job.status === 'done' ? left === 0 : left >= 0, `The replay job ${id} is ${job.status} with ${left} left`);
  }
}

/** What must hold after every step, whatever has gone wrong. */
export function checkAlways(world) {
  const { seen, payments, receiver, violations } = world;
  assert(violations.length === 0, violations.join('\n'));
  for (const [id, { tenant, test, deliveries }] of payments.events) {
    const stored = seen.events.filter((event) => event.id === id);
    assert(stored.length === 1, `${id} was acknowledged, but is stored ${stored.length} times`);
    assert(stored[0].tenant === tenant && stored[0].test === test, `${id} is stored for another tenant or mode`);
    assert(seen.deliveries.filter(({ eventId }) => eventId === id).length >= deliveries, `${id} has lost a delivery`);
  }
  for (const delivery of seen.deliveries) checkDelivery(delivery, seen.deliveries);
  checkOrder(world);
  checkErasures(world);
  checkReplayJobs(world);

  const delivered = seen.deliveries.filter(({ status }) => status === 'DELIVERED');
  const keys = new Set(delivered.map(({ url, eventId }) => arrivalKey(url.slice(SHOPS.length), eventId)));
  for (const key of keys) assert(receiver.accepted.has(key), `${key} is DELIVERED, but was never accepted`);
  for (const key of receiver.recorded) assert(keys.has(key), `${key} was DELIVERED, and no longer is`);
  receiver.recorded = keys;

  const tests = seen.deliveries.filter(({ test }) => test);
  for (const { id, counts, testCounts } of seen.tenants) {
    for (const [lanes, deliveries] of [
      [counts, seen.deliveries],
      [testCounts, tests],
    ]) {
      const sum = (status) => lanes.reduce((total, lane) => total + lane[status.toLowerCase()], 0);
      const [counted, truth] = [STATUSES.map(sum), Object.values(trueStats(deliveries, id))];
      assert.deepEqual(counted, truth, `The stats of ${id} are ${counted}, but its rows are ${truth}`);
    }
  }
}

async function feedOf(world, tenant, mode) {
  const ids = [];
  for (let query = {}; ; ) {
    const page = await world.call('readFeed', { query, tenant, headers: { 'x-arauto-mode': mode } });
    if (page.data.length === 0) return ids.sort();
    ids.push(...page.data.map(({ id }) => id));
    query = { after: page.nextCursor };
  }
}

/** What must hold once the faults have stopped and every setback has been replayed. */
export async function checkAtEnd(world) {
  const { seen, receiver } = world;
  const arrived = new Set([...receiver.accepted.keys()].map((key) => key.split(' ')[1]));
  for (const { eventId } of seen.deliveries) assert(arrived.has(eventId), `${eventId} never reached a receiver`);
  for (const tenant of Object.keys(TENANTS)) {
    const { total: _, ...stats } = await world.call('getStats', { tenant });
    assert.deepEqual(stats, trueStats(seen.deliveries, tenant), `The API gives ${tenant} wrong stats`);
    for (const mode of ['live', 'test']) {
      const own = seen.events.filter((event) => event.tenant === tenant && (event.test || mode === 'live'));
      assert.deepEqual(await feedOf(world, tenant, mode), own.map(({ id }) => id).sort(), `${tenant} has a wrong feed`);
    }
  }
}

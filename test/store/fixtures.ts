import { afterAll, beforeAll } from 'vitest';
import { addDeliveries } from '../../src/store/deliveries.js';
import { insertEvents } from '../../src/store/events.js';
import { insertTenant } from '../../src/store/tenants.js';
import { newLocation, openStore, removeLocation } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';

/** What SQL or a PostgreSQL array literal could take for more than text. */
export const ODD_TEXT = String.raw`NULL ', "{a|b}" \ \\ $1 $id r.key ? % _ -- ação 🎉 `;

/** One store for a whole suite. Each test takes a tenant of its own. */
export function suiteStore(database) {
  const suite = {
    clock: new TestClock(),
    newTenant: async (id = crypto.randomUUID()) => {
      const row = { id, name: id, brand: 'moonip', status: 'ACTIVE', sealed: 'x', createdAt: suite.clock.now() };
      return (await suite.store.write((transaction) => insertTenant(transaction, row)))?.key;
    },
    /** Runs `work` under the tenant's lock. */
    locked: (tenant, work) =>
      suite.store.write(async (transaction) => {
        await transaction.lockTenants([tenant]);
        return work(transaction);
      }),
  };
  beforeAll(async () => {
    suite.location = await newLocation(database);
    suite.store = await openStore(suite.location, suite.clock);
    suite.reader = suite.store.reader;
  });
  afterAll(() => suite.store.close().then(() => removeLocation(suite.location)));
  return suite;
}

export function addEvent(transaction, tenant, fields) {
  const key = transaction.nextKey(tenant);
  const renderings = [{ name: 'charge.paid', body: '{}' }];
  const event = {
    tenant,
    key,
    id: `evt_${key}`,
    resource: null,
    test: false,
    unsentReason: null,
    renderings,
    ...fields,
  };
  insertEvents(transaction, [event]);
  return event;
}

/** Queues a delivery of a new event. */
export function addDelivery(transaction, tenant, { lane = 1, track = 0, dueInMs = 0 } = {}) {
  const event = addEvent(transaction, tenant);
  const key = transaction.nextKey(tenant);
  const delivery = {
    ...{ tenant, key, id: `id_${key}`, event: event.key, name: 'charge.paid', test: false, lane, url: null },
    ...{ status: 'PENDING', attempts: 0, logged: 0, finishedAt: null, cancelReason: null, supersededBy: null },
    ...{ track, dueAt: transaction.now + dueInMs, owedMs: 0, lease: null, version: 1 },
  };
  addDeliveries(transaction, [delivery]);
  return delivery;
}

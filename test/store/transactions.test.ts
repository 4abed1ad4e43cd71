import { sql } from 'kysely';
import { expect, it } from 'vitest';
import { countsByLane } from '../../src/store/counters.js';
import { eventsByKey, feedEvents, insertEvents, replaceBodies } from '../../src/store/events.js';
import { tracksWithWork } from '../../src/store/queue.js';
import { tenantStates } from '../../src/store/tenants.js';
import { onBothDatabases } from '../support/programs.js';
import { addDelivery, addEvent, suiteStore } from './fixtures.js';

onBothDatabases('a transaction', (database) => {
  const suite = suiteStore(database);
  const feedOf = (tenant, reader = suite.reader) =>
    feedEvents(reader, { tenant, onlyTests: false, afterKey: 0, untilKey: Number.MAX_SAFE_INTEGER, limit: 100 });

  it('sees its own writes in order, and nobody else does before its commit', async () => {
    const tenant = await suite.newTenant();
    const changed = await suite.locked(tenant, async (transaction) => {
      const event = { ...addEvent(transaction, tenant), renderings: [{ name: 'charge.paid', body: '{"new":1}' }] };
      replaceBodies(transaction, [event]);
      expect(await eventsByKey(transaction, [event])).toEqual([event]);
      expect(await feedOf(tenant)).toEqual([]);
      return event;
    });
    expect(await eventsByKey(suite.reader, [changed])).toEqual([changed]);
  });

  it.each([
    ['its work throws', () => Promise.reject(new Error('Changed my mind')), /Changed my mind/],
    ['a read fails', (transaction) => transaction.all(sql`SELECT * FROM no_such_table`), /no_such_table/],
    [
      'a write fails at the commit',
      (transaction, event) =>
        insertEvents(transaction, [{ ...event, key: 1, renderings: [{ name: null, body: null }] }]),
      /null/i,
    ],
  ])('leaves nothing and tells nobody when %s, and the next one works', async (_, fail, message) => {
    const tenant = await suite.newTenant();
    const hints = [];
    suite.store.onHints((each) => each.some((hint) => hint.tenant === tenant) && hints.push(each));
    const failing = suite.locked(tenant, async (transaction) => {
      addDelivery(transaction, tenant);
      transaction.nextVersion(tenant);
      const [event] = await feedOf(tenant, transaction);
      await fail(transaction, event);
    });
    await expect(failing).rejects.toThrow(message);
    expect([await feedOf(tenant), await countsByLane(suite.reader, tenant), hints]).toEqual([[], [], []]);
    expect(await tracksWithWork(suite.reader)).not.toContainEqual(expect.objectContaining({ tenant }));
    expect(await tenantStates(suite.reader, [tenant])).toMatchObject([{ version: 1, lastKey: 0 }]);

    const { dueAt } = await suite.locked(tenant, (transaction) => addDelivery(transaction, tenant));
    expect(hints[0]).toEqual([
      { kind: 'due', tenant, lane: 1, track: 0, dueAt },
      { kind: 'events', tenant },
    ]);
  });

  it("has a tenant's lock alone, in whatever order tenants are named", async () => {
    const tenants = [await suite.newTenant(), await suite.newTenant()];
    const write = (_, at) =>
      suite.store.write(async (transaction) => {
        await transaction.lockTenants(at % 2 ? tenants : tenants.toReversed());
        return [transaction.nextVersion(tenants[0]), addEvent(transaction, tenants[0]).key];
      });
    const commits = (await Promise.all(Array.from({ length: 20 }, write))).sort(([a], [b]) => a - b);
    expect(commits.map(([version]) => version)).toEqual(Array.from({ length: 20 }, (_, at) => at + 2));
    expect((await feedOf(tenants[0])).map(({ key }) => key)).toEqual(commits.map(([, key]) => key));
  });

  it('gives keys that grow when the clock steps back', async () => {
    const tenant = await suite.newTenant();
    const nextKey = () => suite.locked(tenant, (transaction) => transaction.nextKey(tenant));
    const first = await nextKey();
    suite.clock.advance(-60_000);
    expect(await nextKey()).toBeGreaterThan(first);
  });
});

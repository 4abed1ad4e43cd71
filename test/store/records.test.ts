import { expect, it } from 'vitest';
import { findCredential, insertCredential, revokeKey } from '../../src/store/credentials.js';
import { endpointsOfTenants, findEndpoint, saveEndpoints } from '../../src/store/endpoints.js';
import { deleteEvents, eventsById, eventsByKey, feedBounds } from '../../src/store/events.js';
import { deleteOldIdempotencyKeys, findIdempotencyKeys, insertIdempotencyKeys } from '../../src/store/idempotency.js';
import { insertLinks, lockLinks } from '../../src/store/links.js';
import { chargesToExpire, findResources, saveResources } from '../../src/store/resources.js';
import { tenantNames, tenantsById } from '../../src/store/tenants.js';
import { onBothDatabases } from '../support/programs.js';
import { addEvent, ODD_TEXT, suiteStore } from './fixtures.js';

onBothDatabases('the store', (database) => {
  const suite = suiteStore(database);
  const write = (work) => suite.store.write(work);

  it('takes a tenant id once, and keeps its text as it is', async () => {
    const key = await suite.newTenant(ODD_TEXT);
    await suite.newTenant('another');
    expect(await suite.newTenant(ODD_TEXT)).toBeUndefined();
    expect(await tenantsById(suite.reader, [ODD_TEXT, ODD_TEXT.toLowerCase()])).toMatchObject([{ key, id: ODD_TEXT }]);
    expect(await tenantNames(suite.reader, key - 1, 9)).toMatchObject([{ key, id: ODD_TEXT }, { id: 'another' }]);
  });

  it('keeps a credential once, and lets only its tenant revoke it', async () => {
    const [tenant, other] = [await suite.newTenant(), await suite.newTenant()];
    const key = {
      hash: 'h',
      id: 'k',
      tenant,
      kind: 'live',
      canManage: false,
      last4: 'abcd',
      createdAt: 1,
      expiresAt: null,
      madeBy: null,
      label: null,
    };
    const insert = () => write((transaction) => insertCredential(transaction, key));
    const revokeAs = (caller) => write((transaction) => revokeKey(transaction, caller, 'k'));
    expect([await insert(), await insert(), await revokeAs(other)]).toEqual([true, false, undefined]);
    expect(await findCredential(suite.reader, 'h')).toEqual({ ...key, revokedAt: null, tenantStatus: 'ACTIVE' });
    await revokeAs(tenant);
    expect(await findCredential(suite.reader, 'h')).toMatchObject({ revokedAt: suite.clock.now() });
  });

  it('keeps a deleted endpoint as a tombstone', async () => {
    const tenant = await suite.newTenant();
    const endpoint = {
      ...{ key: Number.MAX_SAFE_INTEGER, tenant, id: ODD_TEXT, url: 'u', sealed: 's', events: '[]', status: 'ACTIVE' },
      ...{ mode: 'all', description: '', urlVersion: 1, adoptVersion: 0, adoptsFrom: 'all', settlement: null },
      ...{ options: null, createdAt: 1, updatedAt: 2 },
    };
    await write((transaction) => saveEndpoints(transaction, [endpoint]));
    expect(await endpointsOfTenants(suite.reader, [tenant])).toEqual([endpoint]);
    await write((transaction) => saveEndpoints(transaction, [{ ...endpoint, status: 'DELETED' }]));
    expect(await endpointsOfTenants(suite.reader, [tenant])).toEqual([]);
    expect(await findEndpoint(suite.reader, tenant, ODD_TEXT)).toMatchObject({ status: 'DELETED' });
  });

  it('keeps payments apart by tenant, mode and kind, with any character in their state', async () => {
    const [tenant, other] = [await suite.newTenant(), await suite.newTenant()];
    const ref = { tenant, test: false, kind: 'charge', id: ODD_TEXT };
    const payment = { kind: 'charge', state: { id: ODD_TEXT, status: 'pending', utm: '\0 \ud800' } };
    const resource = { tenant, test: false, key: 1, payment, events: {}, expiresAt: 500 };
    await write((transaction) => saveResources(transaction, [resource]));
    const refs = [{ ...ref, tenant: other }, { ...ref, test: true }, { ...ref, kind: 'payout' }, ref];
    expect(await findResources(suite.reader, refs)).toEqual([resource]);
    expect([await chargesToExpire(suite.reader, 499, 9), await chargesToExpire(suite.reader, 500, 9)]).toEqual([
      [],
      [{ ...ref, bytes: expect.any(Number) }],
    ]);
  });

  it('keeps the bytes of an event, finds it by id, and remembers that it was deleted', async () => {
    const [tenant, other] = [await suite.newTenant(), await suite.newTenant()];
    const renderings = [
      { name: 'new', body: `{"b": 1.0, "a": "\\u0000"} ${ODD_TEXT}` },
      { name: 'old', body: ODD_TEXT, retired: true },
    ];
    // These two ids have the same CRC-32, which is all that the index holds.
    const event = await suite.locked(tenant, (transaction) =>
      addEvent(transaction, tenant, { id: 'plumless', renderings }),
    );
    expect(await eventsByKey(suite.reader, [event, { ...event, tenant: other }])).toEqual([event]);
    const asked = [{ tenant, id: 'buckeroo' }, { tenant: other, id: 'plumless' }, event];
    expect(await eventsById(suite.reader, asked)).toMatchObject([{ key: event.key }]);
    await suite.locked(tenant, (transaction) => deleteEvents(transaction, [event]));
    expect(await feedBounds(suite.reader, tenant, event.key)).toEqual({
      floor: event.key,
      lastKey: null,
      cursorKey: null,
    });
  });

  it('deletes old idempotency keys a few at a time', async () => {
    const tenant = await suite.newTenant();
    const rows = [1, 2, 3, 4].map((createdAt) => ({
      tenant,
      test: true,
      name: ODD_TEXT + createdAt,
      hash: 'h',
      events: '[]',
      createdAt,
    }));
    await write((transaction) => insertIdempotencyKeys(transaction, rows));
    const deleteSome = () => write((transaction) => deleteOldIdempotencyKeys(transaction, 4, 2));
    expect([await deleteSome(), await deleteSome(), await deleteSome()]).toEqual([2, 1, 0]);
    expect(await findIdempotencyKeys(suite.reader, rows)).toEqual([rows[3]]);
  });

  it('gives a txid to one of several tenants that want it at once', async () => {
    const tenants = await Promise.all(Array.from({ length: 5 }, () => suite.newTenant()));
    const take = (tenant) =>
      write(async (transaction) => {
        const owner = (await lockLinks(transaction, ['ref:wanted']))[0]?.claims[0];
        if (!owner) insertLinks(transaction, [{ name: 'ref:wanted', claims: [{ tenant, id: 'ch_1', as: 'txid' }] }]);
        return owner?.tenant ?? tenant;
      });
    expect(new Set(await Promise.all(tenants.map(take))).size).toBe(1);
  });
});

import { expect, it } from 'vitest';
import { MIGRATIONS } from '../../src/store/migrations/formats.js';
import { clientOf, ok, openStore } from '../support/arauto.js';
import { locationForTest } from '../support/for-test.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { readOn } from '../support/tables.js';
import { makeFixture } from './make-fixture.js';
import { isSignedWith } from './signatures.js';
import { countRows, loadDump, recordOf, startPaused, startSendingTo } from './stored.js';

// Each format has a stored database that every later release must open. `npm run fixtures` writes the newest format's.
// Once a format is released its files never change: if this test fails, the code is wrong.

const FORMATS = [1];
/** The tables of earlier formats that have another name now. */
const RENAMED = { tenant_state: 'tenant_states', setbacks: 'failed_deliveries', terms: 'search_terms' };

async function inStore(location, read) {
  const store = await openStore(location);
  return read(store).finally(() => store.close());
}

const schemaOf = (store) =>
  readOn(store, {
    postgres: `SELECT indexdef AS part FROM pg_indexes WHERE schemaname = 'public' UNION ALL
      SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable) FROM information_schema.columns
      WHERE table_schema = 'public' ORDER BY 1`,
    sqlite: `SELECT replace(replace(sql, char(10), ''), ' ', '') AS part FROM sqlite_schema ORDER BY 1`,
  });

/** Release 1.0.0 listed tenants with equal backlogs in no set order, and the fixtures recorded the one that it chose. */
function withSortedBacklog({ status, body }) {
  const backlog = body.backlog?.toSorted((a, b) => a.tenant.localeCompare(b.tenant));
  return { status, body: backlog ? { ...body, backlog } : body };
}

onBothDatabases('a stored database', (database) => {
  if (import.meta.env.MODE === 'fixtures') it('is written anew', () => makeFixture(database, MIGRATIONS.length));

  it.each(FORMATS)("of format %i opens with every row, and with a new database's schema", async (format) => {
    const { migrations: _, txids = 0, terms = 0, counters, ...rows } = recordOf(database, format).rows;
    expect(Object.keys(rows).filter((table) => rows[table] === 0)).toEqual([]);
    const [stored, fresh] = [await loadDump(database, format), await locationForTest(database)];
    const counts = await inStore(stored, countRows);
    for (const [table, count] of Object.entries(rows)) expect(counts[RENAMED[table] ?? table], table).toBe(count);
    // A lane's test deliveries got a row of their own.
    expect(counts.counters).toBeGreaterThanOrEqual(counters);
    // Each payment's id became a search term.
    expect(counts.search_terms).toBeGreaterThanOrEqual(terms + rows.resources);
    // Format 1's txids became links, beside those of its Pix.
    expect(counts.links).toBeGreaterThanOrEqual(txids);
    expect(await inStore(stored, schemaOf)).toEqual(await inStore(fresh, schemaOf));
  });

  it.each(FORMATS)('of format %i reads back as recorded', async (format) => {
    const { now, calls } = recordOf(database, format);
    const { url } = await startPaused(await loadDump(database, format), now);
    expect(calls.length).toBeGreaterThan(50);
    for (const { path, key, tenant, status, body } of calls) {
      const answer = await clientOf(url, key)('GET', path, undefined, tenant && { 'x-arauto-tenant': tenant });
      expect(withSortedBacklog(answer), `${tenant ?? ''} ${path}`).toMatchObject(withSortedBacklog({ status, body }));
    }
  });

  it.each(FORMATS)('of format %i is searched as a new one is', async (format) => {
    const { admin } = await startPaused(await loadDump(database, format), recordOf(database, format).now);
    const found = async (q) => (await ok(admin('GET', `/admin/v1/search?q=${q}`))).data.map(({ id }) => id);
    for (const q of ['held', 'CH_HELD', 'Order-ch_held']) expect(await found(q), q).toContain('ch_held');
    expect(await found("ACAO D'AGUA 🎉")).not.toEqual([]);
  });

  it.each(FORMATS)('of format %i sends what was queued, signed with the stored secrets', async (format) => {
    const { now, secrets, calls } = recordOf(database, format);
    const receiver = await startReceiver();
    const arauto = await startSendingTo(receiver, { location: await loadDump(database, format), now });
    await ok(arauto.admin('PATCH', '/admin/v1/tenants/moonip', { status: 'ACTIVE' }));
    await arauto.advance(3_600_000);

    const deliveries = calls.filter(({ body }) => body.logs).map(({ body }) => body);
    const queued = deliveries.filter(({ status }) => !['DELIVERED', 'CANCELLED'].includes(status));
    const paths = ['/down/moneyfly', '/down/own', '/hangs/acme', '/up/moonip'];
    expect(receiver.requests.map(({ url }) => url).sort()).toEqual(paths);
    for (const request of receiver.requests) {
      const { payload } = queued.find(({ url }) => url.endsWith(request.url));
      expect(request.json).toEqual({ ...payload, ...(payload.attempt && { attempt: payload.attempt + 1 }) });
      for (const secret of secrets[request.url]) expect(isSignedWith(secret, request), request.url).toBe(true);
    }
    const { stats } = await ok(arauto.admin('GET', '/admin/v1/overview'));
    expect(stats).toMatchObject({ PENDING: 0, PROCESSING: 0, FAILED: 0, total: deliveries.length });
  });
});

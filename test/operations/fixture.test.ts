import { createPrivateKey, X509Certificate } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import { MIGRATIONS } from '../../src/store/migrations/formats.js';
import { clientOf, ok, openStore } from '../support/arauto.js';
import { locationForTest } from '../support/for-test.js';
import { onBothDatabases } from '../support/programs.js';
import { readOn } from '../support/tables.js';
import { makeFixture } from './make-fixture.js';
import { isSignedWith } from './signatures.js';
import { countRows, loadDump, recordOf, startPaused, startReading, startSendingTo, startShop } from './stored.js';

// Each format has a stored database that every later release must open. `npm run fixtures` writes the newest format's.
// Once a format is released its files never change: if this test fails, the code is wrong.

const FORMATS = MIGRATIONS.map((_, at) => at + 1);
/** The paths to which each format's database has something to send. */
const QUEUED = {
  1: '/down/moneyfly /down/own /hangs/acme /up/moonip',
  2: '/busy/options /down/adopted /down/exhausted /down/moneyfly /down/options /down/own /down/sandbox /down/sandbox /hangs/acme /up/moonip',
};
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
    const { migrations: _, txids, terms, counters, ...rows } = recordOf(database, format).rows;
    expect(Object.keys(rows).filter((table) => rows[table] === 0)).toEqual([]);
    const [stored, fresh] = [await loadDump(database, format), await locationForTest(database)];
    const counts = await inStore(stored, countRows);
    for (const [table, count] of Object.entries(rows)) expect(counts[RENAMED[table] ?? table], table).toBe(count);
    if (format === 1) {
      // A lane's test deliveries got a row of their own.
      expect(counts.counters).toBeGreaterThanOrEqual(counters);
      // Each payment's id became a search term.
      expect(counts.search_terms).toBeGreaterThanOrEqual(terms + rows.resources);
      // The txids became links, beside those of the Pix.
      expect(counts.links).toBeGreaterThanOrEqual(txids);
    } else expect(counts.counters).toBe(counters);
    expect(await inStore(stored, schemaOf)).toEqual(await inStore(fresh, schemaOf));
  });

  it.each(FORMATS)('of format %i reads back as recorded', async (format) => {
    const { now, calls } = recordOf(database, format);
    // Format 1's answers were recorded after the jobs' first turn.
    const { url } = await (format === 1 ? startPaused : startReading)(await loadDump(database, format), now);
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
    const receiver = await startShop();
    const arauto = await startSendingTo(receiver, { location: await loadDump(database, format), now });
    await ok(arauto.admin('PATCH', '/admin/v1/tenants/moonip', { status: 'ACTIVE' }));
    for (const ms of [3_600_000, 60_000, 60_000]) await arauto.advance(ms);

    const deliveries = calls.filter(({ body }) => body.logs).map(({ body }) => body);
    // An alert that was due is a new delivery.
    const alerts = receiver.requests.filter(({ url }) => url === '/up/alerts');
    const requests = receiver.requests.filter((request) => request.url !== '/token' && !alerts.includes(request));
    expect(alerts.map(({ json }) => json.type)).toEqual(format === 1 ? [] : ['delivery.exhausted']);
    expect(requests.map(({ url }) => url).sort()).toEqual(QUEUED[format].split(' '));
    for (const request of requests) {
      const payloads = deliveries
        .filter(({ url, status }) => url.endsWith(request.url) && status !== 'DELIVERED')
        .map(({ payload }) => ({ ...payload, ...(payload.attempt && { attempt: payload.attempt + 1 }) }));
      expect(payloads, request.url).toContainEqual(request.json);
      for (const secret of secrets[request.url]) expect(isSignedWith(secret, request), request.url).toBe(true);
    }
    const { stats } = await ok(arauto.admin('GET', '/admin/v1/overview'));
    const paused = deliveries.filter(({ url }) => /paused|withheld/.test(url)).length;
    expect(stats).toMatchObject({
      PENDING: paused,
      PROCESSING: 0,
      FAILED: 0,
      total: deliveries.length + alerts.length,
    });
  });

  it("of format 2 sends with an endpoint's stored credentials, and a webhook_url's password", async () => {
    const receiver = await startShop();
    const { now } = recordOf(database, 2);
    const arauto = await startSendingTo(receiver, { location: await loadDump(database, 2), now });
    const send = vi.spyOn(arauto.server.context.sender, 'send');
    await arauto.advance(3_600_000);

    const headersAt = (path) => receiver.requests.find(({ url }) => url === path).headers;
    expect(headersAt('/down/own').authorization).toBe(`Basic ${btoa('shop:password')}`);
    expect(headersAt('/token').authorization).toBe(`Basic ${btoa('gateway:secret-of-the-client')}`);
    expect(headersAt('/down/options')).toMatchObject({
      'x-api-key': 'key-of-the-shop',
      authorization: 'Bearer token-of-the-shop',
    });
    const { certificate, key } = send.mock.calls.map(([{ target }]) => target.tls).find(Boolean);
    expect(new X509Certificate(certificate).checkPrivateKey(createPrivateKey(key))).toBe(true);
  });

  it("of format 2 gives its saved answer, and takes a callback at a provider's old URL", async () => {
    const { now, repeats } = recordOf(database, 2);
    const { admin } = await startReading(await loadDump(database, 2), now);
    expect(repeats).toHaveLength(2);
    for (const { path, body, headers, answer } of repeats)
      expect(await ok(admin('POST', path, body, headers)), path).toMatchObject(answer);
  });

  it('of format 2 finishes the work that it had begun, and links the Pix that wait', async () => {
    const receiver = await startShop();
    const { now } = recordOf(database, 2);
    const { admin, advance, sql } = await startSendingTo(receiver, { location: await loadDump(database, 2), now });
    await ok(admin('PATCH', '/admin/v1/tenants/own', { deliveriesPaused: false }));
    const report = (type, data) => ok(admin('POST', '/admin/v1/events', { tenant: 'acme', type, data }));
    await report('charge.created', { id: 'ch_late', amount: 800, pix: { txid: 'early' } });
    for (const ms of [3_600_000, 60_000, 60_000]) await advance(ms);

    expect(await ok(admin('GET', '/admin/v1/pix/E8'))).toMatchObject({ status: 'applied', chargeId: 'ch_late' });
    expect((await ok(admin('GET', '/admin/v1/replays'))).data.filter(({ status }) => status !== 'done')).toEqual([]);
    const { json } = receiver.requests.find(({ url }) => url === '/up/withheld');
    expect([json.id, json.customer?.name]).toEqual(['ch_withheld', undefined]);
    for (const table of ['operator_outbox', 'withheld_events', 'replay_batches', 'adoptions'])
      expect(await sql(`SELECT * FROM ${table}`), table).toEqual([]);
  });
});

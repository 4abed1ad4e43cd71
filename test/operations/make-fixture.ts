import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { sql } from 'kysely';
import { expect } from 'vitest';
import { databasePath } from '../../src/store/sqlite/files.js';
import * as tables from '../../src/store/tables/index.js';
import { ADMIN_KEY, clientOf } from '../support/arauto.js';
import { findProgram } from '../support/programs.js';
import { fill, TRACING } from './fill-fixture.js';
import { countRows, fixtureFile, loadDump, startReading, startSendingTo, startShop } from './stored.js';

/** The columns in which no row has a value. */
async function unusedColumns({ reader }) {
  const unused = [];
  for (const { name } of Object.values(tables)) {
    const rows = await reader.all(sql`SELECT * FROM ${sql.table(name)}`);
    const isUnused = (column) => rows.every((row) => row[column] === null);
    unused.push(...(rows[0] ? Object.keys(rows[0]).filter(isUnused) : ['*']).map((column) => `${name}.${column}`));
  }
  return unused;
}

function dump({ dataDir, databaseUrl }) {
  const run = (program, ...args) => execFileSync(findProgram(program), args, { encoding: 'utf8' });
  if (dataDir) return run('sqlite3', databasePath(dataDir), '.dump');
  // Without comments, blank lines and psql's own commands.
  return run('pg_dump', '--inserts', '--no-owner', '--no-privileges', databaseUrl).replace(/^(--.*|\\.*|)\n/gm, '');
}

/** Reads all that the API shows, and gives each call with its answer. */
async function readEverything({ url }, { keys, staffKeys, provider }) {
  const calls = [];
  async function read(path, { key = ADMIN_KEY, tenant } = {}) {
    const { status, body } = await clientOf(url, key)('GET', path, undefined, tenant && { 'x-arauto-tenant': tenant });
    calls.push({ path, key, tenant, status, body: status === 200 ? body : { code: body.code } });
    return body;
  }
  for (const path of ['overview', 'providers', `providers/${provider.id}/pix`, 'keys', 'audit?limit=100', 'replays'])
    await read(`/admin/v1/${path}`);
  for (const path of ['callbacks', 'reconciliation?since=2026-01-01', 'search?q=12345678909', 'search?q=e3'])
    await read(`/admin/v1/${path}`);
  for (const { endToEndId } of (await read('/admin/v1/pix')).data) await read(`/admin/v1/pix/${endToEndId}`);
  for (const key of staffKeys) await read('/admin/v1/me', { key });
  for (const key of keys) await read('/v1/webhooks/stats', { key });
  for (const q of ['ch_pix', 'order-ch_held', 'ch_erased', 'po_1'])
    await read(`/admin/v1/tenants/acme/timeline?q=${q}`);
  for (const path of ['charges/ch_pix', 'charges/ch_held', 'charges/ch_accepted', 'payouts/po_1'])
    await read(`/v1/${path}`, { tenant: 'acme' });
  await read('/v1/med/cases', { key: keys.find((key) => key.includes('_test_')) });
  for (const { id: tenant } of [...(await read('/admin/v1/tenants')).data, { id: 'operator' }]) {
    await read(`/admin/v1/tenants/${tenant}/keys`);
    for (const path of ['endpoints', 'feed', 'stats', 'overview', 'overview?mode=test', 'replays'])
      await read(`/v1/webhooks/${path}`, { tenant });
    const { data = [] } = await read('/v1/webhooks/deliveries?limit=100', { tenant });
    for (const { id } of data) await read(`/v1/webhooks/deliveries/${id}`, { tenant });
  }
  return calls;
}

/** Writes a dump of a database with rows of every kind, and a record of what it holds: a head, and a line a call. */
export async function makeFixture(database, format) {
  const receiver = await startShop((response, { url }) => {
    // Or no attempt would have a duration.
    arauto.server.context.clock.advance(1);
    if (url.startsWith('/busy')) response.writeHead(429, { 'retry-after': '600' }).end();
    else if (!url.startsWith('/hangs')) response.writeHead(url.startsWith('/up') ? 200 : 500).end('Olá');
  });
  const arauto = await startSendingTo(receiver, { database, now: Date.UTC(2026, 0, 1), tracing: TRACING });
  const filled = await fill(arauto, receiver);
  const { store, clock } = arauto.server.context;
  const unused = await unusedColumns(store);
  const head = { now: clock.now(), rows: await countRows(store), secrets: filled.secrets, repeats: filled.repeats };
  writeFileSync(fixtureFile(database, format, 'sql'), dump(arauto.location));
  receiver.close();
  expect(unused, 'Give these a value in fill-fixture.ts').toEqual([]);

  const calls = await readEverything(await startReading(await loadDump(database, format), head.now), filled);
  const lines = [head, ...calls].map((line) => `${JSON.stringify(line)}\n`);
  writeFileSync(fixtureFile(database, format, 'jsonl'), lines.join(''));
}

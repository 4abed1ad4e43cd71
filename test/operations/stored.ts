import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import Database from 'better-sqlite3';
import { sql } from 'kysely';
import { parseTarget } from '../../src/outbound/target.js';
import { databasePath } from '../../src/store/sqlite/files.js';
import { TestClock } from '../support/clock.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { query } from '../support/postgres-server.js';
import { startReceiver } from '../support/receiver.js';
import { tablesOf } from '../support/tables.js';

export const CONFIG = {
  brands: {
    acme: { dialect: 'moonip', name: 'Acme', retryDelaysSeconds: [5] },
    own: { dialect: fileURLToPath(new URL('fixtures/dialect.js', import.meta.url)) },
  },
  eventTypes: { 'invoice.issued': 'An invoice was issued' },
};

export const fixtureFile = (database, format, extension) =>
  new URL(`fixtures/format-${format}.${database}.${extension}`, import.meta.url);

/** What a fixture holds: its time, row counts and secrets, and calls with their answers. */
export function recordOf(database, format) {
  const lines = readFileSync(fixtureFile(database, format, 'jsonl'), 'utf8').trim();
  const [head, ...calls] = lines.split('\n').map((line) => JSON.parse(line));
  return { ...head, calls };
}

/** A new database that holds what the dump does. */
export async function loadDump(database, format) {
  const dump = readFileSync(fixtureFile(database, format, 'sql'), 'utf8');
  const location = await locationForTest(database);
  if (location.dataDir) new Database(databasePath(location.dataDir)).exec(dump).close();
  else await query(location.databaseUrl, dump);
  return location;
}

export async function countRows(store) {
  const counts = {};
  for (const table of await tablesOf(store))
    counts[table] = (await store.reader.all(sql`SELECT COUNT(*) AS count FROM ${sql.table(table)}`))[0].count;
  return counts;
}

/** A receiver that is also the shop's token server. */
export const startShop = (answer = (response) => response.end()) =>
  startReceiver((response, request) =>
    request.url === '/token' ? response.end('{"access_token":"token-of-the-shop"}') : answer(response, request),
  );

/** A stored URL cannot name a port that is free today, so whatever the server sends is turned to the receiver. */
export async function startSendingTo(receiver, { now, ...options }) {
  const arauto = await startForTest({ config: CONFIG, clock: new TestClock(now), ...options });
  const { sender } = arauto.server.context;
  const exchange = sender.exchange.bind(sender);
  const { origin, secure, host, port } = parseTarget(receiver.url);
  sender.exchange = (post, limit) =>
    exchange({ ...post, target: { ...post.target, origin, secure, host, port } }, limit);
  return arauto;
}

/** A server that sends nothing and expires nothing. */
export async function startPaused(location, now) {
  const arauto = await startForTest({ location, config: CONFIG, clock: new TestClock(now), paused: true });
  await arauto.idle();
  return arauto;
}

/** A server that runs no job either, so that it shows unfinished work as it was stored. */
export const startReading = (location, now) =>
  startForTest({ location, config: CONFIG, clock: new TestClock(now), paused: true, role: 'api' });

import { closeSync, openSync, writeSync } from 'node:fs';
import Database from 'better-sqlite3';
import pg from 'pg';
import { expect, it, onTestFinished, vi } from 'vitest';
import { StoreUnavailable } from '../../src/core/errors.js';
import { databasePath } from '../../src/store/sqlite/files.js';
import { TestClock } from '../support/clock.js';
import { startForTest } from '../support/for-test.js';
import { query } from '../support/postgres-server.js';
import { describeWith, onBothDatabases, POSTGRES } from '../support/programs.js';

async function start(database) {
  const clock = new TestClock();
  const arauto = await startForTest({ database, clock });
  const readiness = async () => {
    const { status, body } = await arauto.admin('GET', '/readyz');
    return `${status} ${body.message ?? body.status}`;
  };
  expect(await readiness()).toBe('200 ok');
  await arauto.advance(500);
  return { arauto, clock, readiness };
}

/** Asks, and lets `patienceMs` pass once the server has begun to wait. */
async function afterPatience(clock, patienceMs, ask) {
  const timers = vi.spyOn(clock, 'after');
  const answer = ask();
  await vi.waitUntil(() => timers.mock.calls.some(([ms]) => ms === patienceMs), { timeout: 30_000, interval: 5 });
  timers.mockRestore();
  clock.advance(patienceMs);
  return answer;
}

onBothDatabases('/readyz', (database) => {
  it('says that the disk is full while commits have just found it so', async () => {
    const { arauto, readiness } = await start(database);
    const full = Object.assign(new Error('the disk is full'), {
      code: database === 'sqlite' ? 'SQLITE_FULL' : '53100',
    });
    await arauto.server.context.store.write(() => Promise.reject(new StoreUnavailable(full))).catch(() => {});
    expect(await readiness()).toMatch(/^503 .*the disk is full/);
    await arauto.advance(5000);
    expect(await readiness()).toBe('200 ok');
  });
});

it("/readyz names the damage when SQLite's pages are overwritten", async () => {
  const { arauto, readiness } = await start('sqlite');
  const path = databasePath(arauto.location.dataDir);
  const database = new Database(path);
  database.pragma('wal_checkpoint(TRUNCATE)');
  const page = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'attempts'").pluck().get();
  const index = database
    .prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'sqlite_autoindex_attempts_1'")
    .pluck()
    .get();
  const file = openSync(path, 'r+');
  for (const number of [page, index]) writeSync(file, Buffer.alloc(4096, 0xff), 0, 4096, (number - 1) * 4096);
  database.close();
  closeSync(file);
  expect(await readiness()).toMatch(/^503 .*malformed/);
});

describeWith(POSTGRES, 'on PostgreSQL', () => {
  it('/readyz and /metrics answer in time while a table is locked', async () => {
    const { arauto, clock, readiness } = await start('postgres');
    const client = new pg.Client(arauto.location.databaseUrl);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query('BEGIN; LOCK TABLE queue');
    expect(await afterPatience(clock, 1500, readiness)).toMatch(/^503 .*no commit finished/);
    expect((await afterPatience(clock, 1000, () => arauto.admin('GET', '/metrics'))).text).toContain(
      'arauto_reports_total',
    );
    await client.query('COMMIT');
    expect(await readiness()).toBe('200 ok');
  });

  it('/readyz says when a newer release has migrated the database past this one', async () => {
    const { arauto, readiness } = await start('postgres');
    await query(arauto.location.databaseUrl, 'INSERT INTO migrations VALUES (999, 999)');
    expect(await readiness()).toMatch(/^503 .*needs a newer release/);
  });
});

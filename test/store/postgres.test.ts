import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import pg from 'pg';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { openDriver } from '../../src/store/store.js';
import { openStore } from '../support/arauto.js';
import { locationForTest } from '../support/for-test.js';
import { freePort } from '../support/free-port.js';
import { until } from '../support/load.js';
import { createDatabase, query, startPostgres, unprivilegedFolder } from '../support/postgres-server.js';
import { describeWith, POSTGRES } from '../support/programs.js';

const WAITING = "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

/** Holds a table's lock until the function that it gives is called. */
async function lockTable(url, table) {
  const client = new pg.Client(url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`CREATE TABLE ${table} (id bigint)`);
  await client.query(`BEGIN; LOCK TABLE ${table}`);
  return () => client.query('COMMIT');
}

describeWith(POSTGRES, 'a statement that waits for a lock', () => {
  async function blocked() {
    const location = await locationForTest('postgres');
    const unlock = await lockTable(location.databaseUrl, 'locked');
    // A connection's time limit is not on the passed-in clock.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    const driver = await openDriver(location);
    onTestFinished(() => driver.close());
    const waiting = (count) => until(async () => (await query(location.databaseUrl, WAITING)).length === count);
    return { driver, unlock, waiting };
  }

  it('is cancelled at the server when it is given up, and holds up no look-up meanwhile', async () => {
    const { driver, waiting } = await blocked();
    const reads = Promise.allSettled([1, 2, 3, 4].map(() => driver.reader.all(sql`SELECT id FROM locked`)));
    expect(await waiting(4)).toBe(true);
    expect(await driver.quickReader.all(sql`SELECT 1 AS one`)).toEqual([{ one: 1 }]);
    vi.advanceTimersByTime(15_000);
    expect((await reads).map(({ reason }) => reason.code)).toEqual(Array(4).fill('STORE_UNAVAILABLE'));
    expect(await waiting(0)).toBe(true);
  });

  it('has no time limit in a migration', async () => {
    const { driver, unlock, waiting } = await blocked();
    const connection = await driver.begin({ maintenance: true });
    const reading = connection.all(sql`SELECT current_setting('lock_timeout') AS wait, count(*) AS rows FROM locked`);
    expect(await waiting(1)).toBe(true);
    vi.advanceTimersByTime(3_600_000);
    await unlock();
    expect(await reading).toEqual([{ wait: '0', rows: 0 }]);
    await connection.commit();
  });
});

describeWith(POSTGRES, 'a PostgreSQL with a self-signed certificate', () => {
  let postgres;
  let certificate;
  beforeAll(async () => {
    const { folder, options } = unprivilegedFolder('certificate');
    const request =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=db.example -keyout key -out crt';
    execFileSync('openssl', request.split(' '), { ...options, stdio: 'ignore' });
    certificate = join(folder, 'crt');
    postgres = await startPostgres({
      ssl: 'on',
      ssl_cert_file: certificate,
      ssl_key_file: join(folder, 'key'),
      fsync: 'off',
    });
    return () => rmSync(folder, { recursive: true });
  });
  afterAll(() => postgres.stop());

  async function usesTls(databaseUrl) {
    const driver = await openDriver({ databaseUrl });
    const reading = driver.reader.all(sql`SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()`);
    return reading
      .then(
        ([{ ssl }]) => ssl,
        ({ cause }) => cause.message,
      )
      .finally(() => driver.close());
  }

  it.each([
    ['', true],
    ['sslmode=disable', false],
    ['sslmode=allow', false],
    ['sslmode=require', true],
    ['sslmode=verify-full', expect.stringMatching(/self.signed certificate.*sslrootcert/)],
    ['sslmode=verify-ca&sslrootcert=FILE', true],
    ['sslmode=verify-full&sslrootcert=FILE', expect.stringContaining('does not match')],
    ['sslmode=verify-full&sslrootcert=FILE&host=db.example&hostaddr=127.0.0.1', true],
    ['sslmode=require&ssl_min_protocol_version=tlsv1.3', true],
    ['sslmode=require&ssl_max_protocol_version=TLSv1.1', expect.stringMatching(/protocol/)],
  ])('with "%s" gives what psql does', async (parameters, result) => {
    expect(await usesTls(`${postgres.url}?${parameters.replace('FILE', certificate)}`)).toEqual(result);
  });

  it('is used under channel_binding=require only with TLS and a SCRAM password', async () => {
    const methods = { bound: 'scram-sha-256', plain: 'password' };
    const rules = Object.entries(methods).map(([user, method]) => `host all ${user} 127.0.0.1/32 ${method}\n`);
    await query(postgres.url, "CREATE USER bound PASSWORD 'p'; CREATE USER plain PASSWORD 'p'");
    writeFileSync(join(postgres.folder, 'data/pg_hba.conf'), `${rules.join('')}host all all 127.0.0.1/32 trust\n`);
    await postgres.halt('fast');
    await postgres.start();
    const as = (user, more = '') =>
      usesTls(`${postgres.url.replace('arauto@', `${user}:p@`)}?channel_binding=require${more}`);
    expect(await as('bound')).toBe(true);
    await expect(as('bound', 'd')).rejects.toThrow('channel_binding that is none of');
    for (const refused of [await as('bound', '&sslmode=disable'), await as('plain'), await as('arauto')])
      expect(refused).toMatch(/offers no channel binding. Use TLS/);
  });

  it('is refused under sslmode=require when the URL names an authority that did not sign it', async () => {
    const other = join(postgres.folder, 'other');
    execFileSync(
      'openssl',
      `req -x509 -newkey ed25519 -nodes -subj /CN=other -keyout ${other}.key -out ${other}`.split(' '),
      { stdio: 'ignore' },
    );
    expect(await usesTls(`${postgres.url}?sslmode=require&sslrootcert=${other}`)).toMatch(/self.signed/);
  });

  it("keeps Arauto's commits waiting for the disk after a reload turns that off", async () => {
    const store = await openStore({ databaseUrl: await createDatabase(postgres.url) });
    onTestFinished(() => store.close());
    await query(postgres.url, 'ALTER SYSTEM SET synchronous_commit = off');
    await query(postgres.url, 'SELECT pg_reload_conf()');
    const setting = (reader) => reader.all(sql`SELECT current_setting('synchronous_commit') AS sync`);
    await expect.poll(() => setting(store.reader)).toEqual([{ sync: 'off' }]);
    // Three at once, so that both the connection from before the reload and new ones are seen.
    expect(await Promise.all([1, 2, 3].map(() => store.write(setting)))).toEqual(Array(3).fill([{ sync: 'on' }]));
  });

  it('names the cause and the remedy when it cannot be used', async () => {
    const refusal = (databaseUrl) => openStore({ databaseUrl }).then(expect.unreachable, ({ message }) => message);
    expect(await refusal(`${postgres.url}_absent`)).toMatch(/"postgres_absent" does not exist. Create it/);
    expect(await refusal(postgres.url.replace('arauto@', 'nobody@'))).toMatch(/"nobody".*Check the user/);
    expect(await refusal(`postgres://127.0.0.1:${await freePort()}/x`)).toMatch(/ECONNREFUSED.*PostgreSQL runs there/);
    for (const table of ['events', 'migrations']) {
      const url = await createDatabase(postgres.url);
      await query(url, `CREATE TABLE ${table} (id bigint)`);
      const message = await refusal(url);
      expect(message).toMatch(new RegExp(`"${table}".*another program's`));
      await query(url, /CREATE SCHEMA \w+/.exec(message)[0]);
      await (await openStore({ databaseUrl: url + /\?options=\S+/.exec(message)[0] })).close();
    }
  });
});

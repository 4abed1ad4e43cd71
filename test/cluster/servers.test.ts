import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ADMIN_KEY, clientOf, ok } from '../support/arauto.js';
import { attemptsOf, loadForTest, locationForTest, startForTest } from '../support/for-test.js';
import { freePort } from '../support/free-port.js';
import { until } from '../support/load.js';
import { query, unprivilegedFolder } from '../support/postgres-server.js';
import { describeWith, findProgram, POSTGRES } from '../support/programs.js';

const threeTimes = (start) => Promise.all([start(), start(), start()]);

async function expectEachOnce(load, url) {
  expect(await load.drain(url)).toBe(true);
  const { size } = load.acknowledged;
  expect(load.tally()).toEqual({ acknowledged: size, delivered: size, duplicated: 0, lost: 0 });
}

/** Fewer connections to PostgreSQL than the servers open, so that each serves many of them in turn. */
async function behindPgBouncer({ databaseUrl }) {
  const { folder, options } = unprivilegedFolder('pgbouncer');
  const url = new URL(databaseUrl);
  const port = await freePort();
  const settings = `[databases]\n* = host=127.0.0.1 port=${url.port} user=${url.username}\n[pgbouncer]
listen_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any
pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n`;
  writeFileSync(join(folder, 'pgbouncer.ini'), settings);
  const child = spawn(findProgram('pgbouncer'), ['pgbouncer.ini'], { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  const log = [];
  child.stderr.on('data', (bytes) => log.push(bytes));
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true });
  });
  url.port = `${port}`;
  expect(await until(() => query(url.href, 'SELECT 1').catch(() => false))).toBe(true);
  return { location: { databaseUrl: url.href }, log };
}

describeWith(POSTGRES, 'several servers on one PostgreSQL', () => {
  it('start and migrate an empty database at once', async () => {
    const location = await locationForTest('postgres');
    const servers = await threeTimes(() => startForTest({ location }));
    expect(await servers[0].sql('SELECT format FROM migrations WHERE format = 1')).toHaveLength(1);
    expect(await servers[0].sql('SELECT id FROM tenants')).toEqual([{ id: 'operator' }]);
    const { keys } = await servers[0].createTenant();
    for (const { url } of servers) await ok(clientOf(url, keys.live)('GET', '/v1/webhooks/stats'));
  });

  it('split the work with --role api and --role worker', async () => {
    const location = await locationForTest('postgres');
    const load = loadForTest();
    const api = await load.spawn(location, ['--role', 'api']);
    await load.start(api.url);
    await load.more(50);
    expect(load.accepted.size).toBe(0);

    const worker = await load.spawn(location, ['--role', 'worker']);
    await expectEachOnce(load, api.url);
    const statusOf = async (path) => (await clientOf(worker.url, ADMIN_KEY)('GET', path)).status;
    const paths = ['/healthz', '/readyz', '/metrics', '/admin/v1/tenants', '/portal'];
    expect(await Promise.all(paths.map(statusOf))).toEqual([200, 200, 200, 404, 404]);
    expect(await Promise.all([api.stop(), worker.stop()])).toEqual([0, 0]);
  });

  it('share a backlog among three workers, with no duplicate', async () => {
    const location = await locationForTest('postgres');
    const api = await startForTest({ location, role: 'api' });
    const load = loadForTest();
    await load.start(api.url);
    await load.more(400);
    await load.stop();

    // The receiver waits until all three have started, or the first would take the whole backlog.
    const [workers] = await Promise.all([threeTimes(() => startForTest({ location, role: 'worker' })), load.hold()]);
    // Until it is answered, each worker sends one request to each of the four tenants.
    const inFlight = async () => (await ok(api.admin('GET', '/admin/v1/overview'))).stats.PROCESSING;
    expect(await until(async () => (await inFlight()) >= 3 * 4)).toBe(true);
    load.release();
    await expectEachOnce(load, api.url);
    const shares = workers.map(attemptsOf);
    expect(Math.min(...shares)).toBeGreaterThan(0);
    expect(shares.reduce((sum, share) => sum + share)).toBe(load.acknowledged.size);
  });

  it('join and leave under load, and refuse, lose and repeat nothing', async () => {
    const location = await locationForTest('postgres');
    let oldest = await startForTest({ location });
    const load = loadForTest();
    await load.start(oldest.url);
    for (let turn = 0; turn < 3; turn++) {
      const newest = await startForTest({ location });
      load.urls = [oldest.url, newest.url];
      await load.more(50);
      // A load balancer takes a server out before it is stopped.
      load.urls = [newest.url];
      await load.more(30);
      await oldest.stop();
      oldest = newest;
    }
    await expectEachOnce(load, oldest.url);
    expect(Object.keys(load.answers)).toEqual(['202']);
  });
});

describeWith({ ...POSTGRES, pgbouncer: 'apt-get install pgbouncer' }, 'PgBouncer in transaction mode', () => {
  it('carries the migration, the reports and the workers', async () => {
    const { location, log } = await behindPgBouncer(await locationForTest('postgres'));
    const servers = await Promise.all(['api', 'worker', 'worker'].map((role) => startForTest({ location, role })));
    const load = loadForTest();
    await load.start(servers[0].url);
    await load.more(300);
    await expectEachOnce(load, servers[0].url);
    expect(Object.keys(load.answers)).toEqual(['202']);
    expect(servers.flatMap(({ logs }) => logs).filter((line) => line.includes('"level":50'))).toEqual([]);
    expect(log.join('')).not.toContain('WARNING');
  });
});

import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { LEASE_MARGIN_MS } from '#dist/delivery/claimer.js';
import { databasePath } from '#dist/store/sqlite/files.js';
import { until } from '../test/support/load.js';
import { createOutbox, killRelays } from '../test/support/outbox.js';
import {
  alterSystem,
  createDatabase,
  promote,
  query,
  startPostgres,
  urlOfAll,
} from '../test/support/postgres-server.js';
import { startProxy } from '../test/support/proxy.js';

/** The brand's timeout in these runs. A short one makes a lease short. */
export const TIMEOUT_SECONDS = 2;
const LEASE_MS = TIMEOUT_SECONDS * 1000 + LEASE_MARGIN_MS;

async function underLoad({ load, spawn }, location) {
  const server = await spawn([], location);
  await load.start(server.url);
  await load.more(200);
  return server;
}

async function killAgainAndAgain(stage) {
  const { load, spawn, kills } = stage;
  let server = await underLoad(stage);
  for (let killed = 0; killed < kills; killed++) {
    await load.more(20);
    await sleep(randomInt(200));
    await server.stop('SIGKILL');
    server = await spawn();
    load.urls = [server.url];
  }
  return server;
}

async function restartPostgres(stage) {
  const { load, postgres } = stage;
  const server = await underLoad(stage);
  // An immediate stop is a crash: PostgreSQL must then recover from its log.
  for (const mode of ['immediate', 'fast', 'immediate']) {
    await postgres.halt(mode);
    await load.more(20, 503);
    await postgres.start();
    await load.more(200);
  }
  return server;
}

async function cutPostgresOff(stage) {
  const { load, location, atEnd } = stage;
  const proxy = await startProxy(location.databaseUrl);
  atEnd(proxy.close);
  const server = await underLoad(stage, { databaseUrl: proxy.url });
  proxy.cut();
  await load.more(8, 503);
  proxy.mend();
  await load.more(200);
  return server;
}

/** Two servers lose their primary, and find its standby once that has been promoted. */
async function failOver(stage) {
  const { load, spawn, postgres: primary, atEnd } = stage;
  const standby = await startPostgres({}, { standbyOf: primary });
  atEnd(standby.stop);
  // A standby that may lag would lose commits, whatever Arauto does.
  await alterSystem(primary, "synchronous_standby_names = '*'");
  const inSync = () => query(primary.url, "SELECT 1 FROM pg_stat_replication WHERE sync_state = 'sync'");
  if (!(await until(async () => (await inSync()).length > 0))) throw new Error('the standby does not follow');
  const location = { databaseUrl: urlOfAll(standby, primary) };
  const [server, other] = await Promise.all([underLoad(stage, location), spawn([], location)]);
  load.urls = [server.url, other.url];
  await load.more(200);
  await primary.halt();
  await load.more(20, 503);
  await promote(standby);
  // Each server must find the new primary by itself.
  for (const { url } of [other, server]) {
    load.urls = [url];
    await load.more(200);
  }
  return server;
}

async function pauseWorker({ load, spawn }) {
  const [api, sleeper] = await Promise.all([spawn(['--role', 'api']), spawn(['--role', 'worker'])]);
  await load.start(api.url);
  await load.more(200);
  // As the only worker, it holds the leases of whatever is in flight.
  await load.hold();
  sleeper.child.kill('SIGSTOP');
  load.release();
  const [other] = await Promise.all([spawn(['--role', 'worker']), sleep(LEASE_MS + 3000)]);
  sleeper.child.kill('SIGCONT');
  // The one that woke must be able to do all the work again.
  await other.stop();
  await load.more(200);
  return api;
}

/** A limit on the size of the server's files makes its writes fail as a full disk does, and needs no mount. */
async function fillDisk(stage) {
  const { load, location } = stage;
  const server = await underLoad(stage);
  const limit = (bytes) => execFileSync('prlimit', ['--pid', `${server.child.pid}`, `--fsize=${bytes}:`]);
  limit(statSync(`${databasePath(location.dataDir)}-wal`).size);
  await load.more(200, 503);
  limit('unlimited');
  await load.more(200);
  return server;
}

/** The gateway's own database is a second one on the same PostgreSQL. */
async function killOutboxRelays({ load, spawn, postgres, kills, adminKey }) {
  const server = await spawn();
  const tenant = { id: 'shop', name: 'Shop', brand: 'standard' };
  await load.call(server.url, 'POST', '/admin/v1/tenants', tenant);
  const sourceUrl = await createDatabase(postgres.url);
  await createOutbox(sourceUrl);
  const setting = { sourceUrl, url: server.url, adminKey, tenant: tenant.id };
  const { committed, published } = await killRelays(setting, Math.ceil(kills / 2));
  for (const id of committed) load.acknowledged.add(id);
  for (const id of published) load.accepted.set(id, (load.accepted.get(id) ?? 0) + 1);
  if (published.length > committed.length) throw new Error('a row was published twice, or without having committed');
  return server;
}

/** Each `run` causes its fault under load, and gives a server that is still running. The longest come first. */
export const SCENARIOS = {
  'kill-sqlite': { database: 'sqlite', run: killAgainAndAgain },
  'kill-postgres': { database: 'postgres', run: killAgainAndAgain },
  'kill-relays': { database: 'postgres', run: killOutboxRelays },
  'postgres-failover': { database: 'postgres', run: failOver },
  'postgres-restart': { database: 'postgres', run: restartPostgres },
  'postgres-cut-off': { database: 'postgres', run: cutPostgresOff },
  'paused-worker': { database: 'postgres', run: pauseWorker },
  'full-disk': { database: 'sqlite', run: fillDisk },
};

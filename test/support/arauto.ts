import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { pino } from 'pino';
import { expect, inject } from 'vitest';
import { createConfig } from '../../src/config/config.js';
import { Keyring } from '../../src/core/keyring.js';
import { LOOPBACK } from '../../src/outbound/guard.js';
import { startServer } from '../../src/server.js';
import { openDriver, Store } from '../../src/store/store.js';
import { TestClock } from './clock.js';
import { createDatabase, query } from './postgres-server.js';

export const ADMIN_KEY = 'admin-key-for-the-tests-only';
export const ENCRYPTION_KEY = '5e'.repeat(32);

/** An empty database: `{ dataDir }` or `{ databaseUrl }`. */
export async function newLocation(database) {
  if (database === 'postgres') return { databaseUrl: await createDatabase(inject('postgresUrl')) };
  return { dataDir: mkdtempSync(join(tmpdir(), 'arauto-test-')) };
}

export async function removeLocation({ dataDir, databaseUrl }) {
  if (dataDir) rmSync(dataDir, { recursive: true, force: true });
  else await query(inject('postgresUrl'), `DROP DATABASE ${databaseUrl.split('/').at(-1)} WITH (FORCE)`);
}

/** A store without a server. */
export const openStore = (location, clock = new TestClock()) =>
  Store.open(openDriver(location), { clock, keyring: new Keyring([ENCRYPTION_KEY]) });

/** Calls a server with a key. A string or Buffer body goes as it is. Gives `{ status, headers, text, body }`. */
export function clientOf(url, key, usualHeaders = {}) {
  return async (method, path, body, headers = {}) => {
    const response = await fetch(url + path, {
      method,
      body: typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body),
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...usualHeaders,
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  };
}

/** The body of an answer that must be a success. */
export async function ok(answering) {
  const { status, text, body } = await answering;
  expect(status, text).toBeLessThan(300);
  return body;
}

/** No test may ask DNS. */
export const resolveNothing = async (name) => {
  throw Object.assign(new Error(`${name} is not a name of this test`), { code: 'ENOTFOUND' });
};

/**
 * A real server in this process, which allows http and loopback targets. It runs on the real clock unless it is given a
 * TestClock. Pass another's `location` to share or reopen its database; the server that made a database removes it,
 * unless it is stopped with `{ keep: true }`. Other options go to `startServer`.
 */
export async function startArauto({ database = 'sqlite', location: given, config = {}, ...options } = {}) {
  const location = given ?? (await newLocation(database));
  const logs = [];
  const server = await startServer({
    openDriver: () => openDriver(location),
    // On a clock that stands still, the real rate limits would stop a test after a hundred calls.
    config: await createConfig({ ...config, limits: { requestsPerSecond: 1_000_000, ...config.limits } }),
    adminKeys: [ADMIN_KEY],
    encryptionKeys: [ENCRYPTION_KEY],
    log: pino({}, { write: (line) => logs.push(line) }),
    host: '127.0.0.1',
    port: 0,
    role: 'all',
    allowTargets: LOOPBACK,
    allowHttp: true,
    paused: false,
    resolve: resolveNothing,
    ...options,
  });
  const { url, idle } = server;
  const admin = clientOf(server.adminUrl, ADMIN_KEY);
  let stopping: Promise<void>;

  /** A tenant, with clients for its keys and shortcuts that must succeed. */
  async function createTenant(fields = {}) {
    const tenant = await ok(admin('POST', '/admin/v1/tenants', { name: 'Loja Exemplo', ...fields }));
    const live = clientOf(url, tenant.keys.live);
    const report = (type, data, rest) => admin('POST', '/admin/v1/events', { tenant: tenant.id, type, data, ...rest });
    return {
      ...tenant,
      live,
      test: clientOf(url, tenant.keys.test),
      report,
      publish: (...args) => ok(report(...args)),
      addEndpoint: (target, events, rest) =>
        ok(live('POST', '/v1/webhooks/endpoints', { url: target, events, ...rest })),
      deliveries: async (search = '') => (await ok(live('GET', `/v1/webhooks/deliveries?limit=100&${search}`))).data,
      stats: () => ok(live('GET', '/v1/webhooks/stats')),
    };
  }

  return {
    url,
    adminKey: ADMIN_KEY,
    location,
    server,
    /** Every line that it has logged. */
    logs,
    admin,
    createTenant,
    /** Waits until all that is due has been sent and recorded. It waits for a receiver that hangs, too. */
    idle,
    /** Moves the TestClock, and waits for what that sets off. Periodic jobs run once a second. */
    async advance(ms) {
      await idle();
      options.clock.advance(ms);
      await idle();
    },
    sql: (text) => server.context.store.reader.all(sql.raw(text)),
    async stop({ keep = false } = {}) {
      stopping ??= server.stop().then(() => (given || keep ? undefined : removeLocation(location)));
      await stopping;
    },
  };
}

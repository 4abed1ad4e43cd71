import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { freePort } from '../../test/support/free-port.js';
import { query, startPostgres } from '../../test/support/postgres-server.js';
import { BIN } from '../../test/support/process.js';
import { ADMIN_KEY } from '../harness/rig.js';
import { newFolder, removeFolder, startProgram } from '../harness/servers.js';

/** Durability is as PostgreSQL ships. Its memory and log sizes are those of a small production server. */
const POSTGRES_SETTINGS = { fsync: 'on', synchronous_commit: 'on', shared_buffers: '2GB', max_wal_size: '8GB' };

/** The real `arauto serve`, with its default settings and logging, and an endpoint for each of the rig's tenants. */
export async function startArauto(database, { tenants, origins, env: rigEnv }, config = {}, bin = BIN) {
  const [folder, port] = [newFolder(), await freePort()];
  const postgres = database === 'postgres' ? await startPostgres(POSTGRES_SETTINGS) : undefined;
  const location = postgres ? ['--database-url', postgres.url] : ['--data-dir', folder];
  const flags = [
    '--port',
    port,
    '--config',
    join(folder, 'config.json'),
    '--allow-http',
    '--allow-targets',
    '127.0.0.0/8',
    ...location,
  ];
  const env = { ...rigEnv, ARAUTO_ADMIN_KEY: ADMIN_KEY, ARAUTO_ENCRYPTION_KEY: 'be'.repeat(32) };
  // `node --cpu-prof bench/run.js` profiles the server too.
  const launch = (settings) => {
    writeFileSync(join(folder, 'config.json'), JSON.stringify(settings));
    return startProgram([process.execPath, ...process.execArgv, bin, 'serve', ...flags], { folder, port, env });
  };
  let server = await launch(config);
  const url = `http://127.0.0.1:${port}`;

  async function call(method, path, body, tenant = '') {
    const headers = { authorization: `Bearer ${ADMIN_KEY}`, 'x-arauto-tenant': tenant };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return response.json();
  }

  async function addTenant(id, urls) {
    await call('POST', '/admin/v1/tenants', { id, name: id });
    const endpoints = [];
    for (const target of urls)
      endpoints.push(await call('POST', '/v1/webhooks/endpoints', { url: target, events: ['charge.paid'] }, id));
    return endpoints;
  }

  for (const [index, id] of tenants.entries()) await addTenant(id, [`${origins[index]}/ok`]);
  return {
    url,
    databaseUrl: postgres?.url,
    pid: () => server.pid,
    call,
    addTenant,
    async restart(settings, whileStopped) {
      await server.stop('SIGTERM');
      await whileStopped?.();
      server = await launch(settings);
    },
    async sql(text) {
      if (postgres) await query(postgres.url, text);
      else new Database(join(folder, 'arauto.db')).exec(`PRAGMA cache_size = -500000; ${text}`).close();
    },
    async sizeMb() {
      if (!postgres) return statSync(join(folder, 'arauto.db')).size / 1e6;
      return (await query(postgres.url, 'SELECT pg_database_size(current_database()) AS bytes'))[0].bytes / 1e6;
    },
    async stop() {
      await server.stop(process.execArgv.length > 0 ? 'SIGTERM' : 'SIGKILL');
      await postgres?.stop();
      removeFolder(folder);
    },
  };
}

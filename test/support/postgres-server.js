import { execFile } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { findProgram } from './find-program.js';
import { freePort } from './free-port.js';

const NOBODY = 65_534;

/** A temporary folder, and the spawn options of a user who owns it. PostgreSQL and PgBouncer refuse to run as root. */
export function unprivilegedFolder(name) {
  const folder = mkdtempSync(join(tmpdir(), `arauto-${name}-`));
  if (process.getuid?.() !== 0) return { folder, options: { cwd: folder } };
  chownSync(folder, NOBODY, NOBODY);
  return { folder, options: { cwd: folder, uid: NOBODY, gid: NOBODY } };
}

export async function query(url, sql, values) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql, values).finally(() => client.end())).rows;
}

/** Makes an empty database on the server that `serverUrl` names, and gives its URL. */
export async function createDatabase(serverUrl) {
  const name = `arauto_${crypto.randomUUID().replaceAll('-', '')}`;
  await query(serverUrl, `CREATE DATABASE ${name}`);
  return serverUrl.replace(/\/postgres$/, `/${name}`);
}

/** A throwaway PostgreSQL on loopback, from the installed binaries. It may follow another as its standby. */
export async function startPostgres(settings = {}, { standbyOf } = {}) {
  const { folder, options } = unprivilegedFolder('postgres');
  const data = join(folder, 'data');
  const port = await freePort();
  const run = (program, ...args) => promisify(execFile)(findProgram(program), ['-D', data, ...args], options);
  const all = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: folder,
    max_connections: 300,
    ...settings,
  };
  const flags = Object.entries(all).map(([name, value]) => `-c ${name}=${value}`);
  const start = () => run('pg_ctl', '-w', '-l', join(folder, 'log'), '-o', flags.join(' '), 'start');
  const halt = (mode = 'immediate') => run('pg_ctl', '-w', '-m', mode, 'stop');
  if (standbyOf)
    await run('pg_basebackup', '-d', standbyOf.url, '--write-recovery-conf', '--checkpoint=fast', '--no-sync');
  else await run('initdb', '-U', 'arauto', '-A', 'trust', '-E', 'UTF8', '--locale=C', '--no-sync');
  await start();
  return {
    url: `postgres://arauto@127.0.0.1:${port}/postgres`,
    port,
    folder,
    start,
    halt,
    async stop() {
      if (existsSync(join(data, 'postmaster.pid'))) await halt();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

/** A URL that names several servers, of which a client has to find the primary. */
export const urlOfAll = (...servers) =>
  `postgres://arauto@${servers.map(({ port }) => `127.0.0.1:${port}`).join(',')}/postgres`;

export const promote = ({ url }) => query(url, 'SELECT pg_promote()');

export const alterSystem = ({ url }, assignment) =>
  query(url, `ALTER SYSTEM SET ${assignment}`).then(() => query(url, 'SELECT pg_reload_conf()'));

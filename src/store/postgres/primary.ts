import pg from 'pg';
import { codeOf, messageOf } from '../../core/errors.js';
import { type Route, routesOf } from './url.js';

const READ_ONLY = 'EREADONLY';
const NO_TLS = /does not support SSL/;

/** What to do about a failure to connect, by its code. */
const REMEDIES: [RegExp, string][] = [
  [/^(ECONNREFUSED|ENOENT)$/, 'Check that PostgreSQL runs there, and the host and port in the URL'],
  [/^(ENOTFOUND|EAI_AGAIN)$/, 'Check the host name in the URL'],
  [/^28/, 'Check the user and password in the URL, its sslmode, and pg_hba.conf'],
  [/^3D000$/, 'Create it with createdb'],
  [/^53300$/, 'Raise max_connections: each Arauto server opens up to 13'],
  [/CERT|VERIFY_LEAF/, 'Give its authority as sslrootcert in the URL, and use the host name in its certificate'],
  [/^EUNBOUND$/, 'Use TLS and a SCRAM password, or take channel_binding=require out of the URL'],
  [/^EREADONLY$/, 'Put the primary in the URL, which may list several hosts'],
];

function explain(error: unknown): string {
  // A name with several addresses fails with one error for each.
  const message = messageOf(error instanceof AggregateError ? error.errors[0] : error);
  const remedy = NO_TLS.test(message)
    ? 'Turn ssl on in PostgreSQL, or change sslmode in the URL'
    : (REMEDIES.find(([code]) => code.test(codeOf(error)))?.[1] ?? 'Check the URL, and that this machine can reach it');
  return `${message}. ${remedy}.`;
}

export const readOnlyError = (): Error =>
  Object.assign(new Error('it is read-only, as a standby is'), { code: READ_ONLY });

export interface Connected {
  client: pg.Client;
  route: Route;
  /** False through a pooler such as PgBouncer, where each transaction may meet another server process. */
  isDirect: boolean;
  synchronousCommit: string;
}

/** Ends a connection at once. A database that has gone silent never confirms a goodbye. */
export function hangUp(client: pg.Client): void {
  client.end().catch(() => {});
  client.connection.stream.destroy();
}

/**
 * The pg package binds the channel where it can, but does not insist. This hangs up on a server that would log in
 * otherwise, before it gets the password.
 */
function requireChannelBinding({ connection }: pg.Client): void {
  let isBound = false;
  const refuse = () => {
    connection.emit('error', Object.assign(new Error('it offers no channel binding'), { code: 'EUNBOUND' }));
    connection.stream.destroy();
  };
  connection.prependListener('authenticationCleartextPassword', refuse);
  connection.prependListener('authenticationMD5Password', refuse);
  connection.prependListener('authenticationSASL', ({ mechanisms }: { mechanisms: string[] }) => {
    if (!mechanisms.includes('SCRAM-SHA-256-PLUS')) refuse();
  });
  connection.on('authenticationSASLFinal', () => {
    isBound = true;
  });
  connection.prependOnceListener('readyForQuery', () => isBound || refuse());
}

async function connectBy(route: Route, settings: pg.ClientConfig): Promise<Connected> {
  const client = new pg.Client({ ...route, ...settings });
  // A connection that breaks fails its queries, which is where that is handled.
  client.on('error', () => {});
  if (route.mustBindChannel) requireChannelBinding(client);
  const silence = new Error('it does not answer');
  const timer = setTimeout(() => client.connection.stream.destroy(silence), route.connectionTimeoutMillis);
  try {
    await client.connect();
    const { rows } = await client.query(`SELECT pg_backend_pid() AS pid, current_setting('synchronous_commit') AS sync,
      current_setting('transaction_read_only') = 'on' AS read_only`);
    if (rows[0].read_only) throw readOnlyError();
    // A pooler gives its clients process ids of its own making.
    const isDirect = 'processID' in client && client.processID === rows[0].pid;
    return { client, route, isDirect, synchronousCommit: rows[0].sync };
  } catch (error) {
    hangUp(client);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** `sslmode=prefer` tries a host with TLS and then without, and `allow` the reverse. Only such a failure is worth the second try. */
const mayBeAboutTls = (error: unknown): boolean =>
  /SSL|TLS|CERT|VERIFY_LEAF|28000/.test(`${codeOf(error)} ${messageOf(error)}`);

const addressOf = ({ host, port }: Route): string => `${host}:${port}`;

/** Finds the host in a URL that takes writes. It stays with that host until a connection to it fails. */
export class Primary {
  /** Goes up when the connections made so far can no longer be trusted to lead to the primary. */
  epoch = 0;
  private routes: Route[];

  constructor(url: string) {
    this.routes = routesOf(url);
  }

  async connect(settings: pg.ClientConfig = {}): Promise<Connected> {
    const failures = new Map<string, unknown>();
    for (const route of this.routes) {
      const address = addressOf(route);
      if (failures.has(address) && !mayBeAboutTls(failures.get(address))) continue;
      try {
        const connected = await connectBy(route, settings);
        this.prefer(address);
        return connected;
      } catch (error) {
        if (!failures.has(address) || NO_TLS.test(messageOf(failures.get(address)))) failures.set(address, error);
        if (codeOf(error) === READ_ONLY && address === addressOf(this.routes[0] as Route)) this.epoch++;
      }
    }
    throw new Error([...failures].map(([address, error]) => `PostgreSQL at ${address}: ${explain(error)}`).join(' '));
  }

  private prefer(address: string): void {
    if (address === addressOf(this.routes[0] as Route)) return;
    this.epoch++;
    this.routes = this.routes.toSorted((a, b) => Number(addressOf(b) === address) - Number(addressOf(a) === address));
  }
}

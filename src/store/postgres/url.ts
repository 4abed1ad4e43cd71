import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ConnectionOptions, checkServerIdentity, type SecureVersion } from 'node:tls';
import type pg from 'pg';
import { messageOf, SetupError } from '../../core/errors.js';

// Reads a connection URL as psql does. The pg package reads it otherwise: it knows one host, and takes
// `sslmode=require` for `verify-full`.

/** One way to reach the database: a host, with or without TLS. */
export interface Route extends pg.ClientConfig {
  host: string;
  port: number;
  mustBindChannel: boolean;
}

type Parameters = Record<string, string | undefined>;

/** The parameters that are used, each with the variable that gives its default. */
const VARIABLES = {
  host: 'PGHOST',
  hostaddr: 'PGHOSTADDR',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  options: 'PGOPTIONS',
  application_name: 'PGAPPNAME',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  channel_binding: 'PGCHANNELBINDING',
  sslmode: 'PGSSLMODE',
  sslnegotiation: 'PGSSLNEGOTIATION',
  sslrootcert: 'PGSSLROOTCERT',
  sslcrl: 'PGSSLCRL',
  sslcert: 'PGSSLCERT',
  sslkey: 'PGSSLKEY',
  sslpassword: 'PGSSLPASSWORD',
  ssl_min_protocol_version: 'PGSSLMINPROTOCOLVERSION',
  ssl_max_protocol_version: 'PGSSLMAXPROTOCOLVERSION',
};
/** psql knows these too. Arauto always wants the primary, speaks UTF-8 and keeps its connections alive. */
const IGNORED =
  /^(target_session_attrs|load_balance_hosts|client_encoding|fallback_application_name|keepalives\w*|tcp_user_timeout|gssencmode|sslcompression|sslsni)$/;
/** Whether each try of a host uses TLS. */
const TRIES_OF_MODE: Record<string, boolean[]> = {
  disable: [false],
  allow: [false, true],
  prefer: [true, false],
  require: [true],
  'verify-ca': [true],
  'verify-full': [true],
};
const BINDINGS = ['disable', 'prefer', 'require'];
const TLS_VERSIONS: SecureVersion[] = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];
const URL_PARTS = /^postgres(?:ql)?:\/\/(?:([^/?]*)@)?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?$/is;
const HOST_AND_PORT = /^(?:\[(.*)\]|([^:]*))(?::(\d*))?$/;

// No message quotes the URL, since it may hold a password.
const refuse = (reason: string): never => {
  throw new SetupError(`The database's URL ${reason}`);
};

const unencoded = (): never =>
  refuse('cannot be read. If its password has / # ? or %, percent-encode them as %2F %23 %3F and %25.');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return unencoded();
  }
}

function parametersOf(url: string): Parameters {
  const [, userInfo, hostList = '', path = '', query = ''] =
    URL_PARTS.exec(url.trim()) ?? refuse('must start with postgres://');
  if (userInfo?.includes('#') || (userInfo === undefined && path.includes('@'))) unencoded();
  const [user = '', ...password] = userInfo?.split(':') ?? [];
  const hosts = hostList.split(',').map((each) => HOST_AND_PORT.exec(each.trim()) ?? unencoded());
  const given: Parameters = {
    user: decoded(user),
    password: decoded(password.join(':')),
    host: hosts.map(([, address, name]) => decoded(address ?? name ?? '')).join(),
    port: hosts.some(([, , , port]) => port) ? hosts.map(([, , , port]) => port).join() : '',
    dbname: decoded(path),
  };
  for (const pair of query.split('&').filter(Boolean)) {
    const [name = '', ...value] = pair.split('=').map(decoded);
    if (pair === 'ssl=true') given.sslmode = 'require';
    else if (name in VARIABLES) given[name] = value.join('=');
    else if (name.includes('@')) unencoded();
    else if (!IGNORED.test(name))
      refuse(`has the unknown parameter "${name}". Arauto reads ${Object.keys(VARIABLES).join(', ')}.`);
  }
  return given;
}

/** The content of the file that a parameter names, or else of psql's default file if that exists. */
function fileOf(parameters: Parameters, name: string, usual: string): string | undefined {
  const path = parameters[name] ?? join(homedir(), '.postgresql', usual);
  if (!parameters[name] && !existsSync(path)) return undefined;
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    return refuse(`names a file as ${name} that cannot be read: ${messageOf(error)}`);
  }
}

function tlsVersion(parameters: Parameters, name: string): SecureVersion | undefined {
  const given = parameters[name]?.toLowerCase();
  if (!given) return undefined;
  const version = TLS_VERSIONS.find((each) => each.toLowerCase() === given);
  return version ?? refuse(`has an ${name} that is none of ${TLS_VERSIONS.join(', ')}.`);
}

function tlsOptions(parameters: Parameters, mode: string, host: string): ConnectionOptions {
  const ca = parameters.sslrootcert === 'system' ? undefined : fileOf(parameters, 'sslrootcert', 'root.crt');
  if (mode === 'verify-ca' && !ca) refuse('has sslmode=verify-ca, which needs the authority in sslrootcert.');
  return {
    ca,
    crl: fileOf(parameters, 'sslcrl', 'root.crl'),
    cert: fileOf(parameters, 'sslcert', 'postgresql.crt'),
    key: fileOf(parameters, 'sslkey', 'postgresql.key'),
    minVersion: tlsVersion(parameters, 'ssl_min_protocol_version'),
    maxVersion: tlsVersion(parameters, 'ssl_max_protocol_version'),
    passphrase: parameters.sslpassword,
    // Given an authority, every mode checks the chain. Only verify-full checks the name.
    rejectUnauthorized: ca !== undefined || mode === 'verify-full',
    checkServerIdentity: (_, certificate) =>
      mode === 'verify-full' ? checkServerIdentity(host, certificate) : undefined,
  };
}

/** The ways to reach the database, in the order in which to try them. */
export function routesOf(url: string, env: NodeJS.ProcessEnv = process.env): Route[] {
  const given = parametersOf(url);
  const parameters: Parameters = {};
  for (const [name, variable] of Object.entries(VARIABLES))
    parameters[name] = given[name] || env[variable] || undefined;
  const mode = parameters.sslmode?.toLowerCase() ?? (parameters.sslrootcert === 'system' ? 'verify-full' : 'prefer');
  const tries =
    TRIES_OF_MODE[mode] ?? refuse(`has an sslmode that is none of ${Object.keys(TRIES_OF_MODE).join(', ')}.`);
  const binding = parameters.channel_binding?.toLowerCase() ?? 'prefer';
  if (!BINDINGS.includes(binding)) refuse(`has a channel_binding that is none of ${BINDINGS.join(', ')}.`);
  const addresses = parameters.hostaddr?.split(',') ?? [];
  const hosts = (parameters.host ?? parameters.hostaddr ?? '').split(',').map((host) => host || 'localhost');
  const ports = (parameters.port ?? '').split(',').map((port) => Number(port || 5432));
  if (!ports.every((port) => Number.isInteger(port) && port > 0 && port < 65_536)) unencoded();
  if (ports.length > 1 && ports.length !== hosts.length) refuse('must have one port, or one for each host.');

  return hosts.flatMap((host, at) =>
    // A path names a Unix socket, which has no TLS.
    (host.startsWith('/') ? [false] : tries).map((usesTls) => ({
      host: addresses[at] || host,
      port: (ports[at] ?? ports[0]) as number,
      user: parameters.user,
      password: parameters.password,
      database: parameters.dbname,
      options: parameters.options,
      application_name: parameters.application_name ?? 'arauto',
      connectionTimeoutMillis: (Number(parameters.connect_timeout) || 5) * 1000,
      enableChannelBinding: binding !== 'disable',
      mustBindChannel: binding === 'require',
      keepAlive: true,
      ssl: usesTls && tlsOptions(parameters, mode, host),
      ...(usesTls && parameters.sslnegotiation === 'direct' && { sslnegotiation: 'direct' as const }),
    })),
  );
}

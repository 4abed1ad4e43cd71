import { Command } from 'commander';
import ipaddr from 'ipaddr.js';
import { loadConfig } from '../config/config.js';
import { loadKeys } from '../config/keys.js';
import { SetupError } from '../core/errors.js';
import { LOOPBACK } from '../outbound/guard.js';
import { parseProxy } from '../outbound/proxy.js';
import type { ServerOptions } from '../server.js';
import { prepareDataDir } from '../store/sqlite/files.js';
import { openDriver } from '../store/store.js';
import { keepHeapSmall } from './heap.js';
import { createLog, logLevelOption } from './log.js';
import {
  baseUrl,
  DEFAULT_HOST,
  DEFAULT_PORT,
  databaseUrlOption,
  dataDirOf,
  dataDirOption,
  isOn,
  locationOf,
  oneOf,
  type StoreFlags,
  setting,
  toggle,
  wholeNumber,
} from './options.js';
import { stopSignal } from './terminal.js';
import { tracingIfAsked } from './tracing.js';

interface ServeFlags extends StoreFlags, Pick<ServerOptions, 'host' | 'port' | 'adminPort' | 'role' | 'publicUrl'> {
  config?: string;
  allowTargets?: string;
  egressProxy?: string;
  logLevel: string;
  allowHttp?: boolean;
  paused?: boolean;
  dev?: boolean;
}

const isLoopback = (host: string): boolean =>
  host === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback');

async function serverOptions(flags: ServeFlags, dev: boolean): Promise<ServerOptions> {
  const { host, port, adminPort, role, publicUrl } = flags;
  const location = locationOf(flags);
  const dataDir = dataDirOf(location);
  if (dev && !isLoopback(host))
    throw new SetupError('--dev prints keys and allows local targets, so --host must be a loopback address');
  if (dataDir && role !== 'all') throw new SetupError(`--role ${role} needs PostgreSQL: pass --database-url`);
  if (port !== 0 && adminPort === port) throw new SetupError('--admin-port must differ from --port');
  const allowTargets = (flags.allowTargets ?? '').split(',').filter((range) => range.trim());
  const config = await loadConfig(flags.config);
  if (dataDir) prepareDataDir(dataDir);
  return {
    openDriver: () => openDriver(location),
    config,
    adminKeys: loadKeys('admin', process.env, dataDir),
    encryptionKeys: loadKeys('encryption', process.env, dataDir),
    log: createLog(flags.logLevel),
    host,
    port,
    adminPort,
    role,
    publicUrl,
    allowTargets: dev ? [...allowTargets, ...LOOPBACK] : allowTargets,
    allowHttp: isOn('--allow-http', flags.allowHttp) || dev,
    proxy: flags.egressProxy?.trim() ? parseProxy(flags.egressProxy) : undefined,
    paused: isOn('--paused', flags.paused),
  };
}

async function serve(flags: ServeFlags): Promise<void> {
  keepHeapSmall();
  const dev = isOn('--dev', flags.dev);
  const options = await serverOptions(flags, dev);
  const { log, role, paused } = options;
  const signalled = stopSignal();
  const tracing = await tracingIfAsked(process.env, log);
  const server = await (await import('../server.js')).startServer({ ...options, tracing });
  try {
    log.info(
      { url: server.url, adminUrl: server.adminUrl, database: server.context.store.engine, role, paused },
      'listening',
    );
    const links = server.context.publicUrl();
    if (!options.publicUrl && links !== server.url)
      log.warn(
        `Portal links and provider URLs begin with ${links}, which opens on this machine only. Pass --public-url.`,
      );
    const demo = dev ? await (await import('./demo.js')).startDemo(server, options.adminKeys) : undefined;
    log.info({ signal: await signalled }, 'stopping: finishing what is in flight');
    await server.stop();
    demo?.close();
    log.info('stopped');
    // Log lines that nobody reads would keep the process alive.
    setTimeout(() => process.exit(), 1000).unref();
  } catch (error) {
    await server.stop();
    throw error;
  }
}

export const serveCommand = (): Command =>
  new Command('serve')
    .description('run the server')
    .addOption(
      setting('--host <address>', 'where it listens')
        .default(DEFAULT_HOST)
        .argParser((host) => host.trim().toLowerCase()),
    )
    .addOption(setting('--port <number>', 'where it listens').default(DEFAULT_PORT).argParser(wholeNumber(0, 65_535)))
    .addOption(
      setting('--admin-port <number>', 'the only port for operator keys, /admin, /metrics and the console').argParser(
        wholeNumber(0, 65_535),
      ),
    )
    .addOption(dataDirOption())
    .addOption(databaseUrlOption())
    .addOption(
      setting('--role <role>', 'all, api or worker (PostgreSQL only)')
        .default('all')
        .argParser(oneOf(['all', 'api', 'worker'])),
    )
    .addOption(setting('--config <file>', 'a JSON file of brands, event types and limits'))
    .addOption(setting('--public-url <url>', 'the base of portal links and provider URLs').argParser(baseUrl))
    .addOption(
      setting(
        '--allow-targets <ranges>',
        'comma-separated CIDR ranges that endpoints may use although they are not public',
      ),
    )
    .addOption(
      setting('--egress-proxy <url>', 'an HTTP proxy for all outgoing requests, so that they have one address'),
    )
    .addOption(logLevelOption())
    .addOption(toggle('--allow-http', 'accept http:// endpoints'))
    .addOption(toggle('--paused', 'accept reports, but expire nothing and send nothing'))
    .addOption(toggle('--dev', 'allow local targets, and create a demo tenant with a receiver'))
    .addHelpText(
      'after',
      `
ARAUTO_ADMIN_KEY and ARAUTO_ENCRYPTION_KEY are variables only. With SQLite they are made once, in the data folder.

Examples:
  arauto serve --dev
  arauto serve --host 0.0.0.0 --public-url https://hooks.example.com --config arauto.json`,
    )
    .action(serve);

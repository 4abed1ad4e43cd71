import type { Logger } from 'pino';
import type { Config } from './config/config.js';
import type { Context } from './context.js';
import { type Clock, SystemClock } from './core/clock.js';
import { SetupError } from './core/errors.js';
import { Keyring } from './core/keyring.js';
import { Lines } from './core/lines.js';
import { createMetrics } from './core/metrics.js';
import { openFileLimit } from './core/open-files.js';
import type { Tracing } from './core/tracing.js';
import { Dispatcher } from './delivery/dispatcher.js';
import { Recorder } from './delivery/recorder.js';
import { TenantCache } from './delivery/tenant-cache.js';
import { disableGone } from './features/endpoints/gone.js';
import { ITEMS_AT_ONCE } from './features/pix/chunks.js';
import { Authenticator } from './features/tenants/authenticator.js';
import { adoptKeyring, reportUnknownKeys } from './features/tenants/encryption.js';
import { ensureOperatorTenant } from './features/tenants/tenants.js';
import { type Listener, linkBase, listen as listenOnPort } from './http/listener.js';
import { clockSync } from './jobs/clock-sync.js';
import { dialectAlerts, laneScan, metricsKeysRefresh, workerJobs } from './jobs/jobs.js';
import { Scheduler } from './jobs/scheduler.js';
import { TargetGuard } from './outbound/guard.js';
import { type Resolve, systemResolver } from './outbound/resolver.js';
import { DEFAULT_MAX_IDLE, Sender } from './outbound/sender.js';
import type { Target } from './outbound/target.js';
import { Publisher } from './publishing/publisher.js';
import type { Driver } from './store/driver.js';
import { Store } from './store/store.js';
import { brandsInUse } from './store/tenants.js';

export interface ServerOptions {
  openDriver(): Promise<Driver>;
  config: Config;
  adminKeys: string[];
  encryptionKeys: string[];
  log: Logger;
  host: string;
  port: number;
  /** Operator keys, `/admin`, `/metrics` and the console then work on this port alone. */
  adminPort?: number;
  publicUrl?: string;
  role: 'all' | 'api' | 'worker';
  allowTargets: string[];
  allowHttp: boolean;
  paused: boolean;
  clock?: Clock;
  resolve?: Resolve;
  /** In place of opening a port, for a caller that runs the routes itself. */
  listen?: typeof listenOnPort;
  /** Trusted certificates, in place of Node's own. */
  ca?: string;
  /** The HTTP proxy that outgoing requests go through. */
  proxy?: Target;
  tracing?: Tracing;
}

export interface Server {
  context: Context;
  /** Where it listens. */
  url: string;
  /** Where operator keys work. */
  adminUrl: string;
  /** Resolves when nothing is in flight, and nothing can be done before time passes. */
  idle(): Promise<void>;
  /** Takes no more requests, finishes what is in flight, and closes the database. */
  stop(): Promise<void>;
}

async function prepareDatabase(context: Context): Promise<void> {
  const { store, keyring, config } = context;
  await adoptKeyring(store, keyring);
  await reportUnknownKeys(context);
  for (const { brand, tenant } of await brandsInUse(store.reader)) {
    if (!config.brands.has(brand))
      throw new SetupError(
        `The config lacks the brand "${brand}", which the stored tenant ${tenant} has. Pass the --config that defines it.`,
      );
  }
  await ensureOperatorTenant(context);
  if (store.engine === 'sqlite') await new Recorder(context).takeBackClaims();
}

/** Opens the public port, and the operator's if it has one of its own. */
async function openPorts(
  context: Context,
  { host, port, adminPort, role, listen = listenOnPort }: ServerOptions,
): Promise<[Listener, Listener?]> {
  const withApi = role !== 'worker';
  const main = await listen(context, { host, port, flag: '--port' }, { withApi, forOperator: adminPort === undefined });
  if (adminPort === undefined) return [main];
  try {
    return [
      main,
      await listen(context, { host, port: adminPort, flag: '--admin-port' }, { withApi, forOperator: true }),
    ];
  } catch (error) {
    await main.close();
    throw error;
  }
}

async function serve(
  store: Store,
  keyring: Keyring,
  guard: TargetGuard,
  clock: Clock,
  options: ServerOptions,
): Promise<Server> {
  const { config, log, paused, role, ca, proxy, tracing, resolve = systemResolver(clock) } = options;
  const openFiles = openFileLimit();
  const { responseBodyBytes } = config.limits;
  const sender = new Sender({
    guard,
    resolve,
    ca,
    proxy,
    clock,
    responseBodyBytes,
    maxIdle: Math.min(DEFAULT_MAX_IDLE, openFiles / 4),
  });
  const metrics = createMetrics();
  const tenantCache = new TenantCache(store.quickReader, config, keyring, { log, metrics });
  const parts = { config, clock, store, keyring, tenantCache, guard, sender, log, metrics, tracing, paused };
  const dispatcher =
    role === 'api' || paused
      ? undefined
      : new Dispatcher({ ...parts, openFiles, onGone: (claim) => disableGone(context, claim) });
  const publisher = new Publisher(parts, dispatcher);
  const stopping = new AbortController();
  let url = '';
  const context: Context = {
    ...parts,
    publisher,
    providerLines: new Lines(ITEMS_AT_ONCE),
    dispatcher,
    authenticator: new Authenticator(parts, options.adminKeys),
    stopping: stopping.signal,
    publicUrl: () => options.publicUrl ?? linkBase(url),
  };
  const sync = clock instanceof SystemClock && store.engine === 'postgres' ? clockSync(store, clock) : undefined;
  await sync?.step();
  await prepareDatabase(context);

  const [main, admin] = await openPorts(context, options);
  url = main.url;

  const scheduler = new Scheduler(context);
  for (const job of [
    sync,
    dialectAlerts(context),
    metricsKeysRefresh(context),
    dispatcher && laneScan(dispatcher),
    ...(role === 'api' ? [] : workerJobs(context)),
  ]) {
    if (job) scheduler.start(job);
  }

  async function idle(): Promise<void> {
    await scheduler.idle();
    await publisher.idle();
    await dispatcher?.idle();
  }

  async function stop(): Promise<void> {
    stopping.abort();
    await Promise.all([main.close(), admin?.close(), scheduler.stop(), dispatcher?.stop()]);
    await publisher.idle();
    await sender.close();
    await store.close();
    await tracing?.close();
  }

  return { context, url, adminUrl: admin?.url ?? url, idle, stop };
}

/** The one place where the parts are wired. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { config, allowTargets, allowHttp, clock = new SystemClock() } = options;
  const guard = new TargetGuard({ allowTargets, allowHttp, urlLength: config.limits.urlLength });
  const keyring = new Keyring(options.encryptionKeys);
  const store = await Store.open(options.openDriver(), { clock, keyring, log: options.log });
  try {
    return await serve(store, keyring, guard, clock, options);
  } catch (error) {
    await store.close();
    throw error;
  }
}

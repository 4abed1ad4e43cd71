import type { Server as HttpServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Logger } from 'pino';
import type { Config } from './config/config.js';
import type { Context } from './context.js';
import { type Clock, SystemClock } from './core/clock.js';
import { codeOf, messageOf, SetupError } from './core/errors.js';
import { Keyring } from './core/keyring.js';
import { createMetrics } from './core/metrics.js';
import { takeBackClaims } from './delivery/claim-and-record.js';
import { Dispatcher } from './delivery/dispatcher.js';
import { TenantCache } from './delivery/tenant-cache.js';
import { Authenticator } from './features/tenants/authenticator.js';
import { adoptKeyring } from './features/tenants/encryption.js';
import { ensureOperatorTenant } from './features/tenants/tenants.js';
import { createApp } from './http/app.js';
import { clockSync, laneScan, workerJobs } from './jobs/jobs.js';
import { Scheduler } from './jobs/scheduler.js';
import { TargetGuard } from './outbound/guard.js';
import { type Resolve, systemResolver } from './outbound/resolver.js';
import { Sender } from './outbound/sender.js';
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
  publicUrl?: string;
  role: 'all' | 'api' | 'worker';
  allowTargets: string[];
  allowHttp: boolean;
  paused: boolean;
  clock?: Clock;
  resolve?: Resolve;
  /** Trusted certificates, in place of Node's own. */
  ca?: string;
}

export interface Server {
  context: Context;
  /** Where it listens. */
  url: string;
  /** Resolves when nothing is in flight, and nothing can be done before time passes. */
  idle(): Promise<void>;
  /** Takes no more requests, finishes what is in flight, and closes the database. */
  stop(): Promise<void>;
}

async function prepareDatabase(context: Context): Promise<void> {
  const { store, tenantCache, keyring, config } = context;
  await adoptKeyring(store, keyring);
  for (const { brand, tenant } of await brandsInUse(store.reader)) {
    if (!config.brands.has(brand))
      throw new SetupError(
        `The config lacks the brand "${brand}", which the stored tenant ${tenant} has. Pass the --config that defines it.`,
      );
  }
  await ensureOperatorTenant(context);
  if (store.engine === 'sqlite') await takeBackClaims(store, tenantCache);
}

function listenFailure(error: unknown, { host, port }: ServerOptions): never {
  const reason =
    codeOf(error) === 'EADDRINUSE' ? 'another program uses that port. Pass another --port.' : messageOf(error);
  throw new SetupError(`Cannot listen on ${host}:${port}: ${reason}`);
}

/** Gives a way to close the connections that carry no request. Node takes one that has never sent a byte for busy. */
function idleCloserOf(server: HttpServer): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  return () => {
    server.closeIdleConnections();
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };
}

async function serve(
  store: Store,
  keyring: Keyring,
  guard: TargetGuard,
  clock: Clock,
  options: ServerOptions,
): Promise<Server> {
  const { config, log, paused, host, port, role, ca, resolve = systemResolver() } = options;
  const sender = new Sender({ guard, resolve, ca, clock, responseBodyBytes: config.limits.responseBodyBytes });
  const tenantCache = new TenantCache(store.reader, config, keyring);
  const parts = { config, clock, store, keyring, tenantCache, guard, sender, log, metrics: createMetrics(), paused };
  const dispatcher = role === 'api' || paused ? undefined : new Dispatcher(parts);
  const publisher = new Publisher(parts, dispatcher);
  const stopping = new AbortController();
  let url = '';
  const context: Context = {
    ...parts,
    publisher,
    authenticator: new Authenticator(parts, options.adminKeys),
    stopping: stopping.signal,
    publicUrl: () => options.publicUrl ?? url,
  };
  const sync = clock instanceof SystemClock && store.engine === 'postgres' ? clockSync(context, clock) : undefined;
  await sync?.step();
  await prepareDatabase(context);

  const app = await createApp(context, { withApi: role !== 'worker' });
  const closeIdle = idleCloserOf(app.server);
  await app.listen({ host, port, backlog: 4096 }).catch((error) => listenFailure(error, options));
  url = `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;

  const scheduler = new Scheduler(context);
  for (const job of [sync, dispatcher && laneScan(dispatcher), ...(role === 'api' ? [] : workerJobs(context))]) {
    if (job) scheduler.start(job);
  }

  async function idle(): Promise<void> {
    await scheduler.idle();
    await publisher.idle();
    await dispatcher?.idle();
  }

  async function stop(): Promise<void> {
    stopping.abort();
    // Node stops timing slow clients out once it closes, so a stop sets a deadline of its own.
    const cutOff = setTimeout(() => app.server.closeAllConnections(), context.config.limits.requestSeconds * 1000);
    const sweep = setInterval(closeIdle, 100);
    await Promise.all([app.close(), scheduler.stop(), dispatcher?.stop()]);
    clearTimeout(cutOff);
    clearInterval(sweep);
    await publisher.idle();
    await sender.close();
    await store.close();
  }

  return { context, url, idle, stop };
}

/** The one place where the parts are wired. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { config, allowTargets, allowHttp, clock = new SystemClock() } = options;
  const guard = new TargetGuard({ allowTargets, allowHttp, urlLength: config.limits.urlLength });
  const keyring = new Keyring(options.encryptionKeys);
  const store = await Store.open(options.openDriver(), clock);
  try {
    return await serve(store, keyring, guard, clock, options);
  } catch (error) {
    await store.close();
    throw error;
  }
}

import type { Server as HttpServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Logger } from 'pino';
import type { Config } from './config/config.js';
import { type Clock, SystemClock } from './core/clock.js';
import { codeOf, messageOf, SetupError } from './core/errors.js';
import { Keyring } from './core/keyring.js';
import { createMetrics } from './core/metrics.js';
import { Directory } from './delivery/directory.js';
import { Dispatcher } from './delivery/dispatcher.js';
import { takeBackClaims } from './delivery/round.js';
import type { Services } from './delivery/services.js';
import { Diagnostics } from './features/endpoints/diagnostics.js';
import { Feed } from './features/history/feed.js';
import { Authenticator } from './features/tenants/authenticator.js';
import { adoptKeyring } from './features/tenants/encryption.js';
import { ensureOperatorTenant } from './features/tenants/tenants.js';
import { createApp } from './http/app.js';
import type { Parts } from './http/route.js';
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

export interface Server extends Parts {
  /** Where it listens. */
  url: string;
  /** Resolves when nothing is in flight, and nothing can be done before time passes. */
  idle(): Promise<void>;
  /** Takes no more requests, finishes what is in flight, and closes the database. */
  stop(): Promise<void>;
}

async function prepareDatabase(services: Services): Promise<void> {
  const { store, directory, keyring, config } = services;
  await adoptKeyring(store, keyring);
  for (const { brand, tenant } of await brandsInUse(store.reader)) {
    if (!config.brands.has(brand))
      throw new SetupError(
        `The config lacks the brand "${brand}", which the stored tenant ${tenant} has. Pass the --config that defines it.`,
      );
  }
  await ensureOperatorTenant(services);
  if (store.engine === 'sqlite') await takeBackClaims(store, directory);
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

async function serve(services: Services, options: ServerOptions): Promise<Server> {
  const { store, clock, sender, paused } = services;
  const { host, port, role } = options;
  const sync = clock instanceof SystemClock && store.engine === 'postgres' ? clockSync(services, clock) : undefined;
  await sync?.step();
  await prepareDatabase(services);

  const dispatcher = role === 'api' || paused ? undefined : new Dispatcher(services);
  let url = '';
  const parts: Parts = {
    services,
    publisher: new Publisher(services, dispatcher),
    authenticator: new Authenticator(services, options.adminKeys),
    diagnostics: new Diagnostics(services),
    feed: new Feed(services),
    publicUrl: () => options.publicUrl ?? url,
  };
  const app = await createApp(parts, { withApi: role !== 'worker' });
  const closeIdle = idleCloserOf(app.server);
  await app.listen({ host, port, backlog: 4096 }).catch((error) => listenFailure(error, options));
  url = `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`;

  const scheduler = new Scheduler(services);
  for (const job of [
    sync,
    dispatcher && laneScan(dispatcher),
    ...(role === 'api' ? [] : workerJobs(services, parts.publisher)),
  ]) {
    if (job) scheduler.start(job);
  }

  async function idle(): Promise<void> {
    await scheduler.idle();
    await parts.publisher.idle();
    await dispatcher?.idle();
  }

  async function stop(): Promise<void> {
    parts.feed.close();
    // Node stops timing slow clients out once it closes, so a stop sets a deadline of its own.
    const cutOff = setTimeout(() => app.server.closeAllConnections(), services.config.limits.requestSeconds * 1000);
    const sweep = setInterval(closeIdle, 100);
    await Promise.all([app.close(), scheduler.stop(), dispatcher?.stop()]);
    clearTimeout(cutOff);
    clearInterval(sweep);
    await parts.publisher.idle();
    await sender.close();
    await store.close();
  }

  return { ...parts, url, idle, stop };
}

/** The one place where the parts are wired. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const {
    config,
    log,
    paused,
    allowTargets,
    allowHttp,
    ca,
    clock = new SystemClock(),
    resolve = systemResolver(),
  } = options;
  const guard = new TargetGuard({ allowTargets, allowHttp, urlLength: config.limits.urlLength });
  const keyring = new Keyring(options.encryptionKeys);
  const store = await Store.open(options.openDriver(), clock);
  const sender = new Sender({ guard, resolve, ca, clock, responseBodyBytes: config.limits.responseBodyBytes });
  const directory = new Directory(store.reader, config, keyring);
  try {
    return await serve(
      { config, clock, store, keyring, directory, guard, sender, log, metrics: createMetrics(), paused },
      options,
    );
  } catch (error) {
    await store.close();
    throw error;
  }
}

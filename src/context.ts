import type { Logger } from 'pino';
import type { Config } from './config/config.js';
import type { Clock } from './core/clock.js';
import type { Keyring } from './core/keyring.js';
import type { Lines } from './core/lines.js';
import type { Metrics } from './core/metrics.js';
import type { Tracing } from './core/tracing.js';
import type { Dispatcher } from './delivery/dispatcher.js';
import type { TenantCache } from './delivery/tenant-cache.js';
import type { Authenticator } from './features/tenants/authenticator.js';
import type { TargetGuard } from './outbound/guard.js';
import type { Sender } from './outbound/sender.js';
import type { Publisher } from './publishing/publisher.js';
import type { Store } from './store/store.js';

/** The parts of a running server. Routes and jobs get all of it, and a feature picks the parts that it uses. */
export interface Context {
  config: Config;
  clock: Clock;
  log: Logger;
  metrics: Metrics;
  store: Store;
  keyring: Keyring;
  tenantCache: TenantCache;
  guard: TargetGuard;
  sender: Sender;
  /** Absent unless traces are asked for. */
  tracing?: Tracing;
  publisher: Publisher;
  /** Bounds the items that each provider has on their way into the ledger. */
  providerLines: Lines;
  /** Absent on a server that sends no deliveries. */
  dispatcher?: Dispatcher;
  authenticator: Authenticator;
  /** Nothing expires and no outgoing connection is opened. */
  paused: boolean;
  /** Aborted when the server begins to stop, so that requests held open can answer. */
  stopping: AbortSignal;
  publicUrl(): string;
}

import type { Logger } from 'pino';
import type { Config } from '../config/config.js';
import type { Clock } from '../core/clock.js';
import { codeOf, messageOf } from '../core/errors.js';
import type { Keyring } from '../core/keyring.js';
import type { Metrics } from '../core/metrics.js';
import type { TargetGuard } from '../outbound/guard.js';
import type { Sender } from '../outbound/sender.js';
import { StoreUnavailable } from '../store/driver.js';
import type { Store } from '../store/store.js';
import type { Directory } from './directory.js';

/** What every part of a running server shares. */
export interface Services {
  config: Config;
  clock: Clock;
  store: Store;
  keyring: Keyring;
  directory: Directory;
  guard: TargetGuard;
  sender: Sender;
  log: Logger;
  metrics: Metrics;
  /** Nothing expires and no outgoing connection is opened. */
  paused: boolean;
}

/** Logs a failure of our own. A database error's other fields can quote rows, so only these are logged. */
export function reportError({ log, metrics }: Services, part: string, error: unknown, fields: object = {}): void {
  const unavailable = error instanceof StoreUnavailable;
  const cause = unavailable ? error.cause : error;
  metrics.errors.inc({ part });
  const stack = !unavailable && cause instanceof Error ? cause.stack : undefined;
  log.error({ part, code: codeOf(cause), stack, ...fields }, messageOf(cause));
}

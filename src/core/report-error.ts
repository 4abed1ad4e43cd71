import type { Logger } from 'pino';
import { codeOf, messageOf, StoreUnavailable } from './errors.js';
import type { Metrics } from './metrics.js';

export interface Telemetry {
  log: Logger;
  metrics: Metrics;
}

/** Logs and counts a failure of our own. A database error's other fields can quote rows, so they are left out. */
export function reportError({ log, metrics }: Telemetry, part: string, error: unknown, fields: object = {}): void {
  const unavailable = error instanceof StoreUnavailable;
  const cause = unavailable ? error.cause : error;
  metrics.errors.inc({ part });
  const stack = !unavailable && cause instanceof Error ? cause.stack : undefined;
  log.error({ part, code: codeOf(cause), stack, ...fields }, messageOf(cause));
}

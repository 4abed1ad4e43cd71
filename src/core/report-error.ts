import type { Logger } from 'pino';
import { causeOf, codeOf, messageOf } from './errors.js';
import type { Metrics } from './metrics.js';

export interface Telemetry {
  log: Logger;
  metrics: Metrics;
}

/** Logs and counts a failure of our own. A database error's other fields can quote rows, so they are left out. */
export function reportError({ log, metrics }: Telemetry, part: string, error: unknown, fields: object = {}): void {
  const cause = causeOf(error);
  metrics.errors.inc({ part });
  const stack = cause === error && error instanceof Error ? error.stack : undefined;
  log.error({ part, code: codeOf(cause), stack, ...fields }, messageOf(cause));
}

/** Logs and counts a stored record that cannot be read or saved. `ids` name it. */
export function reportSetAside(telemetry: Telemetry, record: string, error: unknown, ids: object): void {
  telemetry.metrics.setAside.inc({ record });
  // The message of a JSON error quotes the text, which may hold personal data.
  const cause = error instanceof SyntaxError ? 'it is not valid JSON' : messageOf(error);
  telemetry.log.error({ record, code: codeOf(error), ...ids }, `Set aside one ${record}: ${cause}`);
}

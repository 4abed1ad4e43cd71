import { destination, type Logger, pino } from 'pino';
import { build as pretty } from 'pino-pretty';

export const LOG_LEVELS = ['error', 'warn', 'info', 'debug', 'silent'];

/** JSON lines, or readable ones on a terminal. */
export function createLog(level: string): Logger {
  if (process.stdout.isTTY)
    return pino({ level, base: undefined }, pretty({ singleLine: true, sync: true, translateTime: 'SYS:HH:MM:ss' }));
  // Written in batches. If the reader stalls, lines are dropped rather than memory filled or deliveries held up.
  const output = destination({ sync: false, minLength: 8192, maxLength: 8 * 1024 * 1024, periodicFlush: 100 });
  // A full disk under the log must not stop the server.
  output.on('error', () => {});
  return pino({ level, base: undefined, formatters: { level: (label) => ({ level: label }) } }, output);
}

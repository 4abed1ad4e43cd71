import { destination, type Logger, pino } from 'pino';
import { build as pretty } from 'pino-pretty';

export const LOG_LEVELS = ['error', 'warn', 'info', 'debug', 'silent'];

const GATHER_MS = 50;

/** JSON lines, or readable ones on a terminal. */
export function createLog(level: string): Logger {
  if (process.stdout.isTTY)
    return pino({ level, base: undefined }, pretty({ singleLine: true, sync: true, translateTime: 'SYS:HH:MM:ss' }));
  // If the reader stalls, lines are dropped rather than memory filled or deliveries held up.
  const output = destination({ sync: false, maxLength: 8 * 1024 * 1024 });
  // A full disk under the log must not stop the server.
  output.on('error', () => {});
  // Gathered here, because the destination copies all that it holds each time that it is given a line.
  const lines: string[] = [];
  const flush = () => lines.length > 0 && output.write(lines.splice(0).join(''));
  process.prependListener('exit', flush);
  const write = (line: string) => {
    if (lines.push(line) === 1) setTimeout(flush, GATHER_MS);
  };
  return pino({ level, base: undefined, formatters: { level: (label) => ({ level: label }) } }, { write });
}

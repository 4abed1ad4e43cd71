import type { Option } from 'commander';
import { type Logger, pino } from 'pino';
import { build as pretty } from 'pino-pretty';
import { oneOf, setting } from './options.js';

const LOG_LEVELS = ['error', 'warn', 'info', 'debug', 'silent'];

const GATHER_MS = 50;
const MAX_UNREAD_BYTES = 8 * 1024 * 1024;

export const logLevelOption = (): Option =>
  setting('--log-level <level>', LOG_LEVELS.join(', ')).default('info').argParser(oneOf(LOG_LEVELS));

/** JSON lines, or readable ones on a terminal. */
export function createLog(level: string): Logger {
  if (process.stdout.isTTY)
    return pino({ level, base: undefined }, pretty({ singleLine: true, sync: true, translateTime: 'SYS:HH:MM:ss' }));
  // A full disk under the log must not stop the server.
  process.stdout.on('error', () => {});
  // Lines are gathered, since each write is a system call.
  const lines: string[] = [];
  const flush = () => {
    const text = lines.splice(0).join('');
    // If the reader stalls, lines are dropped rather than memory filled or deliveries held up.
    if (text && process.stdout.writableLength < MAX_UNREAD_BYTES) process.stdout.write(text);
  };
  process.prependListener('exit', flush);
  const write = (line: string) => {
    if (lines.push(line) === 1) setTimeout(flush, GATHER_MS);
  };
  return pino({ level, base: undefined, formatters: { level: (label) => ({ level: label }) } }, { write });
}

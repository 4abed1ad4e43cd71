import { existsSync, readFileSync } from 'node:fs';

const LIMITS = '/proc/self/limits';

/** How many files and sockets this process may have open. Infinity where the system does not say. */
export function openFileLimit(): number {
  const limit = existsSync(LIMITS) ? /^Max open files +(\d+)/m.exec(readFileSync(LIMITS, 'utf8'))?.[1] : undefined;
  return Number(limit ?? Infinity);
}

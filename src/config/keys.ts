import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SetupError } from '../core/errors.js';
import { randomHex } from '../core/ids.js';

const KINDS = {
  admin: {
    variable: 'ARAUTO_ADMIN_KEY',
    file: 'admin-key',
    shape: /^[!-~]{24,}$/,
    expected: '24 or more ASCII characters without spaces',
    generate: () => `admin_${randomHex(24)}`,
  },
  encryption: {
    variable: 'ARAUTO_ENCRYPTION_KEY',
    file: 'encryption-key',
    shape: /^[0-9a-f]{64}$/i,
    expected: '64 hex digits',
    generate: () => randomHex(32),
  },
};

/** The keys of a kind, newest first: from its variable, or else from the data folder, where one is made once. */
export function loadKeys(kind: keyof typeof KINDS, env: NodeJS.ProcessEnv, dataDir: string | undefined): string[] {
  const { variable, file, shape, expected, generate } = KINDS[kind];
  let list = env[variable]?.trim();
  let source = variable;
  if (!list) {
    if (!dataDir) throw new SetupError(`${variable} is required with PostgreSQL. Make one with: openssl rand -hex 32`);
    source = join(dataDir, file);
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    if (!existsSync(source)) writeFileSync(source, `${generate()}\n`, { mode: 0o600, flag: 'wx', flush: true });
    list = readFileSync(source, 'utf8');
  }
  const keys = list.split(',').map((key) => key.trim());
  if (!keys.every((key) => shape.test(key))) throw new SetupError(`Each key in ${source} must be ${expected}`);
  return keys;
}

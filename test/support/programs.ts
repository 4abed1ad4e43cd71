import { describe, it } from 'vitest';
import { findProgram } from './find-program.js';

export { findProgram };

/**
 * A suite that needs programs, given as `{ name: 'the command that installs it' }`.
 * Without one it is named and skipped; with CI=true it fails.
 */
export function describeWith(programs, title, body) {
  const missing = Object.keys(programs).find((name) => !findProgram(name));
  if (!missing) return describe(title, body);
  const message = `"${title}" needs ${missing}. Install it with: ${programs[missing]}`;
  return it(title, (context) => {
    if (process.env.CI === 'true') throw new Error(message);
    console.warn(message);
    context.skip(message);
  });
}

export const POSTGRES = { initdb: 'apt-get install postgresql' };

/** The same suite on SQLite and on PostgreSQL. `body` gets the database's name. */
export function onBothDatabases(title, body) {
  describe(`${title} (sqlite)`, () => body('sqlite'));
  describeWith(POSTGRES, `${title} (postgres)`, () => body('postgres'));
}

import { readFileSync } from 'node:fs';
import type { Logger } from 'pino';
import type { Keyring } from '../../core/keyring.js';
import type { Connection } from '../driver.js';
import type { Engine } from '../sql/table.js';

export interface MigrationParts {
  engine: Engine;
  keyring: Keyring;
  now: number;
  log?: Logger;
}

export interface StepContext extends MigrationParts {
  connection: Connection;
  /** Logs, now and then, how many rows the step has done. */
  progress(rows: number): void;
}

/**
 * A step that reshapes data declares the columns that it uses itself, with `table()` or Kysely's `sql`. The declarations
 * in tables/ describe the newest format, and will change after the step is released.
 *
 * Format 2's steps do call today's ledger and search terms, in payments/. When those change, the stored databases must
 * still read back as recorded: fixture.test.ts and the *-upgrade.test.ts files in test/operations have to pass unedited.
 * If they cannot, give the step its own copy of the old code, and make the change in a new migration.
 */
export interface Step {
  name: string;
  run(context: StepContext): Promise<void>;
}

export interface Migration {
  steps: Step[];
  /** The oldest format whose release can still use the database afterwards, so that two releases can run together. */
  oldestUsable: number;
}

/** Runs `NAME.sqlite.sql` or `NAME.postgres.sql` from beside this file. */
export const sqlStep = (name: string): Step => ({
  name,
  run: ({ connection, engine }) =>
    connection.script(readFileSync(new URL(`${name}.${engine}.sql`, import.meta.url), 'utf8')),
});

/** Walks a table in bounded memory. `read` gives the next few hundred rows after the last one, in the order of an index. */
export async function inChunks<Row>(
  { progress }: Pick<StepContext, 'progress'>,
  read: (last: Row | undefined) => Promise<Row[]>,
  handle: (rows: Row[]) => Promise<void> | void,
): Promise<void> {
  let done = 0;
  for (let rows = await read(undefined); rows.length > 0; rows = await read(rows.at(-1))) {
    await handle(rows);
    done += rows.length;
    progress(done);
  }
}

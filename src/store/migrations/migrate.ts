import { SetupError } from '../../core/errors.js';
import type { Driver } from '../driver.js';
import { FIRST } from './001-first.js';

export interface Migration {
  sql: string;
  /** The oldest format whose release can still use the database afterwards, so that two releases can run together. */
  oldestUsable: number;
}

/** Forward only. A database's format is the number of migrations that it has had. A released one never changes. */
export const MIGRATIONS: Migration[] = [{ sql: FIRST, oldestUsable: 1 }];

export async function migrate(driver: Driver, migrations = MIGRATIONS): Promise<void> {
  const connection = await driver.begin();
  try {
    await connection.script(`{SELECT pg_advisory_xact_lock(8470);}
      CREATE TABLE IF NOT EXISTS migrations (format integer PRIMARY KEY, oldest_usable integer NOT NULL)`);
    const [stored = { format: 0, oldestUsable: 0 }] = await connection.all<{ format: number; oldestUsable: number }>(
      'SELECT format, oldest_usable FROM migrations ORDER BY format DESC LIMIT 1',
    );
    if (stored.oldestUsable > migrations.length) {
      throw new SetupError(
        `This database needs a newer release of Arauto: it has format ${stored.format}, and this release knows ${migrations.length}.`,
      );
    }
    for (const [at, { sql, oldestUsable }] of migrations.entries()) {
      if (at < stored.format) continue;
      await connection.script(sql);
      await connection.all('INSERT INTO migrations VALUES ($format, $oldestUsable)', { format: at + 1, oldestUsable });
    }
    await connection.commit();
  } finally {
    await connection.rollback();
  }
}

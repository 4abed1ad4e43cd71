import { sql } from 'kysely';
import { codeOf, SetupError } from '../../core/errors.js';
import type { Connection, Driver, Reader } from '../driver.js';
import { perEngine } from '../sql/query.js';
import { MIGRATIONS } from './formats.js';
import type { Migration, MigrationParts } from './step.js';

/** Exists while `arauto copy` has not finished filling the database. */
export const UNFINISHED_COPY = 'unfinished_copy';

const DEADLOCK = '40P01';

export const CLASH_REMEDY =
  "Give Arauto a database of its own, or a schema: CREATE SCHEMA arauto, and add ?options=-c%20search_path%3Darauto to the database's URL.";

/** The columns of a table, or none if it does not exist. */
async function columnsOf(reader: Reader, table: string): Promise<string[]> {
  const rows = await reader.all(
    perEngine<{ name: string }>({
      postgres: sql`SELECT column_name AS name FROM information_schema.columns
        WHERE table_schema = current_schema() AND table_name = ${table}`,
      sqlite: sql`SELECT name FROM pragma_table_info(${table})`,
    }),
  );
  return rows.map(({ name }) => name);
}

/** The number of migrations that the database has had. Throws if this release cannot use it. */
export async function storedFormat(reader: Reader, migrations = MIGRATIONS): Promise<number> {
  const columns = await columnsOf(reader, 'migrations');
  if (columns.length === 0) return 0;
  if (!columns.includes('oldest_usable'))
    throw new SetupError(`This database has a table named "migrations" that is another program's. ${CLASH_REMEDY}`);
  const [{ format, oldestUsable } = { format: 0, oldestUsable: 0 }] = await reader.all(
    sql<{
      format: number;
      oldestUsable: number;
    }>`SELECT format, oldest_usable FROM migrations ORDER BY format DESC LIMIT 1`,
  );
  if (oldestUsable > migrations.length) {
    throw new SetupError(
      `This database needs a newer release of Arauto: it has format ${format}, and this release knows ${migrations.length}.`,
    );
  }
  return format;
}

export async function refuseUnfinishedCopy(reader: Reader): Promise<void> {
  if ((await columnsOf(reader, UNFINISHED_COPY)).length > 0)
    throw new SetupError('A copy into this database has not finished. Run "arauto copy" again.');
}

/** Only one server at a time migrates or fills a PostgreSQL database. The others wait here, and then find it done. */
export async function beginMaintenance(driver: Driver): Promise<Connection> {
  const connection = await driver.begin({ maintenance: true });
  // A failure here also fails the caller's next statement.
  if (driver.engine === 'postgres') connection.script('SELECT pg_advisory_xact_lock(8470)').catch(() => {});
  return connection;
}

/** Runs the migrations that are due, in the caller's transaction. Gives the format that it found. */
export async function migrateIn(
  connection: Connection,
  parts: MigrationParts,
  migrations = MIGRATIONS,
): Promise<number> {
  const stored = await storedFormat(connection, migrations);
  // A new database has nothing that takes time.
  const log = stored > 0 ? parts.log : undefined;
  if (stored === 0) {
    await connection.script(
      'CREATE TABLE IF NOT EXISTS migrations (format integer PRIMARY KEY, oldest_usable integer NOT NULL)',
    );
  } else {
    // A step may seal secrets, and must not do that with a mistyped key.
    const keys = await connection.all(sql<{ id: string }>`SELECT id FROM encryption_keys`);
    if (stored < migrations.length) parts.keyring.require(keys.map(({ id }) => id));
  }
  for (const [at, { steps, oldestUsable }] of migrations.entries()) {
    const format = at + 1;
    if (format <= stored) continue;
    const startedAt = performance.now();
    for (const [number, { name, run }] of steps.entries()) {
      const where = { format, step: `${number + 1}/${steps.length} ${name}` };
      log?.info(where, 'migrating');
      await run({ ...parts, connection, progress: throttled((rows) => log?.info({ ...where, rows }, 'migrating')) });
    }
    await connection.all(sql`INSERT INTO migrations (format, oldest_usable) VALUES (${format}, ${oldestUsable})`);
    log?.info({ format, seconds: Math.round(performance.now() - startedAt) / 1000 }, 'migrated');
  }
  return stored;
}

function throttled(report: (rows: number) => void): (rows: number) => void {
  let reportedAt = performance.now();
  return (rows) => {
    if (performance.now() < reportedAt + 2000) return;
    reportedAt = performance.now();
    report(rows);
  };
}

/** Brings the database up to date in one transaction, so that one that is cut off leaves the old format whole. */
export async function migrate(
  driver: Driver,
  parts: Omit<MigrationParts, 'engine'>,
  migrations: Migration[] = MIGRATIONS,
): Promise<void> {
  const connection = await beginMaintenance(driver);
  try {
    await refuseUnfinishedCopy(connection);
    const stored = await migrateIn(connection, { ...parts, engine: driver.engine }, migrations);
    await connection.commit();
    // Old bytes may lie in the file: of what the last release erased, and of what a step has just encrypted.
    if (stored > 0 && stored < migrations.length) await driver.purge();
  } catch (error) {
    await connection.rollback();
    // It can meet a running server's transaction that takes the same tables in another order.
    if (codeOf(error) === DEADLOCK) return migrate(driver, parts, migrations);
    throw error;
  }
}

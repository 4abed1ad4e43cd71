import { sql } from 'kysely';
import { SetupError } from '../core/errors.js';
import type { Connection, Driver, Reader } from './driver.js';
import { MIGRATIONS } from './migrations/formats.js';
import { beginMaintenance, migrateIn, storedFormat, UNFINISHED_COPY } from './migrations/migrate.js';
import { inChunks, type MigrationParts } from './migrations/step.js';
import { insertInto } from './sql/bulk.js';
import type { Table } from './sql/table.js';
import * as tables from './tables/index.js';

/** A row can hold a body of 256 KiB. */
const CHUNK_ROWS = 250;
const MAX_INT4 = 2 ** 31 - 1;

const TABLES = Object.values(tables) as unknown as Table[];

type Row = Record<string, unknown>;

export interface CopyParts extends Omit<MigrationParts, 'engine'> {
  onTable(name: string, rows: number): void;
}

const refs = (fields: string[]) => sql.join(fields.map((field) => sql.ref(field)));

async function countOf(reader: Reader, name: string): Promise<number> {
  const [row] = await reader.all(sql<{ count: number }>`SELECT COUNT(*) AS count FROM ${sql.table(name)}`);
  return row?.count ?? 0;
}

/** SQLite's integers are wider. Release 1.0.0 timed attempts on the wall clock, so a jump of weeks left such a duration. */
function fittedTo(table: Table, rows: Row[]): Row[] {
  if (table.name !== tables.attempts.name) return rows;
  return rows.map((row) => (Math.abs(Number(row.durationMs)) > MAX_INT4 ? { ...row, durationMs: MAX_INT4 } : row));
}

async function copyTable(source: Reader, target: Connection, table: Table): Promise<number> {
  const { name, fields, primaryKey } = table;
  const key = primaryKey.sqlite;
  const insert = insertInto(table);
  const rowsAfter = (last: Row | undefined) => {
    const after = last ? sql`WHERE (${refs(key)}) > (${sql.join(key.map((field) => last[field]))})` : sql``;
    return source.all(
      sql<Row>`SELECT ${refs(fields)} FROM ${sql.table(name)} ${after} ORDER BY ${refs(key)} LIMIT ${sql.lit(CHUNK_ROWS)}`,
    );
  };
  await inChunks({ progress() {} }, rowsAfter, (rows) => {
    target.write(insert, fittedTo(table, rows));
    // Waiting for an answer keeps the rows from piling up in memory.
    return target.script('SELECT');
  });
  const [had, has] = await Promise.all([countOf(source, name), countOf(target, name)]);
  if (had !== has) throw new SetupError(`The table ${name} has ${had} rows, but ${has} arrived. Nothing was copied.`);
  return has;
}

async function inTransaction(driver: Driver, work: (connection: Connection) => Promise<void>): Promise<void> {
  const connection = await beginMaintenance(driver);
  await work(connection).finally(() => connection.rollback());
}

async function requireEmpty(target: Reader): Promise<void> {
  if ((await storedFormat(target)) > 0 && (await countOf(target, 'tenants')) > 0)
    throw new SetupError('The target already holds an Arauto installation. Copy into an empty database.');
}

/**
 * Copies all of a SQLite database into an empty PostgreSQL one, in one transaction. A mark is committed first, and goes
 * with that transaction, so that no server takes the target of a broken copy for a new installation.
 */
export function copyDatabase(from: Driver, to: Driver, { onTable, ...parts }: CopyParts): Promise<void> {
  // An older source is migrated in a transaction that is never committed, so it stays as it was.
  return inTransaction(from, async (source) => {
    const format = await storedFormat(source);
    if (format === 0) throw new SetupError('The SQLite database holds no installation.');
    if (format > MIGRATIONS.length)
      throw new SetupError(`The database has format ${format}. Copy it with the release that it belongs to.`);
    await inTransaction(to, async (target) => {
      await requireEmpty(target);
      await target.script(`CREATE TABLE IF NOT EXISTS ${UNFINISHED_COPY} (mark integer)`);
      await target.commit();
    });
    await migrateIn(source, { ...parts, engine: 'sqlite' });
    await inTransaction(to, async (target) => {
      // Another copy may have finished meanwhile.
      await requireEmpty(target);
      await migrateIn(target, { ...parts, engine: 'postgres' });
      for (const table of TABLES) onTable(table.name, await copyTable(source, target, table));
      await target.script(`SELECT setval(pg_get_serial_sequence('tenants', 'key'), MAX(key)) FROM tenants;
        ANALYZE ${TABLES.map(({ name }) => name)};
        DROP TABLE ${UNFINISHED_COPY}`);
      await target.commit();
    });
  });
}

import { sql } from 'kysely';

/** Runs the text for the engine of `store`, which is a driver or a store. */
export const readOn = ({ engine, reader }, texts) => reader.all(sql.raw(texts[engine]));

/** The names of a database's tables. */
export async function tablesOf(store) {
  const rows = await readOn(store, {
    postgres: "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'",
    sqlite: "SELECT name FROM sqlite_schema WHERE type = 'table'",
  });
  return rows.map(({ name }) => name).sort();
}

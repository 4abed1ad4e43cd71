/** The names of a database's tables. `store` is a driver or a store. */
export async function tablesOf({ reader }) {
  const rows = await reader.all(
    `SELECT {tablename AS name FROM pg_tables WHERE schemaname = 'public'|name FROM sqlite_schema WHERE type = 'table'}`,
  );
  return rows.map(({ name }) => name).sort();
}

/** Every row of every table, as one text. */
export async function storedText(arauto, database) {
  const tables = await arauto.sql(
    database === 'sqlite'
      ? `SELECT name FROM sqlite_master WHERE type = 'table'`
      : `SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public'`,
  );
  return JSON.stringify(await Promise.all(tables.map(({ name }) => arauto.sql(`SELECT * FROM ${name}`))));
}

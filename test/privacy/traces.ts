import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The tables in which the pattern is found. */
export async function tablesWith({ sql, location }, pattern) {
  const tables = await sql(
    location.dataDir
      ? "SELECT name FROM sqlite_master WHERE type = 'table'"
      : 'SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()',
  );
  const found = [];
  for (const { name } of tables) if (pattern.test(JSON.stringify(await sql(`SELECT * FROM ${name}`)))) found.push(name);
  return found.sort();
}

/** The tables, and SQLite's files, in which the pattern is found. */
export async function tracesOf(arauto, pattern) {
  const { dataDir } = arauto.location;
  const files = dataDir
    ? readdirSync(dataDir).filter((name) => pattern.test(readFileSync(join(dataDir, name), 'latin1')))
    : [];
  return [...(await tablesWith(arauto, pattern)), ...files];
}

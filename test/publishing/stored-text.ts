import { tablesOf } from '../support/tables.js';

/** Every row of every table, as one text. */
export async function storedText({ server, sql }) {
  const tables = await tablesOf(server.context.store);
  return JSON.stringify(await Promise.all(tables.map((name) => sql(`SELECT * FROM ${name}`))));
}

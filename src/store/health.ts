import { sql } from 'kysely';
import { storedFormat } from './migrations/migrate.js';
import { upsertInto } from './sql/bulk.js';
import type { Store } from './store.js';
import * as tables from './tables/index.js';

const TABLES = Object.values(tables);
const NOTE_CHECK = upsertInto(tables.healthChecks);

/** Changes nothing, but needs the lock and the right that a write to the table needs. */
const TOUCHES = TABLES.map(({ name }) => sql`DELETE FROM ${sql.table(name)} WHERE false`);

/** Walks from each table's root page to its last row, as an insert does. */
const LAST_ROWS = sql`SELECT ${sql.join(
  TABLES.map(({ name, primaryKey }) => {
    const order = primaryKey.sqlite.map((field) => sql`${sql.ref(field)} DESC`);
    return sql`(SELECT 1 FROM ${sql.table(name)} ORDER BY ${sql.join(order)} LIMIT 1)`;
  }),
)}`;

/** Throws what a report's commit would throw now. */
export async function probe(store: Store): Promise<void> {
  await store.write(async (transaction) => {
    await Promise.all([storedFormat(transaction), ...TOUCHES.map((touch) => transaction.all(touch))]);
    transaction.write(NOTE_CHECK, [{ id: 1, checkedAt: transaction.now }]);
  });
  // The writer has these pages in its cache. A reader drops its own after each commit, so it reads the file.
  if (store.engine === 'sqlite') await store.quickReader.all(LAST_ROWS);
}

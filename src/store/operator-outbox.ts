import type { Reader } from './driver.js';
import { deleteFrom, insertInto } from './sql/bulk.js';
import { db } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { operatorOutbox as table } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type OutboxRow = RowOf<typeof table>;

const INSERT = insertInto(table);
const DELETE = deleteFrom(table, ['key', 'id']);

export function addToOutbox(transaction: Transaction, rows: OutboxRow[]): void {
  transaction.write(INSERT, rows);
}

/** A tenant's keys grow in commit order, so its rows come in the order in which they happened. */
export const oldestInOutbox = (reader: Reader, limit: number): Promise<OutboxRow[]> =>
  reader.all(db.selectFrom('operator_outbox').select(table.fields).orderBy('key').orderBy('id').limit(limit));

export function deleteFromOutbox(transaction: Transaction, rows: OutboxRow[]): void {
  transaction.write(DELETE, rows);
}

import type { Reader } from './driver.js';
import { deleteFrom, insertInto, selectFrom } from './sql/bulk.js';
import { db } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { idempotencyKeys } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type IdempotencyRow = RowOf<typeof idempotencyKeys>;

export type IdempotencyRef = Pick<IdempotencyRow, 'tenant' | 'test' | 'name'>;

const FIND = selectFrom(idempotencyKeys, idempotencyKeys.key);
const INSERT = insertInto(idempotencyKeys);
const DELETE = deleteFrom(idempotencyKeys, idempotencyKeys.key);

export function findIdempotencyKeys(reader: Reader, refs: IdempotencyRef[]): Promise<IdempotencyRow[]> {
  return reader.each(FIND, refs);
}

export function insertIdempotencyKeys(transaction: Transaction, rows: IdempotencyRow[]): void {
  transaction.write(INSERT, rows);
}

export async function deleteOldIdempotencyKeys(
  transaction: Transaction,
  before: number,
  limit: number,
): Promise<number> {
  const old = db.selectFrom('idempotency_keys').select(idempotencyKeys.key).where('createdAt', '<', before);
  const rows = await transaction.all(old.limit(limit).forUpdate().skipLocked());
  transaction.write(DELETE, rows);
  return rows.length;
}

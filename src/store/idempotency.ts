import { insertInto, type Reader } from './driver.js';
import type { Transaction } from './transaction.js';

export interface IdempotencyRef {
  tenant: number;
  test: boolean;
  name: string;
}

export interface IdempotencyRow extends IdempotencyRef {
  /** Of the report's content. */
  hash: string;
  /** JSON: the ids and types of the events that it stands for. */
  events: string;
  createdAt: number;
}

const SAME_KEY = 'tenant = r.tenant AND name = r.name::text AND test = r.test';
const INSERT = insertInto('idempotency_keys', 'tenant, test, name::text, hash::text, events::text, createdAt');

export function findIdempotencyKeys(reader: Reader, refs: IdempotencyRef[]): Promise<IdempotencyRow[]> {
  return reader.each(`SELECT * FROM idempotency_keys WHERE ${SAME_KEY}`, refs);
}

export function insertIdempotencyKeys(transaction: Transaction, rows: IdempotencyRow[]): void {
  transaction.write(INSERT, rows);
}

export async function deleteOldIdempotencyKeys(
  transaction: Transaction,
  before: number,
  limit: number,
): Promise<number> {
  const rows = await transaction.all<IdempotencyRef>(
    'SELECT tenant, test, name FROM idempotency_keys WHERE created_at < $before LIMIT $limit {FOR UPDATE SKIP LOCKED}',
    { before, limit },
  );
  transaction.write(`DELETE FROM idempotency_keys WHERE ${SAME_KEY}`, rows);
  return rows.length;
}

import { first, type Reader } from './driver.js';
import { insertInto, updateOf } from './sql/bulk.js';
import { db } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { staffKeys } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type StaffKeyRow = RowOf<typeof staffKeys>;

const SELECT = db.selectFrom('staff_keys').select(staffKeys.fields);
const INSERT = insertInto(staffKeys);
const MARK_USED = updateOf(staffKeys, ['lastUsedAt']);
const MARK_REVOKED = updateOf(staffKeys, ['revokedAt']);

export const insertStaffKey = (transaction: Transaction, row: StaffKeyRow): void => transaction.write(INSERT, [row]);

export const findStaffKey = (reader: Reader, hash: string): Promise<StaffKeyRow | undefined> =>
  first(reader, SELECT.where('hash', '=', hash));

export const lockStaffKey = (transaction: Transaction, id: string): Promise<StaffKeyRow | undefined> =>
  first(transaction, SELECT.where('id', '=', id).forUpdate());

export const allStaffKeys = (reader: Reader): Promise<StaffKeyRow[]> =>
  reader.all(SELECT.orderBy('createdAt').orderBy('id'));

export const staffKeysOfRole = (reader: Reader, role: StaffKeyRow['role']): Promise<StaffKeyRow[]> =>
  reader.all(SELECT.where('role', '=', role));

export const markStaffKeyUsed = (transaction: Transaction, hash: string): void =>
  transaction.write(MARK_USED, [{ hash, lastUsedAt: transaction.now }]);

export const markStaffKeyRevoked = (transaction: Transaction, hash: string): void =>
  transaction.write(MARK_REVOKED, [{ hash, revokedAt: transaction.now }]);

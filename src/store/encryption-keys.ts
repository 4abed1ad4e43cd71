import { sql } from 'kysely';
import type { Reader } from './driver.js';
import { insertNewInto } from './sql/bulk.js';
import { db } from './sql/query.js';
import { encryptionKeys } from './tables/index.js';
import type { Transaction } from './transaction.js';

export interface StoredSecret {
  table: string;
  id: string;
  sealed: string;
}

const NOTE_KEY = insertNewInto(encryptionKeys);

/** The ids of the keys that servers have encrypted with since the last `arauto reencrypt`. */
export async function encryptionKeysInUse(reader: Reader): Promise<string[]> {
  return (await reader.all(db.selectFrom('encryption_keys').select('id'))).map(({ id }) => id);
}

export function noteEncryptionKey(transaction: Transaction, id: string): void {
  transaction.write(NOTE_KEY, [{ id }]);
}

export async function retireOtherEncryptionKeys(transaction: Transaction, id: string): Promise<void> {
  await transaction.all(db.deleteFrom('encryption_keys').where('id', '<>', id));
}

/** The secrets that do not start with the id of one of these keys. */
export function secretsNotSealedWith(reader: Reader, keyIds: string[]): Promise<StoredSecret[]> {
  const among = (table: 'tenants' | 'endpoints' | 'providers') =>
    db
      .selectFrom(table)
      .select([sql.lit(table).as('table'), 'id', 'sealed'])
      .where('sealed', 'is not', null)
      .where(sql`substr(sealed, 1, 8)`, 'not in', keyIds)
      .$narrowType<{ sealed: string }>();
  return reader.all(among('tenants').unionAll(among('endpoints')).unionAll(among('providers')));
}

import { first, type Reader } from './driver.js';
import { deleteFrom, updateOf } from './sql/bulk.js';
import { db } from './sql/query.js';
import { prefixed, type RowOf } from './sql/table.js';
import { credentials } from './tables/index.js';
import type { TenantRow } from './tenants.js';
import type { Transaction } from './transaction.js';

export type CredentialRow = RowOf<typeof credentials>;

export type Credential = CredentialRow & { tenantStatus: TenantRow['status'] };

const KEY_KINDS = ['live', 'test'] as const;
const REVOKE = updateOf(credentials, ['revokedAt']);
const DELETE = deleteFrom(credentials, ['hash']);

/** False if that key exists. */
export async function insertCredential(transaction: Transaction, credential: CredentialRow): Promise<boolean> {
  const insert = db.insertInto('credentials').values(credential);
  return (await transaction.all(insert.onConflict((conflict) => conflict.doNothing()).returning('id'))).length > 0;
}

export function findCredential(reader: Reader, hash: string): Promise<Credential | undefined> {
  return first(
    reader,
    db
      .selectFrom('credentials as c')
      .innerJoin('tenants as t', 't.key', 'c.tenant')
      .select([...prefixed('c', credentials.fields), 't.status as tenantStatus'])
      .where('c.hash', '=', hash),
  );
}

export function keysOfTenant(reader: Reader, tenant: number): Promise<CredentialRow[]> {
  return reader.all(
    db
      .selectFrom('credentials')
      .select(credentials.fields)
      .where('tenant', '=', tenant)
      .where('kind', 'in', KEY_KINDS)
      .orderBy('createdAt')
      .orderBy('kind')
      .orderBy('id'),
  );
}

/** Gives the key as it was before, or nothing if the tenant has no such key. */
export async function revokeKey(
  transaction: Transaction,
  tenant: number,
  id: string,
): Promise<CredentialRow | undefined> {
  const ofTenant = db.selectFrom('credentials').select(credentials.fields).where('tenant', '=', tenant);
  const key = await first(transaction, ofTenant.where('kind', 'in', KEY_KINDS).where('id', '=', id).forUpdate());
  if (key?.revokedAt === null) transaction.write(REVOKE, [{ hash: key.hash, revokedAt: transaction.now }]);
  return key;
}

export async function endPortalLinks(transaction: Transaction, tenant: number): Promise<number> {
  const rows = await transaction.all(
    db
      .updateTable('credentials')
      .set({ revokedAt: transaction.now })
      .where('tenant', '=', tenant)
      .where('kind', '=', 'portal')
      .where('revokedAt', 'is', null)
      .where('expiresAt', '>', transaction.now)
      .returning('id'),
  );
  return rows.length;
}

export async function deleteExpiredCredentials(
  transaction: Transaction,
  before: number,
  limit: number,
): Promise<number> {
  const rows = await transaction.all(
    db.selectFrom('credentials').select('hash').where('expiresAt', '<', before).limit(limit).forUpdate().skipLocked(),
  );
  transaction.write(DELETE, rows);
  return rows.length;
}

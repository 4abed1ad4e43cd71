import { OPERATOR_TENANT } from '../core/vocabulary.js';
import { type Reader, whereGiven } from './driver.js';
import { SAVE_STATE, type TenantState, type Transaction } from './transaction.js';

export interface TenantRow {
  key: number;
  id: string;
  name: string;
  brand: string;
  status: 'ACTIVE' | 'SUSPENDED';
  /** Its signing secrets, encrypted. */
  sealed: string;
  createdAt: number;
}

/** Gives nothing if the id is taken. */
export async function insertTenant(
  transaction: Transaction,
  tenant: Omit<TenantRow, 'key'>,
): Promise<TenantRow | undefined> {
  const [row] = await transaction.all<TenantRow>(
    `INSERT INTO tenants (id, name, brand, status, sealed, created_at)
      VALUES ($id, $name, $brand, $status, $sealed, $createdAt) ON CONFLICT (id) DO NOTHING RETURNING *`,
    tenant,
  );
  if (row) transaction.write(SAVE_STATE, [{ tenant: row.key, lastKey: 0, version: 1, feedFloor: 0 }]);
  return row;
}

export function updateTenant(transaction: Transaction, tenant: TenantRow): void {
  transaction.nextVersion(tenant.key);
  transaction.write(
    'UPDATE tenants SET name = r.name::text, status = r.status::text, sealed = r.sealed::text WHERE key = r.key',
    [tenant],
  );
}

export function tenantsById(reader: Reader, ids: string[]): Promise<TenantRow[]> {
  return reader.each(
    'SELECT * FROM tenants WHERE id = r.id::text',
    ids.map((id) => ({ id })),
  );
}

export function tenantsByKey(reader: Reader, keys: number[]): Promise<TenantRow[]> {
  return reader.each(
    'SELECT * FROM tenants WHERE key = r.key',
    keys.map((key) => ({ key })),
  );
}

export function tenantStates(reader: Reader, tenants: number[]): Promise<TenantState[]> {
  return reader.each(
    'SELECT * FROM tenant_state WHERE tenant = r.tenant',
    tenants.map((tenant) => ({ tenant })),
  );
}

export function listTenants(
  reader: Reader,
  filter: { after: number; limit: number; text?: string },
): Promise<TenantRow[]> {
  const contains = (column: string) => `{strpos|instr}(lower(${column}), lower($text)) > 0`;
  return reader.all(
    `SELECT * FROM tenants WHERE key > $after AND id <> '${OPERATOR_TENANT}'${whereGiven([filter.text, `(${contains('id')} OR ${contains('name')})`])}
      ORDER BY key LIMIT $limit`,
    filter,
  );
}

/** Each brand in use, with one of its tenants. */
export function brandsInUse(reader: Reader): Promise<{ brand: string; tenant: string }[]> {
  return reader.all('SELECT brand, MIN(id) AS tenant FROM tenants GROUP BY brand');
}

/** The ids of the encryption keys that stored secrets may be sealed with. */
export async function encryptionKeysInUse(reader: Reader): Promise<string[]> {
  const sql = `SELECT id FROM encryption_keys UNION SELECT substr(sealed, 1, 8) FROM tenants UNION SELECT substr(sealed, 1, 8) FROM endpoints`;
  return (await reader.all<{ id: string }>(sql)).map(({ id }) => id);
}

export function noteEncryptionKey(transaction: Transaction, id: string): void {
  transaction.write('INSERT INTO encryption_keys (id) VALUES (r.id::text) ON CONFLICT DO NOTHING', [{ id }]);
}

/** Forgets every other key, unless a secret is still sealed with one. Tells whether it did. */
export async function retireOtherEncryptionKeys(transaction: Transaction, id: string): Promise<boolean> {
  const sealedOtherwise = (table: string) => `SELECT 1 AS found FROM ${table} WHERE substr(sealed, 1, 8) <> $id`;
  const left = await transaction.all(`${sealedOtherwise('tenants')} UNION ${sealedOtherwise('endpoints')}`, { id });
  if (left.length === 0) await transaction.all('DELETE FROM encryption_keys WHERE id <> $id', { id });
  return left.length === 0;
}

export async function allTenantKeys(reader: Reader): Promise<number[]> {
  return (await reader.all<{ key: number }>('SELECT key FROM tenants ORDER BY key')).map(({ key }) => key);
}

import type { Reader } from './driver.js';
import type { TenantRow } from './tenants.js';
import type { Transaction } from './transaction.js';

/** An API key or a portal link's token. Only its hash is stored. */
export interface CredentialRow {
  hash: string;
  id: string;
  tenant: number;
  kind: 'live' | 'test' | 'portal';
  canManage: boolean;
  last4: string;
  createdAt: number;
  expiresAt: number | null;
  revokedAt: number | null;
}

export type Credential = CredentialRow & { tenantStatus: TenantRow['status'] };

/** False if that key exists. */
export async function insertCredential(transaction: Transaction, credential: CredentialRow): Promise<boolean> {
  const rows = await transaction.all(
    `INSERT INTO credentials (hash, id, tenant, kind, can_manage, last4, created_at, expires_at)
      VALUES ($hash, $id, $tenant, $kind, $canManage, $last4, $createdAt, $expiresAt) ON CONFLICT DO NOTHING RETURNING id`,
    credential,
  );
  return rows.length > 0;
}

export async function findCredential(reader: Reader, hash: string): Promise<Credential | undefined> {
  const [credential] = await reader.all<Credential>(
    'SELECT c.*, t.status AS tenant_status FROM credentials c JOIN tenants t ON t.key = c.tenant WHERE c.hash = $hash',
    { hash },
  );
  return credential;
}

export function keysOfTenant(reader: Reader, tenant: number): Promise<CredentialRow[]> {
  return reader.all(
    `SELECT * FROM credentials WHERE tenant = $tenant AND kind IN ('live', 'test') ORDER BY created_at, kind, id`,
    { tenant },
  );
}

/** False if the tenant has no such key. */
export async function revokeKey(transaction: Transaction, tenant: number, id: string): Promise<boolean> {
  const rows = await transaction.all(
    `UPDATE credentials SET revoked_at = COALESCE(revoked_at, $now)
      WHERE tenant = $tenant AND kind IN ('live', 'test') AND id = $id RETURNING id`,
    { tenant, id, now: transaction.now },
  );
  return rows.length > 0;
}

export async function endPortalLinks(transaction: Transaction, tenant: number): Promise<number> {
  const rows = await transaction.all(
    `UPDATE credentials SET revoked_at = $now
      WHERE tenant = $tenant AND kind = 'portal' AND revoked_at IS NULL AND expires_at > $now RETURNING id`,
    { tenant, now: transaction.now },
  );
  return rows.length;
}

export async function deleteExpiredCredentials(
  transaction: Transaction,
  before: number,
  limit: number,
): Promise<number> {
  const rows = await transaction.all<object>(
    'SELECT hash FROM credentials WHERE expires_at < $before LIMIT $limit {FOR UPDATE SKIP LOCKED}',
    { before, limit },
  );
  transaction.write('DELETE FROM credentials WHERE hash = r.hash::text', rows);
  return rows.length;
}

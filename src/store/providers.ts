import { insertInto, type Reader } from './driver.js';
import type { Transaction } from './transaction.js';

export interface ProviderRow {
  id: string;
  name: string;
  tokenHash: string;
  createdAt: number;
  revokedAt: number | null;
}

export function insertProvider(transaction: Transaction, provider: ProviderRow): void {
  transaction.write(insertInto('providers', 'id::text, name::text, tokenHash::text, createdAt'), [provider]);
}

export function activeProviders(reader: Reader): Promise<ProviderRow[]> {
  return reader.all('SELECT * FROM providers WHERE revoked_at IS NULL ORDER BY created_at, id');
}

/** Finds a revoked one too: its Pix are still on record. */
export async function findProvider(reader: Reader, id: string): Promise<ProviderRow | undefined> {
  return (await reader.all<ProviderRow>('SELECT * FROM providers WHERE id = $id', { id }))[0];
}

export async function providerOfToken(reader: Reader, tokenHash: string): Promise<ProviderRow | undefined> {
  const sql = 'SELECT * FROM providers WHERE token_hash = $tokenHash AND revoked_at IS NULL';
  return (await reader.all<ProviderRow>(sql, { tokenHash }))[0];
}

/** False if there is no such active provider. */
export async function revokeProvider(transaction: Transaction, id: string): Promise<boolean> {
  const sql = 'UPDATE providers SET revoked_at = $now WHERE id = $id AND revoked_at IS NULL RETURNING id';
  return (await transaction.all(sql, { id, now: transaction.now })).length > 0;
}

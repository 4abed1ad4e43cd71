import { first, type Reader } from './driver.js';
import { insertInto } from './sql/bulk.js';
import { db } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { providers } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type ProviderRow = RowOf<typeof providers>;

const INSERT = insertInto(providers);
const ALL = db.selectFrom('providers').select(providers.fields);
const ACTIVE = ALL.where('revokedAt', 'is', null);

export function insertProvider(transaction: Transaction, provider: ProviderRow): void {
  transaction.write(INSERT, [provider]);
}

export function activeProviders(reader: Reader): Promise<ProviderRow[]> {
  return reader.all(ACTIVE.orderBy('createdAt').orderBy('id'));
}

/** Finds a revoked one too: its Pix are still on record. */
export function findProvider(reader: Reader, id: string): Promise<ProviderRow | undefined> {
  return first(reader, ALL.where('id', '=', id));
}

export function providerOfToken(reader: Reader, tokenHash: string): Promise<ProviderRow | undefined> {
  return first(reader, ACTIVE.where('tokenHash', '=', tokenHash));
}

/** False if there is no such active provider. */
export async function revokeProvider(transaction: Transaction, id: string): Promise<boolean> {
  const revoke = db.updateTable('providers').set({ revokedAt: transaction.now });
  return (await transaction.all(revoke.where('id', '=', id).where('revokedAt', 'is', null).returning('id'))).length > 0;
}

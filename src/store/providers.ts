import { sql } from 'kysely';
import { first, type Reader } from './driver.js';
import { insertInto, selectFrom } from './sql/bulk.js';
import { sharedLookUp } from './sql/look-up.js';
import { db } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { providers } from './tables/index.js';
import type { Transaction } from './transaction.js';

type StoredProvider = RowOf<typeof providers>;
export type ProviderRow = Omit<StoredProvider, 'pixKeys'> & { pixKeys: string[] };

const INSERT = insertInto(providers);
const ALL = db.selectFrom('providers').select(providers.fields);
const ACTIVE = ALL.where('revokedAt', 'is', null);
const byId = sharedLookUp(selectFrom(providers, ['id']), 'id');
const byToken = sharedLookUp(selectFrom(providers, ['tokenHash']), 'tokenHash');

const decoded = (row: StoredProvider): ProviderRow => ({ ...row, pixKeys: JSON.parse(row.pixKeys) });
const decodedIfAny = (row: StoredProvider | undefined): ProviderRow | undefined => row && decoded(row);

export function insertProvider(transaction: Transaction, provider: ProviderRow): void {
  transaction.write(INSERT, [{ ...provider, pixKeys: JSON.stringify(provider.pixKeys) }]);
}

export async function updateProvider(
  transaction: Transaction,
  id: string,
  { pixKeys, ...fields }: Partial<ProviderRow>,
): Promise<void> {
  const changes = { ...fields, pixKeys: pixKeys && JSON.stringify(pixKeys) };
  await transaction.all(db.updateTable('providers').set(changes).where('id', '=', id));
}

export async function activeProviders(reader: Reader): Promise<ProviderRow[]> {
  return (await reader.all(ACTIVE.orderBy('createdAt').orderBy('id'))).map(decoded);
}

/** Finds a revoked one too: its Pix are still on record. */
export async function findProvider(reader: Reader, id: string): Promise<ProviderRow | undefined> {
  return decodedIfAny((await byId(reader, [id]))[0]);
}

export async function lockProvider(transaction: Transaction, id: string): Promise<ProviderRow | undefined> {
  return decodedIfAny(await first(transaction, ALL.where('id', '=', id).forUpdate()));
}

export function lockProvidersWithSecrets(transaction: Transaction): Promise<{ id: string; sealed: string }[]> {
  const withSecrets = db.selectFrom('providers').select(['id', 'sealed']).where('sealed', 'is not', null);
  return transaction.all(withSecrets.orderBy('id').forUpdate().$narrowType<{ sealed: string }>());
}

export async function providerOfToken(
  reader: Reader,
  tokenHash: string,
  now: number,
): Promise<ProviderRow | undefined> {
  return decodedIfAny(
    (await byToken(reader, [tokenHash])).find(({ revokedAt }) => revokedAt === null) ??
      (await first(reader, ACTIVE.where('oldTokenHash', '=', tokenHash).where('oldTokenUntil', '>', now))),
  );
}

export async function countRejection(transaction: Transaction, id: string): Promise<void> {
  const count = db.updateTable('providers').set({ rejectedCallbacks: sql`rejected_callbacks + 1` });
  await transaction.all(count.where('id', '=', id));
}

/** The ids of those that have rejected a callback since their last alert, if that alert was before the given time. */
export async function providersWithNewRejections(reader: Reader, alertedBefore: number): Promise<string[]> {
  const withNew = db.selectFrom('providers').select('id').whereRef('rejectedCallbacks', '>', 'alertedRejections');
  return (await reader.all(withNew.where('rejectedAlertAt', '<=', alertedBefore))).map(({ id }) => id);
}

import type { Context } from '../../context.js';
import { present } from '../../core/collections.js';
import { conflict, invalid, notFound } from '../../core/errors.js';
import { randomHex, sha256 } from '../../core/ids.js';
import { isoTime, isoTimeOrNull } from '../../core/time.js';
import {
  type CredentialRow,
  endPortalLinks,
  findCredential,
  insertCredential,
  keysOfTenant,
  revokeKey,
} from '../../store/credentials.js';
import type { Transaction } from '../../store/transaction.js';

interface NewKey {
  mode: 'live' | 'test';
  canManage?: boolean;
  key?: string;
}

function toView({ id, kind, canManage, last4, createdAt, revokedAt }: CredentialRow) {
  const mode: NewKey['mode'] = kind === 'test' ? 'test' : 'live';
  return { id, mode, canManage, last4, createdAt: isoTime(createdAt), revokedAt: isoTimeOrNull(revokedAt) };
}

function rowFor(
  token: string,
  fields: Pick<CredentialRow, 'tenant' | 'kind' | 'canManage' | 'createdAt' | 'expiresAt'>,
): CredentialRow {
  return { ...fields, hash: sha256(token), id: crypto.randomUUID(), last4: token.slice(-4), revokedAt: null };
}

export async function addKey(
  transaction: Transaction,
  tenant: number,
  { mode, canManage = true, key = `ak_${mode}_${randomHex(24)}` }: NewKey,
) {
  const prefixed = /^ak_(live|test)_/.exec(key)?.[1];
  if (prefixed && prefixed !== mode) throw invalid('key', `starts as a ${prefixed} key, but the mode is ${mode}`);
  const row = rowFor(key, { tenant, kind: mode, canManage, createdAt: transaction.now, expiresAt: null });
  if (await insertCredential(transaction, row)) return { ...toView(row), key, isNew: true };
  const known = present(await findCredential(transaction, row.hash), 'The key');
  if (known.tenant !== tenant || known.kind !== mode)
    throw conflict('key', 'is in use, by another tenant or in the other mode');
  return { ...toView(known), key, isNew: false };
}

export function createKey({ store }: Pick<Context, 'store'>, tenant: number, asked: NewKey) {
  return store.write((transaction) => addKey(transaction, tenant, asked));
}

export const listKeys = async ({ store }: Pick<Context, 'store'>, tenant: number) =>
  (await keysOfTenant(store.reader, tenant)).map(toView);

export async function deleteKey({ store }: Pick<Context, 'store'>, tenant: number, id: string): Promise<void> {
  if (!(await store.write((transaction) => revokeKey(transaction, tenant, id)))) throw notFound('key');
}

/** The token stands in the fragment, which browsers keep out of requests and referrers. */
export function createPortalLink(
  { store }: Pick<Context, 'store'>,
  publicUrl: string,
  tenant: number,
  { canManage = true, expiresInSeconds = 3600 },
) {
  const token = `portal_${randomHex(24)}`;
  return store.write(async (transaction) => {
    const expiresAt = transaction.now + expiresInSeconds * 1000;
    await insertCredential(
      transaction,
      rowFor(token, { tenant, kind: 'portal', canManage, createdAt: transaction.now, expiresAt }),
    );
    return { url: `${publicUrl}/portal#token=${token}`, expiresAt: isoTime(expiresAt) };
  });
}

export function deletePortalLinks({ store }: Pick<Context, 'store'>, tenant: number): Promise<number> {
  return store.write((transaction) => endPortalLinks(transaction, tenant));
}

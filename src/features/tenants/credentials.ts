import type { Context } from '../../context.js';
import type { Actor, Operator } from '../../core/actor.js';
import { changesBetween } from '../../core/audit.js';
import { present } from '../../core/collections.js';
import { conflict, invalid, notFound } from '../../core/errors.js';
import { randomHex, sha256 } from '../../core/ids.js';
import { isoTime, isoTimeOrNull, SECOND_MS } from '../../core/time.js';
import { recordAudit } from '../../store/audit.js';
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

interface NewPortalLink {
  canManage: boolean;
  expiresInSeconds?: number;
  label?: string;
}

function toView({ id, kind, canManage, last4, createdAt, revokedAt }: CredentialRow) {
  const mode: NewKey['mode'] = kind === 'test' ? 'test' : 'live';
  return { id, mode, canManage, last4, createdAt: isoTime(createdAt), revokedAt: isoTimeOrNull(revokedAt) };
}

function rowFor(
  token: string,
  fields: Pick<CredentialRow, 'tenant' | 'kind' | 'canManage' | 'createdAt'> & Partial<CredentialRow>,
): CredentialRow {
  const unset = { expiresAt: null, revokedAt: null, madeBy: null, label: null };
  return { hash: sha256(token), id: crypto.randomUUID(), last4: token.slice(-4), ...unset, ...fields };
}

export async function addKey(
  transaction: Transaction,
  tenant: number,
  { mode, canManage = true, key = `ak_${mode}_${randomHex(24)}` }: NewKey,
) {
  const prefixed = /^ak_(live|test)_/.exec(key)?.[1];
  if (prefixed && prefixed !== mode) throw invalid('key', `starts as a ${prefixed} key, but the mode is ${mode}`);
  const row = rowFor(key, { tenant, kind: mode, canManage, createdAt: transaction.now });
  if (await insertCredential(transaction, row)) return { ...toView(row), key, isNew: true };
  const known = present(await findCredential(transaction, row.hash), 'The key');
  if (known.tenant !== tenant || known.kind !== mode)
    throw conflict('key', 'is in use, by another tenant or in the other mode');
  return { ...toView(known), key, isNew: false };
}

export function createKey({ store }: Pick<Context, 'store'>, actor: Actor, tenant: number, asked: NewKey) {
  return store.write(async (transaction) => {
    const added = await addKey(transaction, tenant, asked);
    const changes = changesBetween({}, { mode: added.mode, canManage: added.canManage });
    if (added.isNew) recordAudit(transaction, actor, { action: 'key.created', tenant, target: added.id, changes });
    return added;
  });
}

export const listKeys = async ({ store }: Pick<Context, 'store'>, tenant: number) =>
  (await keysOfTenant(store.reader, tenant)).map(toView);

export function deleteKey({ store }: Pick<Context, 'store'>, actor: Actor, tenant: number, id: string): Promise<void> {
  return store.write(async (transaction) => {
    const key = await revokeKey(transaction, tenant, id);
    if (!key) throw notFound('key');
    const changes = changesBetween({ mode: key.kind, canManage: key.canManage }, {});
    if (key.revokedAt === null) recordAudit(transaction, actor, { action: 'key.revoked', tenant, target: id, changes });
  });
}

/** The token stands in the URL's fragment, which browsers keep out of requests and referrers. */
export function createPortalLink(
  { store, publicUrl }: Pick<Context, 'store' | 'publicUrl'>,
  maker: Operator,
  tenant: number,
  { canManage, expiresInSeconds = 3600, label }: NewPortalLink,
) {
  const token = `portal_${randomHex(24)}`;
  return store.write(async (transaction) => {
    const { now } = transaction;
    const expiresAt = Math.min(now + expiresInSeconds * SECOND_MS, maker.expiresAt ?? Infinity);
    const link = { tenant, canManage, createdAt: now, expiresAt, madeBy: maker.keyHash, label: label || null };
    const row = rowFor(token, { ...link, kind: 'portal' });
    await insertCredential(transaction, row);
    const changes = changesBetween({}, { canManage, expiresAt: isoTime(expiresAt), label: row.label });
    recordAudit(transaction, maker.actor, { action: 'portal_link.created', tenant, target: row.id, changes });
    return { url: `${publicUrl()}/portal#token=${token}`, expiresAt: isoTime(expiresAt) };
  });
}

export function deletePortalLinks({ store }: Pick<Context, 'store'>, actor: Actor, tenant: number): Promise<number> {
  return store.write(async (transaction) => {
    const ended = await endPortalLinks(transaction, tenant);
    const changes = changesBetween({ links: ended }, { links: 0 });
    recordAudit(transaction, actor, { action: 'portal_links.ended', tenant, target: null, changes });
    return ended;
  });
}

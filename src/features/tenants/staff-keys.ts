import type { Context } from '../../context.js';
import type { Actor, StaffRole } from '../../core/actor.js';
import { changesBetween } from '../../core/audit.js';
import { invalid, notFound } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { isoTime, isoTimeOrNull } from '../../core/time.js';
import { recordAudit } from '../../store/audit.js';
import {
  allStaffKeys,
  insertStaffKey,
  lockStaffKey,
  markStaffKeyRevoked,
  type StaffKeyRow,
} from '../../store/staff-keys.js';
import { newStaffKey } from './authenticator.js';

interface NewStaffKey {
  name: string;
  role: StaffRole;
  expiresAt?: string;
}

const toView = ({ id, name, role, last4, createdAt, expiresAt, lastUsedAt, revokedAt }: StaffKeyRow) => ({
  id,
  name,
  role,
  last4,
  createdAt: isoTime(createdAt),
  expiresAt: isoTimeOrNull(expiresAt),
  lastUsedAt: isoTimeOrNull(lastUsedAt),
  revokedAt: isoTimeOrNull(revokedAt),
});

export function createStaffKey(
  { store, authenticator }: Pick<Context, 'store' | 'authenticator'>,
  actor: Actor,
  asked: NewStaffKey,
) {
  const key = newStaffKey();
  return store
    .write((transaction) => {
      const expiresAt = asked.expiresAt ? Date.parse(asked.expiresAt) : null;
      if (expiresAt !== null && expiresAt <= transaction.now) throw invalid('expiresAt', 'must be in the future');
      const row: StaffKeyRow = {
        hash: sha256(key),
        id: crypto.randomUUID(),
        name: asked.name,
        role: asked.role,
        last4: key.slice(-4),
        createdAt: transaction.now,
        expiresAt,
        lastUsedAt: null,
        revokedAt: null,
      };
      insertStaffKey(transaction, row);
      const changes = changesBetween({}, asked);
      recordAudit(transaction, actor, { action: 'staff_key.created', tenant: null, target: row.id, changes });
      return { ...toView(row), key };
    })
    .finally(() => authenticator.staffKeysChanged());
}

export async function listStaffKeys({ store, authenticator }: Pick<Context, 'store' | 'authenticator'>) {
  await authenticator.usesSaved();
  return (await allStaffKeys(store.reader)).map(toView);
}

export function revokeStaffKey(
  { store, authenticator }: Pick<Context, 'store' | 'authenticator'>,
  actor: Actor,
  id: string,
): Promise<void> {
  return store
    .write(async (transaction) => {
      const row = await lockStaffKey(transaction, id);
      if (!row) throw notFound('staff key');
      if (row.revokedAt !== null) return;
      markStaffKeyRevoked(transaction, row.hash);
      const changes = changesBetween({ name: row.name, role: row.role }, {});
      recordAudit(transaction, actor, { action: 'staff_key.revoked', tenant: null, target: id, changes });
    })
    .finally(() => authenticator.staffKeysChanged());
}

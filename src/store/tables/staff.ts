import type { Actor, StaffRole } from '../../core/actor.js';
import type { AuditAction } from '../../core/audit.js';
import { flag, integer, nullable, table, text } from '../sql/table.js';

/** An operator key with a role. Only its hash is stored. */
export const staffKeys = table(
  'staff_keys',
  {
    hash: text(),
    id: text(),
    name: text(),
    role: text<StaffRole>(),
    last4: text(),
    createdAt: integer(),
    expiresAt: nullable(integer()),
    lastUsedAt: nullable(integer()),
    revokedAt: nullable(integer()),
  },
  ['hash'],
);

export const auditEntries = table(
  'audit_entries',
  {
    id: text(),
    at: integer(),
    /** Orders the entries that one server writes within a millisecond. */
    key: integer(),
    actorKind: text<Actor['kind']>(),
    actorId: text(),
    actorName: text(),
    onBehalfOf: nullable(text()),
    action: text<AuditAction>(),
    tenant: nullable(integer()),
    /** Whether a test key may see it. */
    test: flag(),
    target: nullable(text()),
    /** JSON: each changed field's old and new value. */
    changes: text(),
  },
  ['id'],
);

import { sql } from 'kysely';
import type { Actor } from '../core/actor.js';
import type { AuditAction, AuditChanges } from '../core/audit.js';
import { first, type Reader } from './driver.js';
import { insertInto } from './sql/bulk.js';
import { db, unindexedFilter } from './sql/query.js';
import { prefixed } from './sql/table.js';
import { auditEntries } from './tables/index.js';
import type { Transaction } from './transaction.js';

export interface AuditedChange {
  action: AuditAction;
  /** The tenant's key, or null for a change that concerns no single tenant. */
  tenant: number | null;
  /** The id of what was changed. */
  target: string | null;
  changes?: AuditChanges;
  /** True if it concerns only the test mode, so that a test key may see it. */
  test?: boolean;
}

export interface AuditFilter {
  tenant?: number;
  action?: AuditAction;
  /** The only actions that the reader may see. */
  actions?: readonly AuditAction[];
  onlyTests?: boolean;
  /** An actor's id or name, or whom it acted for. */
  actor?: string;
  since?: number;
  until?: number;
  before?: AuditPosition;
  limit: number;
}

interface AuditPosition {
  at: number;
  key: number;
  id: string;
}

const INSERT = insertInto(auditEntries);

/** Call it in the transaction that makes the change, so that neither is stored without the other. */
export function recordAudit(transaction: Transaction, actor: Actor, change: AuditedChange): void {
  const { action, tenant, target, changes = {}, test = false } = change;
  const { kind: actorKind, id: actorId, name: actorName, onBehalfOf = null } = actor;
  const position = { at: transaction.now, key: transaction.nextSharedKey(), id: crypto.randomUUID() };
  transaction.write(INSERT, [
    {
      ...position,
      actorKind,
      actorId,
      actorName,
      onBehalfOf,
      action,
      tenant,
      test,
      target,
      changes: JSON.stringify(changes),
    },
  ]);
}

export const auditPositionOf = (reader: Reader, id: string): Promise<AuditPosition | undefined> =>
  first(reader, db.selectFrom('audit_entries').select(['at', 'key', 'id']).where('id', '=', id));

/** Newest first. */
export async function listAuditEntries(reader: Reader, filter: AuditFilter) {
  const { tenant, action, actions, actor, since, until, before } = filter;
  let query = db
    .selectFrom('audit_entries as a')
    .leftJoin('tenants as t', 't.key', 'a.tenant')
    .select([...prefixed('a', auditEntries.fields), 't.id as tenantId']);
  if (tenant !== undefined) query = query.where('a.tenant', '=', tenant);
  // A tenant's index is the narrower one, so it is left as the only choice.
  if (action)
    query = query.where((eb) =>
      tenant === undefined ? eb('a.action', '=', action) : unindexedFilter(eb('a.action', '=', action)),
    );
  if (actions) query = query.where((eb) => unindexedFilter(eb('a.action', 'in', actions)));
  if (filter.onlyTests) query = query.where('a.test', '=', true);
  if (actor)
    query = query.where((eb) =>
      eb.or([eb('a.actorId', '=', actor), eb('a.actorName', '=', actor), eb('a.onBehalfOf', '=', actor)]),
    );
  if (since !== undefined) query = query.where('a.at', '>=', since);
  if (until !== undefined) query = query.where('a.at', '<=', until);
  if (before) query = query.where(sql<boolean>`(a.at, a.key, a.id) < (${before.at}, ${before.key}, ${before.id})`);
  const rows = await reader.all(
    query.orderBy('a.at', 'desc').orderBy('a.key', 'desc').orderBy('a.id', 'desc').limit(filter.limit),
  );
  return rows.map((row) => ({
    id: row.id,
    at: row.at,
    actor: { kind: row.actorKind, id: row.actorId, name: row.actorName, onBehalfOf: row.onBehalfOf ?? undefined },
    action: row.action,
    tenant: row.tenantId,
    target: row.target,
    changes: JSON.parse(row.changes) as AuditChanges,
  }));
}

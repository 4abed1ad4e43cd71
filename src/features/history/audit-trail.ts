import type { Context } from '../../context.js';
import { MERCHANT_AUDIT_ACTIONS } from '../../core/audit.js';
import type { Caller } from '../../core/caller.js';
import { unknownCursor } from '../../core/cursor.js';
import { fillPage, PageBudget } from '../../core/page.js';
import { isoTime } from '../../core/time.js';
import { type AuditFilter, auditPositionOf, listAuditEntries } from '../../store/audit.js';
import type { Period } from './filter.js';

interface AuditQuery extends Period, Pick<AuditFilter, 'action' | 'actor'> {
  limit?: number;
  cursor?: string;
}

type Scope = Pick<AuditFilter, 'tenant' | 'actions' | 'onlyTests'>;

/** Newest first. Entries are never deleted, so a cursor is the id of the last one read. */
export async function pageOfAudit(
  { store, config }: Pick<Context, 'store' | 'config'>,
  scope: Scope,
  { action, actor, since, until, limit = 50, cursor }: AuditQuery,
) {
  const before = cursor ? await auditPositionOf(store.reader, cursor) : undefined;
  if (cursor && !before) throw unknownCursor();
  const found = await listAuditEntries(store.reader, {
    ...scope,
    action,
    actor,
    since: since ? Date.parse(since) : undefined,
    until: until ? Date.parse(until) : undefined,
    before,
    limit: limit + 1,
  });
  const { items: data } = await fillPage(new PageBudget(config.limits.pageBytes), found.slice(0, limit), (entries) =>
    entries.map((entry) => ({ ...entry, at: isoTime(entry.at) })),
  );
  return { data, nextCursor: (found.length > data.length && data.at(-1)?.id) || null };
}

export const merchantAuditScope = ({ tenant, onlyTests }: Caller): Scope => ({
  tenant,
  onlyTests,
  actions: MERCHANT_AUDIT_ACTIONS,
});

import type { Context } from '../../context.js';
import { ApiError } from '../../core/errors.js';
import { timeOfKey } from '../../core/ids.js';
import { type JsonObject, parseJson } from '../../core/json.js';
import { isoTime, MINUTE_MS } from '../../core/time.js';
import { operatorKey, raiseAlerts } from '../../publishing/alerts.js';
import { scopeOf } from '../../publishing/commands.js';
import { deleteFromOutbox, oldestInOutbox } from '../../store/operator-outbox.js';
import { pixToCheck, postponeChecks } from '../../store/pix.js';

// The ledger's periodic work. Each step is safe on several servers at once, and tells whether more is due.

const CHUNK = 200;

/** Judges the Pix that are due: those whose wait for a charge has run out, and those that a commit left to the job. */
export async function recheckDuePix({
  store,
  clock,
  publisher,
}: Pick<Context, 'store' | 'clock' | 'publisher'>): Promise<boolean> {
  const due = await pixToCheck(store.quickReader, clock.now(), CHUNK);
  const results = await Promise.all(
    due.map(({ id, roles }) => publisher.submit({ action: 'recheck', pix: id, ...scopeOf(roles, [id]) })),
  );
  // One that fails stays open on the desk. Left as due, it would stay at the head of the line.
  const failed = due.filter((_, at) => results[at] instanceof ApiError).map(({ id }) => id);
  if (failed.length > 0)
    await store.write((transaction) => postponeChecks(transaction, failed, transaction.now + MINUTE_MS));
  return due.length === CHUNK;
}

/** Publishes the alerts and `payment.changed` events that commits have recorded. */
export async function publishOutbox(context: Pick<Context, 'store' | 'tenantCache'>): Promise<boolean> {
  const { store, tenantCache } = context;
  if ((await oldestInOutbox(store.quickReader, 1)).length === 0) return false;
  const operator = await operatorKey(tenantCache);
  return store.write(async (transaction) => {
    // Under this lock no other server publishes the same rows.
    await transaction.lockTenants([operator]);
    const rows = await oldestInOutbox(transaction, CHUNK);
    const alerts = rows.map(({ key, type, data }) => ({
      type,
      data: parseJson(data) as JsonObject,
      occurredAt: isoTime(timeOfKey(key)),
    }));
    await raiseAlerts(transaction, tenantCache, alerts);
    deleteFromOutbox(transaction, rows);
    return rows.length === CHUNK;
  });
}

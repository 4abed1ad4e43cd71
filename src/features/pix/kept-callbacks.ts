import type { Context } from '../../context.js';
import type { Actor } from '../../core/actor.js';
import { changesBetween } from '../../core/audit.js';
import { present } from '../../core/collections.js';
import { encodeCursor, requireCursor } from '../../core/cursor.js';
import { ApiError, conflict, notFound } from '../../core/errors.js';
import { timeOfKey } from '../../core/ids.js';
import { fillPage, PageBudget } from '../../core/page.js';
import { isoTime } from '../../core/time.js';
import type { CallbackStatus, Finding } from '../../providers/adapter.js';
import { runOnBody } from '../../providers/body-tasks.js';
import { recordAudit } from '../../store/audit.js';
import {
  bytesOfBody,
  type CallbackRow,
  callbacksToRetry,
  findCallback,
  listCallbacks,
  lockCallback,
  saveCallbackState,
} from '../../store/callbacks.js';
import { findProvider, type ProviderRow } from '../../store/providers.js';
import { applyFindings, type Remainder, saveReading } from './callbacks.js';

const RETRIES_IN_STEP = 50;

function toView(callback: CallbackRow) {
  const { id, key, provider, status, reasonCode, reason, body, bodyEncoding, erased } = callback;
  const { note, dismissedBy: by, settledAt } = callback;
  const resolution =
    status === 'dismissed' && note && by ? { action: 'dismiss' as const, note, by, at: isoTime(settledAt ?? 0) } : null;
  const receivedAt = isoTime(timeOfKey(key));
  return { id, provider, status, reasonCode, reason, body, bodyEncoding, erased, receivedAt, resolution };
}

async function requireCallback({ store }: Pick<Context, 'store'>, id: string): Promise<CallbackRow> {
  const callback = await findCallback(store.reader, id);
  if (!callback) throw notFound('callback');
  return callback;
}

export async function showCallback(context: Pick<Context, 'store'>, id: string, { onlyForwarded = false } = {}) {
  const callback = await requireCallback(context, id);
  if (onlyForwarded && !callback.forwarded) throw notFound('callback');
  return toView(callback);
}

export async function pageOfCallbacks(
  { store, config }: Pick<Context, 'store' | 'config'>,
  { cursor, limit = 100, ...filter }: { status?: CallbackStatus; provider?: string; cursor?: string; limit?: number },
) {
  const { pageBytes } = config.limits;
  const beforeKey = requireCursor(cursor);
  const { rows, nextKey } = await listCallbacks(store.reader, { ...filter, beforeKey, limit }, pageBytes);
  // A body grows when it is quoted, so the page may have to end earlier still.
  const { items, count } = await fillPage(new PageBudget(pageBytes), rows, (some) => some.map(toView));
  const lastKey = count < rows.length ? rows[count - 1]?.key : nextKey;
  return { data: items, nextCursor: lastKey === undefined ? null : encodeCursor(lastKey) };
}

async function findingsOf(
  { config }: Pick<Context, 'config'>,
  provider: ProviderRow,
  callback: CallbackRow,
): Promise<Finding[]> {
  // A provider is revoked when its URL has leaked, so what it has left waiting is not trusted.
  if (provider.revokedAt !== null) return [{ kind: 'unread', reason: 'Its provider has been revoked' }];
  if (callback.body === null) return [{ kind: 'unread', reason: 'Its body has been erased' }];
  try {
    const findings = await runOnBody('read', bytesOfBody(callback), provider.kind, config.limits);
    return findings.map((each) => (callback.erased && each.kind === 'pix' ? { ...each, payerErased: true } : each));
  } catch (error) {
    // The limit on items may have been lowered, or be met only now that the kind is right.
    if (error instanceof ApiError) return [{ kind: 'unread', reason: error.message }];
    throw error;
  }
}

async function readAgain(context: Context, callback: CallbackRow): Promise<Remainder> {
  const provider = present(await findProvider(context.store.quickReader, callback.provider), 'The provider');
  return applyFindings(context, provider, await findingsOf(context, provider, callback));
}

export async function retryCallback(context: Context, actor: Actor, id: string) {
  const callback = await requireCallback(context, id);
  const remainder = await readAgain(context, callback);
  return context.store.write(async (transaction) => {
    const after = await saveReading(context, transaction, id, remainder);
    if (!after) throw notFound('callback');
    const changes = changesBetween({ status: callback.status }, { status: after.status });
    recordAudit(transaction, actor, { action: 'callback.retried', tenant: null, target: id, changes });
    return toView({ ...callback, ...after });
  });
}

/** Reads again the payouts' endings that came before their reports. Tells whether more may be due. */
export async function retryDueCallbacks(context: Context): Promise<boolean> {
  const { store, clock } = context;
  const due = await callbacksToRetry(store.reader, clock.now(), RETRIES_IN_STEP);
  for (const id of due) {
    const callback = await findCallback(store.reader, id);
    if (callback?.status !== 'unread') continue;
    const remainder = await readAgain(context, callback);
    await store.write((transaction) => saveReading(context, transaction, id, remainder));
  }
  return due.length === RETRIES_IN_STEP;
}

/** A repeat changes nothing. */
export async function dismissCallback(context: Pick<Context, 'store'>, actor: Actor, id: string, note: string) {
  await context.store.write(async (transaction) => {
    const before = await lockCallback(transaction, id);
    if (!before || before.status === 'dismissed') return;
    if (before.status !== 'unread')
      throw conflict('status', `is ${before.status}: only an unread callback is dismissed`);
    const dismissal = { settledAt: transaction.now, dismissedBy: actor.name, note, retryAt: null, alertAt: null };
    saveCallbackState(transaction, { ...before, ...dismissal, status: 'dismissed' });
    const changes = changesBetween({ status: before.status }, { status: 'dismissed' });
    recordAudit(transaction, actor, { action: 'callback.dismissed', tenant: null, target: id, changes });
  });
  return showCallback(context, id);
}

import { isUtf8 } from 'node:buffer';
import { sql } from 'kysely';
import { first, type Reader } from './driver.js';
import { deleteFrom, selectFrom, updateOf } from './sql/bulk.js';
import { sharedLookUp } from './sql/look-up.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import type { RowOf } from './sql/table.js';
import { text } from './sql/table.js';
import { withinBytes } from './sql/within-bytes.js';
import { callbacks } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type CallbackRow = RowOf<typeof callbacks>;
/** A body may be megabytes long, so it is read only where it is needed. */
export type CallbackState = Omit<CallbackRow, 'body'>;
export type StoredBody = Pick<CallbackRow, 'body' | 'bodyEncoding'>;

export interface CallbackFilter {
  status?: CallbackRow['status'];
  provider?: string;
  erased?: boolean;
  beforeKey?: number;
  limit: number;
}

const STATE_FIELDS = callbacks.fields.filter((field) => field !== 'body');
const STATES = db.selectFrom('callbacks').select(STATE_FIELDS);
const BYTES = sql<number>`coalesce(octet_length(body), 0)`.as('bytes');
const BY_ID = selectFrom(callbacks, ['id']);
const SAVE_STATE = updateOf(callbacks, [
  'status',
  'reasonCode',
  'reason',
  'forwarded',
  'retryAt',
  'alertAt',
  'settledAt',
  'dismissedBy',
  'note',
]);
const SAVE_ALERT_AT = updateOf(callbacks, ['alertAt']);
const DELETE = deleteFrom(callbacks, ['id']);
const ALERTED_IN_STEP = 500;
const SAVE_ERASED = updateOf(callbacks, ['erased', 'bodyEncoding', 'body']);

export function storedBodyOf(bytes: Buffer): StoredBody {
  const bodyEncoding = isUtf8(bytes) && !bytes.includes(0) ? 'utf8' : 'base64';
  return { bodyEncoding, body: bytes.toString(bodyEncoding) };
}

export const bytesOfBody = ({ body, bodyEncoding }: StoredBody): Buffer => Buffer.from(body ?? '', bodyEncoding);

/** Leaves a repeat out. If two servers give out one key, the second loses the race, and its transaction runs again. */
export async function insertNewCallback(transaction: Transaction, callback: CallbackRow): Promise<void> {
  const insert = db.insertInto('callbacks').values(callback);
  await transaction.all(insert.onConflict((conflict) => conflict.column('id').doNothing()));
}

const stateById = sharedLookUp(
  perRow({ id: text() }, ({ id }) => STATES.where('id', '=', id)),
  'id',
);

export const callbackState = async (reader: Reader, id: string): Promise<CallbackState | undefined> =>
  (await stateById(reader, [id]))[0];

export const lockCallback = (transaction: Transaction, id: string): Promise<CallbackState | undefined> =>
  first(transaction, STATES.where('id', '=', id).forUpdate());

export const findCallback = async (reader: Reader, id: string): Promise<CallbackRow | undefined> =>
  (await reader.each(BY_ID, [{ id }]))[0];

export function saveCallbackState(transaction: Transaction, state: CallbackState): void {
  transaction.write(SAVE_STATE, [state]);
}

export function saveErasedBodies(transaction: Transaction, bodies: (StoredBody & { id: string })[]): void {
  transaction.write(
    SAVE_ERASED,
    bodies.map((body) => ({ ...body, erased: true })),
  );
}

/** Newest first. It ends at `limit` callbacks, or before their bodies pass `maxBytes`, but has at least one. */
export async function listCallbacks(
  reader: Reader,
  { status, provider, erased, beforeKey, limit }: CallbackFilter,
  maxBytes: number,
): Promise<{ rows: CallbackRow[]; nextKey: number | undefined }> {
  let query = db.selectFrom('callbacks').select(['id', 'key', BYTES]);
  if (status) query = query.where('status', '=', status);
  if (provider) query = query.where('provider', '=', provider);
  if (erased !== undefined) query = query.where('erased', '=', erased);
  if (beforeKey !== undefined) query = query.where('key', '<', beforeKey);
  const found = await reader.all(query.orderBy('key', 'desc').limit(limit + 1));
  const page = withinBytes(found.slice(0, limit), maxBytes);
  return { rows: await reader.each(BY_ID, page), nextKey: found.length > page.length ? page.at(-1)?.key : undefined };
}

export async function callbacksToRetry(reader: Reader, now: number, limit: number): Promise<string[]> {
  const due = db.selectFrom('callbacks').select('id').where('retryAt', '<=', now).orderBy('retryAt').limit(limit);
  return (await reader.all(due)).map(({ id }) => id);
}

/** The ids of the providers with unread callbacks that no alert has told of, if their last alert was before the given time. */
export async function providersWithNewUnread(reader: Reader, now: number, alertedBefore: number): Promise<string[]> {
  const query = db
    .selectFrom('providers')
    .select('id')
    .where('id', 'in', db.selectFrom('callbacks').select('provider').where('alertAt', '<=', now))
    .where('unreadAlertAt', '<=', alertedBefore);
  return (await reader.all(query)).map(({ id }) => id);
}

/** Marks some of the provider's unread callbacks as told of, and gives them. SQLite writes each one's body anew for that. */
export async function takeUnreadToAlert(transaction: Transaction, provider: string, dueBy: number) {
  const due = db.selectFrom('callbacks').select(['id', 'reason', BYTES]).where('provider', '=', provider);
  const found = await transaction.all(
    due
      .where('alertAt', '<=', dueBy)
      .limit(ALERTED_IN_STEP + 1)
      .forUpdate(),
  );
  const taken = withinBytes(found.slice(0, ALERTED_IN_STEP));
  transaction.write(
    SAVE_ALERT_AT,
    taken.map(({ id }) => ({ id, alertAt: null })),
  );
  return { taken, hasMore: taken.length < found.length };
}

/** Gives how many it deleted. */
export async function deleteOldCallbacks(transaction: Transaction, before: number, limit: number): Promise<number> {
  const old = db.selectFrom('callbacks').select(['id', BYTES]).where('settledAt', '<', before).orderBy('settledAt');
  const rows = withinBytes(await transaction.all(old.limit(limit)));
  transaction.write(DELETE, rows);
  return rows.length;
}

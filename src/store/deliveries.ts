import type { Nullable } from 'kysely';
import type { DeliveryStatus } from '../core/vocabulary.js';
import type { StatusCounts } from './counters.js';
import type { Reader } from './driver.js';
import { ROW_REF, type RowRef } from './resources.js';
import { deleteFrom, insertInto, updateOf, upsertInto } from './sql/bulk.js';
import { db, unindexed } from './sql/query.js';
import { type InputRow, perRow, type Statement } from './sql/statement.js';
import { prefixed, type RowOf } from './sql/table.js';
import { attempts, failedDeliveries, queue, deliveries as table } from './tables/index.js';
import type { Transaction } from './transaction.js';

// Every change to a delivery goes through this file, which keeps four things in step: its row, its place in the
// queue, its place among the failed deliveries, and the counters.

type QueueRow = RowOf<typeof queue>;
type QueueField = Exclude<keyof QueueRow, 'tenant' | 'delivery' | 'lane' | 'queuedAt'>;

/** A delivery with its place in the queue, whose fields are null once it has finished. */
export interface Delivery extends RowOf<typeof table>, Nullable<Pick<QueueRow, QueueField>> {}

export interface DeliveryChange {
  before: Delivery;
  after: Delivery;
}

const QUEUE_FIELDS = queue.fields.filter(
  (field): field is QueueField => !['tenant', 'delivery', 'lane', 'queuedAt'].includes(field),
);

/** The fields of a `Delivery`, from `deliveries as d` and `queue as q`. */
export const DELIVERY_FIELDS = [...prefixed('d', table.fields), ...prefixed('q', QUEUE_FIELDS)];

export const ALL_DELIVERIES = db
  .selectFrom('deliveries as d')
  .leftJoin('queue as q', (join) => join.onRef('q.tenant', '=', 'd.tenant').onRef('q.delivery', '=', 'd.key'))
  .select(DELIVERY_FIELDS);

/** The fields that never change. Setting them again would make SQLite rewrite their indexes. */
const FIXED = ['tenant', 'key', 'id', 'event', 'name', 'test', 'lane', 'url'];
const CHANGING = table.fields.filter((field) => !FIXED.includes(field));

const INSERT = insertInto(table);
const UPDATE = updateOf(table, CHANGING);
const DELETE = deleteFrom(table, table.key);
const DELETE_ATTEMPTS = deleteFrom(attempts, ['tenant', 'delivery']);
const ENQUEUE = insertInto(queue);
const REQUEUE = upsertInto(queue, ['lane']);
const DEQUEUE = deleteFrom(queue, queue.key);
const ADD_FAILED = insertInto(failedDeliveries);
const DROP_FAILED = deleteFrom(failedDeliveries, failedDeliveries.key);
const BY_KEY = perRow(ROW_REF, ({ tenant, key }) =>
  ALL_DELIVERIES.where('d.tenant', '=', tenant).where('d.key', '=', key),
);
const ofEvent = ({ tenant, key }: InputRow<typeof ROW_REF>) =>
  ALL_DELIVERIES.where('d.event', '=', key).where(({ ref }) => unindexed(ref('d.tenant')), '=', tenant);
const OF_EVENT = perRow(ROW_REF, ofEvent);
const QUEUED_OF_EVENT = perRow(ROW_REF, (event) => ofEvent(event).where('d.finishedAt', 'is', null));
const lockQueued = (inFlightToo: boolean) =>
  perRow(ROW_REF, ({ tenant, key }) =>
    db
      .selectFrom('queue')
      .select('delivery')
      .where('tenant', '=', tenant)
      .where('delivery', '=', key)
      .$if(!inFlightToo, (query) => query.where('lease', 'is', null))
      .forUpdate(),
  );
const [LOCK_QUEUED, LOCK_WAITING] = [lockQueued(true), lockQueued(false)];

export const COUNTER_OF: Record<DeliveryStatus, keyof StatusCounts> = {
  PENDING: 'pending',
  PROCESSING: 'processing',
  DELIVERED: 'delivered',
  FAILED: 'failed',
  CANCELLED: 'cancelled',
};

export const publicStatus = (delivery: Delivery): DeliveryStatus =>
  delivery.lease === null ? delivery.status : 'PROCESSING';

const hasFailed = ({ status }: Delivery): boolean => status === 'FAILED' || status === 'CANCELLED';

/** What other tables keep of a delivery. */
const entryOf = ({ tenant, key, lane, status }: Delivery) => ({ tenant, delivery: key, lane, status });

const failedEntries = (deliveries: Delivery[]) => deliveries.filter(hasFailed).map(entryOf);

function count(transaction: Transaction, delivery: Delivery, by: number): void {
  transaction.countersOf(delivery)[COUNTER_OF[publicStatus(delivery)]] += by;
}

function enqueue(transaction: Transaction, statement: Statement<QueueRow>, deliveries: Delivery[]): void {
  const rows = deliveries.map(
    (delivery) => ({ delivery: delivery.key, queuedAt: transaction.now, ...delivery }) as QueueRow,
  );
  for (const row of rows) if (row.lease === null) transaction.noteDue(row);
  transaction.write(statement, rows);
}

export function addDeliveries(transaction: Transaction, deliveries: Delivery[]): void {
  for (const delivery of deliveries) count(transaction, delivery, 1);
  transaction.write(INSERT, deliveries);
  enqueue(transaction, ENQUEUE, deliveries);
}

const rowDiffers = ({ before, after }: DeliveryChange): boolean =>
  CHANGING.some((field) => before[field] !== after[field]);

/** The caller holds each delivery: by its lease, or by the tenant's lock and `lockDeliveries`. */
export function changeDeliveries(transaction: Transaction, changes: DeliveryChange[]): void {
  watchers.get(transaction)?.(changes);
  for (const { before, after } of changes) {
    count(transaction, before, -1);
    count(transaction, after, 1);
  }
  const afters = (which: DeliveryChange[]) => which.map(({ after }) => after);
  const restated = changes.filter(({ before, after }) => before.status !== after.status);
  transaction.write(UPDATE, afters(changes.filter(rowDiffers)));
  transaction.write(DROP_FAILED, failedEntries(restated.map(({ before }) => before)));
  transaction.write(
    DEQUEUE,
    afters(changes.filter(({ before, after }) => before.dueAt !== null && after.dueAt === null)).map(entryOf),
  );
  transaction.write(ADD_FAILED, failedEntries(afters(restated)));
  enqueue(transaction, REQUEUE, afters(changes.filter(({ after }) => after.dueAt !== null)));
}

const watchers = new WeakMap<Transaction, (changes: DeliveryChange[]) => void>();

/** Tells `watcher` of each change that this transaction makes to a delivery, for a dry run to count. */
export function watchDeliveries(transaction: Transaction, watcher: (changes: DeliveryChange[]) => void): void {
  watchers.set(transaction, watcher);
}

/** Deletes finished deliveries, with their attempts. */
export function deleteDeliveries(transaction: Transaction, deliveries: Delivery[]): void {
  for (const delivery of deliveries) count(transaction, delivery, -1);
  transaction.write(DELETE, deliveries);
  transaction.write(DELETE_ATTEMPTS, deliveries.map(entryOf));
  transaction.write(DROP_FAILED, failedEntries(deliveries));
}

/**
 * Reads deliveries so that they stay as read. The tenant's lock keeps failures out, and the row lock keeps claims out.
 * One in flight is locked only if asked for: it belongs to whoever holds its lease.
 */
export async function lockDeliveries(
  transaction: Transaction,
  refs: RowRef[],
  { inFlightToo = false } = {},
): Promise<Delivery[]> {
  const [, deliveries] = await Promise.all([
    transaction.each(inFlightToo ? LOCK_QUEUED : LOCK_WAITING, refs),
    transaction.each(BY_KEY, refs),
  ]);
  return deliveries;
}

export function deliveriesOfEvents(reader: Reader, events: RowRef[]): Promise<Delivery[]> {
  return reader.each(OF_EVENT, events);
}

export function queuedDeliveriesOfEvents(reader: Reader, events: RowRef[]): Promise<Delivery[]> {
  return reader.each(QUEUED_OF_EVENT, events);
}

export function failedAfter(
  reader: Reader,
  range: { tenant: number; afterKey: number; limit: number },
): Promise<RowRef[]> {
  return reader.all(
    db
      .selectFrom('failed_deliveries')
      .select(['tenant', 'delivery as key'])
      .where('tenant', '=', range.tenant)
      .where('status', '=', 'FAILED')
      .where('delivery', '>', range.afterKey)
      .orderBy('delivery')
      .limit(range.limit),
  );
}

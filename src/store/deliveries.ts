import type { CancelReason, DeliveryStatus } from '../core/vocabulary.js';
import type { StatusCounts } from './counters.js';
import { insertInto, type Reader, upsertInto } from './driver.js';
import type { RowRef } from './resources.js';
import type { Transaction } from './transaction.js';

// Every change to a delivery goes through this file, which keeps four things in step: its row, its place in the
// queue, its place among the setbacks (the FAILED and CANCELLED ones), and the counters.

export interface Delivery extends RowRef {
  id: string;
  /** The key of its event. */
  event: number;
  name: string;
  test: boolean;
  /** Its endpoint's key, or a negative number that stands for the origin of `url`. */
  lane: number;
  /** Set when it goes to a payment's `webhook_url`. */
  url: string | null;
  /** While it holds a lease it shows as PROCESSING instead. */
  status: Exclude<DeliveryStatus, 'PROCESSING'>;
  /** Used of its present budget. */
  attempts: number;
  /** All attempts in its log, which outlives a replay. */
  logged: number;
  finishedAt: number | null;
  cancelReason: CancelReason | null;
  supersededBy: string | null;
  /** Null once it has left the queue. Under a lease, the lease's end. */
  dueAt: number | null;
  lease: number | null;
  /** The tenant's version that it last followed. */
  version: number | null;
}

export interface DeliveryChange {
  before: Delivery;
  after: Delivery;
}

export const DELIVERY_COLUMNS = `d.tenant, d.key, d.id, d.event, d.name, d.test, d.lane, d.url, d.status, d.attempts, d.logged,
  d.finished_at, d.cancel_reason, d.superseded_by, q.due_at, q.lease, q.version`;
export const WITH_QUEUE = 'LEFT JOIN queue q ON q.tenant = d.tenant AND q.delivery = d.key';

const INSERT = insertInto(
  'deliveries',
  'key, tenant, id::text, event, name::text, test, lane, url::text, status::text, attempts, logged',
);
const UPDATE = `UPDATE deliveries SET status = r.status::text, attempts = r.attempts, logged = r.logged, finished_at = r.finishedAt,
  cancel_reason = r.cancelReason::text, superseded_by = r.supersededBy::text WHERE tenant = r.tenant AND key = r.key`;
const ENQUEUE = upsertInto('queue', 'tenant, delivery', 'tenant, delivery, lane', 'dueAt, lease, version').replace(
  'r.delivery',
  'r.key',
);
const DEQUEUE = 'DELETE FROM queue WHERE tenant = r.tenant AND delivery = r.key';
// A table rather than a partial index: with no index on `status`, PostgreSQL updates a delivery in place.
const ADD_SETBACK =
  'INSERT INTO setbacks (tenant, status, delivery, lane) VALUES (r.tenant, r.status::text, r.key, r.lane)';
const DROP_SETBACK = 'DELETE FROM setbacks WHERE tenant = r.tenant AND status = r.status::text AND delivery = r.key';

export const COUNTER_OF: Record<DeliveryStatus, keyof StatusCounts> = {
  PENDING: 'pending',
  PROCESSING: 'processing',
  DELIVERED: 'delivered',
  FAILED: 'failed',
  CANCELLED: 'cancelled',
};

export const publicStatus = (delivery: Delivery): DeliveryStatus =>
  delivery.lease === null ? delivery.status : 'PROCESSING';

const isSetback = ({ status }: Delivery): boolean => status === 'FAILED' || status === 'CANCELLED';

function count(transaction: Transaction, delivery: Delivery, by: number): void {
  transaction.countersOf(delivery.tenant, delivery.lane)[COUNTER_OF[publicStatus(delivery)]] += by;
}

function enqueue(transaction: Transaction, deliveries: Delivery[]): void {
  for (const { tenant, lane, dueAt, lease } of deliveries) {
    if (lease === null && dueAt !== null) transaction.noteDue(tenant, lane, dueAt);
  }
  transaction.write(ENQUEUE, deliveries);
}

export function addDeliveries(transaction: Transaction, deliveries: Delivery[]): void {
  for (const delivery of deliveries) count(transaction, delivery, 1);
  transaction.write(INSERT, deliveries);
  enqueue(transaction, deliveries);
}

const rowDiffers = ({ before, after }: DeliveryChange): boolean =>
  before.status !== after.status ||
  before.attempts !== after.attempts ||
  before.logged !== after.logged ||
  before.supersededBy !== after.supersededBy;

/** The caller holds each delivery: by its lease, or by the tenant's lock and `lockDeliveries`. */
export function changeDeliveries(transaction: Transaction, changes: DeliveryChange[]): void {
  for (const { before, after } of changes) {
    count(transaction, before, -1);
    count(transaction, after, 1);
  }
  const afters = (which: DeliveryChange[]) => which.map(({ after }) => after);
  const restated = changes.filter(({ before, after }) => before.status !== after.status);
  transaction.write(UPDATE, afters(changes.filter(rowDiffers)));
  transaction.write(DROP_SETBACK, restated.map(({ before }) => before).filter(isSetback));
  transaction.write(
    DEQUEUE,
    afters(changes.filter(({ before, after }) => before.dueAt !== null && after.dueAt === null)),
  );
  transaction.write(ADD_SETBACK, afters(restated).filter(isSetback));
  enqueue(transaction, afters(changes.filter(({ after }) => after.dueAt !== null)));
}

/** Deletes finished deliveries, with their attempts. */
export function deleteDeliveries(transaction: Transaction, deliveries: Delivery[]): void {
  for (const delivery of deliveries) count(transaction, delivery, -1);
  transaction.write('DELETE FROM deliveries WHERE tenant = r.tenant AND key = r.key', deliveries);
  transaction.write('DELETE FROM attempts WHERE tenant = r.tenant AND delivery = r.key', deliveries);
  transaction.write(DROP_SETBACK, deliveries.filter(isSetback));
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
  const unleased = inFlightToo ? '' : 'AND lease IS NULL';
  const [, deliveries] = await Promise.all([
    transaction.each(
      `SELECT delivery FROM queue WHERE tenant = r.tenant AND delivery = r.key ${unleased} {FOR UPDATE}`,
      refs,
    ),
    transaction.each<Delivery>(
      `SELECT ${DELIVERY_COLUMNS} FROM deliveries d ${WITH_QUEUE} WHERE d.tenant = r.tenant AND d.key = r.key`,
      refs,
    ),
  ]);
  return deliveries;
}

export function deliveriesOfEvents(reader: Reader, events: RowRef[]): Promise<Delivery[]> {
  return reader.each(
    `SELECT ${DELIVERY_COLUMNS} FROM deliveries d ${WITH_QUEUE} WHERE d.event = r.key AND d.tenant + 0 = r.tenant`,
    events,
  );
}

export function failedAfter(
  reader: Reader,
  range: { tenant: number; afterKey: number; limit: number },
): Promise<(RowRef & { lane: number })[]> {
  return reader.all(
    `SELECT tenant, delivery AS key, lane FROM setbacks WHERE tenant = $tenant AND status = 'FAILED' AND delivery > $afterKey
      ORDER BY delivery LIMIT $limit`,
    range,
  );
}

import { sql } from 'kysely';
import type { LaneRef } from './counters.js';
import { DELIVERY_FIELDS, type Delivery } from './deliveries.js';
import { first, type Reader } from './driver.js';
import { type DueDelivery, NEWEST_DUE, OLDEST_DUE } from './hot/due-deliveries.js';
import { TRACKS_WITH_WORK } from './hot/tracks-with-work.js';
import { ROW_REF, type RowRef } from './resources.js';
import { updateOf } from './sql/bulk.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer, nullable } from './sql/table.js';
import { queue } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type { DueDelivery };

/** A lane has four queues, so that retries, bulk work and tests cannot keep a new live event waiting. The numbers are stored. */
export const TRACK = { live: 0, retry: 1, bulk: 2, test: 3 };

export interface TrackRef extends LaneRef {
  track: number;
}

export interface DueTrack extends TrackRef {
  dueAt: number;
}

/** The track of a delivery that is queued. */
export const trackOf = ({ tenant, lane, track }: Delivery): TrackRef => ({ tenant, lane, track: track ?? TRACK.live });

/** Every row meets this condition. A query must state it to use the partial index `queue_by_lane`. */
const IN_LANES = db.selectFrom('queue').where('lane', '<>', sql.lit(0));

export const STILL_LEASED = perRow({ ...ROW_REF, lease: nullable(integer()) }, ({ tenant, key, lease }) =>
  db
    .selectFrom('queue')
    .select(['tenant', 'delivery as key', 'lease'])
    .where('tenant', '=', tenant)
    .where('delivery', '=', key)
    .where('lease', '=', lease)
    .$narrowType<{ lease: number }>()
    .forUpdate(),
);

const NEXT_DUE = perRow({ tenant: integer(), lane: integer(), track: integer() }, ({ tenant, lane, track }) =>
  IN_LANES.select(['tenant', 'lane', 'track', 'dueAt'])
    .where('tenant', '=', tenant)
    .where('lane', '=', lane)
    .where('track', '=', track)
    .where('lease', 'is', null)
    .orderBy('dueAt')
    .limit(1),
);
const RESCHEDULE = updateOf(queue, ['dueAt', 'queuedAt']);

/** Locks up to `oldest` due deliveries from the front of each track, and up to `newest` from its back. */
export async function lockDueDeliveries(
  transaction: Transaction,
  tracks: (TrackRef & { oldest: number; newest: number })[],
): Promise<DueDelivery[]> {
  const { now } = transaction;
  const inputs = (end: 'oldest' | 'newest') =>
    tracks.filter((track) => track[end] > 0).map((track) => ({ ...track, count: track[end], now }));
  const [oldest, newest] = await Promise.all([
    transaction.each(OLDEST_DUE, inputs('oldest')),
    transaction.each(NEWEST_DUE, inputs('newest')),
  ]);
  if (newest.length === 0) return oldest;
  // The two ends of a short track overlap.
  const ids = new Set(oldest.map(({ id }) => id));
  return [...oldest, ...newest.filter(({ id }) => !ids.has(id)).map((delivery) => ({ ...delivery, isNewest: true }))];
}

/** Locks and gives the deliveries whose lease no other claim has taken over. */
export function lockStillLeased(
  transaction: Transaction,
  deliveries: Delivery[],
): Promise<(RowRef & { lease: number })[]> {
  return transaction.each(STILL_LEASED, deliveries);
}

export function nextDueTimes(reader: Reader, tracks: TrackRef[]): Promise<DueTrack[]> {
  return reader.each(NEXT_DUE, tracks);
}

export function tracksWithWork(reader: Reader): Promise<DueTrack[]> {
  return reader.all(TRACKS_WITH_WORK);
}

/** A place in the order of a lane's queue. */
export interface QueuePlace {
  track: number;
  dueAt: number;
  key: number;
}

export const START_OF_LANE: QueuePlace = { track: -1, dueAt: 0, key: 0 };

export function queuedInLane(
  reader: Reader,
  { tenant, lane, after, limit }: LaneRef & { after: QueuePlace; limit: number },
): Promise<(RowRef & QueuePlace)[]> {
  return reader.all(
    IN_LANES.select(['tenant', 'delivery as key', 'track', 'dueAt'])
      .where('tenant', '=', tenant)
      .where('lane', '=', lane)
      .where(({ eb, refTuple, tuple }) =>
        eb(refTuple('track', 'dueAt', 'delivery'), '>', tuple(after.track, after.dueAt, after.key)),
      )
      .orderBy('track')
      .orderBy('dueAt')
      .orderBy('delivery')
      .limit(limit),
  );
}

/** Gives a track's oldest due delivery a later due time, without reading the delivery itself. Gives its key. */
export async function postponeOldest(
  transaction: Transaction,
  ref: TrackRef,
  dueAt: number,
): Promise<number | undefined> {
  const row = await first(
    transaction,
    IN_LANES.select(['tenant', 'delivery'])
      .where((eb) => eb.and({ tenant: ref.tenant, lane: ref.lane, track: ref.track }))
      .where('dueAt', '<=', transaction.now)
      .orderBy('dueAt')
      .orderBy('delivery')
      .limit(1)
      .forUpdate()
      .skipLocked(),
  );
  if (row) transaction.write(RESCHEDULE, [{ ...row, dueAt, queuedAt: transaction.now }]);
  return row?.delivery;
}

const queuedAfter = (time: number) => db.selectFrom('queue').where('queuedAt', '>', time);

/** It reads the whole queue, so it is only for a start and a jump of the clock. */
export async function hasQueuedAfter(reader: Reader, time: number): Promise<boolean> {
  return (await first(reader, queuedAfter(time).select('delivery').limit(1))) !== undefined;
}

/** Starts the wait of up to `limit` rows that were queued after `time` again from now, at its full length. Gives how many. */
export async function restartWaits(transaction: Transaction, time: number, limit: number): Promise<number> {
  const { now } = transaction;
  const rows = await transaction.all(
    queuedAfter(time).select(['tenant', 'delivery', 'dueAt', 'queuedAt']).limit(limit).forUpdate().skipLocked(),
  );
  transaction.write(
    RESCHEDULE,
    rows.map((row) => ({ ...row, dueAt: now + row.dueAt - row.queuedAt, queuedAt: now })),
  );
  return rows.length;
}

/** Everything in flight. For the sole server of a database, at its start, these are its own dead claims. */
export function leasedDeliveries(reader: Reader): Promise<Delivery[]> {
  return reader.all(
    db
      .selectFrom('queue as q')
      .crossJoin('deliveries as d')
      .select(DELIVERY_FIELDS)
      .where('q.lease', 'is not', null)
      .whereRef('d.tenant', '=', 'q.tenant')
      .whereRef('d.key', '=', 'q.delivery'),
  );
}

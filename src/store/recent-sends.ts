import type { LaneRef } from './counters.js';
import { first } from './driver.js';
import { insertInto } from './sql/bulk.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer } from './sql/table.js';
import { recentSends } from './tables/index.js';
import type { Transaction } from './transaction.js';

// The caller of each operation holds the tenant's lock.

const LANE = { tenant: integer(), lane: integer() };
const INSERT = insertInto(recentSends);
const DELETE_OUTSIDE = perRow({ ...LANE, now: integer(), latest: integer() }, ({ tenant, lane, now, latest }) =>
  db
    .deleteFrom('recent_sends')
    .where('tenant', '=', tenant)
    .where('lane', '=', lane)
    .where((eb) => eb.or([eb('countsUntil', '<=', now), eb('countsUntil', '>', latest)])),
);
const SHORTEN = perRow({ ...LANE, key: integer(), until: integer() }, ({ tenant, lane, key, until }) =>
  db
    .updateTable('recent_sends')
    .set({ countsUntil: until })
    .where('tenant', '=', tenant)
    .where('lane', '=', lane)
    .where('delivery', '=', key)
    .where('countsUntil', '>', until),
);

/** The requests that still count. One that would count until after `latest` is from before the clock was set back, and goes. */
export async function recentSendsOf(
  transaction: Transaction,
  { tenant, lane }: LaneRef,
  latest: number,
): Promise<{ count: number; firstEnd: number | null }> {
  transaction.write(DELETE_OUTSIDE, [{ tenant, lane, now: transaction.now, latest }]);
  const found = await first(
    transaction,
    db
      .selectFrom('recent_sends')
      .select(({ fn }) => [fn.countAll<number>().as('count'), fn.min<number | null>('countsUntil').as('firstEnd')])
      .where('tenant', '=', tenant)
      .where('lane', '=', lane),
  );
  return found ?? { count: 0, firstEnd: null };
}

/** When fewer than `limit` requests will count. Nothing if there are not that many. */
export async function timeBelowLimit(
  transaction: Transaction,
  { tenant, lane }: LaneRef,
  limit: number,
): Promise<number | undefined> {
  const found = await first(
    transaction,
    db
      .selectFrom('recent_sends')
      .select('countsUntil')
      .where('tenant', '=', tenant)
      .where('lane', '=', lane)
      .orderBy('countsUntil', 'desc')
      .limit(1)
      .offset(limit - 1),
  );
  return found?.countsUntil;
}

export function addRecentSends(
  transaction: Transaction,
  { tenant, lane }: LaneRef,
  deliveries: number[],
  countsUntil: number,
): void {
  transaction.write(
    INSERT,
    deliveries.map((delivery) => ({ tenant, lane, delivery, key: transaction.nextKey(tenant), countsUntil })),
  );
}

export function shortenRecentSends(
  transaction: Transaction,
  sends: (LaneRef & { key: number; until: number })[],
): void {
  transaction.write(SHORTEN, sends);
}

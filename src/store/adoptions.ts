import { type LaneRef, nameOfLane } from './counters.js';
import type { Delivery } from './deliveries.js';
import type { Reader } from './driver.js';
import type { RowRef } from './resources.js';
import { deleteFrom, upsertInto } from './sql/bulk.js';
import { db, unindexed } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer } from './sql/table.js';
import { adoptions } from './tables/index.js';
import type { Transaction } from './transaction.js';

const SAVE = upsertInto(adoptions);
const DELETE = deleteFrom(adoptions, adoptions.key);
const MAKE_DUE = perRow({ tenant: integer(), lane: integer(), now: integer() }, ({ tenant, lane, now }) =>
  db
    .updateTable('adoptions')
    .set({ returnAt: now })
    .where('lane', '=', lane)
    .where('returnAt', '>', now)
    .where(({ ref }) => unindexed(ref('tenant')), '=', tenant),
);

export function addAdoptions(transaction: Transaction, adopted: Delivery[], returnAt: number): void {
  transaction.write(
    SAVE,
    adopted.map(({ tenant, key, lane }) => ({ tenant, delivery: key, lane, returnAt })),
  );
}

/** What was adopted from these lanes is to go back now. A lane may be named many times. */
export function makeReturnsDue(transaction: Transaction, lanes: LaneRef[]): void {
  const { now } = transaction;
  const rows = new Map(lanes.map(({ tenant, lane }) => [nameOfLane({ tenant, lane }), { tenant, lane, now }]));
  transaction.write(MAKE_DUE, [...rows.values()]);
}

export function dueReturns(reader: Reader, now: number, limit: number): Promise<RowRef[]> {
  return reader.all(
    db
      .selectFrom('adoptions')
      .select(['tenant', 'delivery as key'])
      .where('returnAt', '<=', now)
      .orderBy('returnAt')
      .limit(limit),
  );
}

export function deleteAdoptions(transaction: Transaction, refs: RowRef[]): void {
  transaction.write(
    DELETE,
    refs.map(({ tenant, key }) => ({ tenant, delivery: key })),
  );
}

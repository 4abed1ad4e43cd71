import type { Reader } from './driver.js';
import type { UnsentReason } from './events.js';
import { ROW_REF, type RowRef } from './resources.js';
import { db, indexedBy, unindexed } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer } from './sql/table.js';
import { termHash } from './term-hash.js';

// A timeline shows up to a hundred payments, so each of these reads answers for many at once, and leaves bodies out.

const DELIVERY_KEYS = perRow({ ...ROW_REF, limit: integer() }, ({ tenant, key, limit }) =>
  db
    .selectFrom(indexedBy('deliveries', 'd', 'deliveries_of_event'))
    .select(['tenant', 'key', 'event'])
    .where('event', '=', key)
    .where(({ ref }) => unindexed(ref('tenant')), '=', tenant)
    .limit(limit),
);
const UNSENT_REASON = perRow(ROW_REF, ({ tenant, key }) =>
  db.selectFrom('events').select(['tenant', 'key', 'unsentReason']).where('tenant', '=', tenant).where('key', '=', key),
);
const TARGETS = perRow({ tenant: integer(), hash: integer(), limit: integer() }, ({ tenant, hash, limit }) =>
  db
    .selectFrom('search_terms')
    .select(['tenant', 'target as key'])
    .where('hash', '=', hash)
    .where('tenant', '=', tenant)
    .orderBy('target', 'desc')
    .limit(limit),
);

/** Up to `limit` deliveries of each event, in no order. */
export function deliveryKeysOfEvents(
  reader: Reader,
  events: RowRef[],
  limit = 2 ** 31 - 1,
): Promise<(RowRef & { event: number })[]> {
  const rows = events.map(({ tenant, key }) => ({ tenant, key, limit }));
  return reader.each(DELIVERY_KEYS, rows);
}

/** An event that has passed retention is left out. */
export const unsentReasonsOf = (
  reader: Reader,
  events: RowRef[],
): Promise<(RowRef & { unsentReason: UnsentReason | null })[]> => reader.each(UNSENT_REASON, events);

/** The newest `limit` rows that may have each term. */
export function targetsOfTerms(
  reader: Reader,
  terms: { tenant: number; term: string }[],
  limit: number,
): Promise<RowRef[]> {
  const rows = terms.map(({ tenant, term }) => ({ tenant, hash: termHash(term), limit }));
  return reader.each(TARGETS, rows);
}

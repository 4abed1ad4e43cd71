import { crc32 } from 'node:zlib';
import type { LaneRef, StatusCounts } from './counters.js';
import type { Reader } from './driver.js';
import { ROW_REF } from './resources.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';

// The few questions that are asked of all tenants at once, to learn which of them an operator's filter concerns.

const HAS_DELIVERY = perRow(ROW_REF, ({ tenant, key }) =>
  db.selectFrom('deliveries').select('tenant').where('tenant', '=', tenant).where('key', '=', key),
);

/** The tenants that have made a row since that key, the most recent first. */
export function tenantsWithKeysFrom(
  reader: Reader,
  fromKey: number,
  only?: number,
): Promise<{ tenant: number; lastKey: number }[]> {
  const query = db.selectFrom('tenant_states').select(['tenant', 'lastKey']).where('lastKey', '>=', fromKey);
  return reader.all(
    only === undefined ? query.orderBy('lastKey', 'desc').orderBy('tenant', 'desc') : query.where('tenant', '=', only),
  );
}

/** The lanes that may have deliveries in one of these statuses. */
export function lanesWithDeliveries(reader: Reader, statuses: (keyof StatusCounts)[]): Promise<LaneRef[]> {
  // A lane whose total is above zero has a row above zero, folded or not. One statement sees both tables at one moment.
  const having = (table: 'counters' | 'counter_changes') =>
    db
      .selectFrom(table)
      .select(['tenant', 'lane'])
      .where((eb) => eb.or(statuses.map((status) => eb(status, '>', 0))));
  return reader.all(having('counters').union(having('counter_changes')));
}

/** Every endpoint, or those with this id. Deleted ones too, since their deliveries stay. */
export function endpointLanes(reader: Reader, id?: string): Promise<(LaneRef & { url: string })[]> {
  const query = db.selectFrom('endpoints').select(['tenant', 'key as lane', 'url']);
  return reader.all(id === undefined ? query : query.where('id', '=', id));
}

export const tenantsWithEvent = (reader: Reader, id: string): Promise<{ tenant: number }[]> =>
  reader.all(db.selectFrom('events').select('tenant').where('idHash', '=', crc32(id)).where('id', '=', id));

export const tenantsWithDelivery = (reader: Reader, tenants: number[], key: number): Promise<{ tenant: number }[]> =>
  reader.each(
    HAS_DELIVERY,
    tenants.map((tenant) => ({ tenant, key })),
  );

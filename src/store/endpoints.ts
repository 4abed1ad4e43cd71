import { first, type Reader } from './driver.js';
import { updateOf, upsertInto } from './sql/bulk.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer, type RowOf } from './sql/table.js';
import { endpoints } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type EndpointRow = RowOf<typeof endpoints>;

const ALL = db.selectFrom('endpoints').select(endpoints.fields);
const SAVE = upsertInto(endpoints, ['id', 'createdAt']);
const SAVE_SETTLEMENT = updateOf(endpoints, ['settlement']);
const OF_TENANT = perRow({ tenant: integer() }, ({ tenant }) =>
  ALL.where('tenant', '=', tenant).where('status', '<>', 'DELETED').orderBy('createdAt').orderBy('key'),
);

/** The caller has moved the tenant to its next version. */
export function saveEndpoints(transaction: Transaction, rows: EndpointRow[]): void {
  transaction.write(SAVE, rows);
}

export function saveSettlement(
  transaction: Transaction,
  { tenant, key }: EndpointRow,
  settlement: string | null,
): void {
  transaction.write(SAVE_SETTLEMENT, [{ tenant, key, settlement }]);
}

/** Oldest first, without the deleted ones. */
export function endpointsOfTenants(reader: Reader, tenants: number[]): Promise<EndpointRow[]> {
  return reader.each(
    OF_TENANT,
    tenants.map((tenant) => ({ tenant })),
  );
}

/** Deleted ones too: they stay as tombstones for their deliveries' history. */
export function endpointsWithDeleted(reader: Reader, tenant: number): Promise<EndpointRow[]> {
  return reader.all(ALL.where('tenant', '=', tenant));
}

/** Finds a deleted one too. */
export function findEndpoint(reader: Reader, tenant: number, id: string): Promise<EndpointRow | undefined> {
  return first(reader, ALL.where('tenant', '=', tenant).where('id', '=', id));
}

export async function testLanesOf(reader: Reader, tenant: number): Promise<number[]> {
  const query = db.selectFrom('endpoints').select('key').where('tenant', '=', tenant).where('mode', '=', 'test');
  return (await reader.all(query)).map(({ key }) => key);
}

export function settlingEndpoints(reader: Reader, limit: number): Promise<Pick<EndpointRow, 'tenant' | 'id'>[]> {
  return reader.all(
    db
      .selectFrom('endpoints')
      .select(['tenant', 'id'])
      .where('settlement', 'is not', null)
      .orderBy('updatedAt')
      .limit(limit),
  );
}

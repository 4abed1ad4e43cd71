import { sql } from 'kysely';
import { OPERATOR_TENANT } from '../core/vocabulary.js';
import { first, type Reader } from './driver.js';
import { insertInto, selectFrom, updateOf } from './sql/bulk.js';
import { db, perEngine } from './sql/query.js';
import type { RowOf } from './sql/table.js';
import { tenantStates as states, tenants } from './tables/index.js';
import type { TenantState, Transaction } from './transaction.js';

export type TenantRow = RowOf<typeof tenants>;

/** The database numbers the tenants. */
const NEXT_KEY = perEngine<number>({ postgres: sql`DEFAULT`, sqlite: sql`NULL` });
const INSERT_STATE = insertInto(states);
const UPDATE = updateOf(
  tenants,
  tenants.fields.filter((field) => field !== 'key' && field !== 'id'),
);
const BY_ID = selectFrom(tenants, ['id']);
const BY_KEY = selectFrom(tenants, ['key']);
const STATES = selectFrom(states, ['tenant']);

/** Gives nothing if the id is taken. */
export async function insertTenant(
  transaction: Transaction,
  tenant: Omit<TenantRow, 'key' | 'deliveriesPaused' | 'signsUrls'>,
): Promise<TenantRow | undefined> {
  const row = await first(
    transaction,
    db
      .insertInto('tenants')
      .values({ ...tenant, key: NEXT_KEY, deliveriesPaused: false, signsUrls: false })
      .onConflict((conflict) => conflict.column('id').doNothing())
      .returning(tenants.fields),
  );
  if (row) transaction.write(INSERT_STATE, [{ tenant: row.key, lastKey: 0, version: 1, feedFloor: 0 }]);
  return row;
}

export function updateTenant(transaction: Transaction, tenant: TenantRow): void {
  transaction.nextVersion(tenant.key);
  transaction.write(UPDATE, [tenant]);
}

export function tenantsById(reader: Reader, ids: string[]): Promise<TenantRow[]> {
  return reader.each(
    BY_ID,
    ids.map((id) => ({ id })),
  );
}

export function tenantsByKey(reader: Reader, keys: number[]): Promise<TenantRow[]> {
  return reader.each(
    BY_KEY,
    keys.map((key) => ({ key })),
  );
}

export function tenantStates(reader: Reader, keys: number[]): Promise<TenantState[]> {
  return reader.each(
    STATES,
    keys.map((tenant) => ({ tenant })),
  );
}

/** In the order of their keys, without the operator's own tenant. */
export function tenantNames(
  reader: Reader,
  after: number,
  limit: number,
): Promise<Pick<TenantRow, 'key' | 'id' | 'name'>[]> {
  const query = db.selectFrom('tenants').select(['key', 'id', 'name']).where('id', '<>', OPERATOR_TENANT);
  return reader.all(query.where('key', '>', after).orderBy('key').limit(limit));
}

/** Each brand in use, with one of its tenants. */
export function brandsInUse(reader: Reader): Promise<{ brand: string; tenant: string }[]> {
  return reader.all(
    db
      .selectFrom('tenants')
      .select(({ fn }) => ['brand', fn.min('id').as('tenant')])
      .groupBy('brand'),
  );
}

export async function allTenantKeys(reader: Reader): Promise<number[]> {
  return (await reader.all(db.selectFrom('tenants').select('key').orderBy('key'))).map(({ key }) => key);
}

import type { EndpointMode } from '../core/vocabulary.js';
import { type Reader, upsertInto } from './driver.js';
import type { Transaction } from './transaction.js';

export interface EndpointRow {
  /** Also the lane of its deliveries. */
  key: number;
  tenant: number;
  id: string;
  /** Without its password. */
  url: string;
  /** Its whole URL and its signing secrets, encrypted. */
  sealed: string;
  /** A JSON list of names. */
  events: string;
  status: 'ACTIVE' | 'INACTIVE' | 'DELETED';
  mode: EndpointMode;
  description: string | null;
  /** The tenant's version when the URL last changed. */
  urlVersion: number;
  /** The tenant's version when it last asked for the other endpoints' failing deliveries. */
  adoptVersion: number;
  /** Which endpoints it asked that of: all, or only those in test mode. */
  adoptsFrom: 'all' | 'test';
  /** JSON: how far the queued deliveries have followed the last changes. Null when all have. */
  settlement: string | null;
  createdAt: number;
  updatedAt: number;
}

const SAVE = upsertInto(
  'endpoints',
  '{tenant, }key',
  'key, tenant, id::text, createdAt',
  `url::text, sealed::text, events::text, status::text, mode::text, description::text, urlVersion, adoptVersion,
    adoptsFrom::text, settlement::text, updatedAt`,
);

/** The caller has moved the tenant to its next version. */
export function saveEndpoints(transaction: Transaction, endpoints: EndpointRow[]): void {
  transaction.write(SAVE, endpoints);
}

export function saveSettlement(
  transaction: Transaction,
  { tenant, key }: EndpointRow,
  settlement: string | null,
): void {
  transaction.write('UPDATE endpoints SET settlement = r.settlement::text WHERE tenant = r.tenant AND key = r.key', [
    { tenant, key, settlement },
  ]);
}

/** Oldest first, without the deleted ones. */
export function endpointsOfTenants(reader: Reader, tenants: number[]): Promise<EndpointRow[]> {
  return reader.each(
    `SELECT * FROM endpoints WHERE tenant = r.tenant AND status <> 'DELETED' ORDER BY created_at, key`,
    tenants.map((tenant) => ({ tenant })),
  );
}

/** Deleted ones too: they stay as tombstones for their deliveries' history. */
export function endpointsWithDeleted(reader: Reader, tenant: number): Promise<EndpointRow[]> {
  return reader.all('SELECT * FROM endpoints WHERE tenant = $tenant', { tenant });
}

/** Finds a deleted one too. */
export async function findEndpoint(reader: Reader, tenant: number, id: string): Promise<EndpointRow | undefined> {
  const [endpoint] = await reader.all<EndpointRow>('SELECT * FROM endpoints WHERE tenant = $tenant AND id = $id', {
    tenant,
    id,
  });
  return endpoint;
}

export async function testLanesOf(reader: Reader, tenant: number): Promise<number[]> {
  const rows = await reader.all<{ key: number }>(`SELECT key FROM endpoints WHERE tenant = $tenant AND mode = 'test'`, {
    tenant,
  });
  return rows.map(({ key }) => key);
}

export function settlingEndpoints(reader: Reader, limit: number): Promise<Pick<EndpointRow, 'tenant' | 'id'>[]> {
  return reader.all('SELECT tenant, id FROM endpoints WHERE settlement IS NOT NULL ORDER BY updated_at LIMIT $limit', {
    limit,
  });
}

import type { DeliveryStatus, FailureCode } from '../core/vocabulary.js';
import { DELIVERY_COLUMNS, type Delivery, WITH_QUEUE } from './deliveries.js';
import { type Reader, whereGiven } from './driver.js';
import type { EndpointRow } from './endpoints.js';
import type { RowRef } from './resources.js';

export interface DeliveryFilter {
  tenant: number;
  status?: DeliveryStatus;
  name?: string;
  lanes?: number[];
  /** Keys of events. */
  events?: number[];
  fromKey: number;
  beforeKey: number;
  withoutSuperseded?: true;
  oldestFirst?: boolean;
  limit: number;
}

export interface ListedDelivery extends Delivery {
  eventId: string;
  resource: number | null;
  body: string;
  otherBodies: string | null;
  endpointId: string | null;
  endpointUrl: string | null;
  endpointStatus: EndpointRow['status'] | null;
  statusCode: number | null;
  error: string | null;
  errorCode: FailureCode | null;
}

const HAS_STATUS: Record<DeliveryStatus, string> = {
  PENDING: "d.status = 'PENDING' AND q.lease IS NULL",
  PROCESSING: 'q.lease IS NOT NULL',
  DELIVERED: "d.status = 'DELIVERED'",
  FAILED: "d.status = 'FAILED' AND q.lease IS NULL",
  CANCELLED: "d.status = 'CANCELLED'",
};

/**
 * A condition that no index may serve, and that PostgreSQL expects half the rows to meet. After `+ 0` it expects next to
 * none, and then reads and sorts them all instead of stopping at the limit.
 */
const commonly = (condition: string): string => `COALESCE(${condition}, false)`;

interface WayIn {
  from: string;
  /** Ties it to the tenant. */
  where: string;
  key: string;
  lane: string;
}

/** The narrowest way into the deliveries that the filter allows. */
function wayIn({ events, status, lanes, name }: DeliveryFilter): WayIn {
  const through = (table: string, where: string) => ({
    from: `${table} s CROSS JOIN deliveries d`,
    where: `s.tenant = $tenant AND d.tenant = s.tenant AND d.key = s.delivery AND ${where}`,
    key: 's.delivery',
    lane: 's.lane',
  });
  const indexed = (index: string, where: string) => ({
    from: `deliveries d {|INDEXED BY ${index}}`,
    where,
    key: 'd.key',
    lane: 'd.lane',
  });
  if (events)
    return {
      ...indexed('deliveries_of_event', 'd.tenant + 0 = $tenant AND d.event IN ($events...)'),
      key: 'd.key + 0',
    };
  if (status === 'FAILED' || status === 'CANCELLED') return through('setbacks', 's.status = $status');
  if (status === 'PENDING') return through('queue', 's.lease IS NULL');
  if (status === 'PROCESSING') return through('queue', 's.lease IS NOT NULL');
  if (lanes) return indexed('deliveries_of_lane', `${commonly('d.tenant = $tenant')} AND d.lane = $lane`);
  return indexed(name ? 'deliveries_by_name' : 'deliveries_of_tenant', 'd.tenant = $tenant');
}

function deliveryKeysQuery(filter: DeliveryFilter): string {
  const { from, where, key, lane } = wayIn(filter);
  const { status, name, lanes, oldestFirst } = filter;
  const conditions = whereGiven(
    [status, status ? HAS_STATUS[status] : ''],
    [name, 'd.name = $name'],
    [lanes, commonly(`${lane} IN ($lanes...)`)],
    [filter.withoutSuperseded, 'd.superseded_by IS NULL'],
  );
  return `SELECT d.tenant, d.key FROM ${from} ${status ? WITH_QUEUE : ''}
    WHERE ${where} AND ${key} >= $fromKey AND ${key} < $beforeKey${conditions} ORDER BY ${key} ${oldestFirst ? '' : 'DESC'} LIMIT $limit`;
}

export async function findDeliveryKeys(reader: Reader, filter: DeliveryFilter): Promise<RowRef[]> {
  const { events, lanes, oldestFirst, limit } = filter;
  if (events?.length === 0 || lanes?.length === 0) return [];
  // Each lane is in order by itself, so several are read one by one and merged.
  const byLane = lanes && wayIn(filter).from.includes('deliveries_of_lane');
  const parts = byLane ? lanes.map((lane) => ({ ...filter, lanes: [lane], lane })) : [filter];
  const refs: RowRef[] = [];
  for (const part of parts) refs.push(...(await reader.all<RowRef>(deliveryKeysQuery(part), part)));
  return refs.sort((a, b) => (oldestFirst ? a.key - b.key : b.key - a.key)).slice(0, limit);
}

export function listedDeliveries(reader: Reader, refs: RowRef[]): Promise<ListedDelivery[]> {
  return reader.each(
    `SELECT ${DELIVERY_COLUMNS}, e.id AS event_id, e.resource, e.body,
        CASE WHEN e.name <> d.name THEN e.other_bodies END AS other_bodies,
        p.id AS endpoint_id, p.url AS endpoint_url, p.status AS endpoint_status, a.status_code, a.error, a.error_code
      FROM deliveries d {|CROSS} JOIN events e ON e.tenant = d.tenant AND e.key = d.event ${WITH_QUEUE}
      LEFT JOIN endpoints p ON p.tenant = d.tenant AND p.key = d.lane
      LEFT JOIN attempts a ON a.tenant = d.tenant AND a.delivery = d.key AND a.position = d.logged
      WHERE d.tenant = r.tenant AND d.key = r.key`,
    refs,
  );
}

/** Where a lane's deliveries go, for an alert: its endpoint, or else the URL of its newest delivery. */
export function describeLanes(
  reader: Reader,
  lanes: { tenant: number; lane: number }[],
): Promise<{ tenant: number; lane: number; tenantId: string; endpointId: string | null; url: string | null }[]> {
  return reader.each(
    `SELECT t.key AS tenant, r.lane AS lane, t.id AS tenant_id, p.id AS endpoint_id, COALESCE(p.url,
        (SELECT url FROM deliveries d WHERE d.lane = r.lane AND ${commonly('d.tenant = t.key')} ORDER BY d.key DESC LIMIT 1)) AS url
      FROM tenants t LEFT JOIN endpoints p ON p.tenant = t.key AND p.key = r.lane WHERE t.key = r.tenant`,
    lanes,
  );
}

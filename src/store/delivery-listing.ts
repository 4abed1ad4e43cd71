import {
  type Expression,
  type ExpressionBuilder,
  type RawBuilder,
  type SelectQueryBuilder,
  type SqlBool,
  sql,
} from 'kysely';
import type { DeliveryStatus, EndpointMode, FailureCode } from '../core/vocabulary.js';
import { ALL_DELIVERIES, type Delivery } from './deliveries.js';
import type { Reader } from './driver.js';
import type { EndpointRow } from './endpoints.js';
import { ROW_REF, type RowRef } from './resources.js';
import { type Database, db, indexedBy, unindexed, unindexedFilter } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { searchInSteps } from './sql/steps.js';
import { integer } from './sql/table.js';

export interface DeliveryFilter {
  tenant: number;
  status?: DeliveryStatus;
  mode?: EndpointMode;
  name?: string;
  lanes?: number[];
  /** Keys of events. */
  events?: number[];
  fromKey: number;
  beforeKey: number;
  withoutSuperseded?: true;
  /** Needs a `status`. */
  onlyExhausted?: boolean;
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

interface Scope {
  d: Database['deliveries'];
}

/** The narrowest way into a tenant's deliveries that a filter allows. */
interface WayIn {
  query: SelectQueryBuilder<Scope, 'd', object>;
  /** The delivery's key and lane, as the index that is walked has them. */
  key: RawBuilder<number>;
  lane: RawBuilder<number>;
  /** A query on the index that is walked, without the other filters. */
  index: SelectQueryBuilder<Scope, 'd', object>;
}

/** Through a table that lists only the deliveries of some statuses. */
function throughTable(table: 'queue' | 'failed_deliveries', tenant: number, condition: RawBuilder<boolean>): WayIn {
  const ofTenant = db.selectFrom(`${table} as s` as 'queue as s').where('s.tenant', '=', tenant);
  // A status is part of its table's primary key, and a lease is not.
  const index = table === 'queue' ? ofTenant : ofTenant.where(condition);
  const query = ofTenant
    .crossJoin('deliveries as d')
    .whereRef('d.tenant', '=', 's.tenant')
    .whereRef('d.key', '=', 's.delivery')
    .where(condition);
  return {
    query: query as unknown as WayIn['query'],
    index: index as unknown as WayIn['index'],
    key: sql.ref('s.delivery'),
    lane: sql.ref('s.lane'),
  };
}

function throughIndex(index: string, condition: (eb: ExpressionBuilder<Scope, 'd'>) => Expression<SqlBool>): WayIn {
  const query = db.selectFrom(indexedBy('deliveries', 'd', index)) as unknown as WayIn['query'];
  const inIndex = query.where(condition);
  return { query: inIndex, index: inIndex, key: sql.ref('d.key'), lane: sql.ref('d.lane') };
}

const walksLanes = ({ events, status }: DeliveryFilter): boolean => !events && (!status || status === 'DELIVERED');

function wayIn(filter: DeliveryFilter): WayIn {
  const { tenant, events, status, lanes: [lane] = [], name } = filter;
  if (events) {
    const way = throughIndex('deliveries_of_event', (eb) =>
      eb(unindexed(eb.ref('d.tenant')), '=', tenant).and('d.event', 'in', events),
    );
    return { ...way, key: unindexed(way.key) };
  }
  if (status === 'FAILED' || status === 'CANCELLED')
    return throughTable('failed_deliveries', tenant, sql`s.status = ${status}`);
  if (status === 'PENDING') return throughTable('queue', tenant, sql`s.lease IS NULL`);
  if (status === 'PROCESSING') return throughTable('queue', tenant, sql`s.lease IS NOT NULL`);
  if (lane !== undefined)
    return throughIndex('deliveries_of_lane', (eb) =>
      eb('d.lane', '=', lane).and(unindexedFilter(eb('d.tenant', '=', tenant))),
    );
  return throughIndex(name ? 'deliveries_by_name' : 'deliveries_of_tenant', (eb) => eb('d.tenant', '=', tenant));
}

function deliveryKeysQuery(filter: DeliveryFilter) {
  const { status, mode = 'all', name, lanes, fromKey, beforeKey, oldestFirst, limit } = filter;
  const { key, lane, ...way } = wayIn(filter);
  let query = way.query.select(['d.tenant', 'd.key']).where(key, '>=', fromKey).where(key, '<', beforeKey);
  if (name !== undefined) query = query.where('d.name', '=', name);
  if (mode !== 'all') query = query.where((eb) => unindexedFilter(eb('d.test', '=', mode === 'test')));
  if (lanes) query = query.where((eb) => unindexedFilter(eb(lane, 'in', lanes)));
  if (filter.withoutSuperseded || filter.onlyExhausted) query = query.where('d.supersededBy', 'is', null);
  if (filter.onlyExhausted) query = query.where('d.status', '=', 'CANCELLED').where('d.cancelReason', 'is', null);
  if (status && status !== 'PROCESSING') query = query.where('d.status', '=', status);
  // A delivery in flight keeps its stored status, and shows as PROCESSING.
  if (status === 'PENDING' || status === 'FAILED' || status === 'PROCESSING') {
    const lease = sql`(SELECT lease FROM queue q WHERE q.tenant = d.tenant AND q.delivery = d.key)`;
    query = query.where((eb) => unindexedFilter(eb(lease, status === 'PROCESSING' ? 'is not' : 'is', null)));
  }
  return query.orderBy(key, oldestFirst ? 'asc' : 'desc').limit(limit);
}

function keysOfOneWay(reader: Reader, filter: DeliveryFilter): Promise<RowRef[]> {
  const { events, status, mode = 'all', name, lanes, withoutSuperseded } = filter;
  const indexAnswersAll = !status && mode === 'all' && !withoutSuperseded && !(name && lanes);
  if (events || indexAnswersAll) return reader.all(deliveryKeysQuery(filter));
  const { index, key } = wayIn(filter);
  return searchInSteps(reader, { query: index, key }, filter, (part) =>
    reader.all(deliveryKeysQuery({ ...filter, ...part })),
  );
}

export async function findDeliveryKeys(reader: Reader, filter: DeliveryFilter): Promise<RowRef[]> {
  const { events, lanes, oldestFirst, limit } = filter;
  if (events?.length === 0 || lanes?.length === 0) return [];
  // Each lane is in order by itself, so several are read one by one and merged.
  const parts = lanes && walksLanes(filter) ? lanes.map((lane) => ({ ...filter, lanes: [lane] })) : [filter];
  let refs: RowRef[] = [];
  for (const part of parts) {
    // Once the page is full, a further lane matters only where it comes before the page's last delivery.
    const last = refs[limit - 1];
    const nearer = last && (oldestFirst ? { beforeKey: last.key } : { fromKey: last.key });
    const found = await keysOfOneWay(reader, { ...part, ...nearer });
    refs = [...refs, ...found].sort((a, b) => (oldestFirst ? a.key - b.key : b.key - a.key)).slice(0, limit);
  }
  return refs;
}

const LISTED = perRow(ROW_REF, ({ tenant, key }) =>
  ALL_DELIVERIES.crossJoin('events as e')
    .leftJoin('endpoints as p', (join) => join.onRef('p.tenant', '=', 'd.tenant').onRef('p.key', '=', 'd.lane'))
    .leftJoin('attempts as a', (join) =>
      join.onRef('a.tenant', '=', 'd.tenant').onRef('a.delivery', '=', 'd.key').onRef('a.position', '=', 'd.logged'),
    )
    .select(['e.id as eventId', 'e.resource', 'e.body', 'a.statusCode', 'a.error', 'a.errorCode'])
    .select(['p.id as endpointId', 'p.url as endpointUrl', 'p.status as endpointStatus'])
    .select((eb) =>
      eb.case().when('e.name', '<>', eb.ref('d.name')).then(eb.ref('e.otherBodies')).end().as('otherBodies'),
    )
    .where('d.tenant', '=', tenant)
    .where('d.key', '=', key)
    .whereRef('e.tenant', '=', 'd.tenant')
    .whereRef('e.key', '=', 'd.event'),
);

export function listedDeliveries(reader: Reader, refs: RowRef[]): Promise<ListedDelivery[]> {
  return reader.each(LISTED, refs);
}

const DESCRIBE_LANE = perRow({ tenant: integer(), lane: integer() }, ({ tenant, lane }) =>
  db
    .selectFrom('tenants as t')
    .leftJoin('endpoints as p', (join) => join.onRef('p.tenant', '=', 't.key').on('p.key', '=', lane))
    .select(['t.key as tenant', lane.as('lane'), 't.id as tenantId', 'p.id as endpointId'])
    .select(({ fn, selectFrom }) => {
      const newest = selectFrom('deliveries as d')
        .select('d.url')
        .where('d.lane', '=', lane)
        .where((eb) => unindexedFilter(eb('d.tenant', '=', tenant)))
        .orderBy('d.key', 'desc')
        .limit(1);
      return fn.coalesce('p.url', newest.$asScalar()).as('url');
    })
    .where('t.key', '=', tenant),
);

/** Where a lane's deliveries go, for an alert: its endpoint, or else the URL of its newest delivery. */
export function describeLanes(
  reader: Reader,
  lanes: { tenant: number; lane: number }[],
): Promise<{ tenant: number; lane: number; tenantId: string; endpointId: string | null; url: string | null }[]> {
  return reader.each(DESCRIBE_LANE, lanes);
}

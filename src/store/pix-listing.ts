import { type Expression, type SqlBool, sql } from 'kysely';
import type { PixStatus } from '../core/vocabulary.js';
import type { Standing } from '../payments/ledger/standing.js';
import { first, type Reader } from './driver.js';
import { decodePix, paidAtOf, type StoredPix } from './pix.js';
import { db, indexedBy, unindexedFilter } from './sql/query.js';
import { pix as table } from './tables/index.js';

/** Both ends are included, and compared with the time at which each Pix was paid. */
export interface PaidPeriod {
  since?: number;
  until?: number;
}

export interface PixFilter extends PaidPeriod {
  open?: boolean;
  status?: PixStatus;
  provider?: string;
  tenant?: number;
  /** An id, end-to-end id or txid, and the same text as a document. */
  search?: { text: string; document: string };
}

/** A place in a listing. Neither keys nor times are unique among servers, so the id breaks ties. */
export type PixPosition = [order: number, id: string];

export interface PixTotal extends Pick<Standing, 'status' | 'open' | 'returned' | 'tenant'> {
  provider: string;
  amount: number;
}

type Condition = Expression<SqlBool>;

const BY_TIME = 'pix_by_time';

function periodConditions({ since, until }: PaidPeriod): Condition[] {
  return [
    ...(since === undefined ? [] : [sql<SqlBool>`paid_at >= ${since}`]),
    ...(until === undefined ? [] : [sql<SqlBool>`paid_at <= ${until}`]),
  ];
}

/** Each filter with the index that serves it. The first that is given is usually the narrowest, and its index is used. */
function indexedFilters(filter: PixFilter): [index: string, conditions: Condition[]][] {
  const { open, status, provider, tenant } = filter;
  const given = (isGiven: boolean, condition: Condition): Condition[] => (isGiven ? [condition] : []);
  const filters: [string, Condition[]][] = [
    ['pix_open', given(open === true, sql`open = 1`)],
    [BY_TIME, periodConditions(filter)],
    ['pix_by_status', given(status !== undefined && status !== 'applied', sql`status = ${status}`)],
    ['pix_of_tenant', given(tenant !== undefined, sql`tenant = ${tenant}`)],
    ['pix_of_provider', given(provider !== undefined, sql`provider = ${provider}`)],
    ['pix_by_status', given(status === 'applied', sql`status = ${status}`)],
    ['pix_by_key', given(open === false, sql`open = 0`)],
  ];
  return filters.filter(([, conditions]) => conditions.length > 0);
}

type Found = { pix: StoredPix; position: PixPosition };

const newestFirst = ({ position: a }: Found, { position: b }: Found): number => b[0] - a[0] || (a[1] < b[1] ? 1 : -1);

/** Newest first: by the time of payment when a period is what narrows the listing, and else by when each was seen. */
export async function listPix(
  reader: Reader,
  filter: PixFilter,
  before: PixPosition | undefined,
  limit: number,
): Promise<Found[]> {
  const { search } = filter;
  const filters = indexedFilters(filter);

  async function walk(index: string | undefined, leading: Condition[]): Promise<Found[]> {
    const order = index === BY_TIME ? 'paidAt' : 'key';
    const conditions = [
      ...leading,
      ...[sql<SqlBool>`status <> 'unseen'`, ...filters.flatMap(([, rest]) => rest)].map(unindexedFilter),
      ...(before ? [sql<SqlBool>`(${sql.ref(order)}, id) < (${before[0]}, ${before[1]})`] : []),
    ];
    const from = index ? db.selectFrom(indexedBy('pix', 'p', index)) : db.selectFrom('pix as p');
    const query = from.select(table.fields).where(({ and }) => and(conditions));
    const rows = await reader.all(query.orderBy(order, 'desc').orderBy('id', 'desc').limit(limit));
    return rows.map(decodePix).map((pix) => ({ pix, position: [order === 'key' ? pix.key : paidAtOf(pix), pix.id] }));
  }

  if (search) {
    const { text, document } = search;
    // A static code's txid has any number of Pix. Read by itself it comes in order, and no page sorts them all.
    const found = await Promise.all([
      walk('pix_by_txid', [sql`txid = ${text}`]),
      walk(undefined, [sql`(id = ${text} OR alias = ${text} OR payer_document = ${document})`]),
    ]);
    return [...new Map(found.flat().map((each) => [each.pix.id, each])).values()].sort(newestFirst).slice(0, limit);
  }
  const [index, leading] = filters[0] ?? ['pix_by_key', []];
  // Given two upper bounds, SQLite starts each page at the period's end, and not at the cursor.
  if (index === BY_TIME && before) return walk(index, periodConditions({ since: filter.since }));
  filters.shift();
  return walk(index, leading);
}

/** Adds up the next `count` Pix of a period. `last` says where to go on, unless these were the last. */
export async function sumPix(
  reader: Reader,
  period: PaidPeriod,
  after: PixPosition | undefined,
  count: number,
): Promise<{ totals: PixTotal[]; last?: PixPosition }> {
  const startingAt = after
    ? [sql<SqlBool>`(paid_at, id) > (${after[0]}, ${after[1]})`]
    : periodConditions({ since: period.since });
  const within = (end: Condition[]) =>
    db.selectFrom(indexedBy('pix', 'p', BY_TIME)).where(({ and }) => and([...startingAt, ...end]));
  const untilEnd = periodConditions({ until: period.until });
  const ordered = within(untilEnd).select(['paidAt', 'id']).orderBy('paidAt').orderBy('id');
  const last = await first(reader, ordered.limit(1).offset(count - 1));
  const totals = await reader.all(
    within(last ? [sql<SqlBool>`(paid_at, id) <= (${last.paidAt}, ${last.id})`] : untilEnd)
      .where('amount', 'is not', null)
      .select(['provider', 'tenant', 'status', 'open'])
      .select([
        sql<number>`CAST(SUM(amount) AS bigint)`.as('amount'),
        sql<number>`CAST(SUM(returned) AS bigint)`.as('returned'),
      ])
      .groupBy(['provider', 'tenant', 'status', 'open']),
  );
  return { totals, last: last && [last.paidAt, last.id] };
}

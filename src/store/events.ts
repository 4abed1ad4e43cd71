import { crc32 } from 'node:zlib';
import { sql } from 'kysely';
import { present } from '../core/collections.js';
import { WITHHELD_BODY } from '../dialects/brand.js';
import type { Rendering } from '../dialects/dialect.js';
import { first, type Reader } from './driver.js';
import { ROW_REF, type RowRef } from './resources.js';
import { deleteFrom, insertInto, insertNewInto, selectFrom, updateOf } from './sql/bulk.js';
import { db, indexedBy, unindexed } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { pick, type RowOf } from './sql/table.js';
import { events, withheldEvents } from './tables/index.js';
import type { Transaction } from './transaction.js';

type EventRow = RowOf<typeof events>;

export type StoredBodies = Pick<EventRow, 'name' | 'body' | 'otherBodies'>;

export type UnsentReason = NonNullable<EventRow['unsentReason']>;

export interface StoredEvent extends Omit<EventRow, keyof StoredBodies | 'idHash' | 'source' | 'traceparent'> {
  /** Only written here. `traceparentOfEvent` reads it. */
  traceparent?: string;
  /** Rendered once, so that no upgrade changes the bytes of a retry. The main name comes first. */
  renderings: Rendering[];
}

const BATCH_BYTES = 512 * 1024;
const BATCH_EVENTS = 100;

const INSERT = insertInto(events);
const REPLACE_BODIES = updateOf(events, ['body', 'otherBodies', 'source']);
const DELETE = deleteFrom(events, events.key);
const BY_KEY = selectFrom(events, events.key);
const WITHHOLD = insertNewInto(withheldEvents);
const RELEASE = deleteFrom(withheldEvents, withheldEvents.key);
const SIZE = perRow(ROW_REF, ({ tenant, key }) =>
  db
    .selectFrom('events')
    .select(['tenant', 'key'])
    .select(
      sql<number>`octet_length(body) + COALESCE(octet_length(other_bodies), 0) + COALESCE(octet_length(source), 0)`.as(
        'bytes',
      ),
    )
    .where('tenant', '=', tenant)
    .where('key', '=', key),
);
const BY_ID = perRow(pick(events.columns, ['tenant', 'id', 'idHash']), (row) =>
  db
    .selectFrom('events')
    .select(['tenant', 'key', 'id', 'test'])
    .where('idHash', '=', row.idHash)
    .where(({ ref }) => unindexed(ref('tenant')), '=', row.tenant)
    .where('id', '=', row.id),
);

/** Damaged text reads as no other names, so that one event cannot stop a listing, a move or an erasure. */
function otherRenderings(stored: string | null): Rendering[] {
  try {
    return stored ? [...JSON.parse(stored)] : [];
  } catch {
    return [];
  }
}

/** An event's body under a delivery's name, or nothing if it is damaged. `otherBodies` is set only if it is needed. */
export const exactBodyUnderName = ({ name, body, otherBodies }: StoredBodies): string | undefined =>
  otherBodies ? otherRenderings(otherBodies).find((rendering) => rendering.name === name)?.body : body;

/** The same for showing, where the main body may stand in. */
export const bodyUnderName = (bodies: StoredBodies): string => exactBodyUnderName(bodies) ?? bodies.body;

function decode({ name, body, otherBodies, source, idHash, traceparent, ...event }: EventRow): StoredEvent {
  const main = source === null ? { name, body } : { name, body, source };
  return { ...event, renderings: [main, ...otherRenderings(otherBodies)] };
}

function encode({ tenant, key, id, resource, test, unsentReason, renderings, traceparent }: StoredEvent): EventRow {
  const { name, body, source = null } = present(renderings[0], "An event's body");
  const otherBodies = renderings.length > 1 ? JSON.stringify(renderings.slice(1)) : null;
  return {
    tenant,
    key,
    id,
    idHash: crc32(id),
    resource,
    test,
    unsentReason,
    name,
    body,
    otherBodies,
    source,
    traceparent: traceparent ?? null,
  };
}

export function insertEvents(transaction: Transaction, added: StoredEvent[]): void {
  for (const { tenant } of added) transaction.noteEvent(tenant);
  transaction.write(INSERT, added.map(encode));
}

/** Only an erasure changes a body. */
export function replaceBodies(transaction: Transaction, changed: StoredEvent[]): void {
  transaction.write(REPLACE_BODIES, changed.map(encode));
  const isWithheld = ({ renderings }: StoredEvent) => renderings[0]?.body === WITHHELD_BODY;
  transaction.write(WITHHOLD, changed.filter(isWithheld));
  transaction.write(
    RELEASE,
    changed.filter((event) => !isWithheld(event)),
  );
}

export function withheldAfter(reader: Reader, { tenant, key }: RowRef, limit: number): Promise<RowRef[]> {
  return reader.all(
    db
      .selectFrom('withheld_events')
      .select(['tenant', 'key'])
      .where(({ eb, refTuple, tuple }) => eb(refTuple('tenant', 'key'), '>', tuple(tenant, key)))
      .orderBy('tenant')
      .orderBy('key')
      .limit(limit),
  );
}

/** Reads any number of events, in batches that are small in bytes too. */
export async function* eventsInBatches(reader: Reader, refs: RowRef[]): AsyncGenerator<StoredEvent[]> {
  for (let at = 0; at < refs.length; at += BATCH_EVENTS) {
    const sized = await reader.each(SIZE, refs.slice(at, at + BATCH_EVENTS));
    let batch: RowRef[] = [];
    let bytes = 0;
    for (const event of sized) {
      batch.push(event);
      bytes += event.bytes;
      if (bytes < BATCH_BYTES && event !== sized.at(-1)) continue;
      yield await eventsByKey(reader, batch);
      batch = [];
      bytes = 0;
    }
  }
}

/** How many of one tenant's events, from the first on, make a batch that is small in bytes. */
export async function countInOneBatch(reader: Reader, refs: RowRef[]): Promise<number> {
  const sizes = new Map((await reader.each(SIZE, refs)).map(({ key, bytes }) => [key, bytes]));
  let [count, bytes] = [0, 0];
  for (; count < refs.length && bytes < BATCH_BYTES; count++) bytes += sizes.get(refs[count]?.key ?? 0) ?? 0;
  return count;
}

export async function eventsByKey(reader: Reader, refs: RowRef[]): Promise<StoredEvent[]> {
  return (await reader.each(BY_KEY, refs)).map(decode);
}

export async function traceparentOfEvent(reader: Reader, { tenant, key }: RowRef): Promise<string | undefined> {
  const query = db.selectFrom('events').select('traceparent').where('tenant', '=', tenant).where('key', '=', key);
  return (await first(reader, query))?.traceparent ?? undefined;
}

export function eventsById(
  reader: Reader,
  refs: { tenant: number; id: string }[],
): Promise<(RowRef & { id: string; test: boolean })[]> {
  return reader.each(
    BY_ID,
    refs.map(({ tenant, id }) => ({ tenant, id, idHash: crc32(id) })),
  );
}

export interface FeedRange {
  tenant: number;
  onlyTests: boolean;
  afterKey: number;
  untilKey: number;
  limit: number;
}

const inFeed = ({ tenant, onlyTests, afterKey, untilKey, limit }: FeedRange) =>
  db
    .selectFrom(indexedBy('events', 'e', onlyTests ? 'test_events' : 'events_of_tenant'))
    .where('tenant', '=', tenant)
    .where('key', '>', afterKey)
    .where('key', '<=', untilKey)
    .$if(onlyTests, (query) => query.where('test', '=', sql.lit(true)))
    .orderBy('key')
    .limit(limit);

export function feedEvents(
  reader: Reader,
  range: FeedRange,
): Promise<(RowRef & { id: string; test: boolean; name: string; body: string })[]> {
  return reader.all(inFeed(range).select(['tenant', 'key', 'id', 'test', 'name', 'body']));
}

/** Both engines know a body's size without reading it. */
export function feedSizes(reader: Reader, range: FeedRange): Promise<{ key: number; bytes: number }[]> {
  return reader.all(inFeed(range).select(({ fn }) => ['key', fn<number>('octet_length', ['body']).as('bytes')]));
}

export interface FeedBounds {
  /** The newest event that retention has deleted. */
  floor: number;
  lastKey: number | null;
  /** The cursor's own key, if that event exists. */
  cursorKey: number | null;
}

export async function feedBounds(reader: Reader, tenant: number, cursorKey: number): Promise<FeedBounds> {
  const keys = db.selectFrom('events').select('key').where('tenant', '=', tenant);
  const bounds = await first(
    reader,
    db
      .selectFrom('tenant_states')
      .select([
        'feedFloor as floor',
        keys.orderBy('key', 'desc').limit(1).as('lastKey'),
        keys.where('key', '=', cursorKey).as('cursorKey'),
      ])
      .where('tenant', '=', tenant),
  );
  return bounds ?? { floor: 0, lastKey: null, cursorKey: null };
}

export function oldEvents(reader: Reader, range: Omit<FeedRange, 'onlyTests'>): Promise<RowRef[]> {
  return reader.all(inFeed({ ...range, onlyTests: false }).select(['tenant', 'key']));
}

export async function tenantsWithEventsUntil(reader: Reader, untilKey: number): Promise<number[]> {
  const rows = await reader.all(
    db
      .selectFrom('tenant_states as s')
      .select('tenant')
      .where(
        ({ selectFrom }) =>
          selectFrom('events as e').select('key').whereRef('e.tenant', '=', 's.tenant').orderBy('key').limit(1),
        '<=',
        untilKey,
      ),
  );
  return rows.map(({ tenant }) => tenant);
}

export function deleteEvents(transaction: Transaction, refs: RowRef[]): void {
  for (const { tenant, key } of refs) transaction.raiseFeedFloor(tenant, key);
  transaction.write(DELETE, refs);
  transaction.write(RELEASE, refs);
}

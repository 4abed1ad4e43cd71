import { crc32 } from 'node:zlib';
import type { Rendering } from '../dialects/dialect.js';
import { insertInto, type Reader } from './driver.js';
import type { RowRef } from './resources.js';
import type { Transaction } from './transaction.js';

export interface StoredBodies {
  name: string;
  body: string;
  /** JSON: the event under its other names. */
  otherBodies: string | null;
}

export type UnsentReason = 'no_endpoint' | 'not_subscribed' | 'inactive' | 'other_mode';

export interface StoredEvent extends RowRef {
  id: string;
  /** The key of its payment. Null for passed-on data. */
  resource: number | null;
  test: boolean;
  unsentReason: UnsentReason | null;
  /** Rendered once, so that no upgrade changes the bytes of a retry. The main name comes first. */
  renderings: Rendering[];
}

type EventRow = Omit<StoredEvent, 'renderings'> & StoredBodies;

const SELECT = 'SELECT tenant, key, id, resource, test, unsent_reason, name, body, other_bodies FROM events';
const INSERT = insertInto(
  'events',
  'key, tenant, id::text, idHash, resource, test, name::text, unsentReason::text, body::text, otherBodies::text',
);

/** An event's body under a delivery's name. `otherBodies` is read only if that is not the main one. */
export function bodyUnderName({ name, body, otherBodies }: StoredBodies): string {
  if (!otherBodies) return body;
  return (JSON.parse(otherBodies) as Rendering[]).find((rendering) => rendering.name === name)?.body ?? body;
}

function decode({ name, body, otherBodies, ...event }: EventRow): StoredEvent {
  return { ...event, renderings: [{ name, body }, ...(otherBodies ? JSON.parse(otherBodies) : [])] };
}

function encode({ tenant, key, id, resource, test, unsentReason, renderings }: StoredEvent) {
  const [main, ...others] = renderings;
  const otherBodies = others.length > 0 ? JSON.stringify(others) : null;
  return {
    tenant,
    key,
    id,
    idHash: crc32(id),
    resource,
    test,
    unsentReason,
    name: main?.name,
    body: main?.body,
    otherBodies,
  };
}

export function insertEvents(transaction: Transaction, events: StoredEvent[]): void {
  for (const { tenant } of events) transaction.noteEvent(tenant);
  transaction.write(INSERT, events.map(encode));
}

/** Only an erasure changes a body. */
export function replaceBodies(transaction: Transaction, events: StoredEvent[]): void {
  transaction.write(
    'UPDATE events SET body = r.body::text, other_bodies = r.otherBodies::text WHERE tenant = r.tenant AND key = r.key',
    events.map(encode),
  );
}

export async function eventsByKey(reader: Reader, refs: RowRef[]): Promise<StoredEvent[]> {
  return (await reader.each<EventRow>(`${SELECT} WHERE tenant = r.tenant AND key = r.key`, refs)).map(decode);
}

/** Ids are random, and an index of their short hashes has far fewer pages to write to than one of the ids. */
export function eventsById(
  reader: Reader,
  refs: { tenant: number; id: string }[],
): Promise<(RowRef & { id: string; test: boolean })[]> {
  return reader.each(
    'SELECT tenant, key, id, test FROM events WHERE id_hash = r.idHash AND tenant + 0 = r.tenant AND id = r.id::text',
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

const inFeed = ({ onlyTests }: FeedRange): string =>
  `FROM events {|INDEXED BY ${onlyTests ? 'test_events' : 'events_of_tenant'}}
    WHERE tenant = $tenant AND key > $afterKey AND key <= $untilKey ${onlyTests ? 'AND test = 1' : ''} ORDER BY key LIMIT $limit`;

export function feedEvents(
  reader: Reader,
  range: FeedRange,
): Promise<(RowRef & { id: string; test: boolean; name: string; body: string })[]> {
  return reader.all(`SELECT tenant, key, id, test, name, body ${inFeed(range)}`, range);
}

/** Both engines know a body's size without reading it. */
export function feedSizes(reader: Reader, range: FeedRange): Promise<{ key: number; bytes: number }[]> {
  return reader.all(`SELECT key, octet_length(body) AS bytes ${inFeed(range)}`, range);
}

export interface FeedBounds {
  /** The newest event that retention has deleted. */
  floor: number;
  lastKey: number | null;
  /** The cursor's own key, if that event exists. */
  cursorKey: number | null;
}

export async function feedBounds(reader: Reader, tenant: number, cursorKey: number): Promise<FeedBounds> {
  const [bounds = { floor: 0, lastKey: null, cursorKey: null }] = await reader.all<FeedBounds>(
    `SELECT feed_floor AS floor, (SELECT key FROM events WHERE tenant = $tenant ORDER BY key DESC LIMIT 1) AS last_key,
      (SELECT key FROM events WHERE tenant = $tenant AND key = $cursorKey) AS cursor_key FROM tenant_state WHERE tenant = $tenant`,
    { tenant, cursorKey },
  );
  return bounds;
}

export function oldEvents(
  reader: Reader,
  range: Omit<FeedRange, 'onlyTests'>,
): Promise<(RowRef & { resource: number | null })[]> {
  return reader.all(
    'SELECT tenant, key, resource FROM events WHERE tenant = $tenant AND key > $afterKey AND key <= $untilKey ORDER BY key LIMIT $limit',
    range,
  );
}

export async function tenantsWithEventsUntil(reader: Reader, untilKey: number): Promise<number[]> {
  const rows = await reader.all<{ tenant: number }>(
    `SELECT tenant FROM tenant_state s WHERE (SELECT key FROM events e WHERE e.tenant = s.tenant ORDER BY key LIMIT 1) <= $untilKey`,
    { untilKey },
  );
  return rows.map(({ tenant }) => tenant);
}

export function deleteEvents(transaction: Transaction, events: RowRef[]): void {
  for (const { tenant, key } of events) transaction.raiseFeedFloor(tenant, key);
  transaction.write('DELETE FROM events WHERE tenant = r.tenant AND key = r.key', events);
}

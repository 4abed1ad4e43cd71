import type { RawBuilder, SelectQueryBuilder } from 'kysely';
import { first, type Reader } from '../driver.js';

/** Most searches end within their first entries, so steps start small. The largest takes a few milliseconds. */
const FIRST_STEP_ENTRIES = 128;
const MAX_STEP_ENTRIES = 2048;

export interface KeyRange {
  fromKey: number;
  beforeKey: number;
  oldestFirst?: boolean;
  limit: number;
}

/** An index in the order of its keys, with only the conditions that the index itself answers. */
export interface Walk<Tables, Name extends keyof Tables> {
  query: SelectQueryBuilder<Tables, Name, object>;
  key: RawBuilder<number>;
}

/**
 * Searches a range of keys with many short queries. A filter that matches little would otherwise keep a connection for
 * seconds, while other tenants' reads wait for it. `search` must give its rows in the range's order.
 */
export async function searchInSteps<Tables, Name extends keyof Tables, Row>(
  reader: Reader,
  { query, key }: Walk<Tables, Name>,
  whole: KeyRange,
  search: (part: KeyRange) => Promise<Row[]>,
): Promise<Row[]> {
  const { oldestFirst, limit } = whole;
  let { fromKey, beforeKey } = whole;
  const rows: Row[] = [];
  for (let entries = FIRST_STEP_ENTRIES; rows.length < limit; entries = Math.min(2 * entries, MAX_STEP_ENTRIES)) {
    const inRange = query.where(key, '>=', fromKey).where(key, '<', beforeKey);
    const atEdge = inRange
      .select(key.as('key'))
      .orderBy(key, oldestFirst ? 'asc' : 'desc')
      .limit(1)
      .offset(entries);
    const edge = await first(reader, atEdge.$castTo<{ key: number }>());
    const part = { fromKey, beforeKey, oldestFirst, limit: limit - rows.length };
    if (edge && oldestFirst) fromKey = part.beforeKey = edge.key;
    else if (edge) beforeKey = part.fromKey = edge.key;
    rows.push(...(await search(part)));
    if (!edge) break;
  }
  return rows;
}

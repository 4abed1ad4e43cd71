import { type SqlBool, sql } from 'kysely';
import type { Reader } from './driver.js';
import { decodePix, type StoredPix } from './pix.js';
import type { RowRef } from './resources.js';
import { db, unindexedFilter } from './sql/query.js';
import { pix } from './tables/index.js';
import { hashesEndingIn, termHash } from './term-hash.js';

/** A search sorts at most this many index rows of each term, however common that is. */
const MAX_CANDIDATES = 5000;

/** The condition of the indexes on lower-case ids. A Pix that paid a charge is found through that charge's terms. */
const PAYS_NO_CHARGE = sql<SqlBool>`status IN ('unmatched', 'held', 'invalid')`;

export interface WantedTerms {
  terms: string[];
  /** A value's last part, such as `10442` of `order-10442`. Every term that ends in it is wanted too. */
  lastPart?: string;
}

function queriesFor({ terms, lastPart }: WantedTerms) {
  const all = db.selectFrom('search_terms');
  const whole = terms.map((term) => all.where('hash', '=', termHash(term)));
  if (lastPart === undefined) return { whole, ending: [] };
  const [from, before] = hashesEndingIn(lastPart);
  return { whole, ending: [all.where('hash', '>=', from).where('hash', '<', before)] };
}

/**
 * The payments and events that may have a wanted term: whole matches first, and newest first among those. Different
 * terms can share a hash, so the caller checks what it gets.
 */
export async function findTargets(
  reader: Reader,
  wanted: WantedTerms,
  tenant: number | undefined,
  limit: number,
): Promise<RowRef[]> {
  const { whole, ending } = queriesFor(wanted);
  const found = await Promise.all(
    [...whole, ...ending].map((query) => {
      const inIndexOrder = (tenant === undefined ? query : query.where('tenant', '=', tenant))
        .select(['tenant', 'target as key'])
        .orderBy('hash', 'desc')
        .orderBy('tenant', 'desc')
        .orderBy('target', 'desc')
        .limit(MAX_CANDIDATES);
      return reader.all(
        db
          .selectFrom(inIndexOrder.as('c'))
          .select(['tenant', 'key'])
          .orderBy('key', 'desc')
          .orderBy('tenant', 'desc')
          .limit(limit),
      );
    }),
  );
  return [...new Map(found.flat().map((ref) => [`${ref.tenant}:${ref.key}`, ref])).values()].slice(0, limit);
}

export async function tenantsWithTerms(reader: Reader, wanted: WantedTerms): Promise<{ tenant: number }[]> {
  const { whole, ending } = queriesFor(wanted);
  return (
    await Promise.all([...whole, ...ending].map((query) => reader.all(query.select('tenant').distinct())))
  ).flat();
}

/** The Pix of a payer, and those that pay no charge and have this id or `txid` in any letter case. Newest first. */
export async function searchPix(
  reader: Reader,
  { text, document, tenant }: { text: string; document?: string; tenant?: number },
  limit: number,
): Promise<StoredPix[]> {
  let all = db.selectFrom('pix').select(pix.fields);
  if (tenant !== undefined) all = all.where((eb) => unindexedFilter(eb('tenant', '=', tenant)));
  const queries = ['id', 'alias', 'txid'].map((column) =>
    all.where(PAYS_NO_CHARGE).where(sql`lower(${sql.ref(column)})`, '=', text.toLowerCase()),
  );
  if (document) queries.push(all.where('payerDocument', '=', document).where(unindexedFilter(sql`status <> 'unseen'`)));
  const found = await Promise.all(
    queries.map((query) => reader.all(query.orderBy('key', 'desc').orderBy('id', 'desc').limit(limit))),
  );
  return found
    .flat()
    .sort((a, b) => b.key - a.key || (a.id < b.id ? 1 : -1))
    .slice(0, limit)
    .map(decodePix);
}

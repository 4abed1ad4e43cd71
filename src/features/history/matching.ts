import { pastLimit } from '../../core/errors.js';
import { Pace } from '../../core/pace.js';
import { bareDocument, looksLikeDocument } from '../../payments/documents.js';
import { searchTermsOf, valueTermsOf } from '../../payments/kinds.js';
import { documentTerm, lastPartOf, searchTerm } from '../../payments/search-terms.js';
import { type PassedOnEvent, passedOnAmong } from '../../publishing/passed-on.js';
import type { Reader } from '../../store/driver.js';
import { findPix, type StoredPix } from '../../store/pix.js';
import { type Resource, type RowRef, resourcesById, resourcesByKey, termTargets } from '../../store/resources.js';
import { findTargets, searchPix, type WantedTerms } from '../../store/search.js';

/** `loose` also takes a document in any punctuation, an id in any letter case, and a value by its last part. */
export type MatchMode = 'exact' | 'loose';

export interface Matches {
  payments: Resource[];
  passedOn: PassedOnEvent[];
}

/** A search looks at the newest payments that match. */
export const MAX_MATCHES = 100;
const MAX_EXACT_MATCHES = 5000;

export function termsToFind(text: string, mode: MatchMode = 'loose'): WantedTerms {
  const term = searchTerm(text);
  if (mode === 'exact') return { terms: [term] };
  // People write an order's number as "#10442".
  const lastPart = /^#?([\p{L}\p{N}]+)$/u.exec(term)?.[1];
  const terms = new Set([term, lastPart ?? term, looksLikeDocument(text) ? documentTerm(text) : term]);
  return { terms: [...terms], lastPart };
}

/** What has this id, `external_id`, `txid`, `end_to_end_id` or top-level `metadata` value, in one tenant or in all. */
export async function findMatches(
  reader: Reader,
  tenant: number | undefined,
  text: string,
  mode: MatchMode = 'loose',
): Promise<Matches> {
  return matchesAmong(reader, tenant, text, mode, findTargets(reader, termsToFind(text, mode), tenant, MAX_MATCHES));
}

/** All of a tenant's exact matches, a page at a time. A replay that took only the newest would skip the rest unnoticed. */
export async function* everyExactMatch(reader: Reader, tenant: number, text: string): AsyncGenerator<Matches> {
  for (let count = 0, beforeKey: number | undefined; ; count += MAX_MATCHES) {
    const targets = await termTargets(reader, tenant, searchTerm(text), MAX_MATCHES, beforeKey);
    if (count + targets.length > MAX_EXACT_MATCHES)
      throw pastLimit(
        'q',
        `matches more than the limit of ${MAX_EXACT_MATCHES} payments. Filter by since and until instead.`,
      );
    yield await matchesAmong(reader, tenant, text, 'exact', targets);
    if (targets.length < MAX_MATCHES) return;
    beforeKey = targets.at(-1)?.key;
  }
}

async function matchesAmong(
  reader: Reader,
  tenant: number | undefined,
  text: string,
  mode: MatchMode,
  candidates: RowRef[] | Promise<RowRef[]>,
): Promise<Matches> {
  const wanted = termsToFind(text, mode);
  const isWanted = (term: string) =>
    wanted.terms.includes(term) || (wanted.lastPart !== undefined && lastPartOf(term) === wanted.lastPart);
  const [withId, targets] = await Promise.all([
    tenant === undefined ? [] : resourcesById(reader, tenant, [text]),
    candidates,
  ]);
  const [resources, events] = await Promise.all([resourcesByKey(reader, targets), passedOnAmong(reader, targets)]);
  const termsOf = mode === 'exact' ? valueTermsOf : searchTermsOf;
  const others: Resource[] = [];
  const pace = new Pace();
  for (const resource of resources) {
    const { key, payment } = resource;
    if (!withId.some((each) => each.key === key) && termsOf(payment).some(isWanted)) others.push(resource);
    await pace.after(JSON.stringify(payment).length);
  }
  return {
    payments: [...withId, ...others],
    passedOn: events.filter(({ dataId, externalId }) =>
      [dataId, externalId].some((id) => id && isWanted(searchTerm(id))),
    ),
  };
}

/** The Pix with this id or payer, and those with this `txid` that have not paid a charge. */
export async function matchingPix(reader: Reader, tenant: number | undefined, text: string): Promise<StoredPix[]> {
  const document = looksLikeDocument(text) ? bareDocument(text) : undefined;
  const [named, others] = await Promise.all([
    findPix(reader, text),
    searchPix(reader, { text, document, tenant }, MAX_MATCHES),
  ]);
  const byId = new Map([named ?? [], others].flat().map((pix) => [pix.id, pix]));
  return [...byId.values()].filter((pix) => tenant === undefined || pix.tenant === tenant);
}

import { isObject, type JsonObject, parseJson, RawJson, toJson } from '../core/json.js';
import { folded } from '../core/text.js';
import { bareDocument, looksLikeDocument } from './documents.js';

/** Each term is a row to write, so a payment is indexed by at most this many `metadata` values, and as many documents. */
const MAX_METADATA_TERMS = 100;

/** Search ignores letter case, accents and outer spaces. */
export const searchTerm = folded;

const DOCUMENT = 'document:';
const CHARGE = 'charge:';

/** What follows a term's last punctuation mark or space: `10442` of `order-10442`. */
export const lastPartOf = (term: string): string | undefined =>
  term.startsWith(DOCUMENT) || term.startsWith(CHARGE) ? undefined : /[^\p{L}\p{N}]([\p{L}\p{N}]+)$/u.exec(term)?.[1];

export const documentTerm = (document: string): string => DOCUMENT + bareDocument(document);

/** Stands in the index for the documents of a row that has too many. An erasure must read each row that has it. */
export const MANY_DOCUMENTS = documentTerm('*');

/** The terms to write to the index, each once. */
export function indexedTerms(terms: string[]): string[] {
  const distinct = [...new Set(terms)];
  const isDocument = (term: string) => term.startsWith(DOCUMENT);
  const documents = distinct.filter(isDocument);
  if (documents.length <= MAX_METADATA_TERMS) return distinct;
  return [...distinct.filter((term) => !isDocument(term)), ...documents.slice(0, MAX_METADATA_TERMS), MANY_DOCUMENTS];
}

/** The term of each CPF or CNPJ anywhere in a JSON value. */
export function documentTermsIn(value: unknown): string[] {
  const terms: string[] = [];
  function visit(member: unknown): void {
    if (Array.isArray(member)) for (const item of member) visit(item);
    else if (isObject(member)) for (const name of Object.keys(member)) visit(member[name]);
    else if ((typeof member === 'string' || typeof member === 'number') && looksLikeDocument(String(member)))
      terms.push(documentTerm(String(member)));
  }
  visit(value);
  return terms;
}

function firstTopLevelValues(metadata: JsonObject): string[] {
  const values: string[] = [];
  for (const name of Object.keys(metadata)) {
    const text = idText(metadata[name]);
    if (text && values.push(text) === MAX_METADATA_TERMS) break;
  }
  return values;
}

export function metadataTerms(text: string | null | undefined): string[] {
  if (!text) return [];
  const metadata = parseJson(text) as JsonObject;
  return [...firstTopLevelValues(metadata).map(searchTerm), ...documentTermsIn(metadata)];
}

/** Some systems use a person's document as an `external_id`, so an erasure must find it there too. */
export const externalIdTerms = (externalId: string | undefined): string[] =>
  externalId ? [searchTerm(externalId), ...documentTermsIn(externalId)] : [];

/** Finds the passed-on events whose `data.charge_id` names this charge. */
export const chargeTerm = (id: string): string => CHARGE + id;

/** A value that can be searched for, such as an id in passed-on data: text or a number. */
export function idText(value: unknown): string | undefined {
  if (typeof value === 'number' || value instanceof RawJson) return toJson(value);
  return typeof value === 'string' && value ? value : undefined;
}

/** What passed-on data can be found by: its `id`, `external_id` and `charge_id`, and each CPF or CNPJ anywhere in it. */
export const passedOnTerms = (data: JsonObject): string[] => [
  ...[data.id, data.external_id].flatMap((value) => idText(value) ?? []).map(searchTerm),
  ...[idText(data.charge_id) ?? []].flat().map(chargeTerm),
  ...documentTermsIn(data),
];

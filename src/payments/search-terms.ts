import { isObject, type JsonObject, parseJson, toJson } from '../core/json.js';
import { bareDocument, looksLikeDocument } from './documents.js';

/** Search ignores letter case and outer spaces. */
export const searchTerm = (text: string): string => text.trim().toLowerCase();

export const documentTerm = (document: string): string => `document:${bareDocument(document)}`;

/** The term of each CPF or CNPJ anywhere in a JSON value. */
export function documentTermsIn(value: unknown): string[] {
  if (isObject(value) || Array.isArray(value)) return Object.values(value).flatMap(documentTermsIn);
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  return looksLikeDocument(text) ? [documentTerm(text)] : [];
}

function topLevelValues(metadata: JsonObject): string[] {
  return Object.values(metadata)
    .filter((value) => !isObject(value) && !Array.isArray(value) && value !== null && typeof value !== 'boolean')
    .map((value) => (typeof value === 'string' ? value : toJson(value)));
}

export function metadataTerms(text: string | null | undefined): string[] {
  if (!text) return [];
  const metadata = parseJson(text) as JsonObject;
  return [...topLevelValues(metadata).filter(Boolean).map(searchTerm), ...documentTermsIn(metadata)];
}

/** Some systems use a person's document as an `external_id`, so an erasure must find it there too. */
export const externalIdTerms = (externalId: string | undefined): string[] =>
  externalId ? [searchTerm(externalId), ...documentTermsIn(externalId)] : [];

/** What passed-on data can be found by for an erasure: its `id`, and each CPF or CNPJ anywhere in it. */
export const erasureTermsOf = (data: JsonObject): string[] => [
  ...(typeof data.id === 'string' ? [searchTerm(data.id)] : []),
  ...documentTermsIn(data),
];

import { type JsonObject, parseJson, RawJson, toJson } from '../core/json.js';
import { documentTermsIn } from './search-terms.js';

// The fields that the config's `extraFields` adds to a kind's allowlist. No rule reads them, and all count as personal.

interface ExtraValue {
  /** As text, so that its numbers keep their digits. */
  json: string;
  /** The `occurredAt` of the report that gave it, if that had one. */
  at?: string;
}

export type ExtraFields = Record<string, ExtraValue>;

/** Splits a report's `data` into its extra fields, if it has any, and the rest. */
export function takeExtraFields(data: JsonObject, names: readonly string[]): { extra?: JsonObject; rest: JsonObject } {
  const given = names.filter((name) => Object.hasOwn(data, name));
  if (given.length === 0) return { rest: data };
  const rest = { ...data };
  for (const name of given) delete rest[name];
  return { extra: Object.fromEntries(given.map((name) => [name, data[name]])), rest };
}

/** The last value to arrive stands, unless both reports say when they occurred and it is the older one. */
export function mergedExtraFields(
  known: ExtraFields | undefined,
  reported: JsonObject | undefined,
  at?: string,
): ExtraFields | undefined {
  if (!reported) return known;
  const merged = { ...known };
  for (const [name, value] of Object.entries(reported)) {
    const knownAt = known?.[name]?.at;
    if (!(at && knownAt && at < knownAt)) merged[name] = { json: toJson(value), at };
  }
  return merged;
}

export function withExtraFields<View extends object>(view: View, extra: ExtraFields | undefined): View {
  if (!extra) return view;
  return { ...view, ...Object.fromEntries(Object.entries(extra).map(([name, { json }]) => [name, new RawJson(json)])) };
}

export const extraFieldTerms = (extra: ExtraFields = {}): string[] =>
  Object.values(extra).flatMap(({ json }) => documentTermsIn(parseJson(json)));

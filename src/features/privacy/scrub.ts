import { isObject, type JsonObject, parseJson, RawJson, toJson } from '../../core/json.js';
import type { Rendering } from '../../dialects/dialect.js';
import { looksLikeDocument } from '../../payments/documents.js';
import { PERSONAL_CHARGE_FIELDS, PERSONAL_MED_FIELDS } from '../../payments/personal-fields.js';
import { documentTermsIn } from '../../payments/search-terms.js';
import type { StoredEvent } from '../../store/events.js';

// Takes personal data out of stored bodies. A body is edited, not rendered again, so all else in it stays as it was sent.

const REMOVED = new Set<string>(PERSONAL_CHARGE_FIELDS);
const BLANKED = new Set<string>(PERSONAL_MED_FIELDS);
/** In data whose shape only the operator knows, nothing but ids, amounts, statuses and times is known to be harmless. */
const HARMLESS = /^(id|object|type|currency|status|outcome|amount.*)$|(_id|Id|_at|At|Amount|_cents)$/;

function scrubbedValue(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(scrubbedValue);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([name]) => !REMOVED.has(name));
  return Object.fromEntries(kept.map(([name, member]) => [name, BLANKED.has(name) ? null : scrubbedValue(member)]));
}

function isHarmless([name, value]: [string, unknown]): boolean {
  if (!HARMLESS.test(name) || (typeof value === 'object' && value !== null && !(value instanceof RawJson)))
    return false;
  // Some systems use a person's document as an id. A payment's own id or amount only looks like one.
  return /^transactionId$|amount|_cents$/i.test(name) || !looksLikeDocument(String(value));
}

function scrubbedBody({ body, retired }: Rendering, passedOn: boolean): string {
  const event = parseJson(body) as JsonObject;
  if (!(passedOn || retired) || !isObject(event.data)) return toJson(scrubbedValue(event));
  return toJson({ ...event, data: Object.fromEntries(Object.entries(event.data).filter(isHarmless)) });
}

export const documentTermsOf = ({ renderings }: StoredEvent): string[] =>
  renderings.flatMap(({ body }) => documentTermsIn(parseJson(body)));

export function scrubbedEvent(event: StoredEvent): StoredEvent {
  const renderings = event.renderings.map((rendering) => ({
    ...rendering,
    body: scrubbedBody(rendering, event.resource === null),
  }));
  return { ...event, renderings };
}

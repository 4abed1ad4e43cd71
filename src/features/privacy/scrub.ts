import { isObject, type JsonObject, parseJson, RawJson, toJson } from '../../core/json.js';
import type { Rendering } from '../../dialects/dialect.js';
import { looksLikeDocument } from '../../payments/documents.js';
import { documentTermsIn } from '../../payments/resource.js';
import type { StoredEvent } from '../../store/events.js';

// Takes personal data out of stored bodies. A body is edited, not rendered again, so all else in it stays as it was sent.

const REMOVED = new Set(['customer', 'metadata', 'expected_payer_document']);
const BLANKED = new Set(['customer_name', 'charge_metadata', 'reason', 'appeal_reason']);
/** In data whose shape only the operator knows, nothing but ids, amounts, statuses and times is known to be harmless. */
const HARMLESS = /^(id|object|type|currency|status|outcome|amount.*)$|(_id|Id|_at|At|Amount|_cents)$/;

function withoutPersonalFields(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPersonalFields);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([name]) => !REMOVED.has(name));
  return Object.fromEntries(
    kept.map(([name, member]) => [name, BLANKED.has(name) ? null : withoutPersonalFields(member)]),
  );
}

function isHarmless([name, value]: [string, unknown]): boolean {
  if (!HARMLESS.test(name) || (typeof value === 'object' && value !== null && !(value instanceof RawJson)))
    return false;
  // Some systems use a person's document as an id. A payment's own id or amount only looks like one.
  return /^transactionId$|amount|_cents$/i.test(name) || !looksLikeDocument(String(value));
}

function scrubbedBody({ body, retired }: Rendering, passedOn: boolean): string {
  const event = parseJson(body) as JsonObject;
  if (!(passedOn || retired) || !isObject(event.data)) return toJson(withoutPersonalFields(event));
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

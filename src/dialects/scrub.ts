import { isObject, type JsonObject, orderedObject, parseJson, RawJson, toJson } from '../core/json.js';
import { looksLikeDocument } from '../payments/documents.js';
import { PERSONAL_CHARGE_FIELDS, PERSONAL_MED_FIELDS } from '../payments/personal-fields.js';
import { PublicCharge, PublicPayout } from '../payments/schemas.js';
import { documentTermsIn } from '../payments/search-terms.js';
import type { Announcement, Dialect, Rendering } from './dialect.js';

// Takes personal data out of stored events. A JSON body of a built-in dialect is edited, so that all else in it stays
// as it was sent. Any other body has a `source`, which is edited and then rendered again.

const REMOVED = new Set<string>(PERSONAL_CHARGE_FIELDS);
const BLANKED = new Set<string>(PERSONAL_MED_FIELDS);
/** In data whose shape only the operator knows, nothing but ids, amounts, statuses and times is known to be harmless. */
const HARMLESS = /^(id|object|type|currency|status|outcome|amount.*)$|(_id|Id|_at|At|Amount|_cents)$/;
/** By a resource's `object`. Any other field came from `extraFields`, which may have changed since it was stored. */
const OWN_FIELDS = new Map<unknown, string[]>([
  ['charge', [...Object.keys(PublicCharge.properties), 'refund']],
  ['payout', Object.keys(PublicPayout.properties)],
]);

const filtered = (object: JsonObject, keeps: (entry: [string, unknown]) => boolean): JsonObject =>
  orderedObject(Object.entries(object).filter(keeps));

function withoutPersonalFields(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutPersonalFields);
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([name]) => !REMOVED.has(name));
  return orderedObject(kept.map(([name, member]) => [name, BLANKED.has(name) ? null : withoutPersonalFields(member)]));
}

function isHarmless([name, value]: [string, unknown]): boolean {
  if (!HARMLESS.test(name) || (typeof value === 'object' && value !== null && !(value instanceof RawJson)))
    return false;
  // Some systems use a person's document as an id. A payment's own id or amount only looks like one.
  return /^transactionId$|amount|_cents$/i.test(name) || !looksLikeDocument(String(value));
}

/** Scrubs an object that holds an event's data under `field`. Free-form data is what the operator passed on. */
function scrubbed(holder: object, field: string, isFreeForm: boolean): unknown {
  const data = (holder as JsonObject)[field];
  if (!isObject(data)) return withoutPersonalFields(holder);
  const own = OWN_FIELDS.get(data.object);
  const kept = filtered(data, isFreeForm ? isHarmless : ([name]) => !own || own.includes(name));
  return withoutPersonalFields({ ...holder, [field]: kept });
}

/** The rendering with a scrubbed body, or else with a scrubbed source and the old body, for `renderedAgain`. */
export function scrubbedRendering(rendering: Rendering, isPassedOn: boolean): Rendering {
  const { body, source, retired = false } = rendering;
  if (source === undefined)
    return { ...rendering, body: toJson(scrubbed(parseJson(body) as JsonObject, 'data', isPassedOn || retired)) };
  const announcement = parseJson(source) as Announcement;
  return {
    ...rendering,
    source: toJson({ ...announcement, fact: scrubbed(announcement.fact, 'resource', isPassedOn) }),
  };
}

/** Makes the body anew from its source. Throws a `DialectFailure` if the dialect cannot. */
export function renderedAgain(dialect: Dialect, rendering: Rendering): Rendering {
  if (rendering.source === undefined) return rendering;
  const [again] = dialect.render(parseJson(rendering.source) as Announcement, rendering.name);
  return { ...rendering, body: again?.body ?? '{}' };
}

interface Stored {
  /** Null for a passed-on event. */
  resource: number | null;
  renderings: Rendering[];
}

/** Passed-on data as an erasure leaves it. */
export const scrubbedData = (data: JsonObject): JsonObject => filtered(data, isHarmless);

/** Whether the event holds nothing that an erasure would take out. */
export const isScrubbed = ({ resource, renderings }: Stored): boolean =>
  renderings.every((rendering) => {
    const { body, source } = scrubbedRendering(rendering, resource === null);
    return body === rendering.body && source === rendering.source;
  });

/** The `data` of a passed-on event. A payment's event has none. */
export function passedOnData({ resource, renderings: [main] }: Stored): JsonObject | undefined {
  if (resource !== null || !main) return undefined;
  const { body, source } = main;
  const data = source ? (parseJson(source) as Announcement).fact.resource : (parseJson(body) as JsonObject).data;
  return isObject(data) ? data : {};
}

/** The search term of each CPF or CNPJ that an event holds. */
export const documentTermsOf = ({ renderings }: Stored): string[] =>
  renderings.flatMap(({ body, source }) => documentTermsIn(parseJson(source ?? body)));

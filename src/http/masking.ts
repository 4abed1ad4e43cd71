import { withoutQueryValues } from '../outbound/target.js';

// A URL's query often holds a token that the receiver trusts. Whoever may only read is not shown it. Masking whole
// answers, and not each view, means that a new route cannot forget it.

/** Fields that hold a URL, or its old and new values. */
const URL_FIELDS = new Set(['url', 'tokenUrl', 'webhook_url']);
/** A redirect's address, or an error page, can repeat the URL. */
const QUOTING_FIELDS = new Set(['error', 'lastError', 'responseBody', 'lastResponseBody']);
/** Users' own data is shown as it was given. */
const OWN_DATA_FIELDS = new Set(['metadata', 'charge_metadata', 'payload', 'example', 'utm']);

const maskQuoted = (text: string): string => text.replace(/([?&;][\w%.~[\]-]{1,200}=)[^\s"'<>&#]+/g, '$1***');

function masked(value: unknown, mask?: (text: string) => string): unknown {
  if (typeof value === 'string') return mask ? mask(value) : value;
  if (Array.isArray(value)) return value.map((item) => masked(item, mask));
  if (typeof value !== 'object' || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  let copy = value;
  for (const [name, field] of Object.entries(value)) {
    if (OWN_DATA_FIELDS.has(name)) continue;
    const shown = masked(
      field,
      URL_FIELDS.has(name) ? withoutQueryValues : QUOTING_FIELDS.has(name) ? maskQuoted : mask,
    );
    if (shown !== field) copy = { ...copy, [name]: shown };
  }
  return copy;
}

/** The answer as a read-only key, link or staff role sees it. */
export const withMaskedUrls = (answer: unknown): unknown => masked(answer);

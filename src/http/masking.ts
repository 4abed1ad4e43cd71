import { unescape as percentDecode } from 'node:querystring';
import { toJson } from '../core/json.js';
import { HIDDEN, withoutQueryValues, withoutRepeats } from '../outbound/target.js';

// A URL's query often holds a token that the receiver trusts, and a provider's URL lets its holder invent payments.
// Whoever may only read is shown neither. Masking whole answers, and not each view, means that a new route cannot forget it.

/** Fields that hold a URL, or its old and new values. */
const URL_FIELDS = new Set(['url', 'tokenUrl', 'webhook_url']);
/** A redirect's address, or an error page, can repeat the URL or the values in its query. */
const QUOTING_FIELDS = new Set(['error', 'lastError', 'responseBody', 'lastResponseBody']);
/** Users' own data is shown as it was given. */
const OWN_DATA_FIELDS = new Set(['metadata', 'charge_metadata', 'payload', 'example', 'utm']);
/** Some providers repeat their URL in each callback, as PagBank does in `notification_urls`. Its slash may be escaped. */
const PROVIDER_TOKEN = /(inbound(?:\\{0,8}\/|%2[fF]))[0-9a-f]{48}/g;

const withoutProviderTokens = (text: string): string => text.replace(PROVIDER_TOKEN, `$1${HIDDEN}`);

const withoutEncodedProviderTokens = (base64: string): string => btoa(withoutProviderTokens(atob(base64)));

function maskQuoted(text: string, url: unknown): string {
  const query = (typeof url === 'string' && /\?([^#]+)/.exec(url)?.[1]) || '';
  const values = query.split('&').map((part) => part.slice(part.search(/=[^=]/) + 1));
  return withoutRepeats(text, [...values, ...values.map((value) => percentDecode(value))]).replace(
    /([?&;][\w%.~[\]-]{1,200}=)[^\s"'<>&#]+/g,
    `$1${HIDDEN}`,
  );
}

type Mask = (text: string) => string;

function maskOf(name: string, { url, bodyEncoding }: Record<string, unknown>): Mask | undefined {
  if (URL_FIELDS.has(name)) return withoutQueryValues;
  if (QUOTING_FIELDS.has(name)) return (text) => maskQuoted(text, url);
  return name === 'body' && bodyEncoding === 'base64' ? withoutEncodedProviderTokens : undefined;
}

const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype;

function masked(value: unknown, mask?: Mask): unknown {
  if (typeof value === 'string') return mask ? mask(value) : value;
  if (Array.isArray(value)) return value.map((item) => masked(item, mask));
  if (!isPlainObject(value)) return value;
  let copy = value;
  for (const [name, field] of Object.entries(value)) {
    if (OWN_DATA_FIELDS.has(name)) continue;
    const shown = masked(field, maskOf(name, value) ?? mask);
    if (shown !== field) copy = { ...copy, [name]: shown };
  }
  return copy;
}

/** The answer as a read-only key, link or staff role sees it. */
export const toMaskedJson = (answer: unknown): string => withoutProviderTokens(toJson(masked(answer)));

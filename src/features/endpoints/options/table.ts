import { type TOptional, type TUnsafe, Type } from '@sinclair/typebox';
import { changesBetween } from '../../../core/audit.js';
import { invalid } from '../../../core/errors.js';
import { Nullable } from '../../../core/schema.js';
import { type EndpointOptions, parseOptions } from '../../../delivery/endpoint-options.js';
import type { EndpointSecrets } from '../../../delivery/secrets.js';
import { HIDDEN, parseTarget } from '../../../outbound/target.js';
import { filter } from './filter.js';
import { headers } from './headers.js';
import { oauth2 } from './oauth2.js';
import type { EndpointOption, OptionParts } from './option.js';
import { ordered, paused, rateLimit } from './queue.js';
import { tls } from './tls.js';

type Name = Exclude<keyof EndpointOptions, 'filterSince'>;
type Values = Required<EndpointOptions>;

/** To add an option, add its field to EndpointOptions and its module here. */
const OPTIONS: { [N in Name]: EndpointOption<Values[N]> } = {
  filter,
  headers,
  oauth2,
  tls,
  rateLimit,
  paused,
  ordered,
};

/** As a request gives them: absent leaves an option as it is, and `null` removes it. */
export type SentOptions = { [N in Name]?: Values[N] | null };
type OptionsView = { [N in Name]: Values[N] | null };

const ENTRIES = Object.entries(OPTIONS) as [Name, EndpointOption<unknown>][];

const mapOptions = <Result>(toValue: (option: EndpointOption<unknown>, name: Name) => unknown): Result =>
  Object.fromEntries(ENTRIES.map(([name, option]) => [name, toValue(option, name)])) as Result;

export const SENT_OPTION_SCHEMAS = mapOptions<{ [N in Name]: TOptional<TUnsafe<OptionsView[N]>> }>(({ schema }) =>
  Type.Optional(Nullable(schema)),
);

export const SHOWN_OPTION_SCHEMAS = mapOptions<{ [N in Name]: TUnsafe<OptionsView[N]> }>(({ schema, off }) =>
  off === undefined ? Nullable(schema) : schema,
);

export function shownOptions(stored: string | null): OptionsView {
  const options = parseOptions(stored);
  return mapOptions(({ off }, name) => options[name] ?? off ?? null);
}

/** The options that are on. A secret one is only named, since even its shown parts can be long or hold a token. */
export function auditedOptions(stored: string | null): Record<string, unknown> {
  const options = parseOptions(stored);
  // A filter's values may be a customer's document or e-mail address.
  const paths = options.filter && Object.fromEntries(Object.keys(options.filter).map((path) => [path, HIDDEN]));
  return { ...mapOptions<object>(({ hide }, name) => (hide && options[name] ? HIDDEN : options[name])), filter: paths };
}

export const isSameFilter = (one: EndpointOptions, other: EndpointOptions): boolean =>
  JSON.stringify(one.filter) === JSON.stringify(other.filter);

export const changedSecretOptions = (before: EndpointSecrets, after: EndpointSecrets): string[] =>
  Object.keys(changesBetween(before.options ?? {}, after.options ?? {}));

/** An endpoint's `options` column, and what its `sealed` column holds. */
export interface StoredOptions {
  options: string | null;
  secrets: EndpointSecrets;
}

function refuseTwoAuthorizations({ url, options = {} }: EndpointSecrets): void {
  const header = Object.keys(options.headers ?? {}).find((name) => name.toLowerCase() === 'authorization');
  const [field, other] = [
    header && `headers.${header}`,
    options.oauth2 && 'oauth2',
    parseTarget(url).authorization && 'the user name in url',
  ].filter(Boolean);
  if (field && other) throw invalid(field, `cannot be used with ${other}: both set the Authorization header`);
}

/** The options of an endpoint after a request, which leaves it at `url`. */
export function applyOptions(parts: OptionParts, before: StoredOptions, url: string, sent: SentOptions): StoredOptions {
  const sameOrigin = parseTarget(url).origin === parseTarget(before.secrets.url).origin;
  const storedPlain = parseOptions(before.options);
  // A secret that was meant for one receiver must not reach another, whoever changes the URL.
  const storedSecret: EndpointOptions = (sameOrigin && before.secrets.options) || {};
  const shown: Record<string, unknown> = {};
  const secret: Record<string, unknown> = {};
  for (const [name, { check, hide, off }] of ENTRIES) {
    let value: unknown = (hide ? storedSecret : storedPlain)[name];
    if (sent[name] === null || (off !== undefined && sent[name] === off)) continue;
    if (sent[name] !== undefined) value = check ? check(sent[name], value, parts) : sent[name];
    if (value === undefined) continue;
    shown[name] = hide ? hide(value) : value;
    if (hide) secret[name] = value;
  }
  if (shown.filter) shown.filterSince = isSameFilter(shown, storedPlain) ? storedPlain.filterSince : parts.now;
  const secrets = { ...before.secrets, url, options: Object.keys(secret).length > 0 ? secret : undefined };
  refuseTwoAuthorizations(secrets);
  return { options: Object.keys(shown).length > 0 ? JSON.stringify(shown) : null, secrets };
}

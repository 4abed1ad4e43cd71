import type { Endpoint } from '../../api/types';

export type Pair = [name: string, value: string];

/** An endpoint's options as the form holds them: all text, and empty where an option is off. */
export interface OptionFields {
  filter: Pair[];
  headers: Pair[];
  oauth2: Record<'tokenUrl' | 'clientId' | 'clientSecret' | 'scope', string>;
  tls: Record<'certificate' | 'key' | 'ca', string>;
  rateLimit: string;
  ordered: boolean;
}

export function optionFieldsOf({
  filter,
  headers,
  oauth2,
  tls,
  rateLimit,
  ordered,
}: Partial<Endpoint> = {}): OptionFields {
  return {
    filter: Object.entries(filter ?? {}).flatMap(([path, values]) =>
      values.map((value): Pair => [path, String(value)]),
    ),
    headers: Object.entries(headers ?? {}),
    oauth2: {
      tokenUrl: oauth2?.tokenUrl ?? '',
      clientId: oauth2?.clientId ?? '',
      clientSecret: oauth2?.clientSecret ?? '',
      scope: oauth2?.scope ?? '',
    },
    tls: { certificate: tls?.certificate ?? '', key: tls?.key ?? '', ca: tls?.ca ?? '' },
    rateLimit: String(rateLimit ?? ''),
    ordered: ordered ?? false,
  };
}

const filled = (pairs: Pair[]): Pair[] =>
  pairs.map(([name, value]): Pair => [name.trim(), value.trim()]).filter(([name, value]) => name || value);

const objectOrNull = (entries: [string, unknown][]): object | null =>
  entries.length > 0 ? Object.fromEntries(entries) : null;

const given = (fields: Record<string, string>): object | null =>
  objectOrNull(filled(Object.entries(fields)).filter(([, value]) => value));

function grouped(pairs: Pair[]): [string, string[]][] {
  const paths = new Set(pairs.map(([path]) => path));
  return [...paths].map((path) => [path, pairs.filter(([name]) => name === path).map(([, value]) => value)]);
}

/** These fields as the API takes them, where null removes an option. */
export function optionsBody({ filter, headers, oauth2, tls, rateLimit, ordered }: Partial<OptionFields>): object {
  const limit = rateLimit?.trim();
  return {
    filter: filter && objectOrNull(grouped(filled(filter))),
    headers: headers && objectOrNull(filled(headers)),
    oauth2: oauth2 && given(oauth2),
    tls: tls && given(tls),
    // What is not a whole number goes as typed, for the server to refuse.
    rateLimit: limit === '' ? null : limit && (/^\d+$/.test(limit) ? Number(limit) : limit),
    ordered,
  };
}

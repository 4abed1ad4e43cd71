export type Query = Record<string, string | number | null | undefined>;

/** A tag that escapes each value as one segment: path`/endpoints/${id}`. */
export function path(parts: TemplateStringsArray, ...values: string[]): string {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Empty values are left out. */
export function withQuery(base: string, query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return pairs.length > 0 ? `${base}?${new URLSearchParams(pairs)}` : base;
}

/** The scheme takes room in a table and says little. */
export function shortUrl(url: string): string {
  return url.replace(/^https:\/\//, '');
}

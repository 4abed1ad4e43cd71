interface SentRequest {
  url: string;
  requestHeaders: Record<string, string>;
  requestBody: string;
}

const SET_BY_CURL = new Set(['content-length', 'host']);
const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** A POSIX shell command that sends the same bytes again. */
export function asCurl({ url, requestHeaders, requestBody }: SentRequest): string {
  const headers = Object.entries(requestHeaders)
    .filter(([name]) => !SET_BY_CURL.has(name.toLowerCase()))
    .map(([name, value]) => `-H ${quote(`${name}: ${value}`)}`);
  return [`curl --globoff ${quote(url)}`, ...headers, `--data-raw ${quote(requestBody)}`].join(' \\\n  ');
}

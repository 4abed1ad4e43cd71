import { unescape as percentDecode } from 'node:querystring';

export interface Target {
  origin: string;
  /** A name, or an address without brackets. */
  host: string;
  /** With the query, byte for byte as it was saved. */
  path: string;
  authorization?: string;
  /** The URL without its password. */
  displayUrl: string;
}

const HIDDEN = '***';

/** The URL as logs, errors and listings show it. A user name without a password is a token, and is hidden too. */
export function withoutPassword(text: string): string {
  if (!text.includes('@')) return text;
  const url = new URL(text);
  if (!url.username && !url.password) return text;
  url[url.password ? 'password' : 'username'] = HIDDEN;
  return url.href;
}

export const hasHiddenPassword = ({ username, password }: URL): boolean => (password || username) === HIDDEN;

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** Takes apart a URL that the guard has accepted. */
export function parseTarget(text: string): Target {
  const url = new URL(text);
  const path = /^[^/]*\/\/[^/?#]*([^#]*)/.exec(text)?.[1] ?? '';
  const credentials =
    url.username || url.password ? Buffer.from(percentDecode(`${url.username}:${url.password}`)) : undefined;
  return {
    origin: url.origin,
    host: hostOf(url),
    path: path.startsWith('/') ? path : `/${path}`,
    authorization: credentials && `Basic ${credentials.toString('base64')}`,
    displayUrl: withoutPassword(text),
  };
}

import { unescape as percentDecode } from 'node:querystring';
import { findEscapedWords } from '../core/escapes.js';
import { findWords } from '../core/find-words.js';
import { sha256 } from '../core/ids.js';

/** PEM texts: a client certificate with its key, an authority to trust in place of the public ones, or both. */
export interface TlsSettings {
  certificate?: string;
  key?: string;
  ca?: string;
}

export interface OAuth2Settings {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
}

/** The endpoint options that change how a request is made. */
export interface SendOptions {
  headers?: Record<string, string>;
  oauth2?: OAuth2Settings;
  tls?: TlsSettings;
}

export interface Target extends SendOptions {
  origin: string;
  secure: boolean;
  /** A name, or an address without brackets. */
  host: string;
  port: number;
  hostHeader: string;
  /** Connections, TLS sessions and tokens are shared only within one scope. It is empty without `tls` and `oauth2`. */
  scope: string;
  /** With the query, byte for byte as it was saved. */
  path: string;
  authorization?: string;
  /** The URL without its password. */
  displayUrl: string;
}

export const HIDDEN = '***';

/** The URL as logs, errors and listings show it. A user name without a password is a token, and is hidden too. */
export function withoutPassword(text: string): string {
  if (!text.includes('@')) return text;
  const url = new URL(text);
  if (!url.username && !url.password) return text;
  url[url.password ? 'password' : 'username'] = HIDDEN;
  return url.href;
}

/** A query often holds a token that the receiver trusts. A part without a name is hidden whole. */
export const withoutQueryValues = (text: string): string =>
  text.replace(
    /\?([^#]+)/,
    (_, query: string) =>
      `?${query
        .split('&')
        .map((part) => part.slice(0, part.search(/=[^=]/) + 1) + HIDDEN)
        .join('&')}`,
  );

/** A shorter value would be found by chance in any text. */
const MIN_HIDDEN_LENGTH = 6;

function withHidden(text: string, stretches: ReturnType<typeof findWords>): string {
  let [shown, shownUntil] = ['', 0];
  for (const { start, end } of stretches) {
    shown += text.slice(shownUntil, start) + HIDDEN;
    shownUntil = end;
  }
  return shown + text.slice(shownUntil);
}

/** A receiver's answer, without the secrets that it repeats, as they are or as JSON, a URL or HTML writes them. */
export function withoutRepeats(text: string, secrets: string[]): string {
  const fitting = secrets.filter(({ length }) => length >= MIN_HIDDEN_LENGTH && length <= text.length);
  if (fitting.length === 0) return text;
  // A form writes a space as a plus sign.
  const words = [...new Set(fitting.flatMap((secret) => [secret, secret.replaceAll(' ', '+')]))];
  const rest = withHidden(text, findEscapedWords(text, words));
  return withHidden(rest, findWords(rest, words));
}

export const hasHiddenPassword = ({ username, password }: URL): boolean => (password || username) === HIDDEN;

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '');

/** Takes apart a URL that the guard has accepted. */
export function parseTarget(text: string): Target {
  const url = new URL(text);
  const secure = url.protocol === 'https:';
  const path = /^[^/]*\/\/[^/?#]*([^#]*)/.exec(text)?.[1] ?? '';
  const credentials =
    url.username || url.password ? Buffer.from(percentDecode(`${url.username}:${url.password}`)) : undefined;
  return {
    origin: url.origin,
    secure,
    host: hostOf(url),
    port: Number(url.port) || (secure ? 443 : 80),
    hostHeader: url.host,
    scope: '',
    path: path.startsWith('/') ? path : `/${path}`,
    authorization: credentials && `Basic ${credentials.toString('base64')}`,
    displayUrl: withoutPassword(text),
  };
}

/** The target of one endpoint, which `owner` names among those of all tenants. */
export function withSendOptions(target: Target, owner: string, { headers, oauth2, tls }: SendOptions): Target {
  // The settings are part of the scope, so that nothing made with the old ones is used after a change.
  const scope = tls || oauth2 ? sha256(JSON.stringify([owner, target.origin, tls, oauth2])) : '';
  return { ...target, headers, oauth2, tls, scope };
}

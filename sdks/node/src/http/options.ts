import { ArautoConfigurationError } from '../errors.js';

const VERSION = '2.0.0';
const DAY_SECONDS = 86_400;

export interface ConnectionOptions {
  /** Where the gateway serves Arauto, such as `https://api.gateway.example`. */
  baseUrl: string;
  /** For each attempt, 30 by default. Long polls, tests and check-ups add their own time. */
  timeoutSeconds?: number | undefined;
  /** How often a safe call is tried again after a 429, a 5xx or a connection error: 2 by default. */
  maxRetries?: number | undefined;
  /** Sent with every request. */
  headers?: Record<string, string> | undefined;
}

export interface Connection {
  baseUrl: string;
  timeoutSeconds: number;
  maxRetries: number;
  headers: Record<string, string>;
}

/** Checks a client's options. `keyName` is the option that held the key. */
export function connectionOf(keyName: string, key: unknown, options: ConnectionOptions): Connection {
  const { timeoutSeconds = 30, maxRetries = 2 } = options;
  // Checked here, because fetch would quote a malformed key in its own error.
  if (typeof key !== 'string' || !/^[!-~]+$/.test(key.trim())) {
    throw new ArautoConfigurationError(`${keyName} is empty or has spaces or other characters that no key has.`);
  }
  if (typeof timeoutSeconds !== 'number' || !(timeoutSeconds > 0 && timeoutSeconds <= DAY_SECONDS)) {
    throw new ArautoConfigurationError(`timeoutSeconds must be a number above 0, and at most ${DAY_SECONDS}.`);
  }
  if (!(maxRetries >= 0)) throw new ArautoConfigurationError('maxRetries must be zero or more.');
  const headers = {
    accept: 'application/json',
    'user-agent': `arauto-node/${VERSION}`,
    authorization: `Bearer ${key.trim()}`,
    ...Object.fromEntries(new Headers(options.headers)),
  };
  return { baseUrl: readBaseUrl(options.baseUrl), timeoutSeconds, maxRetries, headers };
}

/** The same options, with an Idempotency-Key among their headers. */
export function withIdempotencyKey<Options extends ConnectionOptions>(options: Options, key: string): Options {
  // The server takes an empty key for none, and would run a repeat.
  if (typeof key !== 'string' || !/^[!-~]{1,255}$/.test(key)) {
    throw new ArautoConfigurationError('An idempotency key must be 1 to 255 ASCII characters, without spaces.');
  }
  const headers = new Headers(options.headers);
  headers.set('idempotency-key', key);
  return { ...options, headers: Object.fromEntries(headers) };
}

function readBaseUrl(text: string): string {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new ArautoConfigurationError(
      'baseUrl must look like https://api.gateway.example, with no password, query or fragment.',
    );
  }
  return url.origin + url.pathname.replace(/(\/admin)?\/v1\/*$|\/+$/, '');
}

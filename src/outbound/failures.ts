import { isIPv4 } from 'node:net';
import { codeOf, messageOf } from '../core/errors.js';
import type { FailureCode } from '../core/vocabulary.js';
import type { TlsSettings } from './target.js';

/** Why an attempt failed, in words that tell the merchant what to do. */
export class SendFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

/** The machine that sends has run out of something: descriptors, memory, buffers or local ports. */
const OWN_FAULTS = new Set(['EMFILE', 'ENFILE', 'ENOMEM', 'ENOBUFS', 'EAGAIN', 'EADDRINUSE']);
/** The alerts with which a server turns down a client's certificate, or the lack of one. */
const CLIENT_CERTIFICATE_ALERT = /ALERT_(\w*CERTIFICATE\w*|UNKNOWN_CA|ACCESS_DENIED)$/;
/** The headers by which SiteGround, Cloudflare, Vercel and AWS mark a challenge that is meant for a browser. */
const CHALLENGE_HEADERS = ['sg-captcha', 'cf-mitigated', 'x-vercel-mitigated', 'x-amzn-waf-action'];

const UNTRUSTED = 'The TLS certificate is self-signed or from an unknown authority. Use one from a public authority.';

const KNOWN: Record<string, [FailureCode, string]> = {
  ECONNREFUSED: [
    'CONNECTION_REFUSED',
    'Connection refused. Check that the server is running and listens on that port.',
  ],
  EHOSTUNREACH: ['CONNECTION_REFUSED', 'The host cannot be reached. Check its address and firewall.'],
  ENETUNREACH: ['CONNECTION_REFUSED', "The host's network cannot be reached. Check its address."],
  ETIMEDOUT: ['TIMEOUT', 'The connection timed out. Check the firewall.'],
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: [
    'TLS_INCOMPLETE_CHAIN',
    'The TLS certificate came without its intermediate certificate. Serve the full chain (fullchain.pem), from a public authority.',
  ],
  // OpenSSL gives this when the server did send a chain, and it ends at an issuer that is not trusted.
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: ['TLS_UNTRUSTED', UNTRUSTED],
  CERT_HAS_EXPIRED: ['TLS_EXPIRED', 'The TLS certificate has expired. Renew it.'],
  ERR_TLS_CERT_ALTNAME_INVALID: [
    'TLS_WRONG_HOST',
    "The TLS certificate is for another host name. Get one for this URL's host.",
  ],
  DEPTH_ZERO_SELF_SIGNED_CERT: ['TLS_UNTRUSTED', UNTRUSTED],
  SELF_SIGNED_CERT_IN_CHAIN: ['TLS_UNTRUSTED', UNTRUSTED],
};

export const ownFault = (cause: string): SendFailure =>
  new SendFailure('SENDER_FAULT', `The sender had a fault of its own (${cause}). The receiver needs no change.`);

export const timedOut = (timeoutMs: number): SendFailure =>
  new SendFailure('TIMEOUT', `Timeout: no answer within ${timeoutMs / 1000} s.`);

/** EADDRNOTAVAIL means that no local port is left, but for an IPv6 address it usually means that we have no IPv6. */
export const isOwnFault = (error: unknown): boolean =>
  OWN_FAULTS.has(codeOf(error)) ||
  (codeOf(error) === 'EADDRNOTAVAIL' && isIPv4((error as { address?: string }).address ?? ''));

export function explainFailure(error: unknown): SendFailure {
  if (error instanceof SendFailure) return error;
  // Each of a name's addresses has failed. One that we could not even try may have been the working one.
  if (error instanceof AggregateError) return explainFailure(error.errors.find(isOwnFault) ?? error.errors[0]);
  const code = codeOf(error);
  if (isOwnFault(error)) return ownFault(code);
  const known = KNOWN[code];
  if (known) return new SendFailure(...known);
  if (CLIENT_CERTIFICATE_ALERT.test(code)) {
    return new SendFailure(
      'TLS_CLIENT_CERTIFICATE',
      `The server demands a client certificate that it trusts, and refused the connection (${code}). Set one in the endpoint's tls option.`,
    );
  }
  if (/CERT|SSL|TLS|EPROTO/.test(code)) {
    return new SendFailure(
      'TLS_FAILURE',
      `The TLS handshake failed (${code}). Check that the port serves HTTPS with a valid certificate.`,
    );
  }
  return new SendFailure(
    'CONNECTION_BROKEN',
    `The connection broke before an answer came (${code || messageOf(error)}).`,
  );
}

/** The usual advice does not fit an endpoint that has its own authority or a client certificate. */
export function withTlsAdvice(failure: SendFailure, tls: TlsSettings | undefined): SendFailure {
  const { code, message } = failure;
  if (code === 'TLS_UNTRUSTED' && tls?.ca) {
    return new SendFailure(
      code,
      "The TLS certificate does not lead to the authority in the endpoint's tls.ca. Check that option, and serve the full chain.",
    );
  }
  // With TLS 1.3 a server judges the client's certificate after the handshake, and many then just hang up.
  if (code === 'CONNECTION_BROKEN' && tls?.certificate) {
    return new SendFailure(
      code,
      `${message} The server may have refused the client certificate: check that it trusts its authority.`,
    );
  }
  return failure;
}

const isChallenge = (headers: ReadonlyMap<string, string>): boolean =>
  CHALLENGE_HEADERS.some((name) => headers.has(name) && /^(challenge|captcha)$/i.test(headers.get(name) ?? ''));

/** Why an answer is no delivery, if it is none. */
export function failureOfAnswer(statusCode: number, headers: ReadonlyMap<string, string>): SendFailure | undefined {
  if (isChallenge(headers)) {
    return new SendFailure(
      'FIREWALL_CHALLENGE',
      `HTTP ${statusCode}: the host's firewall answered with a challenge, so the request never reached the application. Ask the host to exempt this URL from its bot protection.`,
    );
  }
  if (statusCode < 300) return undefined;
  if (statusCode === 429) return new SendFailure('RATE_LIMITED', 'HTTP 429');
  const location = headers.get('location');
  if (statusCode >= 400 || !location) return new SendFailure('HTTP_STATUS', `HTTP ${statusCode}`);
  const where = location
    .replace(/\/\/[^/]*@/, '//***@')
    .replace(/\p{Cc}/gu, '')
    .slice(0, 300);
  return new SendFailure(
    'REDIRECT',
    `HTTP ${statusCode}: a redirect to ${where}. Redirects are not followed, so save the final URL.`,
  );
}

import { codeOf, messageOf } from '../core/errors.js';
import type { FailureCode } from '../core/vocabulary.js';

/** Why an attempt failed, in words that tell the merchant what to do. */
export class SendFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

const UNTRUSTED = 'The TLS certificate is self-signed or from an unknown authority. Use one from a public authority.';
const INCOMPLETE =
  'The TLS certificate came without its intermediate certificate. Serve the full chain (fullchain.pem), from a public authority.';

const KNOWN: Record<string, [FailureCode, string]> = {
  ECONNREFUSED: [
    'CONNECTION_REFUSED',
    'Connection refused. Check that the server is running and listens on that port.',
  ],
  EHOSTUNREACH: ['CONNECTION_REFUSED', 'The host cannot be reached. Check its address and firewall.'],
  ENETUNREACH: ['CONNECTION_REFUSED', "The host's network cannot be reached. Check its address."],
  ETIMEDOUT: ['TIMEOUT', 'The connection timed out. Check the firewall.'],
  UND_ERR_CONNECT_TIMEOUT: ['TIMEOUT', 'The connection timed out. Check the firewall.'],
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: ['TLS_INCOMPLETE_CHAIN', INCOMPLETE],
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: ['TLS_INCOMPLETE_CHAIN', INCOMPLETE],
  CERT_HAS_EXPIRED: ['TLS_EXPIRED', 'The TLS certificate has expired. Renew it.'],
  ERR_TLS_CERT_ALTNAME_INVALID: [
    'TLS_WRONG_HOST',
    "The TLS certificate is for another host name. Get one for this URL's host.",
  ],
  DEPTH_ZERO_SELF_SIGNED_CERT: ['TLS_UNTRUSTED', UNTRUSTED],
  SELF_SIGNED_CERT_IN_CHAIN: ['TLS_UNTRUSTED', UNTRUSTED],
};

export function explainFailure(error: Error): SendFailure {
  if (error instanceof SendFailure) return error;
  const code = codeOf(error);
  const known = KNOWN[code];
  if (known) return new SendFailure(...known);
  if (/CERT|SSL|TLS/.test(code)) {
    return new SendFailure(
      'TLS_FAILURE',
      `The TLS handshake failed (${code}). Check that the port serves HTTPS with a valid certificate.`,
    );
  }
  if (code === 'UND_ERR_SOCKET' && error.message === 'bad response') {
    return new SendFailure(
      'INVALID_RESPONSE',
      'The server sent "100 Continue" unasked. Make it send only its final status.',
    );
  }
  if (error.name === 'HTTPParserError' || /HEADERS_OVERFLOW|CONTENT_LENGTH/.test(code)) {
    return new SendFailure('INVALID_RESPONSE', 'The answer was not valid HTTP, or its headers were too large.');
  }
  return new SendFailure(
    'CONNECTION_BROKEN',
    `The connection broke before an answer came (${code || messageOf(error)}).`,
  );
}

export function failureOfStatus(statusCode: number, location: string | undefined): SendFailure | undefined {
  if (statusCode >= 200 && statusCode < 300) return undefined;
  if (statusCode === 429) return new SendFailure('RATE_LIMITED', 'HTTP 429');
  if (statusCode < 300 || statusCode >= 400 || !location) return new SendFailure('HTTP_STATUS', `HTTP ${statusCode}`);
  const where = location
    .replace(/\/\/[^/]*@/, '//***@')
    .replace(/\p{Cc}/gu, '')
    .slice(0, 300);
  return new SendFailure(
    'REDIRECT',
    `HTTP ${statusCode}: a redirect to ${where}. Redirects are not followed, so save the final URL.`,
  );
}

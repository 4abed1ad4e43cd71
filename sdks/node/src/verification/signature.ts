import { createHmac, timingSafeEqual } from 'node:crypto';
import { isAnyArrayBuffer } from 'node:util/types';
import { ArautoConfigurationError, ArautoSignatureError } from '../errors.js';
import { DeliveryHeaders, type WebhookHeaders } from './headers.js';

/** The request's body as it arrived. A Buffer is a Uint8Array. */
export type RawBody = Uint8Array | ArrayBuffer | string;

/** One secret, or several during a rotation. An unset variable may be passed, and is reported. */
export type WebhookSecrets = string | undefined | readonly (string | undefined)[];

export interface VerifyOptions {
  /** The header to read. By default it is the only one whose name ends in `-signature`, a hosting proxy's aside. */
  signatureHeader?: string | undefined;
  /** How far the signature's time may be from `now`: 300 by default. A `sha256=` signature has no time. */
  toleranceSeconds?: number | undefined;
  /** A Date, or Unix seconds. */
  now?: Date | number | undefined;
}

/**
 * Whether `body` was signed, recently, with the secret or with one of several. An empty secret or a parsed body throws
 * ArautoConfigurationError. `parse` says why a request fails.
 */
export function verify(
  body: RawBody,
  headers: WebhookHeaders,
  secret: WebhookSecrets,
  options?: VerifyOptions,
): boolean {
  try {
    authenticate(body, headers, secret, options);
    return true;
  } catch (error) {
    if (error instanceof ArautoSignatureError) return false;
    throw error;
  }
}

/** The signed bytes and their headers. Throws unless the signature holds. */
export function authenticate(
  body: RawBody,
  headers: WebhookHeaders,
  secret: WebhookSecrets,
  { signatureHeader, toleranceSeconds = 300, now = new Date() }: VerifyOptions = {},
): { bytes: Uint8Array; delivery: DeliveryHeaders } {
  const secrets = readSecrets(secret);
  const bytes = readBody(body);
  const nowSeconds = Math.floor(typeof now === 'number' ? now : Number(now) / 1000);
  if (!(toleranceSeconds >= 0)) throw new ArautoConfigurationError('toleranceSeconds must be zero or more.');
  if (!Number.isFinite(nowSeconds)) throw new ArautoConfigurationError('now must be a valid Date, or Unix seconds.');

  const delivery = new DeliveryHeaders(headers, signatureHeader);
  const { signature } = delivery;
  if (!signature) throw new ArautoSignatureError('The signature is missing or empty.');
  const request = { bytes, delivery, signature, secrets };
  const signedAt = checkOf(signature)(request);
  // The age is judged last, so that "old" is only ever said of an authentic request.
  if (signedAt !== undefined) checkAge(nowSeconds - signedAt, toleranceSeconds);
  return { bytes, delivery };
}

interface SignedRequest {
  bytes: Buffer;
  delivery: DeliveryHeaders;
  signature: string;
  secrets: string[];
}

/** The check for a signature's scheme. It gives the signed time, if the scheme has one. */
function checkOf(signature: string): (request: SignedRequest) => number | undefined {
  if (valuesAfter('v1,', signature).length > 0) return checkStandard;
  if (valuesAfter('v1=', signature).length > 0) return checkTimestamped;
  if (valuesAfter('sha256=', signature).length > 0) return checkLegacy;
  throw new ArautoSignatureError('The signature is not in a known form: t=...,v1=... or sha256=... or v1,...');
}

function checkLegacy({ bytes, signature, secrets }: SignedRequest): undefined {
  // Otherwise a captured `t=T,v1=X` would pass for ever, as `sha256=X` over "T.body".
  if (/^\d+\./.test(bytes.toString('latin1', 0, 32))) {
    throw new ArautoSignatureError('A timestamped signature was presented as a sha256= one.');
  }
  const expected = secrets.map((key) => sign(key, '', bytes, 'hex'));
  requireMatch(bytes, valuesAfter('sha256=', signature), expected);
}

function checkTimestamped({ bytes, signature, secrets }: SignedRequest): number {
  const [timestamp = ''] = valuesAfter('t=', signature);
  const signedAt = readTimestamp(timestamp);
  const expected = secrets.map((key) => sign(key, `${timestamp}.`, bytes, 'hex'));
  requireMatch(bytes, valuesAfter('v1=', signature), expected);
  return signedAt;
}

function checkStandard({ bytes, delivery, signature, secrets }: SignedRequest): number {
  const id = delivery.get('webhook-id');
  const timestamp = delivery.get('webhook-timestamp');
  if (!id || !timestamp) {
    throw new ArautoSignatureError(
      "A Standard Webhooks signature also needs webhook-id and webhook-timestamp. Pass all the request's headers.",
    );
  }
  const signedAt = readTimestamp(timestamp);
  // The sender picks the scheme, and Node's decoder skips what is not base64: such a secret must not become a short key.
  const expected = secrets
    .map((secret) => secret.replace(/^whsec_/, ''))
    .filter((encoded) => /^[A-Za-z\d+/]{2,}={0,2}$/.test(encoded))
    .map((encoded) => sign(Buffer.from(encoded, 'base64'), `${id}.${timestamp}.`, bytes, 'base64'));
  requireMatch(bytes, valuesAfter('v1,', signature), expected);
  return signedAt;
}

const sign = (key: string | Buffer, prefix: string, bytes: Buffer, encoding: 'hex' | 'base64'): Buffer =>
  Buffer.from(createHmac('sha256', key).update(prefix).update(bytes).digest(encoding));

function requireMatch(bytes: Buffer, offered: string[], expected: Buffer[]): void {
  const matches = (given: Buffer) =>
    expected.some((right) => right.length === given.length && timingSafeEqual(right, given));
  if (offered.some((text) => matches(Buffer.from(text)))) return;
  throw new ArautoSignatureError(
    bytes.length === 0
      ? 'The body is empty. Did something read the request before this handler?'
      : "The signature does not match. Check that the secret is this endpoint's, and that the body is the raw bytes " +
          'received, not JSON parsed and written again.',
  );
}

function checkAge(age: number, toleranceSeconds: number): void {
  if (Math.abs(age) <= toleranceSeconds) return;
  throw new ArautoSignatureError(
    `The timestamp is ${Math.abs(age)} s ${age > 0 ? 'old' : 'ahead'}, and the tolerance is ${toleranceSeconds} s. ` +
      "Check this machine's clock, and verify on arrival rather than after a queue.",
  );
}

/** The values with this label, among entries parted by commas or spaces. `v1,v1,X` gives both `v1` and `X`. */
const valuesAfter = (label: string, signature: string): string[] =>
  signature.match(new RegExp(`(?<=(?:^|[\\s,])${label})[^\\s,]+`, 'g')) ?? [];

function readTimestamp(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new ArautoSignatureError("The signature's timestamp is not a whole number of seconds.");
}

function readSecrets(secret: WebhookSecrets): string[] {
  const secrets = [secret].flat().map((item) => (typeof item === 'string' ? item.trim() : ''));
  if (secrets.length > 0 && secrets.every((item) => item !== '' && item !== 'whsec_')) return secrets;
  throw new ArautoConfigurationError(
    'A webhook secret is empty or is not text. Pass the one shown when the endpoint was created.',
  );
}

function readBody(body: RawBody): Buffer {
  if (typeof body === 'string') return Buffer.from(body);
  if (ArrayBuffer.isView(body)) return Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  if (isAnyArrayBuffer(body)) return Buffer.from(body);
  throw new ArautoConfigurationError(
    `The body ${body === undefined ? 'was not read' : 'is already parsed'}. Pass the raw bytes: use express.raw() on ` +
      'this route, ahead of any express.json(), or `await request.arrayBuffer()` in a Fetch handler.',
  );
}

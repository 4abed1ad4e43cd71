import type { IncomingHttpHeaders } from 'node:http';
import { sha256 } from '../core/ids.js';
import { SECOND_MS } from '../core/time.js';
import {
  legacySignature,
  STANDARD_SECRET,
  standardSignature,
  timestampedSignature,
  unixSeconds,
} from './signatures.js';

const TOLERANCE_SECONDS = 300;

/** Hosting proxies add these to the requests that they pass on. They are never the delivery's signature. */
const PROXY_SIGNATURES = ['x-vercel-proxy-signature', 'fly-src-signature'];

/** The entries with this label, among those parted by commas or spaces, each with its label. */
const entriesOf = (label: string, header: string): string[] =>
  (header.match(new RegExp(`(?<=(?:^|[\\s,])${label})[^\\s,]+`, 'g')) ?? []).map((value) => label + value);

/** Whether one of the secrets signed a delivery, in any dialect. For the demo's receiver: merchants have the SDKs. */
export function isSigned(
  headers: IncomingHttpHeaders,
  body: string,
  secrets: (string | undefined)[],
  now: number,
): boolean {
  const [name, another] = Object.keys(headers).filter(
    (each) => each.endsWith('-signature') && !PROXY_SIGNATURES.includes(each),
  );
  if (!name || another) return false;
  const header = String(headers[name]);
  const isRecent = (ms: number) => Math.abs(unixSeconds(now) - unixSeconds(ms)) <= TOLERANCE_SECONDS;
  // Hashes are compared, so that the time of a comparison tells nothing of the right signature.
  const matches = (given: string[], sign: (secret: string) => string | undefined) =>
    secrets.some((secret) => secret && given.map(sha256).includes(sha256(sign(secret) ?? '')));

  const standard = entriesOf('v1,', header);
  if (standard.length > 0) {
    const [id, signedAt] = [String(headers['webhook-id']), Number(headers['webhook-timestamp']) * SECOND_MS];
    const sign = (secret: string) =>
      STANDARD_SECRET.test(secret) ? standardSignature(secret, id, signedAt, body) : undefined;
    return isRecent(signedAt) && matches(standard, sign);
  }
  const timestamped = entriesOf('v1=', header);
  if (timestamped.length > 0) {
    const signedAt = Number(entriesOf('t=', header)[0]?.slice('t='.length)) * SECOND_MS;
    const sign = (secret: string) => timestampedSignature([secret], signedAt, body).split(',')[1];
    return isRecent(signedAt) && matches(timestamped, sign);
  }
  // Otherwise a captured `t=T,v1=X` would pass for ever, as `sha256=X` over "T.body".
  return !/^\d+\./.test(body) && matches(entriesOf('sha256=', header), (secret) => legacySignature(secret, body));
}

import type { IncomingHttpHeaders } from 'node:http';
import { sha256 } from '../core/ids.js';
import { legacySignature, standardSignature, timestampedSignature } from './signatures.js';

const TOLERANCE_MS = 300_000;

/** Whether one of the secrets signed a delivery, in any dialect. For the demo's receiver: merchants have the SDKs. */
export function isSigned(
  headers: IncomingHttpHeaders,
  body: string,
  secrets: (string | undefined)[],
  now: number,
): boolean {
  const header = String(Object.entries(headers).find(([name]) => name.endsWith('-signature'))?.[1]);
  const signedAt = Number(headers['webhook-timestamp'] ?? /^t=(\d+)/.exec(header)?.[1]) * 1000;
  const given = header.split(header.startsWith('t=') ? ',' : ' ').map(sha256);
  const expected = (secret: string): string | undefined => {
    if (header.startsWith('sha256=')) return legacySignature(secret, body);
    if (!(Math.abs(now - signedAt) <= TOLERANCE_MS)) return undefined;
    if (header.startsWith('t=')) return timestampedSignature([secret], signedAt, body).split(',')[1];
    return standardSignature(secret, String(headers['webhook-id']), signedAt, body);
  };
  return secrets
    .map((secret) => secret && expected(secret))
    .some((signature) => signature && given.includes(sha256(signature)));
}

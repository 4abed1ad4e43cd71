import { createHmac } from 'node:crypto';

export const STANDARD_SECRET_PREFIX = 'whsec_';
export const STANDARD_SECRET = /^(whsec_)?[A-Za-z0-9+/]{8,}={0,2}$/;

const hmac = (key: string | Buffer, content: string) => createHmac('sha256', key).update(content);

export const unixSeconds = (ms: number): number => Math.floor(ms / 1000);

export function timestampedSignature(secrets: (string | undefined)[], nowMs: number, body: string): string {
  const seconds = unixSeconds(nowMs);
  let header = `t=${seconds}`;
  for (const secret of secrets) if (secret) header += `,v1=${hmac(secret, `${seconds}.${body}`).digest('hex')}`;
  return header;
}

export const legacySignature = (secret: string, body: string): string => `sha256=${hmac(secret, body).digest('hex')}`;

export function standardSignature(secret: string, id: string, nowMs: number, body: string): string {
  const key = Buffer.from(secret.replace(STANDARD_SECRET_PREFIX, ''), 'base64');
  return `v1,${hmac(key, `${id}.${unixSeconds(nowMs)}.${body}`).digest('base64')}`;
}

/** What Moonip's and Moneyfly's headers have in common, under a brand's name. */
export const brandedHeaders = (sender: string) => ({
  userAgent: `${sender}-Webhooks/1.0`,
  signatureHeader: `X-${sender}-Signature`,
  testHeader: `X-${sender}-Test`,
  eventIdHeader: `X-${sender}-Event-Id`,
  eventTypeHeader: `X-${sender}-Event-Type`,
});

export function maskSecrets(text: string, { secret, oldSecret }: { secret: string; oldSecret?: string }): string {
  return text.replaceAll(secret, '***').replaceAll(oldSecret ?? secret, '***');
}

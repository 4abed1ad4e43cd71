import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';

// What merchants already run. Each reads the header the way its gateway's sample code does.

const hmac = (secret, content) => createHmac('sha256', secret).update(content).digest('hex');

/** Takes the header's first two parts, so it sees the first `v1` alone. */
export function moonipAccepts({ headers, body }, secret) {
  const [time, signature] = headers['x-moonip-signature'].split(',').map((part) => part.split('=')[1]);
  return signature === hmac(secret, `${time}.${body}`);
}

export const moonipLegacyAccepts = ({ headers, body }, secret) =>
  headers['x-moonip-signature'] === `sha256=${hmac(secret, body)}`;

/** Reads the header into a map, so it sees the last `v1` alone. */
export function moneyflyAccepts({ headers, body }, secret) {
  const parts = new URLSearchParams(headers['x-moneyfly-signature'].replaceAll(',', '&'));
  return parts.getAll('v1').at(-1) === hmac(secret, `${parts.get('t')}.${body}`);
}

export function standardAccepts({ headers, body }, secret) {
  const signature = new Webhook(secret).sign(
    headers['webhook-id'],
    new Date(headers['webhook-timestamp'] * 1000),
    body,
  );
  return headers['webhook-signature'].split(' ').includes(signature);
}

/** A verifier that tries every `v1`, as Arauto's SDKs do. */
export function anySignatureIsBy({ headers, body }, secret) {
  const [time, ...signatures] = (headers['x-moonip-signature'] ?? headers['x-moneyfly-signature']).split(',');
  return signatures.includes(`v1=${hmac(secret, `${time.slice(2)}.${body}`)}`);
}

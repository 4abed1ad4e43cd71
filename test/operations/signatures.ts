import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';

/** Whether a received request is signed with the secret, worked out without Arauto's own code. */
export function isSignedWith(secret, { headers, body }) {
  const [name, signature] = Object.entries(headers).find(([header]) => header.endsWith('-signature'));
  if (name === 'webhook-signature') {
    const sentAt = new Date(headers['webhook-timestamp'] * 1000);
    return signature.includes(new Webhook(secret).sign(headers['webhook-id'], sentAt, body));
  }
  const time = /^t=(\d+)/.exec(signature)?.[1];
  const signed = time ? `${time}.${body}` : body;
  return signature.includes(createHmac('sha256', secret).update(signed).digest('hex'));
}

import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { startReceiver } from '../support/receiver.js';

export const SECRETS = {
  moonip: 'ab'.repeat(32),
  moneyfly: 'cd'.repeat(32),
  standard: `whsec_${Buffer.from('a secret of thirty-two bytes, ok').toString('base64')}`,
};

/** Verifies as a merchant would, with none of Arauto's code. */
export function verifies({ headers, body }, secret, { anyAge = false, header = '-signature' } = {}) {
  const given = Object.entries(headers).find(([name]) => name.endsWith(header))?.[1] ?? '';
  const hmac = (content) => createHmac('sha256', secret).update(content).digest('hex');
  if (given.startsWith('sha256=')) return given === `sha256=${hmac(body)}`;
  const seconds = headers['webhook-timestamp'] ?? /^t=(\d+)/.exec(given)?.[1];
  if (!anyAge && !(Math.abs(Date.now() / 1000 - seconds) < 300)) return false;
  if (!headers['webhook-id']) return given === `t=${seconds},v1=${hmac(`${seconds}.${body}`)}`;
  return given === new Webhook(secret).sign(headers['webhook-id'], new Date(seconds * 1000), body);
}

/** A receiver that is right in everything but its `flaw`. */
export function startMerchant(secret, flaw, { header, onRequest } = {}) {
  const seen = new Set();
  return startReceiver((response, { headers, body, json }) => {
    onRequest?.();
    const signed = flaw === 'serialises again' ? JSON.stringify(json) : body;
    const anyAge = flaw === 'ignores the timestamp';
    const isSigned = Object.keys(headers).some((name) => name.endsWith('-signature'));
    const skips = flaw === 'skips verification' || (flaw === 'trusts the unsigned' && !isSigned);
    if (!skips && !verifies({ headers, body: signed }, secret, { anyAge, header }))
      return response.writeHead(401).end();
    const isKnown = /^(charge|deposit|med)\./.test(json.type ?? json.event);
    const fails = (flaw === 'fails on unknown types' && !isKnown) || (flaw === 'fails on repeats' && seen.has(body));
    seen.add(body);
    response.writeHead(fails ? 500 : 200).end();
  });
}

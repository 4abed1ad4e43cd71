import { createHash, generateKeyPairSync, sign } from 'node:crypto';
import { readFileSync } from 'node:fs';

/**
 * Bodies in each provider's documented shape, with invented values. What each `means` is model-labelled: `reference` is
 * the txid, or else the provider's id; `amount` is in cents; a refund's `endToEndId` is its Pix's.
 */
export const SAMPLES = JSON.parse(readFileSync(new URL('samples.json', import.meta.url), 'utf8')).map((sample) => ({
  ...sample,
  kind: ['efi', 'inter', 'mercadopago'].includes(sample.provider) ? 'pix' : sample.provider,
}));

/** A copy of the body of the provider's first sample whose `about` has these words, with values set at some paths. */
export function bodyOf(provider, words, changes = {}) {
  const body = structuredClone(SAMPLES.find((each) => each.provider === provider && each.about.includes(words)).body);
  for (const [path, value] of Object.entries(changes)) {
    const names = path.split('.');
    names.slice(0, -1).reduce((part, name) => part[name], body)[names.at(-1)] = value;
  }
  return body;
}

function withKeyPair(header, ...type) {
  const { publicKey, privateKey } = generateKeyPairSync(...type);
  return {
    secret: publicKey.export({ type: 'spki', format: 'pem' }),
    signsBody: true,
    headersFor: (bytes) => ({ [header]: sign('sha256', bytes, privateKey).toString('base64') }),
  };
}
const stark = () => withKeyPair('digital-signature', 'ec', { namedCurve: 'secp256k1' });
const basic = (secret = `usuário:p:${crypto.randomUUID()}`) => ({
  secret,
  headersFor: () => ({ authorization: `Basic ${Buffer.from(secret).toString('base64')}` }),
});

/** Each gives a new secret, and the headers with which that kind of provider would then send a body. */
export const SENDERS = {
  pix: () => ({ headersFor: () => ({}) }),
  woovi: () => withKeyPair('x-webhook-signature', 'rsa', { modulusLength: 1024 }),
  asaas: (secret = crypto.randomUUID()) => ({ secret, headersFor: () => ({ 'asaas-access-token': secret }) }),
  pagarme: basic,
  pagbank: (secret = crypto.randomUUID()) => ({
    secret,
    signsBody: true,
    headersFor: (bytes) => ({
      'x-authenticity-token': createHash('sha256').update(`${secret}-`).update(bytes).digest('hex'),
    }),
  }),
  starkbank: stark,
  starkinfra: stark,
  celcoin: basic,
};

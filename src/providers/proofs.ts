import { createHash, createPublicKey, type KeyType, timingSafeEqual, verify } from 'node:crypto';
import type { Proof, RawCallback } from './adapter.js';

export const headerOf = ({ headers }: RawCallback, name: string): string => String(headers[name] ?? '').trim();

const digestOf = (value: string | Buffer): Buffer => createHash('sha256').update(value).digest();

/** Takes the same time wherever the two differ. Hashing first gives them one length. */
export const isSame = (given: string | Buffer, expected: string): boolean =>
  timingSafeEqual(digestOf(given), digestOf(expected));

/** A token that the provider and Arauto share. `holds` says how a callback shows it. */
export const tokenProof = (holds: Proof['holds']): Proof => ({
  secretIs: 'the token, in ASCII characters on one line',
  readSecret: (typed) => /^[ -~]+$/.exec(typed)?.[0],
  holds,
});

export const basicAuthentication: Proof = {
  secretIs: 'user:password',
  readSecret: (typed) => /^[^:\n]*:.+$/.exec(typed)?.[0],
  holds(callback, secret) {
    const [, credentials = ''] = /^Basic +(\S+)$/i.exec(headerOf(callback, 'authorization')) ?? [];
    return isSame(Buffer.from(credentials, 'base64'), secret);
  },
};

/** A header with the base64 signature of the body's SHA-256: PKCS #1 v1.5 for an RSA key, and DER for an EC key. */
export const signatureProof = (header: string, keyType: KeyType): Proof => ({
  secretIs: `the provider's public ${keyType.toUpperCase()} key, as PEM`,
  readSecret(typed) {
    try {
      const key = createPublicKey(typed);
      return key.asymmetricKeyType === keyType ? String(key.export({ type: 'spki', format: 'pem' })) : undefined;
    } catch {
      return undefined;
    }
  },
  holds: (callback, publicKey) =>
    verify('sha256', callback.bytes, publicKey, Buffer.from(headerOf(callback, header), 'base64')),
});

import { HOUR_MS } from '../core/time.js';
import { type Brand, signMessage } from './brand.js';
import type { Message } from './dialect.js';
import { maskSecrets } from './signatures.js';

/** What a brand's headers do. It is found by experiment, since the operator's own dialect does not say. */
export interface SigningTraits {
  /** The headers that change with the secret. */
  signatureHeaders: string[];
  /** Those of them that do not change with the body. Whoever reads one could use it on another body. */
  tokenHeaders: string[];
  /** Whether a signature changes with the time, so that a receiver can refuse a stale one. */
  signsTime: boolean;
  /** The header that marks a test, if there is one. */
  testHeader: string | undefined;
}

/** Signs the message again and again, each time with one thing changed. */
export function signingTraits(brand: Brand, sample: Message): SigningTraits {
  const message = { ...sample, oldSecret: undefined, test: true };
  const { headers } = signMessage(brand, message);
  function changedBy(change: Partial<Message>): string[] {
    const other = signMessage(brand, { ...message, ...change }).headers;
    return Object.keys(headers).filter((name) => headers[name] !== other[name]);
  }
  const random = changedBy({});
  const changed = changedBy({ secret: brand.dialect.newSecret() });
  const steady = changed.filter((name) => !random.includes(name));
  // A signature over a nonce differs every time, like the nonce itself, so the two cannot be told apart.
  const signatureHeaders = steady.length > 0 ? steady : changed;
  const ofBody = changedBy({ body: `${message.body} ` });
  return {
    signatureHeaders,
    tokenHeaders: signatureHeaders.filter((name) => !ofBody.includes(name)),
    signsTime: changedBy({ nowMs: message.nowMs - HOUR_MS }).some((name) => steady.includes(name)),
    testHeader: changedBy({ test: false }).find((name) => !changed.includes(name)),
  };
}

/** The headers as a delivery's log may keep them. A read-only key sees that log, and must not learn a secret from it. */
export function loggedHeaders(
  { signatureHeaders, tokenHeaders }: SigningTraits,
  headers: Record<string, string>,
  secrets: Pick<Message, 'secret' | 'oldSecret'>,
): Record<string, string> {
  const logged = { ...headers };
  for (const name of signatureHeaders)
    logged[name] &&= tokenHeaders.includes(name) ? '***' : maskSecrets(logged[name], secrets);
  return logged;
}

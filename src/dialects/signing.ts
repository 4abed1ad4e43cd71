import { unique } from '../core/collections.js';
import { HOUR_MS } from '../core/time.js';
import { type Brand, signMessage } from './brand.js';
import type { Message } from './dialect.js';
import { maskSecrets } from './signatures.js';

/** What a brand's headers do. It is found by experiment, since the operator's own dialect does not say. */
export interface SigningTraits {
  /** The headers that change with the secret. */
  signatureHeaders: string[];
  /** Whether a signature changes with the time, so that a receiver can refuse a stale one. */
  signsTime: boolean;
  /** The header that marks a test, if there is one. */
  testHeader: string | undefined;
}

export interface BrandSigning extends SigningTraits {
  /** The headers that change with a secret, but not with the body. Whoever reads one could use it on another body. */
  tokenHeaders: string[];
}

/** Signs a message again and again, each time with one thing changed, and names the headers that change with it. */
function experimentsOn(brand: Brand, message: Message) {
  const { headers } = signMessage(brand, message);
  function changedBy(change: Partial<Message>): string[] {
    const other = signMessage(brand, { ...message, ...change }).headers;
    return Object.keys(headers).filter((name) => headers[name] !== other[name]);
  }
  const random = changedBy({});
  const { newSecret } = brand.dialect;
  const bySecret = changedBy({ secret: newSecret(), oldSecret: message.oldSecret && newSecret() });
  return { changedBy, bySecret, steady: bySecret.filter((name) => !random.includes(name)) };
}

/** A dialect may send a token only with some events, only in live ones, or only during a rotation's grace. */
export function tokenHeadersOf(brand: Brand, samples: Message[]): string[] {
  const rotating = samples.map((sample) => ({ ...sample, oldSecret: brand.dialect.newSecret() }));
  const messages = [...samples, ...rotating].flatMap((sample) => [true, false].map((test) => ({ ...sample, test })));
  return unique(
    messages.flatMap((message) => {
      const { changedBy, steady } = experimentsOn(brand, message);
      const byBody = changedBy({ body: `${message.body} ` });
      return steady.filter((name) => !byBody.includes(name));
    }),
  );
}

export function signingTraits(brand: Brand, sample: Message): SigningTraits {
  const message = { ...sample, oldSecret: undefined, test: true };
  const { changedBy, bySecret, steady } = experimentsOn(brand, message);
  return {
    // A signature over a nonce differs every time, like the nonce itself, so the two cannot be told apart.
    signatureHeaders: steady.length > 0 ? steady : bySecret,
    signsTime: changedBy({ nowMs: message.nowMs - HOUR_MS }).some((name) => steady.includes(name)),
    testHeader: changedBy({ test: false }).find((name) => !bySecret.includes(name)),
  };
}

/** The headers as a delivery's log may keep them. A read-only key sees that log, and must not learn a secret from it. */
export function loggedHeaders(
  { signatureHeaders, tokenHeaders }: BrandSigning,
  headers: Record<string, string>,
  secrets: Pick<Message, 'secret' | 'oldSecret'>,
): Record<string, string> {
  const logged = { ...headers };
  for (const name of signatureHeaders) logged[name] &&= maskSecrets(logged[name], secrets);
  for (const name of tokenHeaders) logged[name] &&= '***';
  return logged;
}

import { ArautoSignatureError } from '../errors.js';

type HeaderValue = string | readonly string[] | undefined;

/** Hosting proxies add these to the requests that they pass on. They are never the delivery's signature. */
const PROXY_SIGNATURES = ['x-vercel-proxy-signature', 'fly-src-signature'];

/** Node's `request.headers`, a Fetch `Headers`, a Map, name and value pairs, or the signature header's value alone. */
export type WebhookHeaders =
  Readonly<Record<string, HeaderValue>> | Iterable<readonly [string, HeaderValue]> | string | null | undefined;

/** A request's headers, and the one among them that holds the signature. */
export class DeliveryHeaders {
  readonly #values = new Map<string, string>();
  readonly #signatureName: string;

  constructor(headers: WebhookHeaders, signatureHeader: string | undefined) {
    if (typeof headers !== 'object' || headers === null) {
      this.#signatureName = 'signature';
      this.#add('signature', headers ?? undefined);
      return;
    }
    for (const [name, value] of Symbol.iterator in headers ? headers : Object.entries(headers)) this.#add(name, value);
    this.#signatureName = signatureHeader ? this.#named(signatureHeader) : this.#onlySignature();
  }

  get signature(): string | undefined {
    return this.get(this.#signatureName);
  }

  get(name: string): string | undefined {
    return this.#values.get(name) || undefined;
  }

  /** `branded('test')` is X-Acme-Test beside X-Acme-Signature, and never a proxy's X-AB-Test. */
  branded(suffix: string): string | undefined {
    if (this.#signatureName.endsWith('-signature')) return this.get(this.#signatureName.replace(/signature$/, suffix));
    // A signature that a proxy renamed tells nothing of the brand.
    const name = [...this.#values.keys()].find((each) => each.endsWith(`-${suffix}`));
    return name && this.get(name);
  }

  #add(name: string, value: HeaderValue): void {
    const key = name.toLowerCase();
    const texts = [this.#values.get(key), value].flat().filter((item) => typeof item === 'string');
    if (texts.length > 0) this.#values.set(key, texts.map((text) => text.trim()).join(', '));
  }

  #named(chosen: string): string {
    const name = chosen.trim().toLowerCase();
    if (!this.#values.has(name)) throw new ArautoSignatureError(`The request has no ${chosen} header.`);
    return name;
  }

  #onlySignature(): string {
    const names = [...this.#values.keys()].filter(
      (name) => name.endsWith('-signature') && !PROXY_SIGNATURES.includes(name),
    );
    if (!names[0]) throw new ArautoSignatureError('The request has no header whose name ends in -signature.');
    if (names.length > 1) {
      throw new ArautoSignatureError(
        `The request has several signature headers: ${names.join(', ')}. Name the right one with signatureHeader.`,
      );
    }
    return names[0];
  }
}

/** What a receiver must know to verify a brand's deliveries. */
export interface Signing {
  /** Standard Webhooks, and not `t=…,v1=…`. */
  isStandard: boolean;
  /** Some of its events are signed `sha256=…` instead. */
  hasLegacy: boolean;
  signatureHeader: string;
  testHeader: string;
}

/** A whole receiver. It reads its secret from WEBHOOK_SECRET, and its command starts it on port 3000. */
export interface Snippet {
  file: string;
  command: string;
  code: string;
}

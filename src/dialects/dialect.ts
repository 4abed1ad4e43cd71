import type { Fact } from '../payments/facts.js';

export type SignatureScheme = 'timestamped' | 'legacy' | 'standard';

export interface Announcement {
  id: string;
  /** When it happened, as an ISO time. */
  at: string;
  fact: Fact;
}

/** An event under one name. */
export interface Rendering {
  name: string;
  body: string;
  /** A retired name is sent besides the current one; any other second name is sent instead of the first. */
  retired?: boolean;
}

/** One attempt, ready to be signed. */
export interface Message {
  name: string;
  body: string;
  eventId: string;
  deliveryId: string;
  attempt: number;
  test: boolean;
  nowMs: number;
  secret: string;
  /** The secret that `secret` replaced, while its grace lasts. */
  oldSecret?: string;
}

export interface Signer {
  signatureHeader: string;
  testHeader: string;
  headers(message: Message): Record<string, string>;
}

export interface Policy {
  name: string;
  timeoutSeconds: number;
  retryDelaysSeconds: number[];
  moveDeliveries: boolean;
  defaultMode: 'all' | 'live';
  retiredEvents: Record<string, string>;
}

export interface Dialect {
  defaults: Policy;
  /** Names that a payment is announced under at most once, although several of its facts may map to them. */
  sendsOnce?: string[];
  /** The event under each of its names, the main one first. Empty if the dialect does not send it. */
  render(announcement: Announcement): Rendering[];
  /** The body of a retired name, in a dialect that has them. */
  renderRetired?(name: string, announcement: Announcement, legacyData: object | undefined): string;
  /** The stored body as it goes out on this attempt, in a dialect whose bodies count attempts. */
  bodyOfAttempt?(body: string, attempt: number): string;
  /** `sender` is the brand's name as it stands in headers. */
  signerFor(sender: string): Signer;
  schemeOf(name: string): SignatureScheme;
  newSecret(): string;
  /** Why an imported secret cannot sign in this dialect, if it cannot. */
  secretProblem?(secret: string): string | undefined;
}

import { ApiError } from '../core/errors.js';
import type { Fact } from '../payments/facts.js';

export const SIGNATURE_SCHEMES = ['timestamped', 'legacy', 'standard', 'custom'] as const;
export type SignatureScheme = (typeof SIGNATURE_SCHEMES)[number];

export interface Announcement {
  id: string;
  /** When it happened, as an ISO time. */
  at: string;
  test: boolean;
  fact: Fact;
}

/** An event under one name. */
export interface Rendering {
  name: string;
  body: string;
  /** A retired name is sent besides the current one; any other second name is sent instead of the first. */
  retired?: boolean;
  /** The announcement as JSON, from a dialect whose bodies an erasure cannot edit, and so has to render again. */
  source?: string;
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

/** Gives the headers of an attempt. */
export type Signer = (message: Message) => Record<string, string>;

export interface Policy {
  name: string;
  timeoutSeconds: number;
  retryDelaysSeconds: number[];
  moveDeliveries: boolean;
  defaultMode: 'all' | 'live';
  retiredEvents: Record<string, string>;
}

export const notInCatalog = (name: string): string =>
  `no sample has the name ${name}, so it reaches only a wildcard subscription or a webhook_url`;

/** A mistake in the operator's own dialect. It fails the one report or attempt that met it. */
export class DialectFailure extends ApiError {
  constructor(
    readonly facts: {
      file: string;
      function: 'render' | 'headers';
      /** The report's name for `render`, and the dialect's own for `headers`. */
      event: string;
      eventId: string;
      afterErasure: boolean;
      cause: string;
    },
  ) {
    const erased = facts.afterErasure ? ' as an erasure leaves it' : '';
    super(
      500,
      'DIALECT_FAILED',
      `The dialect ${facts.file} failed in ${facts.function}, for ${facts.event}${erased}: ${facts.cause}`,
    );
  }
}

/** A wire format. Rendering and signing do no I/O, and throw nothing but a `DialectFailure`. */
export interface Dialect {
  name: string;
  /** The full path of the operator's own module. */
  path?: string;
  defaults: Policy;
  /** Names that a payment is announced under at most once, although several of its facts may map to them. */
  sendsOnce?: string[];
  /**
   * The event under each of its names, the main one first. Empty if the dialect does not send it. An erasure
   * passes the name that the event already has.
   */
  render(announcement: Announcement, mustBeNamed?: string): Rendering[];
  /** The body of a retired name, in a dialect that has them. */
  renderRetired?(name: string, announcement: Announcement, legacyData: object | undefined): string;
  /** The stored body as it goes out on this attempt, in a dialect whose bodies count attempts. */
  bodyOfAttempt?(body: string, attempt: number): string;
  /** The sample's body as the Test button sends it, in a dialect whose test deliveries say so in the body. */
  markAsTest?(rendering: Rendering): string;
  /** `sender` is the brand's name as it stands in headers. */
  signerFor(sender: string): Signer;
  schemeOf(name: string): SignatureScheme;
  newSecret(): string;
  /** Why an imported secret cannot sign in this dialect, if it cannot. */
  secretProblem?(secret: string): string | undefined;
  /** Whether an imported secret may be short, or have spaces and accents. */
  takesAnySecret?: boolean;
  /** Hears of each failure, in a dialect that can fail. That includes an event whose name the catalog lacks. */
  onFailure?(catalog: { has(name: string): boolean }, listener: (failure: DialectFailure) => void): void;
}

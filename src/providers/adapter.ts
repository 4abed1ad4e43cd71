import type { Observation } from '../payments/observations.js';
import { type Fields, Unreadable } from './fields.js';

/** A callback as it came. Header names are in lower case. */
export interface RawCallback {
  bytes: Buffer;
  headers: Record<string, string | string[] | undefined>;
}

/** How a provider shows that a callback is its own. */
export interface Proof {
  /** What the secret must be, in the words of an error. */
  secretIs: string;
  /** Gives the secret as it is stored, or nothing if what was typed cannot be one. */
  readSecret(typed: string): string | undefined;
  holds(callback: RawCallback, secret: string): boolean;
}

/** A part of the body that is not understood. The whole callback is then kept for the operator. */
export interface UnreadPart {
  kind: 'unread';
  reason: string;
}

/** Something that only the gateway's backend can act on. The callback is kept, and a `provider.callback` event names it. */
export interface BackendNotice {
  kind: 'notice';
  topic: 'med' | 'recurrence';
  /** What the notice is about: a Pix or a recurrence. */
  reference?: string;
  /** In the provider's own words. */
  status?: string;
}

export type Finding = Observation | UnreadPart | BackendNotice;

/** All that Arauto knows of one provider's format. An adapter does no I/O, and knows nothing of charges. */
export interface Adapter {
  /** Absent if the provider has none that Arauto can check. */
  proof?: Proof;
  /** Gives nothing for a ping, or a known event that moves no money. Throws `Unreadable` rather than guess. */
  read(body: Fields): Finding[];
}

/** Reads one part of a body, so that a part that cannot be read does not cost the others. */
export function readPart(read: () => Finding[]): Finding[] {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return [{ kind: 'unread', reason: error.message }];
    throw error;
  }
}

/** Of a callback that is kept. It is `applied` if a later reading understood it, and `forwarded` if it held a notice. */
export const CALLBACK_STATUSES = ['unread', 'applied', 'forwarded', 'dismissed'] as const;
export type CallbackStatus = (typeof CALLBACK_STATUSES)[number];

export const UNREAD_CODES = ['not_understood', 'unknown_payout', 'payout_refused', 'dialect_failed'] as const;
export type UnreadCode = (typeof UNREAD_CODES)[number];

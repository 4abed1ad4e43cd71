import type { CallbackStatus, UnreadCode } from '../../providers/adapter.js';
import type { ProviderKind } from '../../providers/adapters.js';
import { flag, integer, nullable, table, text } from '../sql/table.js';

export const providers = table(
  'providers',
  {
    id: text(),
    name: text(),
    tokenHash: text(),
    createdAt: integer(),
    revokedAt: nullable(integer()),
    kind: text<ProviderKind>(),
    /** Its list of secrets, encrypted. */
    sealed: nullable(text()),
    /** A JSON list. */
    pixKeys: text(),
    /** The token of its last URL, which works until `oldTokenUntil`. */
    oldTokenHash: nullable(text()),
    oldTokenUntil: nullable(integer()),
    lastCallbackAt: nullable(integer()),
    rejectedCallbacks: integer(),
    /** How many of the rejected callbacks an alert has reported. */
    alertedRejections: integer(),
    rejectedAlertAt: integer(),
    unreadAlertAt: integer(),
  },
  ['id'],
);

/** The callbacks that were not fully understood, or that go on to the gateway's backend. Others are not stored. */
export const callbacks = table(
  'callbacks',
  {
    /** Derived from the provider and the body, so that a repeat is the same row. */
    id: text(),
    /** Orders the rows, and holds the time when the callback first came. */
    key: integer(),
    provider: text(),
    status: text<CallbackStatus>(),
    reasonCode: nullable(text<UnreadCode>()),
    reason: nullable(text()),
    /** Whether its `provider.callback` event has been published. */
    forwarded: flag(),
    /** When it is next read again by itself. */
    retryAt: nullable(integer()),
    /** From when it counts toward a `callback.unread` alert. Null once it has. */
    alertAt: nullable(integer()),
    /** When it stopped being unread. Retention counts from here. */
    settledAt: nullable(integer()),
    dismissedBy: nullable(text()),
    note: nullable(text()),
    erased: flag(),
    /** `base64` for bytes that a text column cannot hold. */
    bodyEncoding: text<'utf8' | 'base64'>(),
    /** Null if an erasure had to remove all of it. It is last, since SQLite reads a row's columns in order. */
    body: nullable(text()),
  },
  ['id'],
);

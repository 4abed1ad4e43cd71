import { integer, nullable, table, text } from '../sql/table.js';

export const savedAnswers = table(
  'saved_answers',
  {
    /** A hash of the caller's key and its Idempotency-Key. */
    name: text(),
    requestHash: text(),
    /** Whom it counts against, and for how much. */
    share: text(),
    bytes: integer(),
    createdAt: integer(),
    /**
     * Encrypted with a key that only that caller can derive, and not the server's. Null until the request has ended, and
     * empty after an erasure.
     */
    sealed: nullable(text()),
  },
  ['name'],
);

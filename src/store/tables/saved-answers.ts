import { integer, nullable, table, text } from '../sql/table.js';

export const savedAnswers = table(
  'saved_answers',
  {
    /** A hash of the caller's key and its Idempotency-Key. */
    name: text(),
    requestHash: text(),
    /**
     * Encrypted with a key that only that caller can derive, and not the server's. Null until the request has ended, and
     * empty after an erasure.
     */
    sealed: nullable(text()),
    createdAt: integer(),
  },
  ['name'],
);

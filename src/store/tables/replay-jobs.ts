import { flag, integer, nullable, table, text } from '../sql/table.js';

export const replayJobs = table(
  'replay_jobs',
  {
    id: text(),
    /** The tenant on whose API it was started. Null for the operator's. */
    merchant: nullable(integer()),
    /** It was started with a test key. */
    onlyTests: flag(),
    /** The tenant that it is limited to, if any. */
    tenant: nullable(integer()),
    /** JSON: a `ReplayTask`. */
    task: text(),
    status: text<'running' | 'done' | 'stopped'>(),
    total: integer(),
    replayed: integer(),
    skipped: integer(),
    /** A hash of the idempotency key and of who gave it. */
    scopedKey: nullable(text()),
    requestHash: text(),
    createdAt: integer(),
    finishedAt: nullable(integer()),
  },
  ['id'],
);

/** What a running job has still to do. */
export const replayBatches = table(
  'replay_batches',
  {
    job: text(),
    position: integer(),
    tenant: integer(),
    /** JSON: keys of deliveries or events, each as its difference from the one before, which takes a quarter of the space. */
    keys: text(),
  },
  ['job', 'position'],
);

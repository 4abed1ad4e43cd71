import type { UnsentCode } from '../../core/unsent-codes.js';
import { flag, integer, nullable, table, tenantTable, text } from '../sql/table.js';

export const events = tenantTable('events', {
  id: text(),
  /** Ids are random, and an index of their short hashes has far fewer pages to write to than one of the ids. */
  idHash: integer(),
  /** The key of its payment. Null for passed-on data. */
  resource: nullable(integer()),
  test: flag(),
  /** Its main name. */
  name: text(),
  /** Why it got no delivery. The two codes left out are for an event that was never stored, or is gone. */
  unsentReason: nullable(text<Exclude<UnsentCode, 'silent' | 'past_retention'>>()),
  body: text(),
  /** JSON: the event under its other names. */
  otherBodies: nullable(text()),
  /** JSON: what the operator's own dialect made the body from, so that an erasure can have it made again. */
  source: nullable(text()),
  /** The span of the commit that made it, in W3C's format. Null unless traces are on. */
  traceparent: nullable(text()),
});

/** Erased events that their dialect has failed to render again. A job keeps trying. */
export const withheldEvents = table('withheld_events', { tenant: integer(), key: integer() }, ['tenant', 'key']);

export const idempotencyKeys = table(
  'idempotency_keys',
  {
    tenant: integer(),
    test: flag(),
    name: text(),
    /** Of the report's content. */
    hash: text(),
    /** JSON: the ids and types of the events that it stands for. */
    events: text(),
    createdAt: integer(),
  },
  ['tenant', 'name', 'test'],
);

/** Makes a payment or a passed-on event findable. Only a term's hash is kept, so a search checks what it finds. */
export const searchTerms = table('search_terms', { tenant: integer(), hash: integer(), target: integer() }, [
  'hash',
  'tenant',
  'target',
]);

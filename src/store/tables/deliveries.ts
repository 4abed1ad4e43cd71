import type { CancelReason, DeliveryStatus, FailureCode } from '../../core/vocabulary.js';
import { flag, integer, nullable, table, tenantTable, text } from '../sql/table.js';

type StoredStatus = Exclude<DeliveryStatus, 'PROCESSING'>;

export const deliveries = tenantTable('deliveries', {
  id: text(),
  /** The key of its event. */
  event: integer(),
  name: text(),
  test: flag(),
  /** Its endpoint's key, or a negative number that stands for the origin of `url`. */
  lane: integer(),
  /** Set when it goes to a payment's `webhook_url`. */
  url: nullable(text()),
  /** The API shows a leased delivery as PROCESSING, whatever is stored here. */
  status: text<StoredStatus>(),
  /** How many of its attempts it has used. A replay sets this back to 0. */
  attempts: integer(),
  /** How many attempts its log has, those before a replay too. */
  logged: integer(),
  finishedAt: nullable(integer()),
  cancelReason: nullable(text<CancelReason>()),
  supersededBy: nullable(text()),
});

/** The deliveries that have not finished. */
export const queue = table(
  'queue',
  {
    tenant: integer(),
    delivery: integer(),
    lane: integer(),
    /** Which of the lane's queues it waits in: one of `TRACK`. */
    track: integer(),
    /** Under a lease, the lease's end. */
    dueAt: integer(),
    lease: nullable(integer()),
    /** The version of the tenant's settings that the delivery last followed. */
    version: integer(),
    /** How much shorter than the schedule its waits have been, because 429s asked for that. */
    owedMs: integer(),
    /** When `dueAt` was set. A time in the future shows that the clock has been set back since. */
    queuedAt: integer(),
  },
  ['tenant', 'delivery'],
);

/** Deliveries that another endpoint has adopted, until they go back to their own. */
export const adoptions = table(
  'adoptions',
  { tenant: integer(), delivery: integer(), lane: integer(), returnAt: integer() },
  ['tenant', 'delivery'],
);

/** The requests that count against an endpoint's `rateLimit`. */
export const recentSends = table(
  'recent_sends',
  { tenant: integer(), lane: integer(), delivery: integer(), key: integer(), countsUntil: integer() },
  ['tenant', 'lane', 'delivery', 'key'],
);

/**
 * The FAILED and CANCELLED deliveries. It is a table rather than a partial index, because PostgreSQL updates a delivery
 * in place only while no index mentions `status`.
 */
export const failedDeliveries = table(
  'failed_deliveries',
  { tenant: integer(), status: text<StoredStatus>(), delivery: integer(), lane: integer() },
  ['tenant', 'status', 'delivery'],
);

export const attempts = table(
  'attempts',
  {
    tenant: integer(),
    delivery: integer(),
    /** Its place in the delivery's log, from 1. */
    position: integer(),
    /** Its number, from 1. A replay starts the numbers again. */
    attempt: integer(),
    statusCode: nullable(integer()),
    errorCode: nullable(text<FailureCode>()),
    error: nullable(text()),
    durationMs: integer(),
    createdAt: integer(),
    url: text(),
    /** JSON. */
    requestHeaders: text(),
    responseBody: nullable(text()),
  },
  ['delivery', 'tenant', 'position'],
);

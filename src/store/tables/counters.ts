import { flag, integer, nullable, table } from '../sql/table.js';

const LANE = { tenant: integer(), lane: integer() };
const BY_STATUS = {
  pending: integer(),
  processing: integer(),
  delivered: integer(),
  failed: integer(),
  cancelled: integer(),
};
const ATTEMPTS = {
  successes: integer(),
  failures: integer(),
  durationMs: integer(),
  /** The same three counts, of test events alone. */
  testSuccesses: integer(),
  testFailures: integer(),
  testDurationMs: integer(),
};

/** What transactions have added to the counters since the last fold. */
export const counterChanges = table(
  'counter_changes',
  {
    ...LANE,
    hour: integer(),
    /** Each connection has rows of its own, so that transactions never wait for each other here. */
    writer: integer(),
    ...BY_STATUS,
    ...ATTEMPTS,
    exhausted: integer(),
  },
  ['tenant', 'lane', 'hour', 'writer'],
);

/** How many retained deliveries each lane has. */
export const counters = table('counters', { ...LANE, ...BY_STATUS }, ['tenant', 'lane']);

/** Each lane's attempts, by the hour. */
export const activity = table('activity', { ...LANE, hour: integer(), ...ATTEMPTS }, ['tenant', 'hour', 'lane']);

export const laneHealth = table(
  'lane_health',
  {
    ...LANE,
    /** Failed attempts since the last success. */
    failures: integer(),
    failingSince: nullable(integer()),
    alerted: flag(),
    /** Exhausted deliveries that no alert has told of yet. */
    exhausted: integer(),
    exhaustedAlertAt: integer(),
    /** The version of its endpoint's URL when it began to fail. */
    urlVersion: integer(),
    lastFailureAt: integer(),
  },
  ['tenant', 'lane'],
);

import { flag, integer, nullable, table } from '../sql/table.js';

const LANE = { tenant: integer(), lane: integer() };
/** Live and test deliveries are counted in rows of their own. */
const LANE_IN_MODE = { ...LANE, test: flag() };
const BY_STATUS = {
  pending: integer(),
  processing: integer(),
  delivered: integer(),
  failed: integer(),
  cancelled: integer(),
};
const ATTEMPTS = { successes: integer(), failures: integer(), durationMs: integer() };

/** What transactions have added to the counters since the last fold. */
export const counterChanges = table(
  'counter_changes',
  {
    ...LANE_IN_MODE,
    hour: integer(),
    /** Each connection has rows of its own, so that transactions never wait for each other here. */
    writer: integer(),
    ...BY_STATUS,
    ...ATTEMPTS,
    exhausted: integer(),
  },
  ['tenant', 'lane', 'test', 'hour', 'writer'],
);

/** How many retained deliveries each lane has. */
export const counters = table('counters', { ...LANE_IN_MODE, ...BY_STATUS }, ['tenant', 'lane', 'test']);

/** Each lane's attempts, by the hour. */
export const activity = table('activity', { ...LANE_IN_MODE, hour: integer(), ...ATTEMPTS }, [
  'tenant',
  'hour',
  'lane',
  'test',
]);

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

/** Why an event has no delivery. */
export const UNSENT_CODES = [
  'no_endpoint',
  'not_subscribed',
  'inactive',
  'filtered',
  'other_mode',
  'silent',
  'past_retention',
] as const;
export type UnsentCode = (typeof UNSENT_CODES)[number];

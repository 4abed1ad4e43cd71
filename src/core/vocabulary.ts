// The fixed words that the API, the rules and the store share.

export const DELIVERY_STATUSES = ['PENDING', 'PROCESSING', 'DELIVERED', 'FAILED', 'CANCELLED'] as const;
export type DeliveryStatus = (typeof DELIVERY_STATUSES)[number];

/** Only release 1.0.0 cancelled a delivery as DATA_ERASED. Those that it stored keep the reason. */
export const CANCEL_REASONS = ['ENDPOINT_REPLACED', 'ENDPOINT_INACTIVE', 'ENDPOINT_DELETED', 'DATA_ERASED'] as const;
export type CancelReason = (typeof CANCEL_REASONS)[number];

export const ENDPOINT_MODES = ['all', 'live', 'test'] as const;
export type EndpointMode = (typeof ENDPOINT_MODES)[number];

export const PIX_STATUSES = ['applied', 'unmatched', 'held', 'invalid'] as const;
export type PixStatus = (typeof PIX_STATUSES)[number];

/** Why a Pix that is linked to a charge does not pay it. */
export const HOLD_REASONS = [
  'wrong_amount',
  'wrong_payer',
  'wrong_receiver',
  'provider_revoked',
  'charge_refunded',
  'paid_by_another_pix',
  'taken_by_med',
  'dismissed',
] as const;
export type HoldReason = (typeof HOLD_REASONS)[number];

/** The reasons that open a Pix even if it pays a charge or has gone back. */
export const ALARM_REASONS = ['pays_two_charges', 'med_without_case', 'rules_changed'] as const;

/** Why a report was recorded, but sent nothing. */
export const IGNORED_CODES = [
  'silent',
  'no_event',
  'not_pending',
  'outdated',
  'refunded_in_full',
  'pix_returned',
  'other_pix',
  'cash_or_med',
  'other',
] as const;
export type IgnoredCode = (typeof IGNORED_CODES)[number];

export const DESK_ACTIONS = ['accept', 'dismiss', 'reopen'] as const;
export type DeskAction = (typeof DESK_ACTIONS)[number];

export const FAILURE_CODES = [
  'HTTP_STATUS',
  'REDIRECT',
  'RATE_LIMITED',
  'TIMEOUT',
  'DNS_FAILURE',
  'CONNECTION_REFUSED',
  'CONNECTION_BROKEN',
  'INVALID_RESPONSE',
  'TARGET_NOT_ALLOWED',
  'TLS_INCOMPLETE_CHAIN',
  'TLS_EXPIRED',
  'TLS_WRONG_HOST',
  'TLS_UNTRUSTED',
  'TLS_FAILURE',
  'TLS_CLIENT_CERTIFICATE',
  'FIREWALL_CHALLENGE',
  'OAUTH2_FAILURE',
  'PROXY_FAILURE',
  'SENDER_FAULT',
] as const;
export type FailureCode = (typeof FAILURE_CODES)[number];

export const CHECK_CODES = [
  'accepts_signed',
  'accepts_odd_body',
  'accepts_repeat',
  'accepts_unknown_type',
  'rejects_wrong_signature',
  'rejects_missing_signature',
  'rejects_stale_signature',
  'answers_in_time',
] as const;
export type CheckCode = (typeof CHECK_CODES)[number];

export const SCENARIO_NAMES = [
  'late-payment',
  'partial-refunds',
  'payer-mismatch',
  'med-won',
  'med-lost',
  'med-corrected',
  'payout-failed',
] as const;
export type ScenarioName = (typeof SCENARIO_NAMES)[number];

/** How a sandbox payout may end. */
export const PAYOUT_OUTCOMES = ['paid', 'failed', 'cancelled', 'returned'] as const;

/** The reserved tenant whose events are the alerts. */
export const OPERATOR_TENANT = 'operator';

/** A replay's dry run tries this many of the deliveries that match, to count those that would be skipped. */
export const REPLAY_DRY_RUN_TRIES = 1000;

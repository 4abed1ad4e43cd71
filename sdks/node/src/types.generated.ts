// Generated from the OpenAPI document by `npm run generate:sdk`. Do not edit.

export type Account = {
  id: string;
  name: string;
  brand: Brand;
  access: {
    canManage: boolean;
    mode: 'live' | 'test';
    /** When a portal link ends. */
    expiresAt: string | null;
  };
  httpsOnly: boolean;
};

export type Attempt = {
  id: string;
  deliveryId: string;
  attempt: number;
  statusCode: number | null;
  error: string | null;
  errorCode:
    | 'HTTP_STATUS'
    | 'REDIRECT'
    | 'RATE_LIMITED'
    | 'TIMEOUT'
    | 'DNS_FAILURE'
    | 'CONNECTION_REFUSED'
    | 'CONNECTION_BROKEN'
    | 'INVALID_RESPONSE'
    | 'TARGET_NOT_ALLOWED'
    | 'TLS_INCOMPLETE_CHAIN'
    | 'TLS_EXPIRED'
    | 'TLS_WRONG_HOST'
    | 'TLS_UNTRUSTED'
    | 'TLS_FAILURE'
    | null;
  responseBody: string | null;
  duration: number;
  url: string;
  requestHeaders: Record<string, string>;
  /** The bytes that were signed. */
  requestBody: string;
  createdAt: string;
};

export type Batch = {
  events: readonly unknown[];
};

export type BatchResult = {
  results: (ReportResult | Rejection)[];
};

export type Brand = {
  id: string;
  name: string;
  dialect: string;
  /** As #rrggbb. */
  color: string | null;
  /** A data: URL of an image. */
  logo: string | null;
  signatureHeader: string;
  testHeader: string;
  timeoutSeconds: number;
  retryDelaysSeconds: number[];
  moveDeliveries: boolean;
  defaultMode: 'all' | 'live';
  /** Each retired name with its replacement. */
  retiredEvents: Record<string, string>;
};

export type BrandList = {
  data: Brand[];
  defaultBrand: string;
};

export type BulkReplay = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case. */
  resourceId?: string | undefined;
  /** A charge's or payout's `external_id`. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** Created at or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** Created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type BulkReplayResult = {
  replayed: number;
  skipped: number;
  /** Null on the last page. */
  nextCursor: string | null;
};

export type CatalogEntry = {
  name: string;
  description: string;
  example: Record<string, unknown>;
};

export type Charge = {
  id: string;
  object: 'charge';
  /** Whole cents. */
  amount: number;
  currency: string;
  status: 'pending' | 'paid' | 'failed' | 'cancelled' | 'expired' | 'refunded' | 'disputed';
  payment_method: string;
  /** Whole cents. */
  amount_refunded: number;
  customer?: {
    name?: string;
    email?: string;
    document?: string;
    phone?: string;
  };
  pix?: {
    txid?: string;
    qr_code?: string;
  };
  metadata?: Record<string, unknown>;
  external_id: string | null;
  utm: string | null;
  expires_at: string | null;
  expected_payer_document?: string;
  end_to_end_id: string | null;
  created_at: string;
  refunds: Refund[];
};

export type ChargeData = {
  id: string;
  /** Whole cents. */
  amount?: number | undefined;
  currency?: string | undefined;
  payment_method?: string | undefined;
  customer?:
    | {
        name?: string | undefined;
        email?: string | undefined;
        document?: string | undefined;
        phone?: string | undefined;
      }
    | undefined;
  pix?:
    | {
        txid?: string | undefined;
        qr_code?: string | undefined;
      }
    | undefined;
  metadata?: Record<string, unknown> | undefined;
  external_id?: string | undefined;
  utm?: string | undefined;
  /** Replaces the tenant's endpoints for this resource. */
  webhook_url?: string | undefined;
  expires_at?: string | Date | undefined;
  expected_payer_document?: string | undefined;
  end_to_end_id?: string | undefined;
  created_at?: string | Date | undefined;
  /** Whole cents. */
  amount_refunded?: number | undefined;
  refund?:
    | {
        id: string;
        /** Whole cents. */
        amount: number;
        origin?: 'MERCHANT' | 'AUTOMATIC_PAYER_RESTRICTION' | undefined;
        reason?: string | undefined;
        end_to_end_id?: string | undefined;
      }
    | undefined;
};

export type CheckResult = {
  passed: boolean;
  checks: {
    code:
      | 'accepts_signed'
      | 'accepts_odd_body'
      | 'accepts_repeat'
      | 'accepts_unknown_type'
      | 'rejects_wrong_signature'
      | 'rejects_missing_signature'
      | 'rejects_stale_signature'
      | 'answers_in_time';
    scheme: 'timestamped' | 'legacy' | 'standard';
    name: string;
    passed: boolean;
    /** What to fix. Null when it passed. */
    advice: string | null;
  }[];
};

export type CreatedEndpoint = {
  id: string;
  /** A password in it shows as ***. Sending that form back keeps the password. */
  url: string;
  events: string[];
  status: 'ACTIVE' | 'INACTIVE';
  description: string | null;
  mode: 'all' | 'live' | 'test';
  /** Queued deliveries are still following a change. */
  settling: boolean;
  createdAt: string;
  updatedAt: string;
  /** Shown once. */
  secret: string;
};

export type CreatedKey = {
  id: string;
  mode: 'live' | 'test';
  canManage: boolean;
  last4: string;
  createdAt: string;
  revokedAt: string | null;
  key: string;
};

export type CreatedProvider = {
  id: string;
  name: string;
  createdAt: string;
  /** Holds a secret token, and is shown once. */
  url: string;
};

export type CreatedTenant = {
  id: string;
  name: string;
  brand: string;
  status: 'ACTIVE' | 'SUSPENDED';
  createdAt: string;
  keys: {
    live: string;
    test: string;
  };
  webhookSecret: string;
};

export type Deleted = {
  id: string;
  deleted: boolean;
};

export type DeletedEndpoint = {
  id: string;
  deleted: boolean;
  /** Present when queued deliveries are left to follow in the background. */
  settling?: boolean;
};

export type Delivery = {
  id: string;
  eventId: string;
  eventType: string;
  /** Null when it goes to a payment's `webhook_url`. */
  endpointId: string | null;
  url: string;
  resourceId: string | null;
  externalId: string | null;
  test: boolean;
  status: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED';
  attempts: number;
  maxAttempts: number;
  lastStatusCode: number | null;
  lastError: string | null;
  lastErrorCode:
    | 'HTTP_STATUS'
    | 'REDIRECT'
    | 'RATE_LIMITED'
    | 'TIMEOUT'
    | 'DNS_FAILURE'
    | 'CONNECTION_REFUSED'
    | 'CONNECTION_BROKEN'
    | 'INVALID_RESPONSE'
    | 'TARGET_NOT_ALLOWED'
    | 'TLS_INCOMPLETE_CHAIN'
    | 'TLS_EXPIRED'
    | 'TLS_WRONG_HOST'
    | 'TLS_UNTRUSTED'
    | 'TLS_FAILURE'
    | null;
  nextRetryAt: string | null;
  deliveredAt: string | null;
  exhausted: boolean;
  cancelReason: 'ENDPOINT_REPLACED' | 'ENDPOINT_INACTIVE' | 'ENDPOINT_DELETED' | 'DATA_ERASED' | null;
  supersededById: string | null;
  createdAt: string;
  payload: Record<string, unknown>;
};

export type DeliveryDetail = {
  id: string;
  eventId: string;
  eventType: string;
  /** Null when it goes to a payment's `webhook_url`. */
  endpointId: string | null;
  url: string;
  resourceId: string | null;
  externalId: string | null;
  test: boolean;
  status: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED';
  attempts: number;
  maxAttempts: number;
  lastStatusCode: number | null;
  lastError: string | null;
  lastErrorCode:
    | 'HTTP_STATUS'
    | 'REDIRECT'
    | 'RATE_LIMITED'
    | 'TIMEOUT'
    | 'DNS_FAILURE'
    | 'CONNECTION_REFUSED'
    | 'CONNECTION_BROKEN'
    | 'INVALID_RESPONSE'
    | 'TARGET_NOT_ALLOWED'
    | 'TLS_INCOMPLETE_CHAIN'
    | 'TLS_EXPIRED'
    | 'TLS_WRONG_HOST'
    | 'TLS_UNTRUSTED'
    | 'TLS_FAILURE'
    | null;
  nextRetryAt: string | null;
  deliveredAt: string | null;
  exhausted: boolean;
  cancelReason: 'ENDPOINT_REPLACED' | 'ENDPOINT_INACTIVE' | 'ENDPOINT_DELETED' | 'DATA_ERASED' | null;
  supersededById: string | null;
  createdAt: string;
  payload: Record<string, unknown>;
  lastResponseBody: string | null;
  paymentMethod: string | null;
  logs: Attempt[];
  endpoint: {
    url: string;
    status: 'ACTIVE' | 'INACTIVE' | 'DELETED';
  };
};

export type DeliveryPage = {
  data: Delivery[];
  limit: number;
  offset: number;
  hasMore: boolean;
  /** The filters that were invalid, and so ignored. */
  warnings?: string[];
};

export type EndedLinks = {
  ended: number;
};

export type Endpoint = {
  id: string;
  /** A password in it shows as ***. Sending that form back keeps the password. */
  url: string;
  events: string[];
  status: 'ACTIVE' | 'INACTIVE';
  description: string | null;
  mode: 'all' | 'live' | 'test';
  /** Queued deliveries are still following a change. */
  settling: boolean;
  createdAt: string;
  updatedAt: string;
};

export type EndpointCreate = {
  url: string;
  events: readonly string[];
  description?: string | null | undefined;
  /** Which events it takes. Never changes to or from `test`. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** False leaves other endpoints' FAILED deliveries where they are. */
  adoptFailing?: boolean | undefined;
};

export type EndpointImport = {
  url: string;
  events: readonly string[];
  description?: string | null | undefined;
  /** Which events it takes. Never changes to or from `test`. */
  mode?: 'all' | 'live' | 'test' | undefined;
  id?: string | undefined;
  secret?: string | undefined;
  status?: 'ACTIVE' | 'INACTIVE' | undefined;
  createdAt?: string | Date | undefined;
};

export type EndpointList = {
  data: Endpoint[];
  access: {
    canManage: boolean;
  };
  httpsOnly: boolean;
};

export type EndpointUpdate = {
  url?: string | undefined;
  events?: readonly string[] | undefined;
  description?: string | null | undefined;
  /** Which events it takes. Never changes to or from `test`. */
  mode?: 'all' | 'live' | 'test' | undefined;
  status?: 'ACTIVE' | 'INACTIVE' | undefined;
  /** False leaves other endpoints' FAILED deliveries where they are. */
  adoptFailing?: boolean | undefined;
};

export type Erasure = {
  tenant: string;
  /** A CPF or CNPJ, with or without punctuation. */
  document?: string | undefined;
  resourceIds?: readonly string[] | undefined;
};

export type ErasureResult = {
  resources: number;
  events: number;
  cancelledDeliveries: number;
  pix: number;
};

export type ErrorBody = {
  statusCode: number;
  error: string;
  /** A stable upper-case name. */
  code: string;
  message: string;
  requestId: string;
  fieldErrors?: Record<string, string[]>;
  /** With LEGACY_WEBHOOK_EVENT: the retired name. */
  event?: string;
  /** With LEGACY_WEBHOOK_EVENT: the name to use. */
  replacement?: string;
};

export type EventPage = {
  data: Delivery[];
  /** Null on the last page. */
  nextCursor: string | null;
  /** The filters that were invalid, and so ignored. */
  warnings?: string[];
};

export type FeedEvent = {
  id: string;
  type: string;
  test: boolean;
  createdAt: string;
  payload: Record<string, unknown>;
};

export type FeedPage = {
  data: FeedEvent[];
  nextCursor: string;
};

export type GetOverviewQuery = {
  hours?: number | undefined;
};

export type GetTimelineQuery = {
  q: string;
};

export type Key = {
  id: string;
  mode: 'live' | 'test';
  canManage: boolean;
  last4: string;
  createdAt: string;
  revokedAt: string | null;
};

export type KeyCreate = {
  mode: 'live' | 'test';
  canManage?: boolean | undefined;
  /** Imports a key that the merchant already has. */
  key?: string | undefined;
};

export type KeyList = {
  data: Key[];
};

export type ListDeliveriesQuery = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case. */
  resourceId?: string | undefined;
  /** A charge's or payout's `external_id`. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** Created at or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** Created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** Up to 10,000 by default. */
  offset?: number | undefined;
};

export type ListEventsQuery = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case. */
  resourceId?: string | undefined;
  /** A charge's or payout's `external_id`. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** Created at or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** Created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListMedCasesQuery = {
  status?: string | undefined;
  chargeId?: string | undefined;
  /** The same as `chargeId`. */
  charge_id?: string | undefined;
  /** First reported at or after. */
  since?: string | Date | undefined;
  /** First reported at or before. */
  until?: string | Date | undefined;
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListPixQuery = {
  status?: 'applied' | 'unmatched' | 'held' | 'invalid' | undefined;
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListTenantsQuery = {
  /** Part of an id or a name. */
  q?: string | undefined;
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type MedCase = {
  id: string;
  object: 'med_case';
  type: string;
  status: string;
  /** Whole cents. */
  amount: number;
  currency: string;
  charge_id: string | null;
  charge_metadata: Record<string, unknown> | null;
  customer_name: string | null;
  reason: string | null;
  response_deadline: string | null;
  evidence_requested_at: string | null;
  appeal_reason: string | null;
  appealed_at: string | null;
  evidence_count: number;
  money_outcome: 'refunded_to_merchant' | 'closed_without_refund' | 'lost' | null;
  opened_at: string;
  closed_at: string | null;
  created_at: string;
  updated_at: string;
};

export type MedCaseData = {
  id: string;
  object?: 'med_case' | undefined;
  type?: string | undefined;
  status?: string | undefined;
  /** Whole cents. */
  amount?: number | undefined;
  currency?: string | undefined;
  charge_id?: string | null | undefined;
  charge_metadata?: Record<string, unknown> | null | undefined;
  customer_name?: string | null | undefined;
  reason?: string | null | undefined;
  response_deadline?: string | Date | null | undefined;
  evidence_requested_at?: string | Date | null | undefined;
  appeal_reason?: string | null | undefined;
  appealed_at?: string | Date | null | undefined;
  evidence_count?: number | undefined;
  money_outcome?: 'refunded_to_merchant' | 'closed_without_refund' | 'lost' | null | undefined;
  opened_at?: string | Date | undefined;
  closed_at?: string | Date | null | undefined;
  created_at?: string | Date | undefined;
  updated_at?: string | Date | undefined;
};

export type MedCasePage = {
  data: MedCase[];
  hasMore: boolean;
  /** Null on the last page. */
  nextCursor: string | null;
};

export type MoneyflyEvent = {
  event: string;
  event_id: string;
  timestamp: string;
  attempt: number;
  internal_id: string;
  external_id: string | null;
  status: string;
  /** Whole cents. */
  amount_cents: number;
  utm: string | null;
};

/** Only `charge.created` has `customer`, `pix`, `metadata` and `created_at`. */
export type MoonipCharge = {
  id: string;
  object: 'charge';
  /** Whole cents. */
  amount: number;
  currency: string;
  status: 'pending' | 'paid' | 'failed' | 'cancelled' | 'expired' | 'refunded' | 'disputed';
  customer?: {
    name?: string;
    email?: string;
    document?: string;
    phone?: string;
  };
  pix?: {
    txid?: string;
    qr_code?: string;
  };
  metadata?: Record<string, unknown>;
  payment_method: string | null;
  created_at?: string;
  /** Whole cents. */
  amount_refunded?: number;
  settlement: {
    end_to_end_id?: string;
  };
  refund?: {
    /** Whole cents. */
    amount: number;
    origin: 'MERCHANT' | 'AUTOMATIC_PAYER_RESTRICTION';
    reason: string | null;
    end_to_end_id: string | null;
    currency: string;
  };
};

export type MoonipEvent = {
  id: string;
  object: 'event';
  api_version: string;
  type: string;
  created_at: string;
  data: {
    object: MoonipCharge | MoonipPayout | MedCase;
  };
};

export type MoonipLegacyEvent = {
  event: string;
  data: Record<string, unknown>;
};

export type MoonipPayout = {
  id: string;
  object: 'payout';
  status: 'pending' | 'processing' | 'partially_completed' | 'paid' | 'failed' | 'cancelled';
  failure_code?: string;
  failure_message?: string;
};

export type Ok = {
  status: string;
};

export type OperatorOverview = {
  paused: boolean;
  stats: Stats;
  oldestDueAt: string | null;
  /** The 100 tenants with most queued deliveries. */
  backlog: {
    tenant: string;
    name: string;
    stats: Stats;
  }[];
  /** The 100 that have failed longest. */
  failingEndpoints: {
    tenant: string;
    endpointId: string;
    url: string;
    failingSince: string;
    failures: number;
  }[];
};

export type Overview = {
  /** Every hour, oldest first. */
  series: {
    at: string;
    /** Attempts that succeeded. */
    delivered: number;
    /** Attempts that failed. */
    failed: number;
    averageDurationMs: number | null;
  }[];
  endpoints: {
    id: string;
    /** Attempts that succeeded. */
    delivered: number;
    /** Attempts that failed. */
    failed: number;
    averageDurationMs: number | null;
    stats: Stats;
    failingSince: string | null;
  }[];
};

export type Payout = {
  id: string;
  object: 'payout';
  /** Whole cents. */
  amount: number;
  currency: string;
  status: 'pending' | 'processing' | 'partially_completed' | 'paid' | 'failed' | 'cancelled';
  external_id: string | null;
  utm: string | null;
  failure_code: string | null;
  failure_message: string | null;
  created_at: string;
};

export type PayoutData = {
  id: string;
  /** Whole cents. */
  amount?: number | undefined;
  currency?: string | undefined;
  external_id?: string | undefined;
  utm?: string | undefined;
  /** Replaces the tenant's endpoints for this resource. */
  webhook_url?: string | undefined;
  failure_code?: string | undefined;
};

export type Pix = {
  endToEndId: string | null;
  txid: string | null;
  /** Whole cents. */
  amount: number | null;
  status: 'applied' | 'unmatched' | 'held' | 'invalid';
  /** Held: wrong_amount, wrong_payer, charge_refunded or paid_by_another_pix. Invalid: what could not be read. */
  reason: string | null;
  tenant: string | null;
  chargeId: string | null;
  payerDocument: string | null;
  refunds: {
    id: string;
    rtrId: string | null;
    /** Whole cents. */
    amount: number;
    status: string;
  }[];
  /** The item as it came, for an invalid one. */
  raw: string | null;
  receivedAt: string;
};

export type PixCallback = {
  /** A list of the Pix API's `Pix` objects, or one of them. */
  pix?: unknown;
};

export type PixPage = {
  data: Pix[];
  /** Null on the last page. */
  nextCursor: string | null;
};

export type PortalLink = {
  /** `/portal#token=…`. The token works as a bearer key. */
  url: string;
  expiresAt: string;
};

export type PortalLinkCreate = {
  canManage?: boolean | undefined;
  expiresInSeconds?: number | undefined;
};

export type Provider = {
  id: string;
  name: string;
  createdAt: string;
};

export type ProviderCreate = {
  name: string;
};

export type ProviderList = {
  data: Provider[];
};

export type PublishedEvent = {
  id: string;
  type: string;
  deliveries: number;
};

export type ReadFeedQuery = {
  /** A `nextCursor`, or `now` to start at the end. */
  after?: string | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** Seconds to hold an empty answer. */
  wait?: number | undefined;
};

export type Refund = {
  id: string;
  /** Whole cents. */
  amount: number;
  origin: 'MERCHANT' | 'AUTOMATIC_PAYER_RESTRICTION';
  reason: string | null;
  end_to_end_id: string | null;
};

export type Rejection = {
  outcome: 'rejected';
  error: ErrorBody;
};

export type Report = {
  tenant: string;
  type: string;
  /** ChargeData, PayoutData or MedCaseData, by `type`. Other types pass it on as given. */
  data: Record<string, unknown>;
  test?: boolean | undefined;
  occurredAt?: string | Date | undefined;
  idempotencyKey?: string | undefined;
  /** For a cut-over: the id that the event must have. */
  eventId?: string | undefined;
  /** Record it as already announced: send nothing, expire nothing. */
  silent?: boolean | undefined;
  /** The `data` of deliveries under a retired name. */
  legacyData?: Record<string, unknown> | undefined;
};

export type ReportResult = {
  outcome: 'published' | 'duplicate' | 'ignored';
  events: PublishedEvent[];
  /** With `ignored`: the rule that sent nothing. */
  reason?: string;
  /** Fields of `data` that were not kept. */
  dropped?: string[];
};

export type RotatedSecret = {
  id: string;
  secret: string;
};

export type SandboxCharge = {
  /** Whole cents. */
  amount: number;
  currency?: string | undefined;
  customer?:
    | {
        name?: string | undefined;
        email?: string | undefined;
        document?: string | undefined;
        phone?: string | undefined;
      }
    | undefined;
  metadata?: Record<string, unknown> | undefined;
  external_id?: string | undefined;
  utm?: string | undefined;
  expires_at?: string | Date | undefined;
  expected_payer_document?: string | undefined;
  /** Refused: test resources go to endpoints only. */
  webhook_url?: string | undefined;
};

export type SandboxDispute = {
  reason?: string | undefined;
  /** Also closes the case, with this outcome. */
  outcome?: 'refunded_to_merchant' | 'closed_without_refund' | 'lost' | undefined;
};

export type SandboxPayout = {
  /** Whole cents. */
  amount?: number | undefined;
  outcome?: 'paid' | 'failed' | 'cancelled' | undefined;
  currency?: string | undefined;
  external_id?: string | undefined;
  utm?: string | undefined;
  failure_code?: string | undefined;
  /** Refused: test resources go to endpoints only. */
  webhook_url?: string | undefined;
};

export type SandboxRefund = {
  /** Whole cents. By default, all that is left. */
  amount?: number | undefined;
  reason?: string | undefined;
};

export type ScenarioList = {
  data: {
    name:
      | 'late-payment'
      | 'partial-refunds'
      | 'payer-mismatch'
      | 'med-won'
      | 'med-lost'
      | 'med-corrected'
      | 'payout-failed';
    description: string;
  }[];
};

export type ScenarioRequest = {
  /** Whole cents. */
  amount?: number | undefined;
};

export type ScenarioRun = {
  scenario:
    | 'late-payment'
    | 'partial-refunds'
    | 'payer-mismatch'
    | 'med-won'
    | 'med-lost'
    | 'med-corrected'
    | 'payout-failed';
  /** The charge or payout of the story. */
  resourceId: string;
  events: PublishedEvent[];
};

export type SecretRotation = {
  /** Both secrets sign for this long. */
  graceSeconds?: number | undefined;
};

export type StandardEvent = {
  type: string;
  timestamp: string;
  /** With `charge.refunded`, the charge also has that `refund`. */
  data: Charge | Payout | MedCase | Record<string, unknown>;
};

export type Stats = {
  PENDING: number;
  PROCESSING: number;
  DELIVERED: number;
  FAILED: number;
  CANCELLED: number;
  total: number;
};

export type Tenant = {
  id: string;
  name: string;
  brand: string;
  status: 'ACTIVE' | 'SUSPENDED';
  createdAt: string;
};

export type TenantCreate = {
  id?: string | undefined;
  name: string;
  brand?: string | undefined;
  webhookSecret?: string | undefined;
};

export type TenantPage = {
  data: Tenant[];
  /** Null on the last page. */
  nextCursor: string | null;
};

export type TenantUpdate = {
  name?: string | undefined;
  status?: 'ACTIVE' | 'SUSPENDED' | undefined;
  /** Fixed at creation: another one is refused. */
  brand?: string | undefined;
};

export type TestRequest = {
  type?: string | undefined;
};

export type TestResult = {
  success: boolean;
  statusCode: number | null;
  duration: number;
  error: string | null;
  errorCode:
    | 'HTTP_STATUS'
    | 'REDIRECT'
    | 'RATE_LIMITED'
    | 'TIMEOUT'
    | 'DNS_FAILURE'
    | 'CONNECTION_REFUSED'
    | 'CONNECTION_BROKEN'
    | 'INVALID_RESPONSE'
    | 'TARGET_NOT_ALLOWED'
    | 'TLS_INCOMPLETE_CHAIN'
    | 'TLS_EXPIRED'
    | 'TLS_WRONG_HOST'
    | 'TLS_UNTRUSTED'
    | 'TLS_FAILURE'
    | null;
  responseBody: string | null;
};

export type Timeline = {
  data: TimelineEntry[];
};

export type TimelineEntry = {
  kind: 'charge' | 'payout' | 'med_case';
  id: string;
  test: boolean;
  /** A Charge, Payout or MedCase. */
  state: Record<string, unknown>;
  pix: Pix[];
  events: {
    id: string;
    type: string;
    createdAt: string;
    deliveries: Delivery[];
    /** Why it had no delivery. */
    reason: string | null;
  }[];
  /** Reports that sent nothing. */
  ignored: {
    type: string;
    reason: string;
  }[];
};

// Generated from the OpenAPI document by `npm run generate:sdk`. Do not edit.

export type Account = {
  id: string;
  name: string;
  brand: Brand;
  /** The operator has paused them: they wait, and use no attempts. */
  deliveriesPaused: boolean;
  /** When the account's previous `webhookSecret` stops signing. */
  secretGraceUntil: string | null;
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
    | 'TLS_CLIENT_CERTIFICATE'
    | 'FIREWALL_CHALLENGE'
    | 'OAUTH2_FAILURE'
    | 'PROXY_FAILURE'
    | 'SENDER_FAULT'
    | null;
  responseBody: string | null;
  duration: number;
  url: string;
  requestHeaders: Record<string, string>;
  /** The bytes that were signed. */
  requestBody: string;
  createdAt: string;
};

export type AuditEntry = {
  id: string;
  at: string;
  actor: {
    kind: 'admin' | 'staff' | 'key' | 'portal' | 'system';
    id: string;
    name: string;
    /** A portal link's `label`, or the header X-Arauto-Actor. */
    onBehalfOf?: string;
  };
  action:
    | 'endpoint.created'
    | 'endpoint.updated'
    | 'endpoint.deleted'
    | 'endpoint.recovery_started'
    | 'secret.rotated'
    | 'delivery.replayed'
    | 'deliveries.replayed'
    | 'replay.started'
    | 'replay.stopped'
    | 'tenant.created'
    | 'tenant.updated'
    | 'key.created'
    | 'key.revoked'
    | 'portal_link.created'
    | 'portal_links.ended'
    | 'staff_key.created'
    | 'staff_key.revoked'
    | 'personal_data.erased'
    | 'personal_data.exported'
    | 'provider.created'
    | 'provider.updated'
    | 'provider.url_rotated'
    | 'provider.revoked'
    | 'callback.retried'
    | 'callback.dismissed'
    | 'pix.accepted'
    | 'pix.dismissed'
    | 'pix.reopened';
  tenant: string | null;
  /** The id of what was changed. */
  target: string | null;
  /** Each field that changed. A secret shows as ***. */
  changes: Record<
    string,
    {
      old: unknown;
      'new': unknown;
    }
  >;
};

export type AuditPage = {
  data: AuditEntry[];
  /** Null on the last page. */
  nextCursor: string | null;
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
  /** `moonip`, `moneyfly`, `standard`, or `custom` for the gateway's own. */
  dialect: string;
  /** As #rrggbb. */
  color: string | null;
  /** A data: URL of an image. */
  logo: string | null;
  signatureHeader: string;
  /** Empty if no header marks a test. */
  testHeader: string;
  /** Signed `sha256=`, so during a grace period only with the old secret. */
  singleSignatureEvents: string[];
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
  /** Only those of live events, or of test events. Both by default. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only those that ran out of attempts, and have not moved since. */
  endedBy?: 'exhaustion' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case, or a passed-on `data.id`. */
  resourceId?: string | undefined;
  /** The `external_id` of a charge, a payout or passed-on data. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** `loose` lets `q` find `order-10442` by `10442`, and a CPF or CNPJ. It is the default of listings, and `exact` that of replays. */
  match?: 'exact' | 'loose' | undefined;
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

export type Callback = {
  id: string;
  provider: string;
  status: 'unread' | 'applied' | 'forwarded' | 'dismissed';
  reasonCode: 'not_understood' | 'unknown_payout' | 'payout_refused' | 'dialect_failed' | null;
  /** Why it is unread. */
  reason: string | null;
  /** As it came, unless an erasure has since taken personal data out of it. */
  body: string | null;
  bodyEncoding: 'utf8' | 'base64';
  erased: boolean;
  receivedAt: string;
  resolution: {
    action: 'dismiss';
    note: string;
    by: string;
    at: string;
  } | null;
};

export type CallbackDismissal = {
  note: string;
};

export type CallbackPage = {
  data: Callback[];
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
  amount_paid: number;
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
  /** Of a `charge.updated`. The highest stands. */
  revision?: number;
  /** Of several events that one callback causes, all but the last list only the newest 20. */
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
        /** The Pix key that is to receive the money. No merchant sees it. */
        key?: string | undefined;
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
  /** Of a `charge.updated`. The highest stands. */
  revision?: number | undefined;
  /** The id of the provider that handles it. */
  provider_id?: string | undefined;
  /** The id by which the provider's callbacks name it. */
  provider_reference?: string | undefined;
  /** Whole cents. */
  amount_paid?: number | undefined;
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
    scheme: 'timestamped' | 'legacy' | 'standard' | 'custom';
    name: string;
    passed: boolean;
    /** What to fix. Null when it passed. */
    advice: string | null;
    statusCode: number | null;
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
      | 'TLS_CLIENT_CERTIFICATE'
      | 'FIREWALL_CHALLENGE'
      | 'OAUTH2_FAILURE'
      | 'PROXY_FAILURE'
      | 'SENDER_FAULT'
      | null;
    /** It failed because the answer was no real rejection, or a good delivery after it failed too. */
    inconclusive: boolean;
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
  /** Only events whose payment has one of these values at each path, compared as text. */
  filter: Record<string, unknown[]> | null;
  /** Sent with every request. Values are secret, and show as ***. Sending that back keeps one. */
  headers: Record<string, string> | null;
  /** Every request carries a bearer token, fetched with these client credentials. */
  oauth2: {
    tokenUrl: string;
    clientId: string;
    /** Shows as ***. Sending that back keeps it. */
    clientSecret: string;
    scope?: string;
  } | null;
  tls: {
    /** The client certificate for mTLS, followed by its intermediates. */
    certificate?: string;
    /** The certificate's private key. Shows as ***. Sending that back keeps it. */
    key?: string;
    /** The authority of the receiver's certificate, trusted in place of the public ones. */
    ca?: string;
  } | null;
  /** The most requests in any one second, over all servers. */
  rateLimit: number | null;
  /** Deliveries are queued and wait, using no attempts. */
  paused: boolean;
  /** A payment's event leaves only after the one before it has succeeded or ended. */
  ordered: boolean;
  /** When the previous secret stops signing. */
  secretGraceUntil: string | null;
  /** Queued deliveries are still following a change. */
  settling: boolean;
  /** What was accepted, although Standard Webhooks rules it out. */
  warnings?: string[];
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
  kind: 'pix' | 'woovi' | 'asaas' | 'pagarme' | 'pagbank' | 'starkbank' | 'starkinfra' | 'celcoin';
  pixKeys: string[];
  hasSecret: boolean;
  createdAt: string;
  /** Of its last authentic callback, to within a second. */
  lastCallbackAt: string | null;
  rejectedCallbacks: number;
  /** Holds a secret token, and is shown once. */
  url: string;
};

export type CreatedStaffKey = {
  id: string;
  name: string;
  role: 'owner' | 'publisher' | 'backend' | 'support' | 'finance' | 'metrics';
  last4: string;
  createdAt: string;
  expiresAt: string | null;
  /** Up to a minute behind. */
  lastUsedAt: string | null;
  revokedAt: string | null;
  /** Shown once. */
  key: string;
};

export type CreatedTenant = {
  id: string;
  name: string;
  brand: string;
  status: 'ACTIVE' | 'SUSPENDED';
  /** Deliveries wait and use no attempts. Keys and reports work. */
  deliveriesPaused: boolean;
  createdAt: string;
  keys: {
    live: string;
    test: string;
  };
  webhookSecret: string;
  /** What was accepted, although Standard Webhooks rules it out. */
  warnings?: string[];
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
    | 'TLS_CLIENT_CERTIFICATE'
    | 'FIREWALL_CHALLENGE'
    | 'OAUTH2_FAILURE'
    | 'PROXY_FAILURE'
    | 'SENDER_FAULT'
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
    | 'TLS_CLIENT_CERTIFICATE'
    | 'FIREWALL_CHALLENGE'
    | 'OAUTH2_FAILURE'
    | 'PROXY_FAILURE'
    | 'SENDER_FAULT'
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
  /** Set when older logs did not fit in the answer. */
  nextLogsBefore: number | null;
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
  /** Where the next page starts. A page of large items ends early. */
  nextOffset: number | null;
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
  /** Only events whose payment has one of these values at each path, compared as text. */
  filter: Record<string, unknown[]> | null;
  /** Sent with every request. Values are secret, and show as ***. Sending that back keeps one. */
  headers: Record<string, string> | null;
  /** Every request carries a bearer token, fetched with these client credentials. */
  oauth2: {
    tokenUrl: string;
    clientId: string;
    /** Shows as ***. Sending that back keeps it. */
    clientSecret: string;
    scope?: string;
  } | null;
  tls: {
    /** The client certificate for mTLS, followed by its intermediates. */
    certificate?: string;
    /** The certificate's private key. Shows as ***. Sending that back keeps it. */
    key?: string;
    /** The authority of the receiver's certificate, trusted in place of the public ones. */
    ca?: string;
  } | null;
  /** The most requests in any one second, over all servers. */
  rateLimit: number | null;
  /** Deliveries are queued and wait, using no attempts. */
  paused: boolean;
  /** A payment's event leaves only after the one before it has succeeded or ended. */
  ordered: boolean;
  /** When the previous secret stops signing. */
  secretGraceUntil: string | null;
  /** Queued deliveries are still following a change. */
  settling: boolean;
  /** What was accepted, although Standard Webhooks rules it out. */
  warnings?: string[];
  createdAt: string;
  updatedAt: string;
};

export type EndpointChange = {
  url?: string | undefined;
  events?: readonly string[] | undefined;
  description?: string | null | undefined;
  /** Which events it takes. Never changes to or from `test`. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only events whose payment has one of these values at each path, compared as text. */
  filter?: Record<string, readonly unknown[]> | null | undefined;
  /** Sent with every request. Values are secret, and show as ***. Sending that back keeps one. */
  headers?: Record<string, string> | null | undefined;
  /** Every request carries a bearer token, fetched with these client credentials. */
  oauth2?:
    | {
        tokenUrl: string;
        clientId: string;
        /** Shows as ***. Sending that back keeps it. */
        clientSecret: string;
        scope?: string | undefined;
      }
    | null
    | undefined;
  tls?:
    | {
        /** The client certificate for mTLS, followed by its intermediates. */
        certificate?: string | undefined;
        /** The certificate's private key. Shows as ***. Sending that back keeps it. */
        key?: string | undefined;
        /** The authority of the receiver's certificate, trusted in place of the public ones. */
        ca?: string | undefined;
      }
    | null
    | undefined;
  /** The most requests in any one second, over all servers. */
  rateLimit?: number | null | undefined;
  /** Deliveries are queued and wait, using no attempts. */
  paused?: boolean | null | undefined;
  /** A payment's event leaves only after the one before it has succeeded or ended. */
  ordered?: boolean | null | undefined;
  status?: 'ACTIVE' | 'INACTIVE' | undefined;
  /** False leaves other endpoints' FAILED deliveries where they are. */
  adoptFailing?: boolean | undefined;
  /** True previews a deletion, and not an update. */
  delete?: boolean | undefined;
};

export type EndpointCreate = {
  url: string;
  events: readonly string[];
  description?: string | null | undefined;
  /** Which events it takes. Never changes to or from `test`. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only events whose payment has one of these values at each path, compared as text. */
  filter?: Record<string, readonly unknown[]> | null | undefined;
  /** Sent with every request. Values are secret, and show as ***. Sending that back keeps one. */
  headers?: Record<string, string> | null | undefined;
  /** Every request carries a bearer token, fetched with these client credentials. */
  oauth2?:
    | {
        tokenUrl: string;
        clientId: string;
        /** Shows as ***. Sending that back keeps it. */
        clientSecret: string;
        scope?: string | undefined;
      }
    | null
    | undefined;
  tls?:
    | {
        /** The client certificate for mTLS, followed by its intermediates. */
        certificate?: string | undefined;
        /** The certificate's private key. Shows as ***. Sending that back keeps it. */
        key?: string | undefined;
        /** The authority of the receiver's certificate, trusted in place of the public ones. */
        ca?: string | undefined;
      }
    | null
    | undefined;
  /** The most requests in any one second, over all servers. */
  rateLimit?: number | null | undefined;
  /** Deliveries are queued and wait, using no attempts. */
  paused?: boolean | null | undefined;
  /** A payment's event leaves only after the one before it has succeeded or ended. */
  ordered?: boolean | null | undefined;
  /** False leaves other endpoints' FAILED deliveries where they are. */
  adoptFailing?: boolean | undefined;
};

export type EndpointImport = {
  url: string;
  events: readonly string[];
  description?: string | null | undefined;
  /** Which events it takes. Never changes to or from `test`. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only events whose payment has one of these values at each path, compared as text. */
  filter?: Record<string, readonly unknown[]> | null | undefined;
  /** Sent with every request. Values are secret, and show as ***. Sending that back keeps one. */
  headers?: Record<string, string> | null | undefined;
  /** Every request carries a bearer token, fetched with these client credentials. */
  oauth2?:
    | {
        tokenUrl: string;
        clientId: string;
        /** Shows as ***. Sending that back keeps it. */
        clientSecret: string;
        scope?: string | undefined;
      }
    | null
    | undefined;
  tls?:
    | {
        /** The client certificate for mTLS, followed by its intermediates. */
        certificate?: string | undefined;
        /** The certificate's private key. Shows as ***. Sending that back keeps it. */
        key?: string | undefined;
        /** The authority of the receiver's certificate, trusted in place of the public ones. */
        ca?: string | undefined;
      }
    | null
    | undefined;
  /** The most requests in any one second, over all servers. */
  rateLimit?: number | null | undefined;
  /** Deliveries are queued and wait, using no attempts. */
  paused?: boolean | null | undefined;
  /** A payment's event leaves only after the one before it has succeeded or ended. */
  ordered?: boolean | null | undefined;
  id?: string | undefined;
  /** In a built-in dialect, 8 or more ASCII characters without spaces. In the gateway's own, any text. */
  secret?: string | undefined;
  status?: 'ACTIVE' | 'INACTIVE' | undefined;
  createdAt?: string | Date | undefined;
};

export type EndpointList = {
  data: Endpoint[];
  /** Only when the endpoints did not fit in one page. */
  nextCursor?: string;
  access: {
    canManage: boolean;
  };
  httpsOnly: boolean;
};

export type EndpointPreview = {
  /** Its failing deliveries that go to the new URL at once. */
  requeued: number;
  /** Its queued deliveries that move to other endpoints. */
  moved: number;
  /** Its queued deliveries that end with no successor. */
  cancelled: number;
  /** Other endpoints' failing deliveries that move to it. */
  adopted: number;
  /** The queue is longer than one commit takes, so the counts are of its start. */
  more: boolean;
  /** Another secret would sign payments' own `webhook_url`s. */
  changesWebhookUrlSecret: boolean;
};

export type EndpointUpdate = {
  url?: string | undefined;
  events?: readonly string[] | undefined;
  description?: string | null | undefined;
  /** Which events it takes. Never changes to or from `test`. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only events whose payment has one of these values at each path, compared as text. */
  filter?: Record<string, readonly unknown[]> | null | undefined;
  /** Sent with every request. Values are secret, and show as ***. Sending that back keeps one. */
  headers?: Record<string, string> | null | undefined;
  /** Every request carries a bearer token, fetched with these client credentials. */
  oauth2?:
    | {
        tokenUrl: string;
        clientId: string;
        /** Shows as ***. Sending that back keeps it. */
        clientSecret: string;
        scope?: string | undefined;
      }
    | null
    | undefined;
  tls?:
    | {
        /** The client certificate for mTLS, followed by its intermediates. */
        certificate?: string | undefined;
        /** The certificate's private key. Shows as ***. Sending that back keeps it. */
        key?: string | undefined;
        /** The authority of the receiver's certificate, trusted in place of the public ones. */
        ca?: string | undefined;
      }
    | null
    | undefined;
  /** The most requests in any one second, over all servers. */
  rateLimit?: number | null | undefined;
  /** Deliveries are queued and wait, using no attempts. */
  paused?: boolean | null | undefined;
  /** A payment's event leaves only after the one before it has succeeded or ended. */
  ordered?: boolean | null | undefined;
  status?: 'ACTIVE' | 'INACTIVE' | undefined;
  /** False leaves other endpoints' FAILED deliveries where they are. */
  adoptFailing?: boolean | undefined;
};

export type Erasure = {
  /** Required, unless `allTenants` is true. */
  tenant?: string | undefined;
  /** Erase the `document` from every tenant. */
  allTenants?: boolean | undefined;
  /** A CPF or CNPJ, with or without punctuation. */
  document?: string | undefined;
  resourceIds?: readonly string[] | undefined;
  /** Only count. */
  dryRun?: boolean | undefined;
};

export type ErasureResult = {
  resources: number;
  events: number;
  pix: number;
  callbacks: number;
  /** Always 0: queued deliveries go out scrubbed. */
  cancelledDeliveries: number;
  dryRun: boolean;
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

export type ExportItem = {
  /** An `answer` is a receiver's, which may echo an event. */
  kind: 'charge' | 'payout' | 'med_case' | 'event' | 'answer' | 'pix' | 'callback';
  tenant: string | null;
  id: string;
  content: Record<string, unknown>;
};

export type ExportPage = {
  data: ExportItem[];
  /** Null on the last page. */
  nextCursor: string | null;
};

export type ExportRequest = {
  /** A CPF or CNPJ, with or without punctuation. */
  document: string;
  tenant?: string | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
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

export type GetDeliveryQuery = {
  /** A `nextLogsBefore`, for older logs. */
  logsBefore?: number | undefined;
};

export type GetOperatorOverviewQuery = {
  /** Whose deliveries `stats`, `oldestDueAt` and `backlog` count. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** Failing endpoints and `webhook_url`s are paged as one list, with most failures first. */
  offset?: number | undefined;
};

export type GetOverviewQuery = {
  /** The hour that is running counts as one. */
  hours?: number | undefined;
  /** Whose attempts and deliveries to count. Without it: live attempts, and all deliveries in `stats`. A test key counts only tests. */
  mode?: 'all' | 'live' | 'test' | undefined;
};

export type GetReconciliationQuery = {
  /** Paid at this time or later. */
  since?: string | Date | undefined;
  /** Paid at this time or earlier. */
  until?: string | Date | undefined;
};

export type GetStatsQuery = {
  /** Only those of live events, or of test events. Both by default. */
  mode?: 'all' | 'live' | 'test' | undefined;
};

export type GetTimelineQuery = {
  q: string;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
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

export type ListAllAuditEntriesQuery = {
  tenant?: string | undefined;
  action?:
    | 'endpoint.created'
    | 'endpoint.updated'
    | 'endpoint.deleted'
    | 'endpoint.recovery_started'
    | 'secret.rotated'
    | 'delivery.replayed'
    | 'deliveries.replayed'
    | 'replay.started'
    | 'replay.stopped'
    | 'tenant.created'
    | 'tenant.updated'
    | 'key.created'
    | 'key.revoked'
    | 'portal_link.created'
    | 'portal_links.ended'
    | 'staff_key.created'
    | 'staff_key.revoked'
    | 'personal_data.erased'
    | 'personal_data.exported'
    | 'provider.created'
    | 'provider.updated'
    | 'provider.url_rotated'
    | 'provider.revoked'
    | 'callback.retried'
    | 'callback.dismissed'
    | 'pix.accepted'
    | 'pix.dismissed'
    | 'pix.reopened'
    | undefined;
  /** An actor's `id`, `name` or `onBehalfOf`. */
  actor?: string | undefined;
  /** At or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** At or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListAllDeliveriesQuery = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  /** Only those of live events, or of test events. Both by default. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only those that ran out of attempts, and have not moved since. */
  endedBy?: 'exhaustion' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case, or a passed-on `data.id`. */
  resourceId?: string | undefined;
  /** The `external_id` of a charge, a payout or passed-on data. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** `loose` lets `q` find `order-10442` by `10442`, and a CPF or CNPJ. It is the default of listings, and `exact` that of replays. */
  match?: 'exact' | 'loose' | undefined;
  /** Created at or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** Created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** Up to 10,000 by default. */
  offset?: number | undefined;
  tenant?: string | undefined;
  /** The host of its endpoint or `webhook_url`. Without a port, any port. */
  host?: string | undefined;
};

export type ListAuditEntriesQuery = {
  action?:
    | 'endpoint.created'
    | 'endpoint.updated'
    | 'endpoint.deleted'
    | 'endpoint.recovery_started'
    | 'secret.rotated'
    | 'delivery.replayed'
    | 'deliveries.replayed'
    | 'replay.started'
    | 'replay.stopped'
    | 'tenant.created'
    | 'tenant.updated'
    | 'key.created'
    | 'key.revoked'
    | 'portal_link.created'
    | 'portal_links.ended'
    | 'staff_key.created'
    | 'staff_key.revoked'
    | 'personal_data.erased'
    | 'personal_data.exported'
    | 'provider.created'
    | 'provider.updated'
    | 'provider.url_rotated'
    | 'provider.revoked'
    | 'callback.retried'
    | 'callback.dismissed'
    | 'pix.accepted'
    | 'pix.dismissed'
    | 'pix.reopened'
    | undefined;
  /** An actor's `id`, `name` or `onBehalfOf`. */
  actor?: string | undefined;
  /** At or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** At or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListCallbacksQuery = {
  status?: 'unread' | 'applied' | 'forwarded' | 'dismissed' | undefined;
  provider?: string | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListDeliveriesQuery = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  /** Only those of live events, or of test events. Both by default. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only those that ran out of attempts, and have not moved since. */
  endedBy?: 'exhaustion' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case, or a passed-on `data.id`. */
  resourceId?: string | undefined;
  /** The `external_id` of a charge, a payout or passed-on data. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** `loose` lets `q` find `order-10442` by `10442`, and a CPF or CNPJ. It is the default of listings, and `exact` that of replays. */
  match?: 'exact' | 'loose' | undefined;
  /** Created at or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** Created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** Up to 10,000 by default. */
  offset?: number | undefined;
};

export type ListEndpointsQuery = {
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListEventsQuery = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  /** Only those of live events, or of test events. Both by default. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only those that ran out of attempts, and have not moved since. */
  endedBy?: 'exhaustion' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case, or a passed-on `data.id`. */
  resourceId?: string | undefined;
  /** The `external_id` of a charge, a payout or passed-on data. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** `loose` lets `q` find `order-10442` by `10442`, and a CPF or CNPJ. It is the default of listings, and `exact` that of replays. */
  match?: 'exact' | 'loose' | undefined;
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
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListPixQuery = {
  status?: 'applied' | 'unmatched' | 'held' | 'invalid' | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type ListTenantsQuery = {
  /** Part of an id or a name, whatever its case and accents. */
  q?: string | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type Me = {
  name: string;
  role: 'owner' | 'publisher' | 'backend' | 'support' | 'finance' | 'metrics';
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
  status: 'pending' | 'processing' | 'partially_completed' | 'paid' | 'failed' | 'cancelled' | 'returned';
  failure_code?: string;
  failure_message?: string;
};

export type Ok = {
  status: string;
};

export type OperatorDelivery = {
  tenant: string;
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
    | 'TLS_CLIENT_CERTIFICATE'
    | 'FIREWALL_CHALLENGE'
    | 'OAUTH2_FAILURE'
    | 'PROXY_FAILURE'
    | 'SENDER_FAULT'
    | null;
  nextRetryAt: string | null;
  deliveredAt: string | null;
  exhausted: boolean;
  cancelReason: 'ENDPOINT_REPLACED' | 'ENDPOINT_INACTIVE' | 'ENDPOINT_DELETED' | 'DATA_ERASED' | null;
  supersededById: string | null;
  createdAt: string;
  payload: Record<string, unknown>;
};

export type OperatorDeliveryPage = {
  data: OperatorDelivery[];
  limit: number;
  offset: number;
  hasMore: boolean;
  /** Where the next page starts. A page of large items ends early. */
  nextOffset: number | null;
  /** The filters that were invalid, and so ignored. */
  warnings?: string[];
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
  failingEndpoints: {
    tenant: string;
    tenantName: string;
    endpointId: string;
    /** Of a `webhook_url`, only its origin. */
    url: string;
    failingSince: string;
    failures: number;
    awaitingRetry: number;
    /** Its newest delivery that failed, if that is among its last 200. */
    deliveryId: string | null;
    lastStatusCode: number | null;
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
      | 'TLS_CLIENT_CERTIFICATE'
      | 'FIREWALL_CHALLENGE'
      | 'OAUTH2_FAILURE'
      | 'PROXY_FAILURE'
      | 'SENDER_FAULT'
      | null;
  }[];
  failingWebhookUrls: {
    tenant: string;
    tenantName: string;
    /** Of a `webhook_url`, only its origin. */
    url: string;
    failingSince: string;
    failures: number;
    awaitingRetry: number;
    /** Its newest delivery that failed, if that is among its last 200. */
    deliveryId: string | null;
    lastStatusCode: number | null;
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
      | 'TLS_CLIENT_CERTIFICATE'
      | 'FIREWALL_CHALLENGE'
      | 'OAUTH2_FAILURE'
      | 'PROXY_FAILURE'
      | 'SENDER_FAULT'
      | null;
  }[];
  /** Of both kinds, on all pages. */
  failingCount: number;
};

export type OperatorReplayCreate = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  /** Only those of live events, or of test events. Both by default. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only those that ran out of attempts, and have not moved since. */
  endedBy?: 'exhaustion' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case, or a passed-on `data.id`. */
  resourceId?: string | undefined;
  /** The `external_id` of a charge, a payout or passed-on data. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** `loose` lets `q` find `order-10442` by `10442`, and a CPF or CNPJ. It is the default of listings, and `exact` that of replays. */
  match?: 'exact' | 'loose' | undefined;
  /** Created at or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** Created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  tenant?: string | undefined;
  /** The host of its endpoint or `webhook_url`. Without a port, any port. */
  host?: string | undefined;
  /** Only counts what matches, and answers 200. */
  dryRun?: boolean | undefined;
  /** A repeat with it gives the same job. */
  idempotencyKey?: string | undefined;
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
  /** The 10 endpoints or `webhook_url` origins with most failures in a row. */
  failing: {
    endpointId: string | null;
    /** Of a `webhook_url`, only its origin. */
    url: string;
    failingSince: string;
    failures: number;
    awaitingRetry: number;
    /** Its newest delivery that failed, if that is among its last 200. */
    deliveryId: string | null;
    lastStatusCode: number | null;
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
      | 'TLS_CLIENT_CERTIFICATE'
      | 'FIREWALL_CHALLENGE'
      | 'OAUTH2_FAILURE'
      | 'PROXY_FAILURE'
      | 'SENDER_FAULT'
      | null;
  }[];
  failingCount: number;
};

export type Payout = {
  id: string;
  object: 'payout';
  /** Whole cents. */
  amount: number;
  currency: string;
  status: 'pending' | 'processing' | 'partially_completed' | 'paid' | 'failed' | 'cancelled' | 'returned';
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
  /** The id of the provider that handles it. */
  provider_id?: string | undefined;
  /** The id by which the provider's callbacks name it. */
  provider_reference?: string | undefined;
};

export type Pix = {
  /** Works wherever a route takes an `endToEndId`, which an invalid item may lack. */
  id: string;
  /** The provider's own id for the payment, if it gives none. */
  endToEndId: string | null;
  txid: string | null;
  /** Whole cents. */
  amount: number | null;
  /** Whole cents. */
  remaining: number | null;
  /** `componentesValor`, in cents. */
  components: {
    /** Whole cents. */
    original?: number;
    /** Whole cents. */
    saque?: number;
    /** Whole cents. */
    troco?: number;
    /** Whole cents. */
    multa?: number;
    /** Whole cents. */
    juros?: number;
    /** Whole cents. */
    abatimento?: number;
    /** Whole cents. */
    desconto?: number;
  } | null;
  status: 'applied' | 'unmatched' | 'held' | 'invalid';
  /** Held: wrong_amount, wrong_payer, wrong_receiver, provider_revoked, charge_refunded, paid_by_another_pix, taken_by_med, dismissed. Any status: pays_two_charges, med_without_case, rules_changed. Invalid: what could not be read. */
  reason: string | null;
  /** It waits for a decision at the desk. */
  open: boolean;
  provider: string;
  tenant: string | null;
  chargeId: string | null;
  payerDocument: string | null;
  payerName: string | null;
  /** `infoPagador`. */
  message: string | null;
  receiverKey: string | null;
  /** Those from callbacks. Reported ones count in `remaining` too. */
  refunds: {
    id: string;
    rtrId: string | null;
    /** Whole cents. */
    amount: number;
    status: string;
  }[];
  /** The desk's last decision. */
  resolution: {
    action: 'accept' | 'dismiss' | 'reopen';
    note: string;
    /** The name of the key. */
    by: string;
    at: string;
  } | null;
  /** The item as it came, for an invalid one. */
  raw: string | null;
  /** The provider's time, or else `receivedAt`. */
  paidAt: string;
  receivedAt: string;
};

export type PixAcceptance = {
  tenant?: string | undefined;
  /** By default, the charge that the Pix is linked to. */
  chargeId?: string | undefined;
  /** Kept for good, so leave a person's name or document out. */
  note: string;
};

/** For the kind `pix`. Any other kind takes its provider's own format. */
export type PixCallback = {
  /** A list of the Pix API's `Pix` objects, or one of them. */
  pix?: unknown;
};

export type PixNote = {
  /** Kept for good, so leave a person's name or document out. */
  note: string;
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
  /** Always false from the roles `support` and `finance`. */
  canManage?: boolean | undefined;
  /** Whom it is for. The audit trail shows it as the actor's `onBehalfOf`. */
  label?: string | undefined;
  expiresInSeconds?: number | undefined;
};

export type Provider = {
  id: string;
  name: string;
  kind: 'pix' | 'woovi' | 'asaas' | 'pagarme' | 'pagbank' | 'starkbank' | 'starkinfra' | 'celcoin';
  pixKeys: string[];
  hasSecret: boolean;
  createdAt: string;
  /** Of its last authentic callback, to within a second. */
  lastCallbackAt: string | null;
  rejectedCallbacks: number;
};

export type ProviderCreate = {
  name: string;
  /** The format of its callbacks. `pix` by default. */
  kind?: 'pix' | 'woovi' | 'asaas' | 'pagarme' | 'pagbank' | 'starkbank' | 'starkinfra' | 'celcoin' | undefined;
  /** By `kind`: the provider's public key as PEM, its token, or `user:password`. A list during a rotation, and null for none. */
  secret?: string | readonly string[] | null | undefined;
  /** If it lists any, a Pix to another key is held. */
  pixKeys?: readonly string[] | undefined;
};

export type ProviderList = {
  data: Provider[];
};

export type ProviderUpdate = {
  name?: string | undefined;
  /** The format of its callbacks. `pix` by default. */
  kind?: 'pix' | 'woovi' | 'asaas' | 'pagarme' | 'pagbank' | 'starkbank' | 'starkinfra' | 'celcoin' | undefined;
  /** By `kind`: the provider's public key as PEM, its token, or `user:password`. A list during a rotation, and null for none. */
  secret?: string | readonly string[] | null | undefined;
  /** If it lists any, a Pix to another key is held. */
  pixKeys?: readonly string[] | undefined;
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
  /** `text` gives each payload as a string with the very bytes that are sent. */
  payload?: 'json' | 'text' | undefined;
};

/** `received` always equals the other four. */
export type Reconciliation = {
  /** Whole cents. */
  received: number;
  /** Whole cents. */
  applied: number;
  /** Whole cents. */
  returned: number;
  /** Whole cents. */
  open: number;
  /** Whole cents. */
  dismissed: number;
  rows: {
    provider: string;
    tenant: string | null;
    /** Whole cents. */
    received: number;
    /** Whole cents. */
    applied: number;
    /** Whole cents. */
    returned: number;
    /** Whole cents. */
    open: number;
    /** Whole cents. */
    dismissed: number;
  }[];
};

export type Recovery = {
  /** Events created at or after. A bare date, or a time without an offset, is UTC. */
  since: string | Date;
  /** Events created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** Only counts what matches, and answers 200. */
  dryRun?: boolean | undefined;
  /** A repeat with it gives the same job. */
  idempotencyKey?: string | undefined;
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

export type ReplayCreate = {
  status?: 'PENDING' | 'PROCESSING' | 'DELIVERED' | 'FAILED' | 'CANCELLED' | undefined;
  /** Only those of live events, or of test events. Both by default. */
  mode?: 'all' | 'live' | 'test' | undefined;
  /** Only those that ran out of attempts, and have not moved since. */
  endedBy?: 'exhaustion' | undefined;
  eventType?: string | undefined;
  /** The endpoint's id. */
  endpointId?: string | undefined;
  /** The event's id. */
  eventId?: string | undefined;
  /** The id of a charge, payout or MED case, or a passed-on `data.id`. */
  resourceId?: string | undefined;
  /** The `external_id` of a charge, a payout or passed-on data. */
  externalId?: string | undefined;
  /** Any of the last three, a delivery id, a `txid`, an `end_to_end_id` or a top-level `metadata` value. */
  q?: string | undefined;
  /** `loose` lets `q` find `order-10442` by `10442`, and a CPF or CNPJ. It is the default of listings, and `exact` that of replays. */
  match?: 'exact' | 'loose' | undefined;
  /** Created at or after. A bare date, or a time without an offset, is UTC. */
  since?: string | Date | undefined;
  /** Created at or before. A bare date, or a time without an offset, is UTC. */
  until?: string | Date | undefined;
  /** Only counts what matches, and answers 200. */
  dryRun?: boolean | undefined;
  /** A repeat with it gives the same job. */
  idempotencyKey?: string | undefined;
};

export type ReplayDryRun = {
  id: null;
  status: 'running' | 'done' | 'stopped';
  /** How many matched at its start. */
  total: number;
  /** How many it has queued. */
  replayed: number;
  skipped: number;
};

export type ReplayJob = {
  id: string;
  kind: 'replay' | 'recover';
  /** Null when it spans all tenants. */
  tenant: string | null;
  status: 'running' | 'done' | 'stopped';
  /** How many matched at its start. */
  total: number;
  /** How many it has queued. */
  replayed: number;
  skipped: number;
  createdAt: string;
  finishedAt: string | null;
};

export type ReplayJobList = {
  data: ReplayJob[];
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
  /** What was accepted, although Standard Webhooks rules it out. */
  warnings?: string[];
};

export type RotatedSecret = {
  id: string;
  secret: string;
};

export type SandboxCharge = {
  /** Whole cents. */
  amount: number;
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

export type SandboxDisputeClosing = {
  outcome: 'refunded_to_merchant' | 'closed_without_refund' | 'lost';
};

export type SandboxEvent = {
  /** A name from the account's event catalog. */
  type: string;
  /** Whole cents. */
  amount?: number | undefined;
};

export type SandboxEventRun = {
  type: string;
  /** The charge or payout that was made, or the event's `data.id`. */
  resourceId: string;
  events: PublishedEvent[];
};

export type SandboxPayout = {
  /** Whole cents. */
  amount?: number | undefined;
  outcome?: 'paid' | 'failed' | 'cancelled' | 'returned' | undefined;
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

export type SandboxTimeline = {
  data: {
    /** `event` holds the passed-on events with one `data.id`. */
    kind: 'charge' | 'payout' | 'med_case' | 'event';
    id: string;
    events: {
      id: string;
      type: string;
      createdAt: string;
      deliveries: Delivery[];
      /** Some of its deliveries are on another page. */
      moreDeliveries: boolean;
      /** Why it had no delivery. */
      reason: string | null;
      reasonCode:
        | 'no_endpoint'
        | 'not_subscribed'
        | 'inactive'
        | 'filtered'
        | 'other_mode'
        | 'silent'
        | 'past_retention'
        | null;
    }[];
    /** Reports that sent nothing. */
    ignored: {
      type: string;
      code:
        | 'silent'
        | 'no_event'
        | 'not_pending'
        | 'outdated'
        | 'refunded_in_full'
        | 'pix_returned'
        | 'other_pix'
        | 'cash_or_med'
        | 'other';
      reason: string;
    }[];
  }[];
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

export type SearchPixQuery = {
  open?: 'true' | 'false' | undefined;
  provider?: string | undefined;
  tenant?: string | undefined;
  /** Paid at this time or later. */
  since?: string | Date | undefined;
  /** Paid at this time or earlier. */
  until?: string | Date | undefined;
  /** An end-to-end id, a `txid`, or a CPF or CNPJ in any punctuation. */
  q?: string | undefined;
  /** `csv` streams all that match, without pages. */
  format?: 'json' | 'csv' | undefined;
  status?: 'applied' | 'unmatched' | 'held' | 'invalid' | undefined;
  /** A larger one is lowered to the maximum. */
  limit?: number | undefined;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type SearchQuery = {
  q: string;
  /** An earlier answer's `nextCursor`. */
  cursor?: string | undefined;
};

export type SearchResult = {
  data: TimelineEntry[];
  /** Null on the last page. */
  nextCursor: string | null;
  /** Those that belong to no charge. */
  pix: Pix[];
};

export type SecretRotation = {
  /** Both secrets sign for this long. */
  graceSeconds?: number | undefined;
};

export type StaffKey = {
  id: string;
  name: string;
  role: 'owner' | 'publisher' | 'backend' | 'support' | 'finance' | 'metrics';
  last4: string;
  createdAt: string;
  expiresAt: string | null;
  /** Up to a minute behind. */
  lastUsedAt: string | null;
  revokedAt: string | null;
};

export type StaffKeyCreate = {
  /** Who or what holds it. The audit trail shows this. */
  name: string;
  role: 'owner' | 'publisher' | 'backend' | 'support' | 'finance' | 'metrics';
  expiresAt?: string | Date | undefined;
};

export type StaffKeyList = {
  data: StaffKey[];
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
  /** Deliveries wait and use no attempts. Keys and reports work. */
  deliveriesPaused: boolean;
  createdAt: string;
};

export type TenantCreate = {
  id?: string | undefined;
  name: string;
  brand?: string | undefined;
  /** In a built-in dialect, 8 or more ASCII characters without spaces. In the gateway's own, any text. */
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
  /** Deliveries wait and use no attempts. Keys and reports work. */
  deliveriesPaused?: boolean | undefined;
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
    | 'TLS_CLIENT_CERTIFICATE'
    | 'FIREWALL_CHALLENGE'
    | 'OAUTH2_FAILURE'
    | 'PROXY_FAILURE'
    | 'SENDER_FAULT'
    | null;
  responseBody: string | null;
};

export type TextFeedEvent = {
  id: string;
  type: string;
  test: boolean;
  createdAt: string;
  /** The very bytes that are sent. */
  payload: string;
};

/** The answer to `payload=text`, and to no other request. */
export type TextFeedPage = {
  data: TextFeedEvent[];
  nextCursor: string;
};

export type Timeline = {
  data: TimelineEntry[];
  /** Null on the last page. */
  nextCursor: string | null;
};

export type TimelineEntry = {
  tenant: string;
  /** `event` holds the passed-on events with one `data.id`. */
  kind: 'charge' | 'payout' | 'med_case' | 'event';
  id: string;
  test: boolean;
  /** A Charge, Payout or MedCase, or the latest passed-on `data`. */
  state: Record<string, unknown>;
  pix: Pix[];
  events: {
    id: string;
    type: string;
    createdAt: string;
    deliveries: Delivery[];
    /** Some of its deliveries are on another page. */
    moreDeliveries: boolean;
    /** Why it had no delivery. */
    reason: string | null;
    reasonCode:
      | 'no_endpoint'
      | 'not_subscribed'
      | 'inactive'
      | 'filtered'
      | 'other_mode'
      | 'silent'
      | 'past_retention'
      | null;
  }[];
  /** The newest 20 reports about it that got an error. */
  refused: {
    type: string;
    at: string;
    code: string;
    reason: string;
  }[];
  /** Reports that sent nothing. */
  ignored: {
    type: string;
    code:
      | 'silent'
      | 'no_event'
      | 'not_pending'
      | 'outdated'
      | 'refunded_in_full'
      | 'pix_returned'
      | 'other_pix'
      | 'cash_or_med'
      | 'other';
    reason: string;
  }[];
};

export type UrlRotation = {
  /** How long the old URL goes on working. */
  graceSeconds?: number | undefined;
};

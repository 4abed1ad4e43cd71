<?php

declare(strict_types=1);

namespace Arauto;

/**
 * The shapes of the API's arrays, for editors and static analysers. Amounts are whole cents, times ISO 8601.
 * A `payload` or `example` is a string when the body is no JSON object, or when the feed is asked for text.
 *
 * @phpstan-type Fields array<string, mixed>
 * @phpstan-type Time string|\DateTimeInterface
 * @phpstan-type Mode 'all'|'live'|'test'
 * @phpstan-type DeliveryStatus 'PENDING'|'PROCESSING'|'DELIVERED'|'FAILED'|'CANCELLED'
 *
 * @phpstan-type Brand array{
 *     id: string, name: string, dialect: string, color: ?string, logo: ?string, signatureHeader: string,
 *     testHeader: string, timeoutSeconds: int|float, retryDelaysSeconds: list<int|float>, moveDeliveries: bool,
 *     defaultMode: Mode, retiredEvents: array<string, string>, singleSignatureEvents: list<string>
 * }
 * @phpstan-type Account array{
 *     id: string, name: string, brand: Brand, access: array{canManage: bool, mode: 'live'|'test',
 *     expiresAt: ?string}, httpsOnly: bool, secretGraceUntil: ?string, deliveriesPaused: bool
 * }
 *
 * @phpstan-type Filter array<string, array<string|int|bool>>
 * @phpstan-type OAuth2 array{tokenUrl: string, clientId: string, clientSecret: string, scope?: string}
 * @phpstan-type Tls array{certificate?: string, key?: string, ca?: string}
 * @phpstan-type EndpointCreate array{
 *     url: string, events: array<string>, description?: ?string, mode?: Mode, adoptFailing?: bool, filter?: ?Filter,
 *     headers?: ?array<string, string>, oauth2?: ?OAuth2, tls?: ?Tls, rateLimit?: ?int, paused?: ?bool, ordered?: ?bool
 * }
 * @phpstan-type EndpointUpdate array{
 *     url?: string, events?: array<string>, description?: ?string, mode?: Mode, status?: 'ACTIVE'|'INACTIVE',
 *     adoptFailing?: bool, filter?: ?Filter,
 *     headers?: ?array<string, string>, oauth2?: ?OAuth2, tls?: ?Tls, rateLimit?: ?int, paused?: ?bool, ordered?: ?bool
 * }
 * @phpstan-type Endpoint array{
 *     id: string, url: string, events: list<string>, status: 'ACTIVE'|'INACTIVE', description: ?string, mode: Mode,
 *     filter: ?array<string, list<string>>, headers: ?array<string, string>, oauth2: ?OAuth2, tls: ?Tls,
 *     rateLimit: ?int, paused: bool, ordered: bool, secretGraceUntil: ?string, warnings?: list<string>,
 *     settling: bool, createdAt: string, updatedAt: string
 * }
 * @phpstan-type CreatedEndpoint array{
 *     id: string, url: string, events: list<string>, status: 'ACTIVE'|'INACTIVE', description: ?string, mode: Mode,
 *     filter: ?array<string, list<string>>, headers: ?array<string, string>, oauth2: ?OAuth2, tls: ?Tls,
 *     rateLimit: ?int, paused: bool, ordered: bool, secretGraceUntil: ?string, warnings?: list<string>,
 *     settling: bool, createdAt: string, updatedAt: string, secret: string
 * }
 * @phpstan-type EndpointList array{data: list<Endpoint>, access: array{canManage: bool}, httpsOnly: bool}
 * @phpstan-type EndpointPreview array{
 *     requeued: int, moved: int, cancelled: int, adopted: int, more: bool, changesWebhookUrlSecret: bool
 * }
 * @phpstan-type RotatedSecret array{id: string, secret: string}
 * @phpstan-type TestResult array{
 *     success: bool, statusCode: ?int, duration: int, error: ?string, errorCode: ?string, responseBody: ?string
 * }
 * @phpstan-type CheckResult array{
 *     passed: bool, checks: list<array{code: string, scheme: string, name: string, passed: bool, advice: ?string,
 *     statusCode: ?int, errorCode: ?string, inconclusive: bool}>
 * }
 * @phpstan-type CatalogEntry array{name: string, description: string, example: Fields}
 *
 * @phpstan-type DeliveryQuery array{
 *     status?: string, mode?: string, eventType?: string, endpointId?: string, eventId?: string, resourceId?: string,
 *     externalId?: string, q?: string, match?: 'exact'|'loose', endedBy?: 'exhaustion', since?: Time, until?: Time,
 *     limit?: int, offset?: int
 * }
 * @phpstan-type EventQuery array{
 *     status?: string, mode?: string, eventType?: string, endpointId?: string, eventId?: string, resourceId?: string,
 *     externalId?: string, q?: string, match?: 'exact'|'loose', endedBy?: 'exhaustion', since?: Time, until?: Time,
 *     limit?: int, cursor?: string
 * }
 * @phpstan-type Delivery array{
 *     id: string, eventId: string, eventType: string, endpointId: ?string, url: string, resourceId: ?string,
 *     externalId: ?string, test: bool, status: DeliveryStatus, attempts: int, maxAttempts: int,
 *     lastStatusCode: ?int, lastError: ?string, lastErrorCode: ?string, nextRetryAt: ?string, deliveredAt: ?string,
 *     exhausted: bool, cancelReason: ?string, supersededById: ?string, createdAt: string, payload: Fields
 * }
 * @phpstan-type Attempt array{
 *     id: string, deliveryId: string, attempt: int, statusCode: ?int, error: ?string, errorCode: ?string,
 *     responseBody: ?string, duration: int, url: string, requestHeaders: array<string, string>, requestBody: string,
 *     createdAt: string
 * }
 * @phpstan-type DeliveryDetail array{
 *     id: string, eventId: string, eventType: string, endpointId: ?string, url: string, resourceId: ?string,
 *     externalId: ?string, test: bool, status: DeliveryStatus, attempts: int, maxAttempts: int,
 *     lastStatusCode: ?int, lastError: ?string, lastErrorCode: ?string, nextRetryAt: ?string, deliveredAt: ?string,
 *     exhausted: bool, cancelReason: ?string, supersededById: ?string, createdAt: string, payload: Fields,
 *     lastResponseBody: ?string, paymentMethod: ?string, logs: list<Attempt>, endpoint: array{url: string,
 *     status: string}, nextLogsBefore: ?int
 * }
 * @phpstan-type DeliveryPage array{
 *     data: list<Delivery>, limit: int, offset: int, hasMore: bool, nextOffset: ?int, warnings?: list<string>
 * }
 * @phpstan-type EventPage array{data: list<Delivery>, nextCursor: ?string, warnings?: list<string>}
 * @phpstan-type BulkReplayResult array{replayed: int, skipped: int, nextCursor: ?string}
 * @phpstan-type FeedQuery array{after?: ?string, limit?: int, wait?: ?int, payload?: 'json'|'text'}
 * @phpstan-type FeedEvent array{id: string, type: string, test: bool, createdAt: string, payload: Fields}
 * @phpstan-type FeedPage array{data: list<FeedEvent>, nextCursor: string}
 * @phpstan-type Stats array{PENDING: int, PROCESSING: int, DELIVERED: int, FAILED: int, CANCELLED: int, total: int}
 * @phpstan-type Overview array{
 *     series: list<array{at: string, delivered: int, failed: int, averageDurationMs: ?int}>,
 *     endpoints: list<array{id: string, delivered: int, failed: int, averageDurationMs: ?int, stats: Stats,
 *     failingSince: ?string}>,
 *     failing: list<array{endpointId: ?string, url: string, failingSince: string, failures: int, awaitingRetry: int,
 *     deliveryId: ?string, lastStatusCode: ?int, lastErrorCode: ?string}>, failingCount: int
 * }
 *
 * @phpstan-type ReplayStatus 'running'|'done'|'stopped'
 * @phpstan-type ReplayCreate array{
 *     status?: string, mode?: string, eventType?: string, endpointId?: string, eventId?: string, resourceId?: string,
 *     externalId?: string, q?: string, match?: 'exact'|'loose', endedBy?: 'exhaustion', since?: Time, until?: Time,
 *     dryRun?: bool, idempotencyKey?: string
 * }
 * @phpstan-type Recovery array{since: Time, until?: Time, dryRun?: bool, idempotencyKey?: string}
 * @phpstan-type ReplayJob array{
 *     id: string, kind: 'replay'|'recover', tenant: ?string, status: ReplayStatus, total: int, replayed: int,
 *     skipped: int, createdAt: string, finishedAt: ?string
 * }
 * @phpstan-type ReplayDryRun array{id: null, status: ReplayStatus, total: int, replayed: int, skipped: int}
 *
 * @phpstan-type AuditQuery array{
 *     action?: string, actor?: string, since?: Time, until?: Time, limit?: int, cursor?: string
 * }
 * @phpstan-type AuditEntry array{
 *     id: string, at: string, actor: array{kind: string, id: string, name: string, onBehalfOf?: string},
 *     action: string, tenant: ?string, target: ?string, changes: array<string, array{old: mixed, new: mixed}>
 * }
 * @phpstan-type AuditPage array{data: list<AuditEntry>, nextCursor: ?string}
 *
 * @phpstan-type Customer array{name?: string, email?: string, document?: string, phone?: string}
 * @phpstan-type Refund array{id: string, amount: int, origin: string, reason: ?string, end_to_end_id: ?string}
 * @phpstan-type Charge array{
 *     id: string, object: 'charge', amount: int, currency: string, status: string, payment_method: string,
 *     amount_refunded: int, customer?: Customer, pix?: array{txid?: string, qr_code?: string}, metadata?: Fields,
 *     external_id: ?string, utm: ?string, expires_at: ?string, expected_payer_document?: string,
 *     end_to_end_id: ?string, created_at: string, refunds: list<Refund>, amount_paid: int, revision?: int
 * }
 * @phpstan-type Payout array{
 *     id: string, object: 'payout', amount: int, currency: string, status: string, external_id: ?string,
 *     utm: ?string, failure_code: ?string, failure_message: ?string, created_at: string
 * }
 * @phpstan-type MedCase array{
 *     id: string, object: 'med_case', type: string, status: string, amount: int, currency: string,
 *     charge_id: ?string, charge_metadata: ?Fields, customer_name: ?string, reason: ?string,
 *     response_deadline: ?string, evidence_requested_at: ?string, appeal_reason: ?string, appealed_at: ?string,
 *     evidence_count: int, money_outcome: ?string, opened_at: string, closed_at: ?string, created_at: string,
 *     updated_at: string
 * }
 * @phpstan-type MedCaseQuery array{
 *     status?: string, chargeId?: string, since?: Time, until?: Time, limit?: int, cursor?: string
 * }
 * @phpstan-type MedCasePage array{data: list<MedCase>, hasMore: bool, nextCursor: ?string}
 *
 * @phpstan-type SandboxCharge array{
 *     amount: int, currency?: string, customer?: Customer, metadata?: Fields, external_id?: string, utm?: string,
 *     expires_at?: Time, expected_payer_document?: string, payment_method?: string
 * }
 * @phpstan-type SandboxPayout array{
 *     amount?: int, outcome?: 'paid'|'failed'|'cancelled'|'returned', currency?: string, external_id?: string,
 *     utm?: string, failure_code?: string
 * }
 * @phpstan-type ScenarioRun array{
 *     scenario: string, resourceId: string, events: list<array{id: string, type: string, deliveries: int}>
 * }
 * @phpstan-type SandboxEventRun array{
 *     type: string, resourceId: string, events: list<array{id: string, type: string, deliveries: int}>
 * }
 * @phpstan-type TimelineEvent array{
 *     id: string, type: string, createdAt: string, deliveries: list<Delivery>, moreDeliveries: bool,
 *     reason: ?string, reasonCode: ?string
 * }
 * @phpstan-type SandboxTimelineEntry array{
 *     kind: string, id: string, events: list<TimelineEvent>,
 *     ignored: list<array{type: string, code: string, reason: string}>
 * }
 */
interface Types
{
}

from typing import Literal, NotRequired, TypeAlias, TypedDict

from ._common import Payload

DeliveryStatus: TypeAlias = Literal["PENDING", "PROCESSING", "DELIVERED", "FAILED", "CANCELLED"]
EndpointMode: TypeAlias = Literal["all", "live", "test"]


class DeletedEndpoint(TypedDict):
    id: str
    deleted: bool
    settling: NotRequired[bool]


class OAuth2(TypedDict):
    tokenUrl: str
    clientId: str
    clientSecret: str
    scope: NotRequired[str]


class Tls(TypedDict, total=False):
    certificate: str
    key: str
    ca: str


class Endpoint(TypedDict):
    id: str
    url: str
    events: list[str]
    status: Literal["ACTIVE", "INACTIVE"]
    description: str | None
    mode: EndpointMode
    filter: dict[str, list[str]] | None
    headers: dict[str, str] | None
    oauth2: OAuth2 | None
    tls: Tls | None
    rateLimit: int | None
    paused: bool
    ordered: bool
    secretGraceUntil: str | None
    settling: bool
    warnings: NotRequired[list[str]]
    createdAt: str
    updatedAt: str


class CreatedEndpoint(Endpoint):
    secret: str


class Access(TypedDict):
    canManage: bool


class EndpointList(TypedDict):
    data: list[Endpoint]
    access: Access
    httpsOnly: bool


class EndpointPreview(TypedDict):
    requeued: int
    moved: int
    cancelled: int
    adopted: int
    more: bool
    changesWebhookUrlSecret: bool


class RotatedSecret(TypedDict):
    id: str
    secret: str


class TestResult(TypedDict):
    success: bool
    statusCode: int | None
    duration: int
    error: str | None
    errorCode: str | None
    responseBody: str | None


class Check(TypedDict):
    code: str
    scheme: Literal["timestamped", "legacy", "standard", "custom"]
    name: str
    passed: bool
    advice: str | None
    statusCode: int | None
    errorCode: str | None
    inconclusive: bool


class CheckResult(TypedDict):
    passed: bool
    checks: list[Check]


class CatalogEntry(TypedDict):
    name: str
    description: str
    example: Payload


class Brand(TypedDict):
    id: str
    name: str
    dialect: str
    color: str | None
    logo: str | None
    signatureHeader: str
    testHeader: str
    singleSignatureEvents: list[str]
    timeoutSeconds: float
    retryDelaysSeconds: list[float]
    moveDeliveries: bool
    defaultMode: Literal["all", "live"]
    retiredEvents: dict[str, str]


class AccountAccess(Access):
    mode: Literal["live", "test"]
    expiresAt: str | None


class Account(TypedDict):
    id: str
    name: str
    brand: Brand
    deliveriesPaused: bool
    secretGraceUntil: str | None
    access: AccountAccess
    httpsOnly: bool


class Delivery(TypedDict):
    id: str
    eventId: str
    eventType: str
    endpointId: str | None
    url: str
    resourceId: str | None
    externalId: str | None
    test: bool
    status: DeliveryStatus
    attempts: int
    maxAttempts: int
    lastStatusCode: int | None
    lastError: str | None
    lastErrorCode: str | None
    nextRetryAt: str | None
    deliveredAt: str | None
    exhausted: bool
    cancelReason: str | None
    supersededById: str | None
    createdAt: str
    payload: Payload


class Attempt(TypedDict):
    id: str
    deliveryId: str
    attempt: int
    statusCode: int | None
    error: str | None
    errorCode: str | None
    responseBody: str | None
    duration: int
    url: str
    requestHeaders: dict[str, str]
    requestBody: str
    createdAt: str


class DeliveryEndpoint(TypedDict):
    url: str
    status: Literal["ACTIVE", "INACTIVE", "DELETED"]


class DeliveryDetail(Delivery):
    lastResponseBody: str | None
    paymentMethod: str | None
    logs: list[Attempt]
    nextLogsBefore: int | None
    endpoint: DeliveryEndpoint


class DeliveryPage(TypedDict):
    data: list[Delivery]
    limit: int
    offset: int
    hasMore: bool
    nextOffset: int | None
    warnings: NotRequired[list[str]]


class EventPage(TypedDict):
    data: list[Delivery]
    nextCursor: str | None
    warnings: NotRequired[list[str]]


class BulkReplayResult(TypedDict):
    replayed: int
    skipped: int
    nextCursor: str | None


class FeedEvent(TypedDict):
    id: str
    type: str
    test: bool
    createdAt: str
    payload: Payload


class FeedPage(TypedDict):
    data: list[FeedEvent]
    nextCursor: str


class Stats(TypedDict):
    PENDING: int
    PROCESSING: int
    DELIVERED: int
    FAILED: int
    CANCELLED: int
    total: int


class Activity(TypedDict):
    delivered: int
    failed: int
    averageDurationMs: int | None


class HourlyActivity(Activity):
    at: str


class EndpointActivity(Activity):
    id: str
    stats: Stats
    failingSince: str | None


class FailingTarget(TypedDict):
    endpointId: str | None
    url: str
    failingSince: str
    failures: int
    awaitingRetry: int
    deliveryId: str | None
    lastStatusCode: int | None
    lastErrorCode: str | None


class Overview(TypedDict):
    series: list[HourlyActivity]
    endpoints: list[EndpointActivity]
    failing: list[FailingTarget]
    failingCount: int

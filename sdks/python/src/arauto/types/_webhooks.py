from typing import Literal, NotRequired, TypeAlias, TypedDict

from ._common import JsonObject

DeliveryStatus: TypeAlias = Literal["PENDING", "PROCESSING", "DELIVERED", "FAILED", "CANCELLED"]
EndpointMode: TypeAlias = Literal["all", "live", "test"]


class DeletedEndpoint(TypedDict):
    id: str
    deleted: bool
    settling: NotRequired[bool]


class Endpoint(TypedDict):
    id: str
    url: str
    events: list[str]
    status: Literal["ACTIVE", "INACTIVE"]
    description: str | None
    mode: EndpointMode
    settling: bool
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
    scheme: Literal["timestamped", "legacy", "standard"]
    name: str
    passed: bool
    advice: str | None


class CheckResult(TypedDict):
    passed: bool
    checks: list[Check]


class CatalogEntry(TypedDict):
    name: str
    description: str
    example: JsonObject


class Brand(TypedDict):
    id: str
    name: str
    dialect: str
    color: str | None
    logo: str | None
    signatureHeader: str
    testHeader: str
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
    payload: JsonObject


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
    endpoint: DeliveryEndpoint


class DeliveryPage(TypedDict):
    data: list[Delivery]
    limit: int
    offset: int
    hasMore: bool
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
    payload: JsonObject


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


class Overview(TypedDict):
    series: list[HourlyActivity]
    endpoints: list[EndpointActivity]

from typing import Literal, NotRequired, TypeAlias, TypedDict

from ._common import JsonObject

MoneyOutcome: TypeAlias = Literal["refunded_to_merchant", "closed_without_refund", "lost"]


class Customer(TypedDict, total=False):
    name: str
    email: str
    document: str
    phone: str


class PixDetails(TypedDict, total=False):
    txid: str
    qr_code: str


class Refund(TypedDict):
    id: str
    amount: int
    origin: Literal["MERCHANT", "AUTOMATIC_PAYER_RESTRICTION"]
    reason: str | None
    end_to_end_id: str | None


class Charge(TypedDict):
    id: str
    object: Literal["charge"]
    amount: int
    currency: str
    status: Literal["pending", "paid", "failed", "cancelled", "expired", "refunded", "disputed"]
    payment_method: str
    amount_paid: int
    amount_refunded: int
    customer: NotRequired[Customer]
    pix: NotRequired[PixDetails]
    metadata: NotRequired[JsonObject]
    external_id: str | None
    utm: str | None
    expires_at: str | None
    expected_payer_document: NotRequired[str]
    end_to_end_id: str | None
    created_at: str
    revision: NotRequired[int]
    refunds: list[Refund]


class Payout(TypedDict):
    id: str
    object: Literal["payout"]
    amount: int
    currency: str
    status: Literal["pending", "processing", "partially_completed", "paid", "failed", "cancelled", "returned"]
    external_id: str | None
    utm: str | None
    failure_code: str | None
    failure_message: str | None
    created_at: str


class MedCase(TypedDict):
    id: str
    object: Literal["med_case"]
    type: str
    status: str
    amount: int
    currency: str
    charge_id: str | None
    charge_metadata: JsonObject | None
    customer_name: str | None
    reason: str | None
    response_deadline: str | None
    evidence_requested_at: str | None
    appeal_reason: str | None
    appealed_at: str | None
    evidence_count: int
    money_outcome: MoneyOutcome | None
    opened_at: str
    closed_at: str | None
    created_at: str
    updated_at: str


class MedCasePage(TypedDict):
    data: list[MedCase]
    hasMore: bool
    nextCursor: str | None


class Scenario(TypedDict):
    name: str
    description: str


class ScenarioList(TypedDict):
    data: list[Scenario]


class PublishedEvent(TypedDict):
    id: str
    type: str
    deliveries: int


class ScenarioRun(TypedDict):
    scenario: str
    resourceId: str
    events: list[PublishedEvent]


class SandboxEventRun(TypedDict):
    type: str
    resourceId: str
    events: list[PublishedEvent]

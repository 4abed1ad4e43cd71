from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

from ._webhooks import Delivery


class ReplayProgress(TypedDict):
    status: Literal["running", "done", "stopped"]
    total: int
    replayed: int
    skipped: int


class ReplayJob(ReplayProgress):
    id: str
    kind: Literal["replay", "recover"]
    tenant: str | None
    createdAt: str
    finishedAt: str | None


class ReplayDryRun(ReplayProgress):
    id: None


ReplayStart: TypeAlias = ReplayJob | ReplayDryRun


class ReplayJobList(TypedDict):
    data: list[ReplayJob]


class AuditActor(TypedDict):
    kind: Literal["admin", "staff", "key", "portal", "system"]
    id: str
    name: str
    onBehalfOf: NotRequired[str]


class AuditChange(TypedDict):
    old: Any
    new: Any


class AuditEntry(TypedDict):
    id: str
    at: str
    actor: AuditActor
    action: str
    tenant: str | None
    target: str | None
    changes: dict[str, AuditChange]


class AuditPage(TypedDict):
    data: list[AuditEntry]
    nextCursor: str | None


class TimelineEvent(TypedDict):
    id: str
    type: str
    createdAt: str
    deliveries: list[Delivery]
    moreDeliveries: bool
    reason: str | None
    reasonCode: str | None


class IgnoredReport(TypedDict):
    type: str
    code: str
    reason: str


class TimelineEntry(TypedDict):
    kind: Literal["charge", "payout", "med_case", "event"]
    id: str
    events: list[TimelineEvent]
    ignored: list[IgnoredReport]


class SandboxTimeline(TypedDict):
    data: list[TimelineEntry]

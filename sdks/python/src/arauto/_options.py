"""Keyword arguments that several calls share, and their names on the wire."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal, TypedDict

from ._errors import ArautoConfigurationError
from .types import DeliveryStatus, EndpointMode, OAuth2, Tls


class ReplayFilters(TypedDict, total=False):
    status: DeliveryStatus | None
    mode: EndpointMode | None
    ended_by: Literal["exhaustion"] | None
    event_type: str | None
    endpoint_id: str | None
    event_id: str | None
    resource_id: str | None
    external_id: str | None
    q: str | None
    match: Literal["exact", "loose"] | None
    since: date | str | None
    until: date | str | None


class DeliveryFilters(ReplayFilters, total=False):
    limit: int | None


class AuditFilters(TypedDict, total=False):
    action: str | None
    actor: str | None
    since: date | str | None
    until: date | str | None
    limit: int | None


class MedCaseFilters(TypedDict, total=False):
    status: str | None
    charge_id: str | None
    since: date | str | None
    until: date | str | None
    limit: int | None


class EndpointOptions(TypedDict, total=False):
    description: str | None
    filter: Mapping[str, Sequence[str | int | bool]] | None
    headers: Mapping[str, str] | None
    oauth2: OAuth2 | None
    tls: Tls | None
    rate_limit: int | None
    paused: bool | None
    ordered: bool | None


class NewEndpointOptions(EndpointOptions, total=False):
    mode: EndpointMode | None
    adopt_failing: bool | None


class EndpointChanges(EndpointOptions, total=False):
    url: str
    events: Sequence[str]
    status: Literal["ACTIVE", "INACTIVE"]
    mode: EndpointMode
    adopt_failing: bool


def wire_names(given: Mapping[str, object], known: type) -> dict[str, object]:
    """`given` with camelCase names. The API would ignore a misspelt filter, and then list or replay everything."""
    for name in given:
        if name not in known.__annotations__:
            raise ArautoConfigurationError(f"Unknown argument {name!r}. Use {', '.join(known.__annotations__)}.")
    return {re.sub(r"_(.)", lambda match: match[1].upper(), name): value for name, value in given.items()}

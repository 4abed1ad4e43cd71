"""Keyword arguments that several calls share, and their names on the wire."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Literal, TypedDict

from ._errors import ArautoConfigurationError
from .types import DeliveryStatus, EndpointMode


class DeliveryFilters(TypedDict, total=False):
    status: DeliveryStatus | None
    event_type: str | None
    endpoint_id: str | None
    event_id: str | None
    resource_id: str | None
    external_id: str | None
    q: str | None
    since: date | str | None
    until: date | str | None
    limit: int | None


class MedCaseFilters(TypedDict, total=False):
    status: str | None
    charge_id: str | None
    since: date | str | None
    until: date | str | None
    limit: int | None


class EndpointChanges(TypedDict, total=False):
    url: str
    events: Sequence[str]
    status: Literal["ACTIVE", "INACTIVE"]
    description: str | None
    mode: EndpointMode
    adopt_failing: bool


def wire_names(given: Mapping[str, object], known: type) -> dict[str, object]:
    """`given` with camelCase names. The API would ignore a misspelt filter, and then list or replay everything."""
    for name in given:
        if name not in known.__annotations__:
            raise ArautoConfigurationError(f"Unknown argument {name!r}. Use {', '.join(known.__annotations__)}.")
    return {re.sub(r"_(.)", lambda match: match[1].upper(), name): value for name, value in given.items()}

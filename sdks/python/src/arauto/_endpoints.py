from collections.abc import Sequence
from typing import Unpack, cast

from ._options import EndpointChanges, wire_names
from ._transport import Transport, segment, without_none
from .types import (
    CheckResult,
    CreatedEndpoint,
    DeletedEndpoint,
    Endpoint,
    EndpointList,
    EndpointMode,
    RotatedSecret,
    TestResult,
)

# The server answers these only after the receiver has, or has timed out.
_TEST_SECONDS = 10
_CHECK_SECONDS = 120


class Endpoints:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def create(
        self,
        *,
        url: str,
        events: Sequence[str],
        description: str | None = None,
        mode: EndpointMode | None = None,
        adopt_failing: bool | None = None,
    ) -> CreatedEndpoint:
        """Register an endpoint. Its `secret` is shown only in this answer."""
        body = without_none(
            url=url, events=_event_names(events), description=description, mode=mode, adoptFailing=adopt_failing
        )
        return cast(CreatedEndpoint, self._transport.send("POST", "/webhooks/endpoints", body))

    def list(self) -> EndpointList:
        return cast(EndpointList, self._transport.get("/webhooks/endpoints"))

    def get(self, endpoint_id: str) -> Endpoint:
        return cast(Endpoint, self._transport.get(_path(endpoint_id)))

    def update(self, endpoint_id: str, **changes: Unpack[EndpointChanges]) -> Endpoint:
        """Change only what is given. `description=None` clears the description."""
        if "events" in changes:
            changes["events"] = _event_names(changes["events"])
        return cast(Endpoint, self._transport.send("PATCH", _path(endpoint_id), wire_names(changes, EndpointChanges)))

    def delete(self, endpoint_id: str) -> DeletedEndpoint:
        return cast(DeletedEndpoint, self._transport.send("DELETE", _path(endpoint_id)))

    def rotate_secret(self, endpoint_id: str, *, grace_seconds: int | None = None) -> RotatedSecret:
        """Replace the secret at once, or let both sign for `grace_seconds`."""
        body = without_none(graceSeconds=grace_seconds)
        return cast(RotatedSecret, self._transport.send("POST", f"{_path(endpoint_id)}/rotate-secret", body))

    def test(self, endpoint_id: str, *, type: str | None = None) -> TestResult:
        """Send one sample delivery, marked as a test, and report the receiver's answer."""
        path, body = f"{_path(endpoint_id)}/test", without_none(type=type)
        return cast(TestResult, self._transport.send("POST", path, body, extra_seconds=_TEST_SECONDS))

    def check(self, endpoint_id: str) -> CheckResult:
        """Try the receiver against the production checklist. Each failed check says what to fix."""
        path = f"{_path(endpoint_id)}/check"
        return cast(CheckResult, self._transport.send("POST", path, {}, extra_seconds=_CHECK_SECONDS))


def _path(endpoint_id: str) -> str:
    return f"/webhooks/endpoints/{segment(endpoint_id)}"


def _event_names(events: Sequence[str]) -> list[str]:
    # To a type checker a string is a sequence of strings too.
    return [events] if isinstance(events, str) else list(events)

from collections.abc import Sequence
from datetime import date
from typing import Unpack, cast

from ._options import EndpointChanges, NewEndpointOptions, wire_names
from ._transport import Transport, segment, without_none
from .types import (
    CheckResult,
    CreatedEndpoint,
    DeletedEndpoint,
    Endpoint,
    EndpointList,
    EndpointPreview,
    ReplayStart,
    RotatedSecret,
    TestResult,
)

# The server answers these only after the receiver has, or has timed out.
_TEST_SECONDS = 10
_CHECK_SECONDS = 120


class Endpoints:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def create(self, *, url: str, events: Sequence[str], **options: Unpack[NewEndpointOptions]) -> CreatedEndpoint:
        """Register an endpoint. Its `secret` is shown only in this answer."""
        body = _creation(url, events, options)
        return cast(CreatedEndpoint, self._transport.send("POST", "/webhooks/endpoints", body))

    def list(self) -> EndpointList:
        """All of them, even if the server needs several pages."""
        whole = page = self._transport.get("/webhooks/endpoints")
        while cursor := page.pop("nextCursor", None):
            page = self._transport.get("/webhooks/endpoints", {"cursor": cursor})
            whole["data"] += page["data"]
        return cast(EndpointList, whole)

    def get(self, endpoint_id: str) -> Endpoint:
        return cast(Endpoint, self._transport.get(_path(endpoint_id)))

    def update(self, endpoint_id: str, **changes: Unpack[EndpointChanges]) -> Endpoint:
        """Change only what is given. `None` clears the description or an option."""
        return cast(Endpoint, self._transport.send("PATCH", _path(endpoint_id), _update(changes)))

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

    def preview_create(
        self, *, url: str, events: Sequence[str], **options: Unpack[NewEndpointOptions]
    ) -> EndpointPreview:
        """What `create` would do to queued deliveries. It changes nothing."""
        body = _creation(url, events, options)
        return cast(EndpointPreview, self._transport.send("POST", "/webhooks/endpoints/preview", body))

    def preview_update(self, endpoint_id: str, **changes: Unpack[EndpointChanges]) -> EndpointPreview:
        return cast(EndpointPreview, self._transport.send("POST", f"{_path(endpoint_id)}/preview", _update(changes)))

    def preview_delete(self, endpoint_id: str) -> EndpointPreview:
        return cast(EndpointPreview, self._transport.send("POST", f"{_path(endpoint_id)}/preview", {"delete": True}))

    def recover(
        self,
        endpoint_id: str,
        *,
        since: date | str,
        until: date | str | None = None,
        dry_run: bool | None = None,
        idempotency_key: str | None = None,
    ) -> ReplayStart:
        """Start a job that sends it the events it never had a delivery for. Follow it with `webhooks.replays`."""
        body = without_none(since=since, until=until, dryRun=dry_run, idempotencyKey=idempotency_key)
        return cast(ReplayStart, self._transport.send("POST", f"{_path(endpoint_id)}/recover", body))


def _creation(url: str, events: Sequence[str], options: NewEndpointOptions) -> dict[str, object]:
    return without_none(url=url, events=_event_names(events), **wire_names(options, NewEndpointOptions))


def _update(changes: EndpointChanges) -> dict[str, object]:
    if "events" in changes:
        changes["events"] = _event_names(changes["events"])
    return wire_names(changes, EndpointChanges)


def _path(endpoint_id: str) -> str:
    return f"/webhooks/endpoints/{segment(endpoint_id)}"


def _event_names(events: Sequence[str]) -> list[str]:
    # To a type checker a string is a sequence of strings too.
    return [events] if isinstance(events, str) else list(events)

from typing import Unpack, cast

from ._options import ReplayFilters, wire_names
from ._transport import Transport, segment, without_none
from .types import ReplayJob, ReplayJobList, ReplayStart


class Replays:
    """Jobs that replay any number of deliveries."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def start(
        self, *, dry_run: bool | None = None, idempotency_key: str | None = None, **filters: Unpack[ReplayFilters]
    ) -> ReplayStart:
        """Replay every match, by default the FAILED and CANCELLED ones. `dry_run` only counts them."""
        body = without_none(**wire_names(filters, ReplayFilters), dryRun=dry_run, idempotencyKey=idempotency_key)
        return cast(ReplayStart, self._transport.send("POST", "/webhooks/replays", body))

    def list(self) -> ReplayJobList:
        """The recent jobs."""
        return cast(ReplayJobList, self._transport.get("/webhooks/replays"))

    def get(self, job_id: str) -> ReplayJob:
        return cast(ReplayJob, self._transport.get(f"/webhooks/replays/{segment(job_id)}"))

    def stop(self, job_id: str) -> ReplayJob:
        """What it has queued stays queued."""
        return cast(ReplayJob, self._transport.send("DELETE", f"/webhooks/replays/{segment(job_id)}"))

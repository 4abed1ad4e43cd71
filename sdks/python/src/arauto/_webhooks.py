from collections.abc import Iterator
from typing import Unpack, cast

from ._deliveries import Deliveries
from ._endpoints import Endpoints
from ._event import WebhookEvent, parse
from ._headers import Headers
from ._options import AuditFilters, DeliveryFilters, wire_names
from ._paging import FeedIterator, iterate_pages, read_feed
from ._replays import Replays
from ._signature import DEFAULT_TOLERANCE_SECONDS, RawBody, Secrets, verify
from ._transport import Transport, without_none
from .types import (
    AuditEntry,
    AuditPage,
    CatalogEntry,
    Delivery,
    EndpointMode,
    EventPage,
    FeedPage,
    Overview,
    PayloadForm,
    RotatedSecret,
    Stats,
)


class Webhooks:
    def __init__(self, transport: Transport, signature_header: str | None) -> None:
        self._transport = transport
        self._signature_header = signature_header
        self.endpoints = Endpoints(transport)
        self.deliveries = Deliveries(transport)
        self.replays = Replays(transport)

    def verify(
        self,
        body: RawBody,
        headers: Headers,
        secret: Secrets,
        *,
        tolerance_seconds: float = DEFAULT_TOLERANCE_SECONDS,
        now: float | None = None,
        signature_header: str | None = None,
    ) -> bool:
        """`arauto.verify`, with the client's `webhook_signature_header` as a default."""
        name = signature_header or self._signature_header
        return verify(body, headers, secret, tolerance_seconds=tolerance_seconds, now=now, signature_header=name)

    def parse(
        self,
        body: RawBody,
        headers: Headers,
        secret: Secrets,
        *,
        tolerance_seconds: float = DEFAULT_TOLERANCE_SECONDS,
        now: float | None = None,
        signature_header: str | None = None,
    ) -> WebhookEvent:
        """`arauto.parse`, with the client's `webhook_signature_header` as a default."""
        name = signature_header or self._signature_header
        return parse(body, headers, secret, tolerance_seconds=tolerance_seconds, now=now, signature_header=name)

    def events(self, *, cursor: str | None = None, **filters: Unpack[DeliveryFilters]) -> EventPage:
        """One page for reconciliation: a row for each delivery, newest first."""
        query = {**wire_names(filters, DeliveryFilters), "cursor": cursor}
        return cast(EventPage, self._transport.get("/webhooks/events", query))

    def iterate_events(self, **filters: Unpack[DeliveryFilters]) -> Iterator[Delivery]:
        """The rows of every page of `events`."""
        return self.deliveries.iterate(**filters)

    def feed(
        self,
        *,
        after: str | None = None,
        limit: int | None = None,
        wait: int | None = None,
        payload: PayloadForm | None = None,
    ) -> FeedPage:
        """One page of all events, subscribed or not, oldest first. `wait` holds an empty answer up to 30 seconds."""
        return read_feed(self._transport, after, limit, wait, payload)

    def iterate_feed(
        self,
        *,
        after: str | None = None,
        limit: int | None = None,
        follow: bool = False,
        payload: PayloadForm | None = None,
    ) -> FeedIterator:
        """The events after a cursor, or after "now". With `follow` it waits for new ones instead of ending."""
        return FeedIterator(self._transport, after, limit, follow, payload)

    def stats(self, *, mode: EndpointMode | None = None) -> Stats:
        """How many retained deliveries have each status."""
        return cast(Stats, self._transport.get("/webhooks/stats", {"mode": mode}))

    def overview(self, *, hours: int | None = None, mode: EndpointMode | None = None) -> Overview:
        """Attempts by hour and by endpoint, over the last 24 hours by default."""
        return cast(Overview, self._transport.get("/webhooks/overview", {"hours": hours, "mode": mode}))

    def event_catalog(self) -> list[CatalogEntry]:
        """The event names of this account's dialect, each with an example body."""
        return cast(list[CatalogEntry], self._transport.get("/webhooks/event-catalog"))

    def rotate_secret(self, *, grace_seconds: int | None = None) -> RotatedSecret:
        """Replace the account's secret, which signs `webhook_url` deliveries while no endpoint takes live events."""
        body = without_none(graceSeconds=grace_seconds)
        return cast(RotatedSecret, self._transport.send("POST", "/webhooks/rotate-secret", body))

    def audit(self, *, cursor: str | None = None, **filters: Unpack[AuditFilters]) -> AuditPage:
        """One page of who changed what in this account, newest first."""
        query = {**wire_names(filters, AuditFilters), "cursor": cursor}
        return cast(AuditPage, self._transport.get("/webhooks/audit", query))

    def iterate_audit(self, **filters: Unpack[AuditFilters]) -> Iterator[AuditEntry]:
        """The entries of every page of `audit`."""
        return iterate_pages(self._transport, "/webhooks/audit", wire_names(filters, AuditFilters))

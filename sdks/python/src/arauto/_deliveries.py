from collections.abc import Iterator
from typing import Unpack, cast

from ._options import DeliveryFilters, wire_names
from ._paging import iterate_pages
from ._transport import Transport, segment, without_none
from .types import BulkReplayResult, Delivery, DeliveryDetail, DeliveryPage


class Deliveries:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def list(self, *, offset: int | None = None, **filters: Unpack[DeliveryFilters]) -> DeliveryPage:
        """One page, newest first, up to `nextOffset`. An invalid filter is ignored, and named in `warnings`."""
        query = {**wire_names(filters, DeliveryFilters), "offset": offset}
        return cast(DeliveryPage, self._transport.get("/webhooks/deliveries", query))

    def iterate(self, **filters: Unpack[DeliveryFilters]) -> Iterator[Delivery]:
        """Every match, newest first. `limit` is the size of a page."""
        # The same rows by cursor: offsets are capped, and shift as deliveries arrive or are replayed.
        return iterate_pages(self._transport, "/webhooks/events", wire_names(filters, DeliveryFilters))

    def get(self, delivery_id: str, *, logs_before: int | None = None) -> DeliveryDetail:
        """A delivery with the log of its attempts. If older ones did not fit, pass its `nextLogsBefore`."""
        path = f"/webhooks/deliveries/{segment(delivery_id)}"
        return cast(DeliveryDetail, self._transport.get(path, {"logsBefore": logs_before}))

    def replay(self, delivery_id: str) -> Delivery:
        """Queue a FAILED or CANCELLED delivery again."""
        return cast(Delivery, self._transport.send("POST", f"/webhooks/deliveries/{segment(delivery_id)}/replay", {}))

    def replay_bulk(self, *, cursor: str | None = None, **filters: Unpack[DeliveryFilters]) -> BulkReplayResult:
        """Queue up to `limit` matches again, oldest first: by default the FAILED and CANCELLED ones."""
        body = without_none(**wire_names(filters, DeliveryFilters), cursor=cursor)
        return cast(BulkReplayResult, self._transport.send("POST", "/webhooks/deliveries/replay-bulk", body))

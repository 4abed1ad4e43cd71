import warnings
from collections import deque
from collections.abc import Iterator, Mapping

from ._transport import Answer, Transport
from .types import FeedEvent, FeedPage, PayloadForm

_LONG_POLL_SECONDS = 25


def iterate_pages(transport: Transport, path: str, query: Mapping[str, object]) -> Iterator[Answer]:
    cursor = None
    while True:
        page = transport.get(path, {**query, "cursor": cursor})
        # The caller never sees the page, and would take unfiltered rows for filtered ones.
        for warning in page.get("warnings", []) if cursor is None else []:
            warnings.warn(warning, stacklevel=2)
        yield from page["data"]
        cursor = page["nextCursor"]
        if not cursor:
            return


def read_feed(
    transport: Transport, after: str | None, limit: int | None, wait: int | None, payload: PayloadForm | None
) -> FeedPage:
    query = {"after": after, "limit": limit, "wait": wait, "payload": payload}
    page: FeedPage = transport.get("/webhooks/feed", query, extra_seconds=max(wait or 0, 0))
    return page


class FeedIterator(Iterator[FeedEvent]):
    """The feed's events, oldest first. It can be used again after an error, or after it has run dry."""

    cursor: str | None
    """Save it after handling an event, and resume with `after`. That may repeat part of a page, but skips nothing."""

    def __init__(
        self,
        transport: Transport,
        after: str | None,
        limit: int | None,
        follow: bool,
        payload: PayloadForm | None = None,
    ) -> None:
        self._transport = transport
        self._limit = limit
        self._follow = follow
        self._payload = payload
        self._unread: deque[FeedEvent] = deque()
        self.cursor = self._page_end = after
        # "now" is pinned at once: as a saved cursor, or read lazily, it would mean a later moment.
        if after and after.strip().lower() == "now":
            self._read_page(wait=None)

    def __next__(self) -> FeedEvent:
        while not self._unread:
            self._read_page(wait=_LONG_POLL_SECONDS if self._follow else None)
            if not self._unread and not self._follow:
                raise StopIteration
        event = self._unread.popleft()
        if not self._unread:
            self.cursor = self._page_end
        return event

    def _read_page(self, wait: int | None) -> None:
        page = read_feed(self._transport, self._page_end, self._limit, wait, self._payload)
        self._unread.extend(page["data"])
        self._page_end = page["nextCursor"]
        if not self._unread:
            self.cursor = self._page_end

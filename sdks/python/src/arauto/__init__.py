"""Verify Arauto webhooks and call the merchant API."""

from ._client import ArautoClient
from ._errors import (
    ArautoApiError,
    ArautoConfigurationError,
    ArautoConnectionError,
    ArautoError,
    ArautoSignatureError,
)
from ._event import WebhookEvent, parse
from ._paging import FeedIterator
from ._signature import verify
from ._version import __version__

__all__ = [
    "ArautoApiError",
    "ArautoClient",
    "ArautoConfigurationError",
    "ArautoConnectionError",
    "ArautoError",
    "ArautoSignatureError",
    "FeedIterator",
    "WebhookEvent",
    "__version__",
    "parse",
    "verify",
]

import copy
import math
import random
import re
import ssl
import time
from collections.abc import Mapping
from datetime import date
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from http.client import HTTPException
from typing import Any
from urllib.parse import quote, urlencode, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from ._errors import ArautoApiError, ArautoConfigurationError, ArautoConnectionError
from ._json import dump, iso_time, load
from ._version import __version__
from .types import JsonObject

_FIRST_BACKOFF_SECONDS = 0.5
_LONGEST_BACKOFF_SECONDS = 8
_LONGEST_RETRY_AFTER_SECONDS = 60

# The resource that asked gives an answer its type.
Answer = Any


class Transport:
    """Sends requests, and turns each answer into JSON or an error."""

    def __init__(
        self,
        api_key: str,
        base_url: str,
        timeout_seconds: float,
        max_retries: int,
        headers: Mapping[str, str],
        ssl_context: ssl.SSLContext | None,
    ) -> None:
        if not 0 < timeout_seconds < math.inf:
            raise ArautoConfigurationError("timeout_seconds must be a finite number above zero.")
        if max_retries < 0:
            raise ArautoConfigurationError("max_retries must be zero or more.")
        self._base_url = _read_base_url(base_url)
        self._timeout_seconds = timeout_seconds
        self._max_retries = max_retries
        self._headers = {
            "Accept": "application/json",
            "User-Agent": f"arauto-python/{__version__}",
            "Authorization": f"Bearer {_read_api_key(api_key)}",
            **headers,
        }
        # No redirect handler: following one would hand the key to wherever it points.
        self._opener = OpenerDirector()
        self._opener.add_handler(ProxyHandler())
        if self._base_url.startswith("https:"):
            self._opener.add_handler(HTTPSHandler(context=ssl_context or ssl.create_default_context()))
        self._opener.add_handler(HTTPHandler())

    def with_idempotency_key(self, key: str) -> "Transport":
        # The server takes an empty key for none, and would run a repeat.
        if not isinstance(key, str) or not re.fullmatch(r"[!-~]{1,255}", key):
            raise ArautoConfigurationError("An idempotency key must be 1 to 255 ASCII characters, without spaces.")
        keyed = copy.copy(self)
        keyed._headers = {**self._headers, "Idempotency-Key": key}
        return keyed

    def get(self, path: str, query: Mapping[str, object] | None = None, *, extra_seconds: float = 0) -> Answer:
        """A safe call, so it is tried again. `extra_seconds` is how long the server may rightly hold its answer."""
        given = {name: value for name, value in (query or {}).items() if value is not None}
        encoded = urlencode({name: iso_time(item) if isinstance(item, date) else item for name, item in given.items()})
        retries = 0
        while True:
            try:
                return self._exchange("GET", f"{path}?{encoded}" if encoded else path, None, extra_seconds)
            except (ArautoApiError, ArautoConnectionError) as error:
                delay = _retry_delay_seconds(error, retries) if retries < self._max_retries else None
                if delay is None:
                    raise
            time.sleep(delay)
            retries += 1

    def send(
        self, method: str, path: str, body: Mapping[str, object] | None = None, *, extra_seconds: float = 0
    ) -> Answer:
        """A write, sent once: a lost answer does not mean that nothing happened."""
        try:
            data = None if body is None else dump(body).encode()
        except (TypeError, ValueError) as error:
            raise ArautoConfigurationError(f"The request cannot be written as JSON: {error}") from error
        return self._exchange(method, path, data, extra_seconds)

    def _exchange(self, method: str, path: str, data: bytes | None, extra_seconds: float) -> Answer:
        headers = self._headers if data is None else {**self._headers, "Content-Type": "application/json"}
        request = Request(f"{self._base_url}/v1{path}", data, headers, method=method)
        try:
            with self._opener.open(request, timeout=self._timeout_seconds + extra_seconds) as response:
                body = load(response.read())
        except (OSError, HTTPException) as error:
            cause = getattr(error, "reason", None) or error
            raise ArautoConnectionError(f"No complete answer from {self._base_url}: {cause}") from error
        if 200 <= response.status < 300 and body is not None:
            return body
        raise _api_error(response.status, response.headers, body if isinstance(body, dict) else {})


def segment(identifier: str) -> str:
    """An id as one segment of a path. Those refused here would address another route."""
    if identifier is None or str(identifier) in ("", ".", ".."):
        raise ArautoConfigurationError(f"{identifier!r} is not an id.")
    return quote(str(identifier), safe="")


def without_none(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _api_error(status: int, headers: Message, body: JsonObject) -> ArautoApiError:
    if 300 <= status < 400:
        fallback = f"Redirected to {headers['Location']!r}, which is not followed. Check base_url."
    else:
        fallback = "The answer did not come from Arauto's API. Check base_url and any proxy on the way."
    return ArautoApiError(
        str(body.get("message") or fallback),
        status=status,
        code=str(body.get("code") or "UNEXPECTED_RESPONSE"),
        request_id=body.get("requestId") or headers["X-Request-Id"],
        retry_after_seconds=_read_retry_after(headers.get("Retry-After", "").strip()),
        body=body,
    )


def _read_retry_after(value: str) -> float | None:
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    moment = parsedate_tz(value)
    try:
        return max(0, mktime_tz(moment) - time.time()) if moment else None
    except (ValueError, OverflowError):
        return None


def _retry_delay_seconds(error: ArautoApiError | ArautoConnectionError, retries: int) -> float | None:
    if isinstance(error, ArautoApiError):
        if error.status != 429 and error.status < 500:
            return None
        if error.retry_after_seconds is not None:
            # Coming back early would ignore the server, and blocking for minutes is the caller's decision.
            return error.retry_after_seconds if error.retry_after_seconds <= _LONGEST_RETRY_AFTER_SECONDS else None
    backoff: float = _FIRST_BACKOFF_SECONDS * 2 ** min(retries, 10)
    return min(backoff, _LONGEST_BACKOFF_SECONDS) * random.uniform(0.75, 1)


def _read_api_key(api_key: str) -> str:
    # Checked here, because http.client would quote a malformed key in its own error.
    if not isinstance(api_key, str) or not re.fullmatch(r"[!-~]+", api_key.strip()):
        raise ArautoConfigurationError("api_key is empty or has spaces or other characters that no key has.")
    return api_key.strip()


def _read_base_url(base_url: str) -> str:
    advice = "base_url must look like https://api.gateway.example, with no password, query or fragment."
    try:
        url = urlsplit(str(base_url).strip())
        usable = url.scheme in ("http", "https") and (url.hostname or "").encode("idna") and url.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[@\s]", url.netloc) or url.query or url.fragment:
        raise ArautoConfigurationError(advice)
    return f"{url.scheme}://{url.netloc}{quote(url.path, safe='/%').rstrip('/').removesuffix('/v1')}"

from .types import JsonObject


class ArautoError(Exception):
    """The base of this package's errors."""


class ArautoConfigurationError(ArautoError, ValueError):
    """A mistake in the calling code, such as an empty secret. Trying again cannot help."""


class ArautoSignatureError(ArautoError):
    """A request is not an authentic, recent webhook. The message names the likely cause."""


class ArautoConnectionError(ArautoError):
    """No complete answer arrived. A write may still have taken effect."""


class ArautoApiError(ArautoError):
    """The server answered with an error, a redirect, or something that is not the API's JSON."""

    # The defaults let the error be pickled, which task queues do.
    def __init__(
        self,
        message: str,
        *,
        status: int = 0,
        code: str = "UNEXPECTED_RESPONSE",
        request_id: str | None = None,
        retry_after_seconds: float | None = None,
        body: JsonObject | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.status = status
        self.code = code
        self.request_id = request_id
        self.retry_after_seconds = retry_after_seconds
        self.body = body or {}
        self.field_errors: dict[str, list[str]] = self.body.get("fieldErrors") or {}

    def __str__(self) -> str:
        request = f", request {self.request_id}" if self.request_id else ""
        return f"{self.message} ({self.status} {self.code}{request})"

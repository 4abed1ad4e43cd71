from dataclasses import dataclass, field

from ._errors import ArautoSignatureError
from ._headers import Headers
from ._json import load
from ._signature import DEFAULT_TOLERANCE_SECONDS, RawBody, Secrets, authenticate
from .types import JsonObject


@dataclass(frozen=True, kw_only=True)
class WebhookEvent:
    """A verified delivery, in one shape for every dialect. Its repr leaves out the body, which holds personal data."""

    id: str | None
    """The same on every retry, move and replay: deduplicate on it. None for a legacy body without its headers."""
    type: str
    """Such as `charge.paid`. New types may appear at any time."""
    delivery_id: str | None
    """Only the `moonip` dialect sends one."""
    test: bool
    """Never release an order for a test delivery."""
    data: JsonObject = field(repr=False)
    """The resource: `data.object`, `data`, or the `moneyfly` dialect's flat body."""
    payload: JsonObject = field(repr=False)
    """The whole body."""


def parse(
    body: RawBody,
    headers: Headers,
    secret: Secrets,
    *,
    tolerance_seconds: float = DEFAULT_TOLERANCE_SECONDS,
    now: float | None = None,
    signature_header: str | None = None,
) -> WebhookEvent:
    """Verify a delivery as `verify` does and return its event, or raise ArautoSignatureError with the cause."""
    raw, delivery = authenticate(body, headers, secret, tolerance_seconds, now, signature_header)
    payload = load(raw)
    if not isinstance(payload, dict):
        raise ArautoSignatureError("The signature holds, but the body is not a JSON object.")
    # The body comes first, because it is signed and most headers are not.
    return WebhookEvent(
        id=_first_text(
            payload.get("id"), payload.get("event_id"), delivery.get("webhook-id"), delivery.branded("event-id")
        ),
        type=_first_text(payload.get("type"), payload.get("event"), delivery.branded("event-type")) or "",
        delivery_id=delivery.branded("delivery-id"),
        test=(delivery.branded("test") or "").lower() == "true",
        data=_resource(payload),
        payload=payload,
    )


def _resource(payload: JsonObject) -> JsonObject:
    data = payload.get("data")
    if not isinstance(data, dict):
        return payload
    # Outside the envelope, `object` is one of the resource's own fields.
    resource = data.get("object") if payload.get("object") == "event" else None
    return resource if isinstance(resource, dict) else data


def _first_text(*candidates: object) -> str | None:
    return next((item for item in candidates if isinstance(item, str) and item), None)

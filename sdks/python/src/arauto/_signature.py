import base64
import hmac
import re
import time
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from ._errors import ArautoConfigurationError, ArautoSignatureError
from ._headers import DeliveryHeaders, Headers

RawBody: TypeAlias = bytes | bytearray | memoryview | str
Secrets: TypeAlias = str | bytes | Sequence[str | bytes]

DEFAULT_TOLERANCE_SECONDS = 300


def verify(
    body: RawBody,
    headers: Headers,
    secret: Secrets,
    *,
    tolerance_seconds: float = DEFAULT_TOLERANCE_SECONDS,
    now: float | None = None,
    signature_header: str | None = None,
) -> bool:
    """Whether `body` was signed with `secret`, or one of several, within the tolerance of `now` (Unix seconds).

    An empty secret or an already parsed body raises ArautoConfigurationError. `parse` says why a request fails.
    """
    try:
        authenticate(body, headers, secret, tolerance_seconds, now, signature_header)
    except ArautoSignatureError:
        return False
    return True


def authenticate(
    body: RawBody,
    headers: Headers,
    secret: Secrets,
    tolerance_seconds: float,
    now: float | None,
    signature_header: str | None,
) -> tuple[bytes, DeliveryHeaders]:
    """The signed bytes and their headers. Raises unless the signature holds."""
    secrets, raw = _read_secrets(secret), _read_body(body)
    if not tolerance_seconds >= 0:
        raise ArautoConfigurationError("tolerance_seconds must be zero or more.")
    delivery = DeliveryHeaders(headers, signature_header)
    if not delivery.signature:
        raise ArautoSignatureError("The signature is missing or empty.")

    if _values_after("v1,", delivery.signature):
        signed_at = _check_standard(raw, delivery, secrets)
    elif _values_after("v1=", delivery.signature):
        signed_at = _check_timestamped(raw, delivery, secrets)
    elif _values_after("sha256=", delivery.signature):
        _check_legacy(raw, delivery, secrets)
        return raw, delivery
    else:
        raise ArautoSignatureError("The signature is not in a known form: t=...,v1=... or sha256=... or v1,...")
    # The age is judged last, so that "too old" is only ever said of an authentic request.
    _check_age(signed_at, int(time.time() if now is None else now), tolerance_seconds)
    return raw, delivery


def _check_legacy(body: bytes, delivery: DeliveryHeaders, secrets: list[bytes]) -> None:
    # Otherwise a captured `t=T,v1=X` would pass for ever, as `sha256=X` over "T.body".
    if re.match(rb"\d+\.", body):
        raise ArautoSignatureError("A timestamped signature was presented as a sha256= one.")
    _require_match(body, _values_after("sha256=", delivery.signature), (_hex_digest(key, body) for key in secrets))


def _check_timestamped(body: bytes, delivery: DeliveryHeaders, secrets: list[bytes]) -> int:
    timestamp = next(iter(_values_after("t=", delivery.signature)), "")
    signed_at = _read_timestamp(timestamp)
    signed = f"{timestamp}.".encode() + body
    _require_match(body, _values_after("v1=", delivery.signature), (_hex_digest(key, signed) for key in secrets))
    return signed_at


def _check_standard(body: bytes, delivery: DeliveryHeaders, secrets: list[bytes]) -> int:
    event_id, timestamp = delivery.get("webhook-id"), delivery.get("webhook-timestamp")
    if not event_id or not timestamp:
        raise ArautoSignatureError(
            "A Standard Webhooks signature also needs webhook-id and webhook-timestamp. Pass all the request's headers."
        )
    signed_at = _read_timestamp(timestamp)
    signed = _utf8(f"{event_id}.{timestamp}.") + body
    keys = filter(None, map(_standard_key, secrets))
    expected = (base64.b64encode(hmac.digest(key, signed, "sha256")) for key in keys)
    _require_match(body, _values_after("v1,", delivery.signature), expected)
    return signed_at


def _standard_key(secret: bytes) -> bytes | None:
    # The sender picks the scheme, so a secret that does not suit it is a mismatch and not the caller's mistake.
    found = re.fullmatch(rb"(?:whsec_)?([A-Za-z0-9+/]{2,})={0,2}", secret)
    if not found:
        return None
    # An imported secret may be badly padded. The server ignores a last digit that makes no whole byte.
    digits = found[1][:-1] if len(found[1]) % 4 == 1 else found[1]
    return base64.b64decode(digits + b"==")


def _require_match(body: bytes, offered: list[str], expected: Iterable[bytes]) -> None:
    if any(hmac.compare_digest(right, _utf8(given)) for right in expected for given in offered):
        return
    if not body:
        raise ArautoSignatureError("The body is empty. Did something read the request before this handler?")
    raise ArautoSignatureError(
        "The signature does not match. Check that the secret is this endpoint's, "
        "and that the body is the raw bytes received, not JSON parsed and written again."
    )


def _check_age(signed_at: int, now: int, tolerance_seconds: float) -> None:
    age = now - signed_at
    if abs(age) > tolerance_seconds:
        raise ArautoSignatureError(
            f"The timestamp is {abs(age)} s {'old' if age > 0 else 'ahead'}, and the tolerance is "
            f"{tolerance_seconds} s. Check this machine's clock, and verify on arrival rather than after a queue."
        )


def _read_timestamp(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise ArautoSignatureError("The signature's timestamp is not a whole number of seconds.")
    return int(text)


def _read_secrets(secret: Secrets) -> list[bytes]:
    given = [secret] if isinstance(secret, str | bytes) or not isinstance(secret, Iterable) else list(secret)
    secrets = [(_utf8(item) if isinstance(item, str) else item) for item in given]
    if not secrets or not all(isinstance(item, bytes) and item.strip().removeprefix(b"whsec_") for item in secrets):
        raise ArautoConfigurationError(
            "A webhook secret is empty or is not text. Pass the one shown when the endpoint was created."
        )
    return [item.strip() for item in secrets]


def _read_body(body: RawBody) -> bytes:
    if not isinstance(body, bytes | bytearray | memoryview | str):
        raise ArautoConfigurationError(
            f"The body is a {type(body).__name__}, probably already parsed. Pass the raw bytes: "
            "request.get_data() in Flask, request.body in Django, await request.body() in FastAPI."
        )
    return _utf8(body) if isinstance(body, str) else bytes(body)


def _values_after(label: str, signature: str) -> list[str]:
    """The values with this label, among entries parted by commas or spaces. `v1,v1,X` gives both `v1` and `X`."""
    return re.findall(rf"(?<![^\s,]){label}(?=([^\s,]+))", signature)


def _hex_digest(key: bytes, signed: bytes) -> bytes:
    return hmac.digest(key, signed, "sha256").hex().encode()


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")

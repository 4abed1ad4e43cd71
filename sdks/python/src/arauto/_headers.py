from collections.abc import Iterable
from typing import Protocol, TypeAlias

from ._errors import ArautoConfigurationError, ArautoSignatureError

# Hosting proxies add these to the requests that they pass on. They are never the delivery's signature.
PROXY_SIGNATURES = ("x-vercel-proxy-signature", "fly-src-signature")

HeaderPairs: TypeAlias = Iterable[tuple[str | bytes, object]]


class HeaderMap(Protocol):
    def items(self) -> HeaderPairs: ...


Headers: TypeAlias = HeaderMap | HeaderPairs | str | None
"""A framework's headers, a dict, a WSGI environ, ASGI's pairs, or the signature header's value alone."""


class DeliveryHeaders:
    """A request's headers, and the one among them that holds the signature."""

    def __init__(self, headers: Headers, signature_header: str | None) -> None:
        if headers is None or isinstance(headers, str):
            self._values = {"signature": (headers or "").strip()}
            self._signature_name = "signature"
        else:
            self._values = _by_lower_case_name(headers)
            self._signature_name = self._find_signature(signature_header)
        self.signature = self._values[self._signature_name]

    def get(self, name: str) -> str | None:
        return self._values.get(name) or None

    def branded(self, suffix: str) -> str | None:
        """`branded("test")` is X-Acme-Test beside X-Acme-Signature, and never a proxy's X-AB-Test."""
        if self._signature_name.endswith("-signature"):
            return self.get(self._signature_name.removesuffix("signature") + suffix)
        # A signature that a proxy renamed tells nothing of the brand.
        return next((self.get(name) for name in self._values if name.endswith(f"-{suffix}")), None)

    def _find_signature(self, chosen: str | None) -> str:
        if chosen:
            name = chosen.strip().lower()
            if name not in self._values:
                raise ArautoSignatureError(f"The request has no {chosen} header.")
            return name
        names = sorted(name for name in self._values if name.endswith("-signature") and name not in PROXY_SIGNATURES)
        if not names:
            raise ArautoSignatureError("The request has no header whose name ends in -signature.")
        if len(names) > 1:
            raise ArautoSignatureError(
                f"The request has several signature headers: {names}. Name the right one with signature_header."
            )
        return names[0]


def _by_lower_case_name(headers: HeaderMap | HeaderPairs) -> dict[str, str]:
    try:
        pairs = [(_text(name), value) for name, value in (headers.items() if hasattr(headers, "items") else headers)]
    except (TypeError, ValueError) as error:
        raise ArautoConfigurationError(
            f"Pass the request's headers, or the signature as text, not a {type(headers).__name__}."
        ) from error
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        key = name.removeprefix("HTTP_").replace("_", "-") if name.startswith("HTTP_") else name
        for item in value if isinstance(value, list | tuple) else [value]:
            if isinstance(item, str | bytes):
                values.setdefault(key.lower(), []).append(_text(item).strip())
    return {name: ", ".join(items) for name, items in values.items()}


def _text(value: str | bytes) -> str:
    return value.decode("latin-1") if isinstance(value, bytes) else value

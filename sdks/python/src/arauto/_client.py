import copy
from collections.abc import Mapping
from ssl import SSLContext
from typing import Self, cast

from ._payments import Charges, MedCases, Payouts
from ._sandbox import Sandbox
from ._transport import Transport
from ._webhooks import Webhooks
from .types import Account


class ArautoClient:
    """The merchant's API. A client holds no connection, and threads may share it.

    `timeout_seconds` bounds connecting and each read. Only reads are retried, up to `max_retries` times.
    `headers` go with every request.
    """

    def __init__(
        self,
        api_key: str,
        base_url: str,
        *,
        timeout_seconds: float = 30,
        max_retries: int = 2,
        webhook_signature_header: str | None = None,
        headers: Mapping[str, str] | None = None,
        ssl_context: SSLContext | None = None,
    ) -> None:
        self._signature_header = webhook_signature_header
        self._send_through(Transport(api_key, base_url, timeout_seconds, max_retries, headers or {}, ssl_context))

    def _send_through(self, transport: Transport) -> None:
        self._transport = transport
        self.webhooks = Webhooks(self._transport, self._signature_header)
        self.charges = Charges(self._transport)
        self.payouts = Payouts(self._transport)
        self.med_cases = MedCases(self._transport)
        self.sandbox = Sandbox(self._transport)

    def with_idempotency_key(self, key: str) -> Self:
        """A client for one POST. For 24 hours, a repeat with the same key changes nothing and gets the first answer."""
        client = copy.copy(self)
        client._send_through(self._transport.with_idempotency_key(key))
        return client

    def account(self) -> Account:
        """Whose key this is, what it may do, and the account's brand."""
        return cast(Account, self._transport.get("/account"))

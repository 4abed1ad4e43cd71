from collections.abc import Iterator
from typing import Unpack, cast

from ._options import MedCaseFilters, wire_names
from ._paging import iterate_pages
from ._transport import Transport, segment
from .types import Charge, MedCase, MedCasePage, Payout


class Charges:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def get(self, charge_id: str) -> Charge:
        return cast(Charge, self._transport.get(f"/charges/{segment(charge_id)}"))


class Payouts:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def get(self, payout_id: str) -> Payout:
        return cast(Payout, self._transport.get(f"/payouts/{segment(payout_id)}"))


class MedCases:
    """Pix disputes (Mecanismo Especial de Devolução)."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def list(self, *, cursor: str | None = None, **filters: Unpack[MedCaseFilters]) -> MedCasePage:
        query = {**wire_names(filters, MedCaseFilters), "cursor": cursor}
        return cast(MedCasePage, self._transport.get("/med/cases", query))

    def iterate(self, **filters: Unpack[MedCaseFilters]) -> Iterator[MedCase]:
        """Every match. `limit` is the size of a page."""
        return iterate_pages(self._transport, "/med/cases", wire_names(filters, MedCaseFilters))

    def get(self, case_id: str) -> MedCase:
        return cast(MedCase, self._transport.get(f"/med/cases/{segment(case_id)}"))

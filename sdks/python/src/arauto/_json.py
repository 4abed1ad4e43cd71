"""JSON whose numbers survive the trip: merchants put long ids and exact decimals in `metadata`."""

import json
import sys
from collections.abc import Mapping
from datetime import UTC, date, datetime
from decimal import Decimal

from .types import JsonObject


def load(source: bytes) -> JsonObject | list[object] | None:
    """The JSON object or array in `source`, or None if it holds anything else."""
    try:
        value = json.loads(source, parse_float=_fraction, parse_int=_integer)
    except (ValueError, ArithmeticError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None


def dump(value: object) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{json.dumps(str(key))}:{dump(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dump, value)) + "]"
    if isinstance(value, Decimal) and value.is_finite():
        return str(value)
    return json.dumps(iso_time(value) if isinstance(value, date) else value, allow_nan=False)


def iso_time(value: date) -> str:
    """A naive datetime is local time, as everywhere in Python."""
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat(timespec="milliseconds")
    return value.isoformat()


def _fraction(digits: str) -> float | Decimal:
    # A float wherever it loses nothing, so that ordinary payloads still go through json.dumps.
    exact, rounded = Decimal(digits), float(digits)
    return rounded if Decimal(repr(rounded)) == exact else exact


def _integer(digits: str) -> int | Decimal:
    return Decimal(digits) if 0 < sys.get_int_max_str_digits() < len(digits) else int(digits)

from typing import Any, Literal, TypeAlias

JsonObject: TypeAlias = dict[str, Any]
"""JSON whose shape the sender decides, such as `metadata`."""

Payload: TypeAlias = Any
"""A webhook's body. It is a JsonObject, or a str if it is no JSON object or was asked for as text."""

PayloadForm: TypeAlias = Literal["json", "text"]

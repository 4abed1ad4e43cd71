from typing import Any, TypeAlias

JsonObject: TypeAlias = dict[str, Any]
"""JSON whose shape the sender decides, such as a payload or `metadata`."""

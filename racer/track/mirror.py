"""Reflects a level's data in the x axis, so that left and right change places."""

from typing import Any

_NEGATED = frozenset(("y", "offset_m", "to_offset_m", "heading_deg", "bank_deg"))
_PLACES = frozenset(("at", "to", "center", "points", "arena"))
_SWAPPED = {"left_m": "right_m", "right_m": "left_m"}


def mirrored(data: Any, key: str = "") -> Any:
    """A copy of a valid level's data, or of the value at `key` in it, with north and south exchanged."""
    if isinstance(data, dict):
        items = ((name.lower(), value) for name, value in data.items())
        return {_SWAPPED.get(name, name): mirrored(value, name) for name, value in items}
    if not isinstance(data, list):
        return -data if key in _NEGATED else data
    if key in _PLACES and data and isinstance(data[0], int | float):
        return [data[0], -data[1]]
    return [mirrored(item, key) for item in data]

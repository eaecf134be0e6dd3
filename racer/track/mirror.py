"""Reflects a level's data in the x axis, so that left and right change places."""

from typing import Any

_NEGATED_KEYS = frozenset(("y", "offset_m", "to_offset_m", "heading_deg", "bank_deg"))
_POSITION_KEYS = frozenset(("at", "to", "center", "points", "arena"))
_SWAPPED_KEYS = {"left_m": "right_m", "right_m": "left_m"}


def mirrored(data: Any, key: str = "") -> Any:
    """Return a copy of valid level data with north and south exchanged.

    In a recursive call, `data` is the value stored under `key`.
    """
    if isinstance(data, dict):
        items = ((name.lower(), value) for name, value in data.items())
        return {_SWAPPED_KEYS.get(name, name): mirrored(value, name) for name, value in items}
    if not isinstance(data, list):
        return -data if key in _NEGATED_KEYS else data
    if key in _POSITION_KEYS and data and isinstance(data[0], int | float):
        return [data[0], -data[1]]
    return [mirrored(item, key) for item in data]

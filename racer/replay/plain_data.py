"""Conversion between Python values and JSON data.

Converting from JSON can create only the fixed set of types that this module names.
"""

from collections import deque
from dataclasses import fields
from math import isfinite
from typing import Any

import numpy as np

from racer.api import Controls, RayHit

MAX_WHOLE_NUMBER = 2**63
_RECORDS: dict[str, Any] = {"controls": Controls, "ray_hit": RayHit}
_RECORD_TAGS = {kind: tag for tag, kind in _RECORDS.items()}


class NotPlainError(ValueError):
    """Raised for a value that JSON cannot represent exactly."""


def to_plain(value: Any, seen: set[int] | None = None) -> Any:
    """Return `value` as JSON data. A type that JSON lacks becomes a list that starts with the type's tag.

    `seen` has the ids of the containers converted so far. Raises `NotPlainError` for any other type, and for
    a container that appears twice.
    """
    kind = type(value)
    if kind is float:
        return value if isfinite(value) else ["float", repr(value)]
    if value is None or kind in (bool, str) or (kind is int and abs(value) < MAX_WHOLE_NUMBER):
        return value
    if kind is np.float64:
        return to_plain(float(value))
    seen = set() if seen is None else seen
    if kind is tuple:
        return ["tuple", *(to_plain(item, seen) for item in value)]
    if kind in _RECORD_TAGS:
        return [_RECORD_TAGS[kind], {f.name: to_plain(getattr(value, f.name), seen) for f in fields(value)}]
    if id(value) in seen:
        raise NotPlainError("two values share one container")
    seen.add(id(value))
    if kind is list:
        return ["list", *(to_plain(item, seen) for item in value)]
    if kind is deque:
        return ["deque", value.maxlen, *(to_plain(item, seen) for item in value)]
    if kind is dict and set(map(type, value)) <= {str}:
        # Most values are finite floats, and a call for each would be most of a keyframe's cost.
        return {
            key: item if type(item) is float and isfinite(item) else to_plain(item, seen)
            for key, item in value.items()
        }
    raise NotPlainError(f"a {kind.__name__} is not plain data")


def from_plain(data: Any) -> Any:
    """Return the value that `to_plain` converted to `data`. Bad data raises `ValueError` or `TypeError`."""
    match data:
        case dict():
            return {key: from_plain(item) for key, item in data.items()}
        case ["float", "inf" | "-inf" | "nan" as text]:
            return float(text)
        case ["tuple", *items]:
            return tuple(map(from_plain, items))
        case ["list", *items]:
            return list(map(from_plain, items))
        case ["deque", int() | None as length, *items]:
            return deque(map(from_plain, items), length)
        case [str() as tag, dict() as values] if tag in _RECORDS:
            return _RECORDS[tag](**from_plain(values))
        case list():
            raise ValueError("it contains a value of an unknown type")
    return data

"""Estimates how much a part keeps in an attribute, without copying it."""

import gc
import sys
from collections import deque
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType

import numpy as np

MAX_VALUES = 5_000
"""The most values that an attribute may hold and still be copied several times a second."""
_BYTES_PER_VALUE = 100
"""An array is copied in one step, so this many of its bytes count as one value."""
_NEVER_COPIED = (type, ModuleType, FunctionType, BuiltinFunctionType, str, bytes)


def count_values(value: object, uncopied: Iterable[object] = (), limit: int = MAX_VALUES) -> int:
    """Return the number of values in an object, at any depth. Counting stops soon after `limit`."""
    seen = set(map(id, uncopied))
    waiting = [value]
    count = 1
    while waiting and count <= limit:
        item = waiting.pop()
        if item is None or isinstance(item, int | float) or id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            count += item.nbytes // _BYTES_PER_VALUE
        elif isinstance(item, list | tuple | dict | set | deque):
            count += len(item)
            if count <= limit:
                waiting += item.values() if isinstance(item, dict) else item
        elif not isinstance(item, _NEVER_COPIED) and not getattr(type(item), "is_live_view", False):
            count += 1 + sys.getsizeof(item, 0) // _BYTES_PER_VALUE
            waiting += gc.get_referents(item)
    return count

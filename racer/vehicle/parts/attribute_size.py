"""Estimates how much a part keeps in an attribute, without copying it."""

import gc
import sys
from collections import deque
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType

import numpy as np

MAX_VALUES = 5_000
"""Maximum number of values in an attribute that is copied several times a second."""
_BYTES_PER_VALUE = 100
"""The number of an array's bytes that count as one value, since an array is copied in one fast step."""
_NEVER_COPIED = (type, ModuleType, FunctionType, BuiltinFunctionType, str, bytes)


def count_values(value: object, uncopied: Iterable[object] = (), limit: int = MAX_VALUES) -> int:
    """Return the number of values in an object, at any depth. Counting stops soon after `limit`.

    The contents of the objects in `uncopied` are not counted.
    """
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

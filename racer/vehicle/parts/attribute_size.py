"""Estimates how much data one attribute of a plugin part holds, without copying it."""

import gc
import sys
from collections import deque
from collections.abc import Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType

MAX_VALUES = 5_000
"""Maximum number of values that a part's attribute may hold and still be saved in frequent snapshots.

Snapshots that are taken several times a second, such as those for rewinding, skip a larger attribute.
"""
_BYTES_PER_VALUE = 100
"""Number of bytes of a numpy array that count as one value when an attribute's size is estimated.

An array is copied in one fast step, so its elements count for less than a list's.
"""
_NEVER_COPIED = (type, ModuleType, FunctionType, BuiltinFunctionType, str, bytes)


def count_values(value: object, uncopied: Iterable[object] = (), limit: int = MAX_VALUES) -> int:
    """Return the number of values in an object, at any depth. Counting stops soon after `limit`.

    The contents of the objects in `uncopied` are not counted.
    """
    seen = set(map(id, uncopied))
    waiting = [value]
    count = 1
    # numpy is slow to import, and no array can exist until something else has imported it.
    numpy = sys.modules.get("numpy")
    while waiting and count <= limit:
        item = waiting.pop()
        if item is None or isinstance(item, int | float) or id(item) in seen:
            continue
        seen.add(id(item))
        if numpy and isinstance(item, numpy.ndarray):
            count += item.nbytes // _BYTES_PER_VALUE
        elif isinstance(item, list | tuple | dict | set | deque):
            count += len(item)
            if count <= limit:
                waiting += item.values() if isinstance(item, dict) else item
        elif not isinstance(item, _NEVER_COPIED) and not getattr(type(item), "is_live_view", False):
            count += 1 + sys.getsizeof(item, 0) // _BYTES_PER_VALUE
            waiting += gc.get_referents(item)
    return count

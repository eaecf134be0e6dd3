"""Garbage collection on the main thread alone.

Python collects on whichever thread happens to allocate, such as the editor's worker or a plugin's own.
That would free textures there, and SDL's renderer may only be used on the thread that made it.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

NEW_OBJECTS = 2000
"""A collection is due once this many more objects have been made than freed."""
OLDER_EVERY = 12
"""Each generation is collected once in this many collections of the one before it."""


@contextmanager
def manual_collection() -> Iterator[Callable[[], None]]:
    """Turn automatic collection off, and give the function to call in each frame instead."""
    rounds = count(1)

    def collect_if_due() -> None:
        if gc.get_count()[0] > NEW_OBJECTS:
            number = next(rounds)
            gc.collect((number % OLDER_EVERY == 0) + (number % OLDER_EVERY**2 == 0))

    gc.disable()
    try:
        yield collect_if_due
    finally:
        gc.enable()

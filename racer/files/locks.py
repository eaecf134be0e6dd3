"""Locks that keep two processes from changing the same file or folder at once."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

LOCK_WAIT_S = 5.0


@contextmanager
def locked(path: Path) -> Iterator[bool]:
    """Lock the file or folder `path`, using a hidden lock file beside it.

    Yields True, or False if another process still has the lock after `LOCK_WAIT_S` seconds.
    """
    from filelock import FileLock, Timeout

    has_lock = True
    with ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_name(f".{path.name}.lock"), LOCK_WAIT_S))
        except Timeout:
            has_lock = False
        except OSError:
            pass  # Where no lock can be made, the save fails too and reports why.
        yield has_lock

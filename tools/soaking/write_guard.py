"""Stops a round from writing outside its folder. It uses Python's audit events, which precede each write."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

_PATHS_CHANGED = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2, "os.utime": 1}
"""For each audit event, how many of its leading arguments are paths that it changes."""
_folders: list[Path] = []


class WriteOutsideFolder(BaseException):
    """The error for a write outside the round's folder. The game's `except Exception` cannot catch it."""


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _folders:
        return
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR):
        paths = arguments[:1]
    else:
        paths = arguments[: _PATHS_CHANGED.get(event, 0)]
    for path in paths:
        if not isinstance(path, int) and not Path(os.fsdecode(path)).resolve().is_relative_to(_folders[-1]):
            raise WriteOutsideFolder(f"it tried to change {path}, outside its folder")


@cache
def _install_hook() -> None:
    """Install the audit hook, once only, since it cannot be removed."""
    sys.addaudithook(_audit)


@contextmanager
def guard_writes(folder: Path) -> Iterator[None]:
    """Within this context, a change to any file outside `folder` raises `WriteOutsideFolder` instead."""
    _install_hook()
    before = sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    _folders.append(folder.resolve())
    try:
        yield
    finally:
        _folders.pop()
        sys.dont_write_bytecode = before

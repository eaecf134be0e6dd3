"""Code that is shared by the process that bakes the ground and the one that makes the sound."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from racer.files.toml_document import TomlDocument
from racer.track.level import Level
from racer.track.reversed_level import ReversedLevel

PIPE_BYTES = 2**20
"""The size of the pipes on Linux, so that a whole tile can be read at once."""


def avoid_first_core(task: int) -> None:
    """On Linux, keep a process, or this thread if `task` is 0, off the first of the game's cores.

    The scheduler often wakes a helper on the core that wrote to its pipe, where it would hold up a frame.
    """
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(os.getpid()))
        # Some sandboxes forbid this, and the game works without it.
        with suppress(PermissionError):
            os.sched_setaffinity(task, cores[1:] or cores)


def start_helper(serve: Callable[[], None], can_wait: bool) -> "subprocess.Popen[bytes]":
    """Call `serve` in a new interpreter, with pipes for its input and output.

    On Windows it has a low priority if its work `can_wait`. `multiprocessing` is not used, because it would
    import the main script again. A helper needs no signal handling: it cannot print, and it ends when its
    input does.
    """
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
        if can_wait:
            flags |= subprocess.BELOW_NORMAL_PRIORITY_CLASS
    process = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {serve.__module__} import {serve.__name__}; {serve.__name__}()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        creationflags=flags,
        pipesize=PIPE_BYTES,
    )
    avoid_first_core(process.pid)
    return process


class PackedLevel:
    """A level in a form that can be sent to another process."""

    def __init__(self, level: Level) -> None:
        self._file = level.written
        self._id = level.id
        self._is_reversed = level.is_reversed

    def unpacked(self) -> Level:
        """Build the level again."""
        level = Level(TomlDocument(self._file.model_dump(exclude_unset=True, exclude_none=True)))
        level.id = self._id
        return ReversedLevel(level) if self._is_reversed else level

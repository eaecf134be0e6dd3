"""Finds the lines of a plugin's code that generate random numbers without using the race's seed."""

import random
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar
from unittest.mock import patch

import numpy.random

from racer.files.faults import Fault

T = TypeVar("T")

ADVICE = "so results vary from run to run and with --jobs; draw from a part's self.random"

_GLOBAL_STATES: dict[str, Callable[[], object]] = {
    "the random module's global generator": random.getstate,
    "numpy's global generator": lambda: [bytes(numpy.asarray(item)) for item in numpy.random.get_state()],
}
_NOT_DRAWING = ("importlib._bootstrap", "copy")
"""Modules in which creating an unseeded random number generator is harmless, so gets no warning.

A library may create a generator when it is imported, and a copy of a seeded generator starts unseeded.
"""


class _TraceDone(BaseException):
    """Raised to stop running a plugin's code once the line that uses random numbers has been found.

    This is not an `Exception`, so the error handling around a part does not catch it.
    """


class RandomWatch:
    """Runs code, and collects `warnings` wherever the plugins in `folders` use unseeded random numbers."""

    def __init__(self, name: str, folders: Sequence[Path]) -> None:
        self._name = name
        self._is_own = cache(lambda file: any(map(Path(file).is_relative_to, folders)))
        self.warnings: list[Fault] = []

    def run(self, work: Callable[[], T]) -> T:
        """Call `work` and return its result, adding a warning for any use of unseeded random numbers.

        If `work` used the global generator of `random` or numpy, it is called again under a tracer to find
        the line of code responsible.
        """
        before = {generator: state() for generator, state in _GLOBAL_STATES.items()}
        seed = random.Random.seed
        urandom = vars(random)["_urandom"]

        def watched_seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None:
                self._note_unseeded()
            seed(generator, a, version)

        # numpy, `secrets` and `SystemRandom` all get the system's entropy from `random._urandom`.
        def watched_urandom(size: int) -> Any:
            self._note_unseeded()
            return urandom(size)

        with patch("random.Random.seed", watched_seed), patch("random._urandom", watched_urandom):
            result = work()
        for generator in [name for name, state in _GLOBAL_STATES.items() if state() != before[name]]:
            self._trace(work, generator)
        return result

    def _warn(self, problem: str, file: str, line: int) -> None:
        warning = Fault(self._name, f"{problem}, {ADVICE}", file, line)
        if warning not in self.warnings:
            self.warnings.append(warning)

    def _note_unseeded(self) -> None:
        for frame, line in traceback.walk_stack(sys._getframe()):
            if frame.f_globals.get("__name__") in _NOT_DRAWING:
                return
            if self._is_own(frame.f_code.co_filename):
                self._warn("it uses a random generator with no seed", frame.f_code.co_filename, line)
                return

    def _trace(self, work: Callable[[], object], generator: str) -> None:
        """Call `work` under a tracer, and warn about the first plugin line that uses a global generator.

        `generator` is the key in `_GLOBAL_STATES` of the random number generator to watch.
        """
        state = _GLOBAL_STATES[generator]
        running: list[tuple[str, int]] = []
        last = state()

        def on_event(frame: FrameType, event: str, arg: object) -> Any:
            nonlocal last
            if event == "call" and not self._is_own(frame.f_code.co_filename):
                return None
            before = last
            last = state()
            if running and last != before:
                self._warn(f"it uses {generator}", *running[-1])
                raise _TraceDone
            if event != "call":
                running.pop()
            if event != "return":
                running.append((frame.f_code.co_filename, frame.f_lineno))
            return on_event

        tracer = sys.gettrace()
        sys.settrace(on_event)
        try:
            with suppress(_TraceDone):
                work()
        finally:
            sys.settrace(tracer)

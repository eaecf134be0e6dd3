"""Stops plugin code that never returns and reports it as a fault, so that the game goes on.

A timer thread regularly asks the main thread to check its own call stack for a plugin call that has run too
long. This needs no signal from the operating system, so it works on Windows. It normally needs no trace
function, so it costs nothing and does not disturb debuggers.
"""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf, isnan
from types import CodeType, FrameType

from racer.files.errors import InputError, quote
from racer.files.faults import PLUGIN_PACKAGE, PluginHung

POLL_S = 0.25
WINDOW_LIMIT_S = 2.0
HEADLESS_LIMIT_S = 10.0
SET_UP_FACTOR = 5
"""The multiplier of the time limit for slow set-up calls, such as loading a plugin or resetting a part."""
LIMIT_VARIABLE = "RACER_HANG_SECONDS"
"""The environment variable that sets how many seconds a plugin call may run. 0 means no limit."""
_SET_UP_NAMES = ("<module>", "__init__", "reset", "racer_parts", "racer_cars", "racer_levels")
_DEBUGGER_MODULES = ("bdb", "pdb", "pydevd", "_pydevd", "debugpy")
# Nothing else uses SIGURG. Windows lacks it, and there `abort` still ends a process that handles SIGABRT.
_SIGNAL = getattr(signal, "SIGURG", signal.SIGABRT)


class HangGuard:
    """Raises `PluginHung` in a call into a plugin that has lasted longer than `limit_s`."""

    def __init__(self, limit_s: float) -> None:
        self.limit_s = limit_s
        self._ages: dict[FrameType, float] = {}
        """For each running call into a plugin, the number of seconds for which it has been observed."""
        self._hung_before: set[CodeType] = set()
        self._attempts = 0
        """How many times in a row `PluginHung` has been raised without ending the call."""
        self._unanswered = 0
        """How many checks have been requested since the last one ran."""
        self._debugging = False
        self._stop = threading.Event()
        self._main_thread = threading.get_ident()

    @contextmanager
    def running(self) -> Iterator[None]:
        """A context in which plugin calls are checked for hangs. Enter it on the main thread.

        The timer thread that requests the checks runs until the context ends.
        """
        previous_handler = signal.signal(_SIGNAL, self._check_stack)
        timer = threading.Thread(target=self._request_checks, name="hang guard", daemon=True)
        timer.start()
        try:
            yield
        finally:
            self._stop.set()
            timer.join()
            _stop_tracing()
            signal.signal(_SIGNAL, previous_handler or signal.SIG_DFL)

    def _request_checks(self) -> None:
        while not self._stop.wait(POLL_S):
            is_blocked = self._unanswered > 0 and not self._debugging
            self._unanswered += 1
            if is_blocked and sys.platform != "win32":
                # Only a real signal wakes a call such as `time.sleep` or `Queue.get`.
                signal.pthread_kill(self._main_thread, _SIGNAL)
            else:
                _thread.interrupt_main(_SIGNAL)

    def _check_stack(self, number: int, frame: FrameType | None) -> None:
        """Raise `PluginHung` if the plugin call running on the main thread is over its time limit.

        This is the handler of the signal that the timer thread sends.
        """
        # Windows cannot interrupt a call such as `time.sleep`, so one check may answer many requests.
        step = POLL_S * self._unanswered
        self._unanswered = 0
        _stop_tracing()
        stack = list(_frames_outwards(frame))
        calls = _calls_into_plugins(stack)
        self._debugging = any(_module_of(each).startswith(_DEBUGGER_MODULES) for each in stack)
        if self._debugging:
            step = -inf  # A call that has stopped in a debugger never times out.
        elif _is_importing_library(stack):
            step = 0.0
        # A call that is seen for the first time may have only just begun.
        first_age = min(step, POLL_S)
        self._ages = {call: self._ages[call] + step if call in self._ages else first_age for call in calls}
        # The error is caught by the game code that made the innermost call, so only that call is timed.
        if calls and self._ages[calls[0]] > self._limit_for(calls[0].f_code):
            code = calls[0].f_code
            self._hung_before.add(code)
            seconds = self.limit_s * _limit_factor(code)
            error = PluginHung(
                f"{code.co_name} did not return within {seconds:g} s, and was stopped at this line"
            )
            if self._attempts and sys.gettrace() is None:
                self._raise_again(error, stack)
            self._attempts += 1
            raise error
        self._attempts = 0

    def _raise_again(self, error: PluginHung, stack: list[FrameType]) -> None:
        """Arrange for `error` to be raised again in the plugin's code, a few lines later.

        This stops a plugin that catches `PluginHung` with a bare `except:`. Each attempt waits one line
        longer, so eventually the error is raised on a line outside the `try`.
        """
        lines_left = self._attempts

        def trace(frame: FrameType, event: str, argument: object) -> None:
            nonlocal lines_left
            if event == "line":
                lines_left -= 1
                if lines_left == 0:
                    raise error

        for frame in stack:
            if _module_of(frame).startswith(PLUGIN_PACKAGE):
                frame.f_trace = trace
        sys.settrace(_trace_nothing)

    def _limit_for(self, code: CodeType) -> float:
        """Return how many seconds the plugin function with this `code` may run.

        A function that has hung before gets a very short limit, because every car in the race may use that
        function.
        """
        return POLL_S if code in self._hung_before else self.limit_s * _limit_factor(code)


def _trace_nothing(frame: FrameType, event: str, argument: object) -> None:
    """Do nothing. This is a placeholder to install with `sys.settrace`.

    Python calls a frame's own trace function only while a global trace function is set.
    """


def _stop_tracing() -> None:
    if sys.gettrace() is _trace_nothing:
        sys.settrace(None)


def _limit_factor(code: CodeType) -> int:
    return SET_UP_FACTOR if code.co_name in _SET_UP_NAMES else 1


def _frames_outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _module_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))


def _calls_into_plugins(stack: list[FrameType]) -> list[FrameType]:
    """Return each frame at which the game entered plugin code, the innermost first."""
    calls = []
    entry = None
    for frame in stack:
        module = _module_of(frame)
        if module.startswith(PLUGIN_PACKAGE):
            entry = frame
        elif entry and module.startswith("racer.") and not module.startswith("racer.api"):
            calls.append(entry)
            entry = None
    return [*calls, entry] if entry else calls


def _is_importing_library(stack: list[FrameType]) -> bool:
    """Return whether a plugin is waiting for an import, which can be slow for a library such as torch."""
    for frame in stack:
        if _module_of(frame).startswith(PLUGIN_PACKAGE):
            return False
        if _module_of(frame).startswith("importlib._bootstrap"):
            return True
    return False


def _chosen_limit(default_s: float) -> float:
    text = os.environ.get(LIMIT_VARIABLE, "").strip()
    try:
        seconds = float(text or default_s)
    except ValueError:
        seconds = -1.0
    if seconds < 0 or isnan(seconds):
        raise InputError(
            f"expected a number of seconds, or 0 for no limit, not {quote(text)}", key=LIMIT_VARIABLE
        )
    return seconds or inf


@contextmanager
def stopping_hangs(limit_s: float = HEADLESS_LIMIT_S) -> Iterator[None]:
    """A context in which a plugin call that outlasts `limit_s` seconds is stopped with `PluginHung`.

    A nested context only changes the limit.
    """
    limit_s = _chosen_limit(limit_s)
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    guard = getattr(signal.getsignal(_SIGNAL), "__self__", None)
    if isinstance(guard, HangGuard):
        outer_limit_s = guard.limit_s
        guard.limit_s = limit_s
        try:
            yield
        finally:
            guard.limit_s = outer_limit_s
    else:
        with HangGuard(limit_s).running():
            yield

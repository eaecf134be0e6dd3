"""Sets up signals and the standard streams so that a kill or a closed pipe cannot lose a command's work."""

import _thread
import ctypes
import errno
import io
import os
import signal
import sys
import threading
from types import FrameType
from typing import Any, TextIO

OUTPUT_FAILED = 1
"""The exit status when a file or standard output could not be written."""
_STOP_SIGNALS = ("SIGTERM", "SIGHUP", "SIGBREAK")
"""The signals that are treated as Ctrl+C. SIGBREAK is Ctrl+Break on Windows."""
_CTRL_CLOSE_EVENT = 2
"""The number of the event that Windows sends when the console's window is closed."""
_console_handlers: list[object] = []
"""Keeps the callback that Windows holds from being freed."""


class Terminated(KeyboardInterrupt):
    """Raised on a signal to stop. It is a `KeyboardInterrupt`, so work is saved just as on Ctrl+C."""

    def __init__(self, number: int) -> None:
        self.exit_status = 128 + number


def interrupted_status(interrupt: KeyboardInterrupt) -> int:
    """Return the exit status that a shell expects after `interrupt`: 128 plus the signal's number."""
    return interrupt.exit_status if isinstance(interrupt, Terminated) else 128 + signal.SIGINT


def stop_on_signals() -> None:
    """Treat a request to terminate, Ctrl+Break and the closing of the terminal as Ctrl+C.

    A signal that the process ignores, as it does SIGHUP under nohup, stays ignored.
    """
    numbers = [number for number in signal.Signals if number.name in _STOP_SIGNALS]

    def stop(number: int, frame: FrameType | None) -> None:
        # A closing terminal sends several signals, and a second one would interrupt the saving.
        for each in numbers:
            signal.signal(each, signal.SIG_IGN)
        raise Terminated(number)

    for number in numbers:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, stop)
    sys.unraisablehook = _keep_interrupt
    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(_handle_console_event)
        _console_handlers.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)


def _keep_interrupt(unraisable: "sys.UnraisableHookArgs") -> None:
    """Raise an interrupt again at the next function call, if it came where Python discards exceptions.

    That happens in a finalizer, and in a callback from C, such as pymunk's for each contact.
    """
    interrupt = unraisable.exc_value
    if not isinstance(interrupt, KeyboardInterrupt):
        sys.__unraisablehook__(unraisable)
        return

    def raise_again(frame: FrameType, event: str, argument: object) -> None:
        if event == "call":
            raise interrupt

    # Python removes a profile function once it has raised.
    sys.setprofile(raise_again)


def _handle_console_event(event: int) -> bool:
    """Stop the command if its Windows console is closing, and return whether the event was handled.

    Windows calls this on a new thread. It ends the process as soon as this returns, or after five seconds,
    so this waits while the main thread saves its work.
    """
    if event != _CTRL_CLOSE_EVENT:
        return False
    _thread.interrupt_main(signal.SIGTERM)
    threading.main_thread().join()
    return True


class NonRaisingOutput(io.RawIOBase):
    """Wraps a standard stream, and discards any write that fails. `error` is the first failure, if any."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self.error: OSError | None = None

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream is not None and self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno() if self._stream else super().fileno()

    def write(self, data: Any) -> int:
        try:
            if self._stream is None:
                raise OSError(errno.EBADF, "it is closed")
            unbuffered = getattr(self._stream.buffer, "raw", self._stream.buffer)
            return int(unbuffered.write(data) or 0)
        except OSError as error:
            if self.error is None:
                self.error = error
            return len(data)


def make_output_safe() -> NonRaisingOutput:
    """Replace standard output and error with streams that never raise, and return standard output's wrapper.

    The new streams write a character that their encoding lacks as a backslash escape.
    """
    output = NonRaisingOutput(sys.stdout)
    sys.stdout = _text_stream(output, like=sys.stdout)
    sys.stderr = _text_stream(NonRaisingOutput(sys.stderr), like=sys.stderr)
    return output


def _text_stream(raw: NonRaisingOutput, like: TextIO | None) -> TextIO:
    encoding = getattr(like, "encoding", "utf-8")
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        # A pipe or a file would get the system's code page, which cannot spell every path.
        encoding = "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, errors="backslashreplace", line_buffering=True)


def _is_broken_pipe(error: OSError) -> bool:
    """Return whether a write failed because the pipe's reader has left. Windows reports that as EINVAL."""
    return error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)


def report_output_failure(output: NonRaisingOutput) -> int:
    """Report any failure to write standard output, and return the exit status to use.

    The status is `OUTPUT_FAILED` after a failure, and otherwise 0. A broken pipe does not count as a failure.
    """
    sys.stdout.flush()
    if output.error is None or _is_broken_pipe(output.error):
        return os.EX_OK
    print(f"racer: cannot write to standard output: {output.error.strerror}", file=sys.stderr)
    return OUTPUT_FAILED

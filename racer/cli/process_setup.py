"""Sets up signals and the standard streams so that a kill or a closed pipe cannot lose a command's work."""

import errno
import io
import os
import signal
import sys
from types import FrameType
from typing import Any, TextIO

OUTPUT_FAILED = 1
"""The exit status when a file or standard output could not be written."""


class Terminated(KeyboardInterrupt):
    """Raised on SIGTERM or SIGHUP. It is a `KeyboardInterrupt`, so work is saved just as on Ctrl+C."""

    def __init__(self, number: int) -> None:
        self.exit_status = 128 + number


def interrupted_status(interrupt: KeyboardInterrupt) -> int:
    """Return the exit status that a shell expects after `interrupt`: 128 plus the signal's number."""
    return interrupt.exit_status if isinstance(interrupt, Terminated) else 128 + signal.SIGINT


def stop_on_signals() -> None:
    """Treat SIGTERM and SIGHUP as Ctrl+C, unless the process ignores them, as it does under nohup."""
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]

    def stop(number: int, frame: FrameType | None) -> None:
        # A closing terminal sends several signals, and a second one would interrupt the saving.
        for each in numbers:
            signal.signal(each, signal.SIG_IGN)
        raise Terminated(number)

    for number in numbers:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, stop)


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
    return io.TextIOWrapper(io.BufferedWriter(raw), encoding, errors="backslashreplace", line_buffering=True)


def report_output_failure(output: NonRaisingOutput) -> int:
    """Report any failure to write standard output, and return the exit status to use.

    The status is `OUTPUT_FAILED` after a failure, and otherwise 0. A broken pipe does not count as a failure.
    """
    sys.stdout.flush()
    if output.error is None or output.error.errno == errno.EPIPE:
        return os.EX_OK
    print(f"racer: cannot write to standard output: {output.error.strerror}", file=sys.stderr)
    return OUTPUT_FAILED

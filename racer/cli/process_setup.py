"""The process's standard streams and signals, set up so that neither can lose a command's work."""

import errno
import io
import os
import signal
import sys
from types import FrameType
from typing import Any, TextIO

OUTPUT_FAILED = 1


class Terminated(KeyboardInterrupt):
    """A request to stop, from SIGTERM or SIGHUP. Whatever Ctrl+C saves is saved."""

    def __init__(self, number: int) -> None:
        self.exit_status = 128 + number


def interrupted_status(interrupt: KeyboardInterrupt) -> int:
    """The exit status that a shell expects after a signal."""
    return interrupt.exit_status if isinstance(interrupt, Terminated) else 128 + signal.SIGINT


def stop_on_signals() -> None:
    """Treat SIGTERM and SIGHUP as Ctrl+C, unless they are ignored, as under nohup."""
    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]

    def stop(number: int, frame: FrameType | None) -> None:
        # A closing terminal sends more than one, and the next would break off the saving.
        for each in numbers:
            signal.signal(each, signal.SIG_IGN)
        raise Terminated(number)

    for number in numbers:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, stop)


class NonRaisingOutput(io.RawIOBase):
    """The bytes of a standard stream. A write that fails is dropped, and its `error` is kept for the end."""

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
            return int(getattr(self._stream.buffer, "raw", self._stream.buffer).write(data) or 0)
        except OSError as error:
            self.error = self.error or error
            return len(data)


def make_output_safe() -> NonRaisingOutput:
    """Make standard output and error escape what their encoding lacks, and never raise. Returns the first."""
    outputs = []
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        outputs.append(raw := NonRaisingOutput(stream))
        encoding = getattr(stream, "encoding", "utf-8")
        setattr(sys, name, io.TextIOWrapper(io.BufferedWriter(raw), encoding, "backslashreplace", None, True))
    return outputs[0]


def report_output_failure(output: NonRaisingOutput) -> int:
    """Say if standard output was lost, and return an exit status. A reader that has left is no failure."""
    sys.stdout.flush()
    if output.error is None or output.error.errno == errno.EPIPE:
        return os.EX_OK
    print(f"racer: cannot write to standard output: {output.error.strerror}", file=sys.stderr)
    return OUTPUT_FAILED

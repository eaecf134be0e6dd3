"""An output file that is written in place during a race, so that it survives a kill or a full disk."""

import os
from contextlib import suppress
from io import FileIO
from pathlib import Path

from racer.files.errors import WriteError
from racer.files.output_failures import report_failure
from racer.files.text import check_writable, free_path


class LiveFile:
    """An output file to which records, such as rows of data, are appended whole or not at all.

    After a failed write, the file keeps what it already holds and later writes are ignored.

    The file is created at the first write. Any file already at that path is kept as `NAME.previous.EXT` until
    `discard_previous` is called.
    """

    def __init__(self, path: Path) -> None:
        check_writable(path)
        self.path = path
        self.size = 0
        self.error: WriteError | None = None
        self._file: FileIO | None = None
        self._previous: Path | None = None
        self._created = False

    def _opened(self) -> FileIO:
        if self._file is None:
            target = self.path.resolve()
            if not self._created:
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    self._previous = target.rename(free_path(target.with_stem(f"{target.stem}.previous")))
                self._created = True
            flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
            self._file = FileIO(os.open(target, flags, 0o666), "r+")
        return self._file

    def append(self, record: bytes) -> None:
        """Write a record at the end, whole or not at all."""
        if self.write_at(self.size, record):
            self.size += len(record)

    def write_at(self, offset: int, data: bytes) -> bool:
        """Write `data` at byte `offset`, and return whether that succeeded. `size` does not change."""
        if self.error:
            return False
        try:
            file = self._opened()
            file.seek(offset)
            rest = memoryview(data)
            while rest:
                rest = rest[file.write(rest) :]
        except OSError as error:
            self.truncate(self.size)
            self.error = WriteError.of(error, self.path)
        return self.error is None

    def truncate(self, size: int) -> None:
        """Drop everything after the first `size` bytes."""
        self.size = min(self.size, size)
        if self._created:
            with suppress(OSError):
                self._opened().truncate(self.size)

    def close(self) -> None:
        """Flush the file to the disk and close it. A later write opens it again."""
        if self._file is None:
            return
        try:
            with self._file as file:
                file.truncate(self.size)
                os.fsync(file.fileno())
        except OSError as error:
            self.error = self.error or WriteError.of(error, self.path)
        self._file = None

    def report_error(self, outcome: str) -> None:
        """Warn the user about the failed write, if there was one.

        `outcome` is text for the warning that says how much of the file was kept.
        """
        if self.error:
            if self._previous:
                outcome += f". The file that was there before is now {self._previous.name}"
            report_failure(self.error, outcome)

    def discard_previous(self) -> None:
        """Delete `NAME.previous.EXT`, the older file that was moved aside when this file was created."""
        if self._previous:
            with suppress(OSError):
                self._previous.unlink()
            self._previous = None

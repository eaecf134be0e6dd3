"""Writes one car's channels as CSV, with a row for each tick."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from racer.api import Frame
from racer.files.errors import WriteError
from racer.files.live_file import LiveFile
from racer.files.text import saving

ROWS_PER_WRITE = 30
"""Number of rows to buffer between writes. A killed game loses at most this many rows."""
_FORMULA_STARTS = ("=", "+", "-", "@")
_LINE_END = b"\r\n"


class CsvMark(NamedTuple):
    """A bookmark of where a telemetry CSV file ended at some tick, for `CsvSink.truncate`.

    It stays valid if columns are added to the file later.
    """

    rows: int
    columns: int
    row_bytes: int
    """The total size of the rows in bytes, not counting the header."""


class CsvSink:
    """Writes a car's frames to a CSV file, with a row for each frame and a column for each channel.

    A channel that first appears later adds a column. A cell is blank if its frame lacks that channel.
    """

    def __init__(self, path: Path) -> None:
        self._file = LiveFile(path)
        self._columns: list[str] = []
        self._known: set[str] = set()
        self._header_bytes = 0
        self._rows_written = 0
        self._pending: list[list[object]] = []
        self._stopped = False

    def write(self, frame: Frame) -> None:
        """Add a row with a frame's channels and labels."""
        if self._stopped:
            return
        # Adding 0.0 turns -0.0 into 0.0.
        cells: dict[str, object] = {name: round(frame[name], 5) + 0.0 for name in frame}
        cells.update((name, _as_text(label)) for name, label in frame.labels.items())
        if not self._known.issuperset(cells):
            self._add_columns([name for name in cells if name not in self._known])
        self._pending.append([cells.get(name, "") for name in self._columns])
        if len(self._pending) >= ROWS_PER_WRITE:
            self._flush()

    def _flush(self) -> None:
        rows = self._pending
        self._pending = []
        if rows and not self._stopped:
            self._file.append(_encoded(rows))
            self._stop_on_error()
        if not self._stopped:
            self._rows_written += len(rows)

    def _stop_on_error(self) -> None:
        if self._file.error and not self._stopped:
            self._stopped = True
            self._file.report_error(f"It keeps the {self._rows_written:,} rows so far")

    def _add_columns(self, names: list[str]) -> None:
        self._flush()
        header = _encoded([[*self._columns, *names]])
        if not self._columns:
            self._file.append(header)
        elif not self._stopped:
            self._rewrite(header, padding=b"," * len(names))
        self._stop_on_error()
        if not self._stopped:
            self._columns += names
            self._known.update(names)
            self._header_bytes = len(header)

    def _rewrite(self, header: bytes, padding: bytes) -> None:
        """Replace the file with a copy that has a longer header, and blank cells at the end of each row."""
        file = self._file
        file.close()
        try:
            with saving(file.path) as draft, draft.open("wb") as new, file.path.open("rb") as old:
                old.readline()
                new.write(header)
                new.writelines(row.removesuffix(_LINE_END) + padding + _LINE_END for row in old)
                size = new.tell()
        except WriteError as error:
            file.error = error
        else:
            file.size = size

    def mark(self) -> CsvMark:
        """Return a bookmark of the file's current end, to pass to `truncate` later."""
        self._flush()
        return CsvMark(self._rows_written, len(self._columns), self._file.size - self._header_bytes)

    def truncate(self, mark: CsvMark) -> None:
        """Drop the rows that were written after a mark."""
        self._pending = []
        self._rows_written = min(self._rows_written, mark.rows)
        padding = mark.rows * (len(self._columns) - mark.columns)
        self._file.truncate(self._header_bytes + mark.row_bytes + padding)

    def close(self) -> None:
        """Write any buffered rows and close the file."""
        self._flush()
        self._file.close()
        self._stop_on_error()
        if not self._stopped:
            self._file.discard_previous()


def _encoded(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8", "replace")


def _as_text(label: str) -> str:
    """Return a label on one line, escaped so that a spreadsheet does not run it as a formula."""
    label = label.replace("\r", " ").replace("\n", " ")
    return f"'{label}" if label.lstrip().startswith(_FORMULA_STARTS) else label


@contextmanager
def csv_telemetry(path: Path) -> Iterator[CsvSink]:
    """Open a telemetry file. The rows so far are saved even if the `with` block raises."""
    sink = CsvSink(path)
    try:
        yield sink
    finally:
        sink.close()


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Save a list of dicts as a CSV file. Every dict must have the same keys, in the same order."""
    table = [rows[0], *(row.values() for row in rows)]
    escaped = [[_as_text(cell) if isinstance(cell, str) else cell for cell in cells] for cells in table]
    with saving(path) as draft:
        draft.write_bytes(_encoded(escaped))

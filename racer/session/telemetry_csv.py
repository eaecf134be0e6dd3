"""Writes one car's channels as CSV, a row a tick."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from racer.api import Frame
from racer.files.text import saving

_FORMULA_STARTS = ("=", "+", "-", "@")


class CsvSink:
    """A CSV telemetry writer. The first frame fixes the columns, and a channel that goes missing is blank."""

    def __init__(self, file: TextIO) -> None:
        self._file, self._writer = file, csv.writer(file)
        self._numbers: list[str] = []
        self._labels: list[str] = []

    def write(self, frame: Frame) -> None:
        """Add a row."""
        if not self._numbers:
            self._numbers, self._labels = list(frame), list(frame.labels)
            self._writer.writerow(self._numbers + self._labels)
        numbers = [round(frame[name], 5) + 0.0 if name in frame else "" for name in self._numbers]
        self._writer.writerow([*numbers, *(_as_text(frame.labels.get(name, "")) for name in self._labels)])

    def mark(self) -> int:
        """The end of the rows so far, for `truncate`."""
        return self._file.tell()

    def truncate(self, mark: int) -> None:
        """Drop the rows that were written after a mark."""
        self._file.seek(mark)
        self._file.truncate()
        if not mark:
            self._numbers = []


def _as_text(label: str) -> str:
    """Keep a spreadsheet from running a plugin's label as a formula."""
    return f"'{label}" if label.lstrip().startswith(_FORMULA_STARTS) else label


@contextmanager
def csv_telemetry(path: Path) -> Iterator[CsvSink]:
    """A sink that saves to `path` at the end. Ctrl+C keeps the rows so far."""
    interrupt = None
    with saving(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        try:
            yield CsvSink(file)
        except KeyboardInterrupt as error:
            interrupt = error
    if interrupt:
        raise interrupt


def write_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Save rows that share their keys as CSV."""
    with saving(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        for cells in (rows[0], *(row.values() for row in rows)):
            csv.writer(file).writerow([_as_text(cell) if isinstance(cell, str) else cell for cell in cells])

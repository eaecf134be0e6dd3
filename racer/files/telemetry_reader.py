"""Reads a telemetry CSV file one row at a time, even if a spreadsheet program has re-saved it."""

import csv
from array import array
from collections.abc import Collection, Iterator
from math import nan
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from racer.api import POSITIONS, WHEELS
from racer.api.specs import RACE_SLOTS
from racer.files.csv_table import POINT_AS_THOUSANDS, parse_csv, parse_number
from racer.files.errors import InputError, quote
from racer.files.text import read_head

MAX_BYTES = 5_000_000_000
"""Maximum size of a telemetry file in bytes, which is about twelve hours of driving."""
HEAD_BYTES = 100_000
"""The number of bytes at the start of a file that are used to detect its encoding, header and delimiter."""
REQUIRED = ("time", "x", "y", "speed")
"""The columns that all telemetry has."""
LABELS = frozenset(
    (
        *(f"{position}.mode" for position in (*POSITIONS, *RACE_SLOTS)),
        *(f"{owner}.surface" for owner in (*WHEELS, "chassis")),
        *("mode_title", "score_label", "reason"),
    )
)
"""The names of the telemetry columns that hold text instead of numbers."""


class TelemetryRow(NamedTuple):
    """One row of a telemetry file, with its line number.

    `channels` holds the numbers and `labels` holds the text, both by column name. A blank number cell is left
    out.
    """

    line: int
    channels: dict[str, float]
    labels: dict[str, str]


class TelemetryFile:
    """A telemetry CSV file with named columns. The constructor reads only the start of the file."""

    def __init__(self, path: Path, max_bytes: int = MAX_BYTES) -> None:
        self.path = path
        head, self._encoding = read_head(path, HEAD_BYTES, max_bytes)
        table = parse_csv(head, path, REQUIRED.__contains__)
        self._delimiter = table.delimiter
        self._first_line, _ = next(iter(table.rows()), (0, []))
        self._has_decimal_commas = table.delimiter != "," and any(
            "," in cell
            for _, cells in table.rows()
            for cell, name in zip(cells, table.header, strict=False)
            if name not in LABELS
        )
        # A plugin's channel may have capitals, so only the game's own names are matched in any case.
        self.names = [
            written if _is_dotted_channel(written) else name
            for name, written in zip(table.header, table.written_header, strict=True)
        ]

    @property
    def missing(self) -> list[str]:
        """The required columns that the file lacks."""
        return [name for name in REQUIRED if name not in self.names]

    @property
    def channels(self) -> list[str]:
        """The names of the columns that hold numbers."""
        return [name for name in self.names if name not in LABELS]

    def rows(self, wanted: Collection[str] | None = None) -> Iterator[TelemetryRow]:
        """Yield each row with only the columns named in `wanted`, or every column if `wanted` is None."""
        columns = [(place, name) for place, name in enumerate(self.names) if wanted is None or name in wanted]
        for line, cells in self._cells():
            row = TelemetryRow(line, {}, {})
            for place, name in columns:
                if name in LABELS:
                    row.labels[name] = normalize("NFC", cells[place].strip())
                elif cells[place].strip() or name in REQUIRED:
                    row.channels[name] = self._number(cells[place], line, name)
            yield row

    def columns(self, wanted: Collection[str]) -> dict[str, "array[float]"]:
        """Return the values of each `wanted` channel that the file has, by name. A blank cell is NaN."""
        columns = {name: array("d") for name in self.channels if name in wanted}
        for row in self.rows(columns):
            for name, values in columns.items():
                values.append(row.channels.get(name, nan))
        return columns

    def _cells(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the line number and the cells of each row of data."""
        width = len(self.names)
        with self.path.open(encoding=self._encoding, errors="replace") as file:
            for number, line in enumerate(file, 1):
                if number < self._first_line or line.startswith(("# ", "//", "```")):
                    continue
                try:
                    cells = next(csv.reader([line], delimiter=self._delimiter, skipinitialspace=True))
                except csv.Error as error:
                    raise InputError(f"not valid CSV ({error})", self.path, number) from None
                # A game that was killed as it wrote may leave part of a row at the end.
                is_cut_short = len(cells) < width and not line.endswith("\n")
                if is_cut_short or not any(cells):
                    continue
                if len(cells) < width or any(cells[width:]):
                    raise InputError(f"expected {width} values, found {len(cells)}", self.path, number)
                yield number, cells

    def _number(self, cell: str, line: int, name: str) -> float:
        try:
            if self._has_decimal_commas and POINT_AS_THOUSANDS.fullmatch(cell):
                problem = f"{quote(cell)} has a point where other numbers have a decimal comma"
                raise InputError(f"{problem}; leave thousands marks out")
            return parse_number(cell)
        except InputError as error:
            raise InputError(error.problem, self.path, line, name) from None


def _is_dotted_channel(name: str) -> bool:
    """Return whether a column's name has the form of a part's channel, such as `center.lock`."""
    return "." in name and " " not in name and name[0].islower()

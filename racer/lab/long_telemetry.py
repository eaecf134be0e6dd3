"""Reads telemetry that is too long to hold as text, a row at a time. It must be as the game wrote it."""

import csv
from array import array
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from racer.files.errors import InputError
from racer.track.spline import Floats

LONG_BYTES = 100_000_000
MAX_LONG_BYTES = 5_000_000_000
"""About twelve hours."""
_MAX_HEADER = 100_000


def is_long(path: Path) -> bool:
    """Whether a file is large, and starts as the game's own telemetry does."""
    with suppress(OSError, ValueError):
        if path.stat().st_size > LONG_BYTES:
            with path.open("rb") as file:
                return file.read(5) == b"time,"
    return False


@contextmanager
def _lines(path: Path) -> Iterator[tuple[list[str], Iterator[list[str]]]]:
    if path.stat().st_size > MAX_LONG_BYTES:
        raise InputError(f"the file is over the limit of {MAX_LONG_BYTES // 10**9} GB", path)
    with path.open(encoding="utf-8", errors="replace", newline="") as file:
        header, rows = file.readline(_MAX_HEADER).strip().split(","), csv.reader(file)
        try:
            yield header, rows
        except (csv.Error, ValueError, IndexError):
            raise InputError("this row is not as the game wrote it", path, rows.line_num + 1) from None


def long_header(path: Path) -> list[str]:
    """Its columns' names."""
    with _lines(path) as (header, _):
        return header


def long_columns(path: Path, wanted: Collection[str]) -> dict[str, Floats]:
    """Those of the `wanted` columns that it has. A blank cell is NaN."""
    with _lines(path) as (header, rows):
        places, values = [place for place, name in enumerate(header) if name in wanted], array("d")
        for cells in filter(None, rows):
            values.extend([float(cells[place] or "nan") for place in places])
    table = np.frombuffer(values).reshape(-1, len(places))
    return {header[place]: table[:, column] for column, place in enumerate(places)}

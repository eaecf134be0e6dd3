"""Reads a VBO file, the text log of Racelogic's VBOX and of the lap timers that imitate it."""

import re
from math import nan
from pathlib import Path

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError
from racer.track.importing.source import ImportedRoute, check_degrees
from racer.track.spline import Floats

_Line = tuple[int, list[str]]
"""The number of a line in the file, and its words in lower case."""

_HEADING = re.compile(r"^[ \t]*\[(header|column names)\][ \t]*$", re.IGNORECASE | re.MULTILINE)
_HEAD_CHARACTERS = 100_000


def is_vbo(text: str) -> bool:
    """Return whether a file's text has the section headings of a VBO file."""
    return bool(_HEADING.search(text, 0, _HEAD_CHARACTERS))


def _sections(text: str) -> dict[str, list[_Line]]:
    """Return the lines that are not blank under each heading, such as "[data]"."""
    sections: dict[str, list[_Line]] = {}
    lines: list[_Line] = []
    for number, line in enumerate(text.lower().split("\n"), 1):
        words = line.split()
        if words and words[0].startswith("[") and words[-1].endswith("]"):
            lines = sections.setdefault(" ".join(words), [])
        elif words:
            lines.append((number, words))
    return sections


def _degrees(minutes_west: str, minutes_north: str) -> tuple[float, float]:
    """Convert a VBO position, which is in minutes of arc with west positive, to longitude and latitude."""
    longitude = -parse_number(minutes_west) / 60
    latitude = parse_number(minutes_north) / 60
    check_degrees(longitude, latitude)
    return longitude, latitude


def _fixes(names: list[str], lines: list[_Line], path: Path) -> Floats:
    """Return the longitude, latitude and height in each of the data `lines`, whose columns are `names`."""
    width = max(len(words) for _, words in lines)
    # A logger that loses its power leaves the last line unfinished.
    if len(lines[-1][1]) < width:
        lines = lines[:-1]
    columns = {name: column for column, name in enumerate(names[:width])}
    has_positions = {"lat", "long"} <= columns.keys()
    rows = []
    for number, words in lines:
        try:
            if len(words) < width or not has_positions:
                raise InputError(f"expected {max(width, len(names))} values, found {len(words)}")
            height = parse_number(words[columns["height"]]) if "height" in columns else nan
            rows.append((*_degrees(words[columns["long"]], words[columns["lat"]]), height))
        except InputError as error:
            raise InputError(error.problem, path, number) from None
    return np.array(rows)


def _start_marks(lines: list[_Line], path: Path) -> list[Floats]:
    """Return the position of each start line among the lines of the `[laptiming]` section."""
    marks = []
    for number, words in lines:
        if words[0] == "start" and len(words) > 2:
            try:
                marks.append(np.array(_degrees(words[1], words[2])))
            except InputError as error:
                raise InputError(error.problem, path, number) from None
    return marks


def read_vbo(text: str, path: Path) -> list[ImportedRoute]:
    """Read a VBO file, and return a list that contains its single route."""
    sections = _sections(text)
    for heading in ("[column names]", "[data]"):
        if not sections.get(heading):
            raise InputError(f"this VBO file has nothing under {heading}", path)
    names_line, names = sections["[column names]"][0]
    if not {"lat", "long"} <= set(names):
        raise InputError(f"it needs columns lat and long, and has {', '.join(names[:12])}", path, names_line)
    fixes = _fixes(names, sections["[data]"], path)
    # With no GPS fix, the logger writes 0, 0.
    fixes = fixes[fixes[:, :2].any(axis=1)]
    if not len(fixes):
        raise InputError("no row has a position", path)
    marks = _start_marks(sections.get("[laptiming]", []), path)
    return [ImportedRoute("", fixes[:, :2], True, heights=fixes[:, 2], is_recording=True, start_marks=marks)]

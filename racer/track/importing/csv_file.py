"""Reads a centre line from columns of numbers."""

import re
from pathlib import Path

import numpy as np

from racer.files.csv_table import CsvTable, read_csv_table
from racer.files.errors import InputError
from racer.track.importing.source_and_projection import ImportedRoute, check_degrees
from racer.track.spline import Floats

_UNITS_M = {
    "m": 1.0,
    "km": 1000.0,
    "cm": 0.01,
    "mm": 0.001,
    "ft": 0.3048,
    "feet": 0.3048,
    "deg": 1.0,
    "°": 1.0,
}
_NAMES = {
    "x": r"(pos|position|ref|center|centre)?_?x(_?(ref|pos|coord))?|east(ing)?",
    "y": r"(pos|position|ref|center|centre)?_?y(_?(ref|pos|coord))?|north(ing)?",
    "longitude": r"(gps_)?(lon|lng|long|longitude)",
    "latitude": r"(gps_)?(lat|latitude)",
    "left": r"(w_tr_|w_|width_)?left(_width)?",
    "right": r"(w_tr_|w_|width_)?right(_width)?",
    "width": r"(track_|road_)?width|w",
    "height": r"(pos|position)?_?z|(gps_)?(ele|elevation|alt|altitude|height)",
}
_UNNAMED = {2: ("x", "y"), 3: ("x", "y", "width"), 4: ("x", "y", "right", "left")}
_HEADER_HINT = "add a header such as x,y,width or lat,lon"


def _meaning(heading: str) -> tuple[str | None, float]:
    """What a column is, if it is wanted, and the metres in its unit."""
    name, unit = heading.strip("_"), "m"
    if (parts := re.fullmatch(r"(.+?)[_(\[/]+([a-z°]+)[)\]]?", name)) and parts[2] in _UNITS_M:
        name, unit = parts[1], parts[2]
    meaning = next((meaning for meaning, form in _NAMES.items() if re.fullmatch(form, name)), None)
    return meaning, _UNITS_M[unit]


def _named(csv_table: CsvTable, table: Floats, path: Path) -> dict[str, Floats]:
    for heading in csv_table.notes:
        if _meaning(heading)[0] not in (None, "height"):
            problem = (
                "this column holds no plain numbers; write them as 1250.5, with no unit or thousands mark"
            )
            raise InputError(problem, path, csv_table.header_line, heading)
    columns: dict[str, Floats] = {}
    for (meaning, unit_m), values in zip(map(_meaning, csv_table.header), table.T, strict=True):
        if meaning in columns:
            raise InputError(f"there are two columns for {meaning}", path, csv_table.header_line)
        if meaning:
            columns[meaning] = values.clip(-1e15, 1e15) * unit_m
    if not ({"x", "y"} <= columns.keys() or {"longitude", "latitude"} <= columns.keys()):
        problem = f"it needs columns x and y, or lat and lon, and has {', '.join(csv_table.header[:12])}"
        raise InputError(problem, path, csv_table.header_line)
    return columns


def _unnamed(csv_table: CsvTable, table: Floats, path: Path, notes: list[str]) -> dict[str, Floats]:
    if table.shape[1] > 2 and (np.diff(table[:, 0]) == 1).all() and table[0, 0] in (0, 1):
        table = table[:, 1:]
        notes.append("Took the first column for row numbers")
    if table.shape[1] not in _UNNAMED:
        raise InputError(
            f"with {table.shape[1]} columns, which is which? {_HEADER_HINT.capitalize()}",
            path,
            csv_table.lines[0],
        )
    names = _UNNAMED[table.shape[1]]
    if table[:, 2:].min(initial=1) <= 0 or table[:, 2:].max(initial=1) > 60:
        raise InputError(
            f"with no header the columns are {', '.join(names)}, and these are no widths; {_HEADER_HINT}",
            path,
            csv_table.lines[0],
        )
    notes.append(f"It has no header, so its columns were read as {', '.join(names)}")
    return dict(zip(names, table.T, strict=True))


def read_csv(path: Path) -> list[ImportedRoute]:
    """Read a CSV file's single route."""
    csv_table, notes = read_csv_table(path), list[str]()
    table = np.array(csv_table.rows)
    columns = _named(csv_table, table, path) if csv_table.header else _unnamed(csv_table, table, path, notes)
    geographic = not {"x", "y"} <= columns.keys()
    points = np.column_stack([columns[name] for name in (("longitude", "latitude") if geographic else "xy")])
    for line, point in zip(csv_table.lines, points.tolist(), strict=True) if geographic else ():
        try:
            check_degrees(*point)
        except InputError as error:
            raise InputError(error.problem, path, line) from None
    if not geographic and 1 < np.abs(points).max() <= 180 and 0 < np.ptp(points, axis=0).max() < 1:
        raise InputError(
            "these look like degrees, not metres; name the columns lat and lon, in their order",
            path,
            csv_table.header_line,
        )
    if ("left" in columns) != ("right" in columns):
        raise InputError(
            "it has the width to one side only; give both, or one width", path, csv_table.header_line
        )
    halves = (
        [columns[side] for side in ("left", "right")]
        if "left" in columns
        else [columns["width"] / 2] * 2
        if "width" in columns
        else []
    )
    widths = np.column_stack(halves) if halves else None
    if widths is not None and widths.min() < 0:
        raise InputError(
            "a width cannot be negative", path, csv_table.lines[int(widths.min(axis=1).argmin())]
        )
    return [ImportedRoute("", points, geographic, widths, columns.get("height"), notes=notes)]

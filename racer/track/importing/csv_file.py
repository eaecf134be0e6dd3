"""Reads a centre line, a logger's positions or a course's cones from columns of numbers."""

import re
from collections import Counter
from math import pi
from pathlib import Path
from unicodedata import normalize

import numpy as np

from racer.files.csv_table import CsvTable, parse_csv
from racer.files.errors import InputError, quote
from racer.track.importing.cones import road_between, stand_side_by_side
from racer.track.importing.source import ImportedRoute, check_degrees
from racer.track.spline import Floats

_UNITS = {
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres", "deg", "degree", "degrees", "°", "dd"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet"), 0.3048),
    **dict.fromkeys(("rad", "radians"), 180 / pi),
    "km": 1000.0,
    "cm": 0.01,
    "mm": 0.001,
    "yd": 0.9144,
    "mi": 1609.344,
    "semicircles": 180 / 2**31,
}
"""The size of each unit, in metres or in degrees."""
_GPS = r"(gps|gnss|position|pos)?[_.]?"
_NAMES = {
    "x": r"(pos|position|ref|center|centre)?_?x(_?(ref|pos|coord))?|east(ing)?",
    "y": r"(pos|position|ref|center|centre)?_?y(_?(ref|pos|coord))?|north(ing)?",
    "longitude": _GPS + r"(lon|lng|long|longitude)\.?",
    "latitude": _GPS + r"(lat|latitude)\.?",
    "left": r"(w_tr_|w_|width_)?left(_width)?",
    "right": r"(w_tr_|w_|width_)?right(_width)?",
    "width": r"(track_|road_)?width|w",
    "height": _GPS + r"(ele|elevation|alt|altitude|height)",
    "z": r"(pos|position)?_?z",
}
_UNNAMED = {2: ("x", "y"), 3: ("x", "y", "width"), 4: ("x", "y", "right", "left")}
_HEADER_HINT = "add a header such as x,y,width or lat,lon"
_SIDES = (
    re.compile(r"blue|blau|bleu|azul|^(b|blu|left(.?cone)?)$"),
    re.compile(r"yellow|gelb|jaune|amarill|giall|^(y|right(.?cone)?)$"),
)
_CONE_COLUMN = re.compile(r"(cone_?)?(tag|type|colou?r|class|side)|cone")
_MAX_WIDTH_M = 60.0


def _meaning(heading: str) -> str | None:
    """What a column is, if it is wanted. Its name may end in a unit, and then in a logger's `*source`."""
    name = re.split(r"[*|]", heading)[0].strip("_")
    if (parts := re.fullmatch(r"(.+?)[_(\[/]+([a-z°]+)[)\]]?", name)) and parts[2] in _UNITS:
        name = parts[1]
    return next((meaning for meaning, form in _NAMES.items() if re.fullmatch(form, name)), None)


def _unit(caption: str) -> float:
    """The size of the unit that a column's name or the row under it gives."""
    return next((_UNITS[word] for word in re.findall(r"[a-z]+", caption.lower())[1:] if word in _UNITS), 1.0)


def _named(table: CsvTable, notes: list[str]) -> dict[str, int]:
    """The column for each meaning. Of several, it is the first that holds numbers."""
    meanings = {c: meaning for c, name in enumerate(table.header) if (meaning := _meaning(name))}
    numeric = table.numeric_columns(meanings)
    columns = {meanings[column]: column for column in reversed(numeric)}
    geographic = {"longitude", "latitude"} <= {*(columns if "x" in columns else meanings.values())}
    if geographic and {"x", "y"} <= columns.keys():
        geographic = any(np.nan_to_num(row[0]) for _, row in table.numbers([columns["latitude"]], True))
        notes.append(f"Took its positions from {'latitude and longitude' if geographic else 'x and y'}")
    # Beside latitude and longitude, a logger's x, y and z are accelerations.
    unused = (
        ("x", "y", *["z"] * ("x" in columns or "height" in columns))
        if geographic
        else ("longitude", "latitude")
    )
    for column, meaning in meanings.items():
        if meaning not in (*columns, *unused, "height", "z"):
            problem = (
                "this column holds no plain numbers; write them as 1250.5, with no unit or thousands mark"
            )
            raise InputError(problem, table.path, table.header_line, table.header[column])
    if not geographic and not {"x", "y"} <= columns.keys():
        problem = f"it needs columns x and y, or lat and lon, and has {', '.join(table.header[:12])}"
        raise InputError(problem, table.path, table.header_line)
    columns = {meaning: column for meaning, column in columns.items() if meaning not in unused}
    for meaning, column in columns.items():
        if sum(meanings[other] == meaning for other in numeric) > 1:
            notes.append(f"Took {quote(table.captions[column])}, the first of its columns for {meaning}")
    return columns


def _unnamed(table: CsvTable, notes: list[str]) -> dict[str, int]:
    numeric = table.numeric_columns()
    values = np.array([row for _, row in table.numbers(numeric)])
    if len(numeric) > 2 and (np.diff(values[:, 0]) == 1).all() and values[0, 0] in (0, 1):
        numeric, values = numeric[1:], values[:, 1:]
        notes.append("Took the first column for row numbers")
    if len(numeric) not in _UNNAMED:
        problem = f"with {len(numeric)} columns, which is which? {_HEADER_HINT.capitalize()}"
        raise InputError(problem, table.path, table.header_line)
    names = _UNNAMED[len(numeric)]
    if values[:, 2:].min(initial=1) <= 0 or values[:, 2:].max(initial=1) > _MAX_WIDTH_M:
        problem = f"with no header the columns are {', '.join(names)}, and these are no widths"
        raise InputError(f"{problem}; {_HEADER_HINT}", table.path, table.header_line)
    notes.append(f"It has no header, so its columns were read as {', '.join(names)}")
    return dict(zip(names, numeric, strict=True))


def _values(table: CsvTable, columns: list[int]) -> tuple[Floats, Floats]:
    """Each row's line, and its values in metres or degrees. Blanks are nan."""
    lines, rows = zip(*table.numbers(columns, blanks=True), strict=True)
    return np.array(lines), np.array(rows).clip(-1e15, 1e15) * [_unit(table.captions[c]) for c in columns]


def _refuse_unknown_cones(table: CsvTable) -> None:
    """Two rows of cones under other names would be read as one line, along the first and then the second."""
    columns = [column for column, name in enumerate(table.header) if _CONE_COLUMN.fullmatch(name)]
    for column in columns if {"x", "y"} <= set(map(_meaning, table.header)) else ():
        named = _named(table, [])
        points = _values(table, [named["x"], named["y"]])[1] if "x" in named else np.empty((0, 2))
        tags = np.array([cells[column] for _, cells in table.rows()])
        sides = [points[tags == tag] for tag, _ in Counter(tags).most_common(2) if len(points)]
        if len(sides) == 2 and stand_side_by_side(*sides):
            problem = "name the cones blue, for the left, and yellow, for the right"
            raise InputError(problem, table.path, table.header_line, table.header[column])


def _cones(table: CsvTable) -> ImportedRoute | None:
    """The road between the cones, if a column gives the colour of most rows as blue or yellow."""
    _, first = next(iter(table.rows()))
    for column in (c for c in range(len(table.captions)) if re.search(r"[^\d\s.,+-]", first[c])):
        tags = [normalize("NFKC", cells[column]).lower() for _, cells in table.rows()]
        blue, yellow = (np.array([bool(side.search(tag)) for tag in tags]) for side in _SIDES)
        if min(blue.sum(), yellow.sum()) > 1 and (blue ^ yellow).mean() > 0.5:
            break
    else:
        _refuse_unknown_cones(table)
        return None
    columns = _named(table, []) if table.header else dict(zip("xy", table.numeric_columns(), strict=False))
    if not {"x", "y"} <= columns.keys():
        raise InputError("cones need columns x and y, in metres", table.path, table.header_line)
    rows = table.numbers(pair := [columns["x"], columns["y"]])
    points = np.array([row for _, row in rows]).clip(-1e15, 1e15) * [_unit(table.captions[c]) for c in pair]
    marks = (points[[word in tag for tag in tags]] for word in ("start", "big", "orange"))
    start = next((mark.mean(axis=0) for mark in marks if len(mark)), None)
    # A centre line may say of each point whether the road turns left or right there.
    if not stand_side_by_side(points[blue], points[yellow]) and "left" in tags:
        return None
    try:
        return road_between(points[blue], points[yellow], start)
    except InputError as error:
        raise InputError(error.problem, table.path) from None


def read_csv(text: str, path: Path) -> list[ImportedRoute]:
    """Read a CSV file's single route."""
    table, notes = parse_csv(text, path, _meaning), list[str]()
    if course := _cones(table):
        return [course]
    named = _named(table, notes) if table.header else _unnamed(table, notes)
    lines, values = _values(table, list(named.values()))
    geographic = "latitude" in named
    points = values[
        :, [list(named).index(name) for name in (("longitude", "latitude") if geographic else "xy")]
    ]
    # With no fix, a logger leaves the position blank, or writes 0, 0.
    known = ~np.isnan(points).any(axis=1) & (points.any(axis=1) | (not geographic))
    if not known.any():
        raise InputError("no row has a position", path)
    notes += [f"Left out the rows with no position: {(~known).sum()}"] * (not known.all())
    lines, points, columns = lines[known], points[known], dict(zip(named, values[known].T, strict=True))
    for line, point in zip(lines.tolist(), points.tolist(), strict=True) if geographic else ():
        try:
            check_degrees(*point)
        except InputError as error:
            raise InputError(error.problem, path, line) from None
    if not geographic and 1 < np.abs(points).max() <= 180 and 0 < np.ptp(points, axis=0).max() < 1:
        problem = "these look like degrees, not metres; name the columns lat and lon, in their order"
        raise InputError(problem, path, table.header_line)
    if ("left" in columns) != ("right" in columns):
        raise InputError(
            "it has the width to one side only; give both, or one width", path, table.header_line
        )
    widths = None
    if "left" in columns or "width" in columns:
        halves = [columns["left"], columns["right"]] if "left" in columns else [columns["width"] / 2] * 2
        widths = np.column_stack(halves)
        if (bad := ~(widths >= 0).all(axis=1)).any():
            raise InputError("a width cannot be negative or blank", path, int(lines[bad.argmax()]))
    heights = columns.get("height", columns.get("z"))
    return [ImportedRoute("", points, geographic, widths, heights, notes=notes)]

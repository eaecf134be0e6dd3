"""Reads a CSV file that contains a centre line, a GPS logger's positions or a course's cones."""

import re
from collections import Counter
from dataclasses import replace
from itertools import compress, islice
from math import pi
from pathlib import Path
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from racer.files.csv_table import CsvTable, parse_csv
from racer.files.errors import InputError, quote
from racer.track.importing.cones import MAX_CONES, check_cone_count, road_between, stand_side_by_side
from racer.track.importing.source import ImportedRoute, check_degrees, rows_off_earth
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
    "distance": r"(lap|total|track)?_?dist(ance)?|odometer|s",
}
_UNNAMED = {2: ("x", "y"), 3: ("x", "y", "width"), 4: ("x", "y", "right", "left")}
"""The columns that a CSV file with no header is assumed to have, by its number of columns.

"right" and "left" are the road's widths on each side of its centre line.
"""
_HEADER_HINT = "add a header such as x,y,width or lat,lon"
_SIDES = (
    re.compile(r"blue|blau|bleu|azul|^(b|blu|left(.?cone)?)$"),
    re.compile(r"yellow|gelb|jaune|amarill|giall|^(y|right(.?cone)?)$"),
)
_CONE_COLUMN = re.compile(r"(cone_?)?(tag|type|colou?r|class|side)|cone")
_MAX_WIDTH_M = 60.0


def _meaning(heading: str) -> str | None:
    """Return what a CSV column holds, such as "latitude", judging by its heading.

    The result is a key of `_NAMES`, or None if the heading is not recognised. A unit at the end of the
    heading is ignored, and so is anything after a `*`, which some GPS loggers add.
    """
    name = re.split(r"[*|]", heading)[0].strip("_")
    parts = re.fullmatch(r"(.+?)[_(\[/]+([a-z°]+)[)\]]?", name)
    if parts and parts[2] in _UNITS:
        name = parts[1]
    return next((meaning for meaning, form in _NAMES.items() if re.fullmatch(form, name)), None)


def _unit_size(caption: str) -> float:
    """Return the factor that converts a column's values to metres or degrees.

    The unit is read from the column's `caption`: "height (ft)" gives 0.3048. With no unit, the factor is 1.
    """
    words = re.findall(r"[a-z]+", caption.lower())
    for word in words[1:]:
        if word in _UNITS:
            return _UNITS[word]
    return 1.0


def _columns_from_header(table: CsvTable, notes: list[str]) -> dict[str, int]:
    """Return the index of the column that holds each quantity, such as "x", from the CSV header.

    If several columns hold the same quantity, the first numeric one is used. A message for the user is
    appended to `notes` for each such guess.
    """
    meanings = {}
    for column, name in enumerate(table.header):
        meaning = _meaning(name)
        if meaning:
            meanings[column] = meaning
    numeric = table.numeric_columns(meanings)
    columns = {meanings[column]: column for column in reversed(numeric)}
    available = set(columns) if "x" in columns else set(meanings.values())
    geographic = {"longitude", "latitude"} <= available
    if geographic and {"x", "y"} <= columns.keys():
        geographic = any(np.nan_to_num(row[0]) for _, row in table.numbers([columns["latitude"]], True))
        notes.append(f"Took its positions from {'latitude and longitude' if geographic else 'x and y'}")
    # Beside latitude and longitude, a logger's x, y and z are accelerations.
    if not geographic:
        unused = ["longitude", "latitude"]
    elif "x" in columns or "height" in columns:
        unused = ["x", "y", "z", "distance"]
    else:
        unused = ["x", "y", "distance"]
    for column, meaning in meanings.items():
        if meaning not in (*columns, *unused, "height", "z", "distance"):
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


def _columns_by_position(table: CsvTable, notes: list[str]) -> dict[str, int]:
    """Guess which column holds each quantity, such as "x", in a CSV file that has no header.

    Return the column indices by quantity. A message that tells the user of the guess is appended to `notes`.
    """
    numeric = table.numeric_columns()
    values = np.array([row for _, row in table.numbers(numeric)])
    if len(numeric) > 2 and (np.diff(values[:, 0]) == 1).all() and values[0, 0] in (0, 1):
        numeric = numeric[1:]
        values = values[:, 1:]
        notes.append("Read the first column as row numbers")
    if len(numeric) not in _UNNAMED:
        problem = f"cannot tell what its {len(numeric)} columns mean; {_HEADER_HINT}"
        raise InputError(problem, table.path, table.header_line)
    names = _UNNAMED[len(numeric)]
    if values[:, 2:].min(initial=1) <= 0 or values[:, 2:].max(initial=1) > _MAX_WIDTH_M:
        problem = f"with no header the columns are {', '.join(names)}, but the widths are out of range"
        raise InputError(f"{problem}; {_HEADER_HINT}", table.path, table.header_line)
    for name, column in zip("xy", values.T, strict=False):
        if len(column) > 2 and column[-1] > column[0] and (np.diff(column) >= 0).all():
            problem = f"it has no header, and the column for {name} only rises, as a distance or a time does"
            raise InputError(f"{problem}; {_HEADER_HINT}", table.path, table.header_line)
    notes.append(f"It has no header, so its columns were read as {', '.join(names)}")
    return dict(zip(names, numeric, strict=True))


def _values(table: CsvTable, columns: list[int], blanks: bool = True) -> tuple[Floats, Floats]:
    """Return each row's line number in the file, and the row's values in the given `columns`.

    The values are converted to metres or degrees. Blank cells are nan, or are refused unless `blanks`.
    """
    lines, values = table.numbers_by_column(columns, blanks)
    sizes = [_unit_size(table.captions[column]) for column in columns]
    return np.array(lines), np.array(values).T.clip(-1e15, 1e15) * sizes


def _refuse_unknown_cones(table: CsvTable) -> None:
    """Raise `InputError` if the file lists cones on both sides of a road under unknown labels.

    Only labels that mean blue (left) and yellow (right) are understood. Without this check, the cones would
    be read as one centre line that runs along one side of the road and then along the other.
    """
    if not {"x", "y"} <= set(map(_meaning, table.header)):
        return
    columns = [column for column, name in enumerate(table.header) if _CONE_COLUMN.fullmatch(name)]
    for column in columns:
        named = _columns_from_header(table, [])
        points = _values(table, [named["x"], named["y"]])[1] if "x" in named else np.empty((0, 2))
        tags = np.array([cells[column] for _, cells in table.rows()])
        sides = [points[tags == tag] for tag, _ in Counter(tags).most_common(2) if len(points)]
        if len(sides) == 2 and stand_side_by_side(*sides):
            problem = "name the cones blue, for the left, and yellow, for the right"
            raise InputError(problem, table.path, table.header_line, table.header[column])


def _cone_labels(
    table: CsvTable, column: int, limit: int | None = None
) -> tuple[list[str], NDArray[np.bool_], NDArray[np.bool_]]:
    """Return a column's text in the first `limit` rows, and which of those rows say blue and which yellow."""
    tags = [normalize("NFKC", cells[column]).lower() for _, cells in islice(table.rows(), limit)]
    labels = (set(filter(side.search, set(tags))) for side in _SIDES)
    blue, yellow = (np.array([tag in side for tag in tags]) for side in labels)
    return tags, blue, yellow


def _first_of_each_side(
    table: CsvTable, pair: list[int], blue: NDArray[np.bool_], yellow: NDArray[np.bool_]
) -> tuple[Floats, Floats]:
    """Return the positions in the first `MAX_CONES` blue rows, and in as many yellow ones.

    No other row's numbers are parsed, so that a file with far too many cones is refused quickly.
    """
    is_wanted = (blue & (blue.cumsum() <= MAX_CONES)) | (yellow & (yellow.cumsum() <= MAX_CONES))
    selectors = np.trim_zeros(is_wanted, "b").tolist()
    sample = replace(table, rows=lambda: compress(table.rows(), selectors))
    _, points = _values(sample, pair, blanks=False)
    return points[blue[is_wanted]], points[yellow[is_wanted]]


def _read_cones(table: CsvTable) -> ImportedRoute | None:
    """Return the route between the cones that a CSV file lists, or None if it lists no cones.

    A file lists cones if one of its columns labels most rows as blue or yellow.
    """
    _, first = next(iter(table.rows()))
    text_columns = [c for c in range(len(table.captions)) if re.search(r"[^\d\s.,+-]", first[c])]
    for column in text_columns:
        tags, blue, yellow = _cone_labels(table, column, 2 * MAX_CONES)
        # In a long file, the cones of the second side may not have begun yet.
        has_both_sides = min(blue.sum(), yellow.sum()) > 1 or len(tags) > MAX_CONES
        if has_both_sides and (blue ^ yellow).mean() > 0.5:
            break
    else:
        _refuse_unknown_cones(table)
        return None
    # "Left" may turn out to label a centre line's bends. Any other label is a cone, so stop here if too many.
    if "left" not in tags:
        check_cone_count(int((blue | yellow).sum()), table.path)
    tags, blue, yellow = _cone_labels(table, column)
    if table.header:
        columns = _columns_from_header(table, [])
    else:
        columns = dict(zip("xy", table.numeric_columns(), strict=False))
    if not {"x", "y"} <= columns.keys():
        raise InputError("cones need columns x and y, in metres", table.path, table.header_line)
    pair = [columns["x"], columns["y"]]
    # A centre line may also have a column of "left" and "right", for the way that the road turns.
    if "left" in tags and not stand_side_by_side(*_first_of_each_side(table, pair, blue, yellow)):
        return None
    check_cone_count(int((blue | yellow).sum()), table.path)
    _, points = _values(table, pair, blanks=False)
    marks = (points[[word in tag for tag in tags]] for word in ("start", "big", "orange"))
    start = next((mark.mean(axis=0) for mark in marks if len(mark)), None)
    try:
        return road_between(points[blue], points[yellow], start)
    except InputError as error:
        raise InputError(error.problem, table.path) from None


def _refuse_other_up_axis(table: CsvTable, columns: dict[str, Floats]) -> None:
    """Raise `InputError` if z varies more than x or y does, as in a game whose vertical axis is not z.

    Games differ in which way their axes turn, so the file cannot show whether the track would be mirrored.
    """
    if not {"x", "y", "z"} <= columns.keys() or "height" in columns or np.isnan(columns["z"]).all():
        return
    spans = {axis: float(np.nanmax(columns[axis]) - np.nanmin(columns[axis])) for axis in "xyz"}
    up = min("zyx", key=spans.__getitem__)
    if up != "z":
        renamed = "y,height,x" if up == "y" else "height,x,y"
        problem = (
            f"{up} spans {spans[up]:.0f} m and z spans {spans['z']:.0f} m, so {up} may be the height."
            f" If it is, rename the columns x,y,z to {renamed}, and swap x and y if the track is then"
            " mirrored. If it is not, rename z to height"
        )
        raise InputError(problem, table.path, table.header_line)


def _implied_scale(points: Floats, distances: Floats) -> float | None:
    """Return how far a distance column advances for each unit that `points` move, or None if either is still.

    Rows at which the distance falls, as it does at each new lap, are left out.
    """
    advances = np.diff(distances)
    onward = advances >= 0
    stated = float(advances[onward].sum())
    measured = float(np.hypot(*np.diff(points, axis=0)[onward].T).sum())
    return stated / measured if stated and measured else None


def read_csv(text: str, path: Path) -> list[ImportedRoute]:
    """Read a CSV file, and return a list that contains its single route."""
    table = parse_csv(text, path, _meaning)
    notes: list[str] = []
    course = _read_cones(table)
    if course:
        return [course]
    named = _columns_from_header(table, notes) if table.header else _columns_by_position(table, notes)
    lines, values = _values(table, list(named.values()))
    geographic = "latitude" in named
    axes = ("longitude", "latitude") if geographic else ("x", "y")
    points = values[:, [list(named).index(name) for name in axes]]
    # With no GPS fix, a logger leaves the position blank, or writes 0, 0.
    known = ~np.isnan(points).any(axis=1)
    if geographic:
        known &= points.any(axis=1)
    if not known.any():
        raise InputError("no row has a position", path)
    if not known.all():
        notes.append(f"Left out the rows with no position: {(~known).sum()}")
    lines = lines[known]
    points = points[known]
    columns = dict(zip(named, values[known].T, strict=True))
    if geographic:
        for row in rows_off_earth(points):
            try:
                check_degrees(*points[row])
            except InputError as error:
                raise InputError(error.problem, path, int(lines[row])) from None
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
        bad = ~(widths >= 0).all(axis=1)
        if bad.any():
            raise InputError("a width cannot be negative or blank", path, int(lines[bad.argmax()]))
    _refuse_other_up_axis(table, columns)
    heights = columns.get("height", columns.get("z"))
    route = ImportedRoute("", points, geographic, widths, heights, notes=notes, is_recording=geographic)
    if "distance" in columns:
        route.implied_scale = _implied_scale(points, columns["distance"])
    return [route]

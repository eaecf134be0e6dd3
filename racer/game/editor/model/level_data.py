"""A level's TOML data, and the functions that read and copy it.

Data is never changed in place. An edit copies only the tables on the path to the edited value, so an undo
step is cheap, and keys that the editor does not know are preserved as they were written.
"""

from typing import Any, TypeAlias

from racer.api import Point, clamp
from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import KeyPath
from racer.track.level_schema import MAX_COORDINATE_M, LevelFile

Data: TypeAlias = dict[str, Any]

POINTS: KeyPath = ("route", "points")
BRANCHES: KeyPath = ("route", "branches")
NEW_NAME = "New track"


def blank(name: str = NEW_NAME) -> Data:
    """Return the data of a new circuit that has no points yet."""
    return {"name": name, "landscape": "forest", "route": {"surface": "gravel", "points": []}}


def editable(document: TomlDocument) -> Data:
    """Return a level file's data for editing, with its keys in lower case.

    Raises `InputError` if the data does not fit the level schema, except that the road may have too few
    points.
    """
    data: Data = _lowered(document.data)
    points = get(data, POINTS)
    short = isinstance(points, list) and len(points) < 2
    checked = put(data, POINTS, [*points, [0, 0], [0, 0]]) if short else document.data
    TomlDocument(checked, document.path, document.text).parse(LevelFile)
    return data


def _lowered(value: Any, keys_are_names: bool = False) -> Any:
    """Return a copy of `value` with lower-case keys, except for the names of branches."""
    if isinstance(value, list):
        return [_lowered(inner) for inner in value]
    if not isinstance(value, dict):
        return value
    if keys_are_names:
        return {key: _lowered(inner) for key, inner in value.items()}
    return {key.lower(): _lowered(inner, key.lower() == "branches") for key, inner in value.items()}


def get(data: Any, path: KeyPath, default: Any = None) -> Any:
    """Return the value at `path` in nested tables and lists, or `default` if there is no such value."""
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return default
    return data


def put(data: Any, path: KeyPath, value: Any) -> Any:
    """Return a copy of `data` with `value` at `path`. A `value` of None removes the entry at `path`."""
    step = path[0]
    copy = data.copy()
    if len(path) > 1:
        copy[step] = put(get(data, (step,), {}), path[1:], value)
    elif value is not None:
        copy[step] = value
    elif get(data, path) is not None:
        del copy[step]
    return copy


def is_closed(data: Data) -> bool:
    """Return whether the route is a circuit."""
    return bool(get(data, ("route", "closed"), True))


def rounded(value: float, decimals: int = 1) -> float:
    """Return a number rounded for the level file, as an int if the result is whole."""
    value = round(float(value), decimals)
    return int(value) if value.is_integer() else value


def pair(at: Point) -> list[float]:
    """Return a position as a level file writes it: a rounded [x, y] list within the coordinate limits."""
    return [rounded(clamp(part, -MAX_COORDINATE_M, MAX_COORDINATE_M)) for part in at]


def position_of(point: Any) -> Point:
    """Return a point's (x, y) position, whether the point is written as a pair or as a table."""
    return (point["x"], point["y"]) if isinstance(point, dict) else (point[0], point[1])


def as_table(point: Any) -> Data:
    """Return a road point as a table, even if the point is written as a pair."""
    return point if isinstance(point, dict) else {"x": point[0], "y": point[1]}


def with_keys(point: Any, **changes: Any) -> Any:
    """Return a copy of a road point with `changes` applied to its keys. A value of None removes a key.

    The result is an [x, y] pair if only x and y remain, and otherwise a table.
    """
    table = {key: value for key, value in (as_table(point) | changes).items() if value is not None}
    return [table["x"], table["y"]] if len(table) == 2 else table

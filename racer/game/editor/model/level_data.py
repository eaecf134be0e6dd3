"""A level's TOML data, and the functions that read and copy it.

Data is never changed in place. An edit copies only the tables on the way to its value, so a step of history
is cheap, and whatever the editor knows nothing about is carried along as it was written.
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
    """A circuit with no points yet."""
    return {"name": name, "landscape": "forest", "route": {"surface": "gravel", "points": []}}


def editable(document: TomlDocument) -> Data:
    """A file's data, with its keys in lower case. Its road may be unfinished, but its keys must be valid."""
    data: Data = _lowered(document.data)
    points = get(data, POINTS)
    short = isinstance(points, list) and len(points) < 2
    checked = put(data, POINTS, [*points, [0, 0], [0, 0]]) if short else document.data
    TomlDocument(checked, document.path, document.text).parse(LevelFile)
    return data


def _lowered(value: Any, names: bool = False) -> Any:
    if isinstance(value, dict):
        return {
            key if names else key.lower(): _lowered(inner, not names and key.lower() == "branches")
            for key, inner in value.items()
        }
    return [_lowered(inner) for inner in value] if isinstance(value, list) else value


def get(data: Any, path: KeyPath, default: Any = None) -> Any:
    """The value at `path`."""
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return default
    return data


def put(data: Any, path: KeyPath, value: Any) -> Any:
    """A copy of `data` with `value` at `path`. None removes what is there."""
    step, copy = path[0], data.copy()
    if len(path) > 1:
        copy[step] = put(get(data, (step,), {}), path[1:], value)
    elif value is not None:
        copy[step] = value
    elif get(data, path) is not None:
        del copy[step]
    return copy


def is_closed(data: Data) -> bool:
    """Whether the route is a circuit."""
    return bool(get(data, ("route", "closed"), True))


def rounded(value: float, decimals: int = 1) -> float:
    """A number rounded for the file, as an int if it is whole."""
    value = round(float(value), decimals)
    return int(value) if value.is_integer() else value


def pair(at: Point) -> list[float]:
    """A position as it is written in a file."""
    return [rounded(clamp(part, -MAX_COORDINATE_M, MAX_COORDINATE_M)) for part in at]


def position_of(point: Any) -> Point:
    """A point's position, whether it is written as a pair or as a table."""
    return (point["x"], point["y"]) if isinstance(point, dict) else (point[0], point[1])


def as_table(point: Any) -> Data:
    """A road's point as a table, even if it is written as a pair."""
    return point if isinstance(point, dict) else {"x": point[0], "y": point[1]}


def with_keys(point: Any, **changes: Any) -> Any:
    """A road's point with other values, written as a pair if that will do. None removes a key."""
    table = {key: value for key, value in (as_table(point) | changes).items() if value is not None}
    return [table["x"], table["y"]] if len(table) == 2 else table

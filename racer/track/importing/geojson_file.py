"""Reads the lines of a GeoJSON file."""

import json
import re
from collections.abc import Iterator
from math import inf, isfinite, nan
from pathlib import Path
from typing import Any

import numpy as np

from racer.files.errors import InputError, quote
from racer.track.importing.source_and_projection import (
    MAX_ROUTES,
    ImportedRoute,
    check_degrees,
    earth_centred,
)
from racer.track.spline import Floats

MAX_NESTING = 20
JOIN_M = 30.0
"""Pieces of a line whose ends are this close are one road."""
_NAME_KEYS = ("name", "title", "stage", "id", "ref", "location")
_WEB_MERCATOR_M = 6_378_137.0


def _name(feature: dict[str, Any]) -> str:
    given = feature.get("properties")
    lowered = {str(key).lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
    found = (lowered.get(key) for key in _NAME_KEYS)
    return next(
        (str(value) for value in (*found, feature.get("id")) if isinstance(value, str | int) and value != ""),
        "",
    )


def _shapes(node: Any, name: str, depth: int) -> Iterator[tuple[str, list[Any], bool | None]]:
    """Each feature's name, its pieces of line, and whether it is a ring."""
    if depth > MAX_NESTING:
        raise InputError(f"it is nested deeper than the limit of {MAX_NESTING}")
    if isinstance(node, list):
        for item in node:
            yield from _shapes(item, name, depth + 1)
    elif isinstance(node, dict):
        kind, coordinates = str(node.get("type")).lower(), node.get("coordinates")
        for key in ("features", "geometry", "geometries"):
            yield from _shapes(node.get(key), _name(node) or name, depth + 1)
        if isinstance(coordinates, list) and coordinates:
            if kind in ("linestring", "multilinestring"):
                yield name, [coordinates] if kind == "linestring" else coordinates, None
            elif kind in ("polygon", "multipolygon"):
                for rings in [coordinates] if kind == "polygon" else coordinates:
                    yield name, rings[:1] if isinstance(rings, list) else [rings], True


def _positions(piece: Any, system: str) -> Floats:
    rows = []
    for position in piece if isinstance(piece, list) else [piece]:
        numbers = position[:3] if isinstance(position, list) else []
        numbers = numbers[:2] if numbers[2:] == [None] else numbers
        if len(numbers) < 2 or not all(
            type(n) in (int, float) and abs(n) < 1e12 and isfinite(n) for n in numbers
        ):
            raise InputError(f"expected a position such as [7.42, 43.73], not {quote(position)}")
        if not system:
            check_degrees(*numbers[:2])
        rows.append([*numbers, nan][:3])
    table = np.array(rows, float).reshape(-1, 3)
    if system == "mercator":
        east, north = table[:, :2].T / _WEB_MERCATOR_M
        table[:, :2] = np.degrees([east, np.arctan(np.sinh(north.clip(-20, 20)))]).T
    return table


def _joined(pieces: list[Floats], geographic: bool) -> Iterator[Floats]:
    """Chain pieces end to end, in any order and either way round."""
    left = [piece for piece in pieces if len(piece)]
    ends = np.array([piece[[0, -1], :2] for piece in left]).reshape(-1, 2)
    space = (earth_centred(ends) if geographic else ends).reshape(len(left), 2, -1) if left else ends
    free = np.ones(len(left), bool)
    while free.any():
        first = int(free.argmax())
        chain, tips, free[first] = [left[first]], list(space[first]), False
        for at_end in (True, False):
            while True:
                gaps = np.where(free[:, None], np.linalg.norm(space - tips[at_end], axis=2), inf)
                number, end = divmod(int(gaps.argmin()), 2)
                if gaps[number, end] > JOIN_M:
                    break
                free[number], tips[at_end] = False, space[number, 1 - end]
                chain.insert(len(chain) * at_end, left[number][:: -1 if bool(end) == at_end else 1])
        yield np.vstack(chain)


def _refuse_constant(word: str) -> None:
    raise InputError(f"it holds {word}, which is not a number")


def read_geojson(text: str, path: Path) -> list[ImportedRoute]:
    """A route for each line. Lines of one name, and pieces of a line, are joined where they touch."""
    try:
        data = json.loads(text, parse_constant=_refuse_constant)
        crs = json.dumps(data.get("crs") or "") if isinstance(data, dict) else '""'
        in_degrees = crs == '""' or re.search(r"CRS:?84|\b(4326|4258|4269|4979)\b", crs)
        system = "" if in_degrees else "mercator" if re.search(r"\b(3857|900913)\b", crs) else "metres"
        groups: dict[tuple[str, bool | None], list[Any]] = {}
        for name, pieces, closed in _shapes(data, "", 0):
            groups.setdefault((name, closed), []).extend(pieces)
        if sum(map(len, groups.values())) > MAX_ROUTES:
            raise InputError(f"it has more than the limit of {MAX_ROUTES} lines")
        sources = []
        for (name, closed), pieces in groups.items():
            tables, geographic = [_positions(piece, system) for piece in pieces], system != "metres"
            for table in tables if closed else _joined(tables, geographic):
                sources.append(
                    ImportedRoute(name, table[:, :2], geographic, heights=table[:, 2], closed=closed)
                )
        return sources
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error.msg})", path, error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"it is nested deeper than the limit of {MAX_NESTING}, or a number is absurd", path
        ) from None
    except InputError as error:
        raise InputError(error.problem, path) from None

"""Reads the lines of a GeoJSON file."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from math import isfinite, nan
from pathlib import Path
from typing import Any

import numpy as np

from racer.files.errors import InputError, quote
from racer.track.importing.osm_file import osm_ways
from racer.track.importing.source import Way, check_degrees, check_route_count
from racer.track.spline import Floats

MAX_NESTING = 20
_NAME_KEYS = ("name", "title", "stage", "id", "ref", "location", "@id")
_WEB_MERCATOR_M = 6_378_137.0


def _described(feature: dict[str, Any], outer: Way) -> Way:
    """A way with a feature's name and tags, or else with those of the one that it is in, and no points."""
    given = feature.get("properties")
    if not isinstance(given, dict) and feature.get("id") is None:
        return outer
    given = given if isinstance(given, dict) else {}
    nested = given["tags"] if isinstance(given.get("tags"), dict) else {}
    tags = {
        str(key).lower(): str(value)
        for key, value in {"id": feature.get("id"), **given, **nested}.items()
        if isinstance(value, str | int) and value != ""
    }
    # GDAL and QGIS keep the tags that have no column in one text.
    tags |= dict(re.findall(r'"([^"]+)"=>"([^"]*)"', tags.get("other_tags", "")))
    layouts, relations = [], given.get("@relations", given.get("relations"))
    for relation in relations if isinstance(relations, list) else ():
        about = relation.get("reltags") if isinstance(relation, dict) else None
        if isinstance(about, dict) and (about.get("type") == "circuit" or about.get("route") == "raceway"):
            layouts.append(str(about.get("name", "")))
            tags["role"] = str(relation.get("role", ""))
    name = next((tags[key] for key in _NAME_KEYS if key in tags), outer.name)
    return Way(name, outer.points, False, tags, layouts)


def _shapes(node: Any, about: Way, depth: int) -> Iterator[tuple[Way, Any, bool]]:
    """Each piece of line, with its feature's description, and whether it is a polygon's outline."""
    if depth > MAX_NESTING:
        raise InputError(f"it is nested deeper than the limit of {MAX_NESTING}")
    if isinstance(node, list):
        for item in node:
            yield from _shapes(item, about, depth + 1)
    elif isinstance(node, dict):
        kind, coordinates = str(node.get("type")).lower(), node.get("coordinates")
        for key in ("features", "geometry", "geometries"):
            yield from _shapes(node.get(key), _described(node, about), depth + 1)
        if isinstance(coordinates, list) and coordinates:
            pieces = coordinates if kind.startswith("multi") else [coordinates]
            if kind in ("linestring", "multilinestring"):
                yield from ((about, piece, False) for piece in pieces)
            elif kind in ("polygon", "multipolygon"):
                yield from (
                    (about, rings[0] if isinstance(rings, list) else rings, True)
                    for rings in pieces
                    if rings != []
                )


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


def _refuse_constant(word: str) -> None:
    raise InputError(f"it holds {word}, which is not a number")


def read_geojson(text: str, path: Path) -> tuple[list[Way], bool]:
    """The lines of GeoJSON or of an Overpass reply, and whether they are in degrees."""
    try:
        data = json.loads(text, parse_constant=_refuse_constant)
        if isinstance(data, dict) and "elements" in data and "features" not in data:
            return osm_ways(data["elements"], path), True
        crs = json.dumps(data.get("crs") or "") if isinstance(data, dict) else '""'
        in_degrees = crs == '""' or re.search(r"CRS:?84|\b(4326|4258|4269|4979)\b", crs)
        system = "" if in_degrees else "mercator" if re.search(r"\b(3857|900913)\b", crs) else "metres"
        shapes = list(_shapes(data, Way("", np.empty((0, 3))), 0))
        check_route_count(len(shapes))
        return [
            replace(about, points=_positions(piece, system), is_outline=is_outline)
            for about, piece, is_outline in shapes
        ], system != "metres"
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error.msg})", path, error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"it is nested deeper than the limit of {MAX_NESTING}, or a number is absurd", path
        ) from None
    except InputError as error:
        raise InputError(error.problem, path) from None

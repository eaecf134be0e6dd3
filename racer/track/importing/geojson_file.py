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
from racer.track.importing.file_limits import check_point_count, check_route_count, count_matches
from racer.track.importing.osm_file import NodePositions, is_circuit_relation, osm_ways
from racer.track.importing.source import Way, check_degrees, names_a_start
from racer.track.spline import Floats

MAX_NESTING = 20
_NAME_KEYS = ("name", "title", "stage", "id", "ref", "location", "@id")
_WEB_MERCATOR_M = 6_378_137.0


def _describe_feature(feature: dict[str, Any], outer: Way) -> Way:
    """Return a `Way` (a map line) that has a GeoJSON feature's name and tags, but no points yet.

    `outer` is the result for the enclosing feature. It is used if this feature has no name or no properties.
    """
    properties = feature.get("properties")
    if not isinstance(properties, dict) and feature.get("id") is None:
        return outer
    if not isinstance(properties, dict):
        properties = {}
    nested = properties["tags"] if isinstance(properties.get("tags"), dict) else {}
    tags = {
        str(key).lower(): str(value)
        for key, value in {"id": feature.get("id"), **properties, **nested}.items()
        if isinstance(value, str | int) and value != ""
    }
    # GDAL and QGIS pack the tags that have no column of their own into one string.
    tags |= dict(re.findall(r'"([^"]+)"=>"([^"]*)"', tags.get("other_tags", "")))
    layouts = []
    is_in_circuit = False
    relations = properties.get("@relations", properties.get("relations"))
    if not isinstance(relations, list):
        relations = []
    for relation in relations:
        about = relation.get("reltags") if isinstance(relation, dict) else None
        if isinstance(about, dict) and is_circuit_relation(about):
            layouts.append(str(about.get("name", "")))
            is_in_circuit = is_in_circuit or about.get("type") == "circuit"
            tags["role"] = tags.get("role") or str(relation.get("role", ""))
    name = next((tags[key] for key in _NAME_KEYS if key in tags), outer.name)
    return Way(name, outer.points, False, tags, layouts, is_in_circuit=is_in_circuit)


def _shapes(node: Any, about: Way, depth: int) -> Iterator[tuple[Way, Any, bool]]:
    """Yield each line, polygon outline and start mark in the parsed GeoJSON `node`, searching recursively.

    Each item is (a `Way` with its feature's name and tags, its coordinates, whether it is a polygon). `about`
    holds the name and tags of the enclosing feature, and `depth` is how deeply `node` is nested.
    """
    if depth > MAX_NESTING:
        raise InputError(f"it is nested deeper than the limit of {MAX_NESTING}")
    if isinstance(node, list):
        for item in node:
            yield from _shapes(item, about, depth + 1)
    elif isinstance(node, dict):
        kind = str(node.get("type")).lower()
        coordinates = node.get("coordinates")
        described = _describe_feature(node, about)
        for key in ("features", "geometry", "geometries"):
            yield from _shapes(node.get(key), described, depth + 1)
        if isinstance(coordinates, list) and coordinates:
            pieces = coordinates if kind.startswith("multi") else [coordinates]
            if kind in ("linestring", "multilinestring"):
                yield from ((about, piece, False) for piece in pieces)
            elif kind == "point" and names_a_start(about.name, *map(about.tags.get, ("raceway", "role"))):
                yield replace(about, name="Start"), [coordinates], False
            elif kind in ("polygon", "multipolygon"):
                for rings in pieces:
                    if rings != []:
                        outline = rings[0] if isinstance(rings, list) else rings
                        yield about, outline, True


def _coordinate_system(data: Any) -> str:
    """Return "degrees", "mercator" or "metres", according to the `crs` member of a GeoJSON file."""
    if not isinstance(data, dict) or not data.get("crs"):
        return "degrees"
    crs = json.dumps(data["crs"])
    if re.search(r"CRS:?84|\b(4326|4258|4269|4979)\b", crs):
        return "degrees"
    if re.search(r"\b(3857|900913)\b", crs):
        return "mercator"
    return "metres"


def _positions(piece: Any, system: str) -> Floats:
    """Validate the coordinates of one GeoJSON line, `piece`, and return rows of x, y and height.

    `system` is "degrees", "mercator" or "metres". Mercator coordinates are converted to longitude and
    latitude. A missing height is nan.
    """
    rows = []
    for position in piece if isinstance(piece, list) else [piece]:
        numbers = position[:3] if isinstance(position, list) else []
        if numbers[2:] == [None]:
            numbers = numbers[:2]
        if len(numbers) < 2 or not all(
            type(n) in (int, float) and abs(n) < 1e12 and isfinite(n) for n in numbers
        ):
            raise InputError(f"expected a position such as [7.42, 43.73], not {quote(position)}")
        if system == "degrees":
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
    """Return the map lines in GeoJSON text, and whether their points are longitudes and latitudes.

    The text may also be a JSON reply from Overpass, the OpenStreetMap query service.
    """
    for position in (r"\[\s*[-\d]", r'"lat"\s*:'):
        check_point_count(count_matches(position, text), path)
    try:
        data = json.loads(text, parse_constant=_refuse_constant)
        if isinstance(data, dict) and "elements" in data and "features" not in data:
            return osm_ways(data["elements"], path, NodePositions()), True
        system = _coordinate_system(data)
        shapes = []
        for shape in _shapes(data, Way("", np.empty((0, 3))), 0):
            shapes.append(shape)
            check_route_count(len(shapes))
        ways = [
            replace(about, points=_positions(piece, system), is_outline=is_outline)
            for about, piece, is_outline in shapes
        ]
        return ways, system != "metres"
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON ({error.msg})", path, error.lineno) from None
    except (RecursionError, ValueError):
        raise InputError(
            f"it is nested deeper than the limit of {MAX_NESTING}, or a number is too long", path
        ) from None
    except InputError as error:
        raise InputError(error.problem, path) from None

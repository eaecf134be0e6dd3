"""Detects a route file's format, and chooses among its routes."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from racer.files.errors import InputError, printable, quote
from racer.files.text import ZIP_SIGNATURE, read_bytes, require_text
from racer.track.generation import polyline
from racer.track.importing.csv_file import read_csv
from racer.track.importing.geojson_file import read_geojson
from racer.track.importing.gpx_file import read_gpx
from racer.track.importing.kml_file import read_kml, unpacked_kml
from racer.track.importing.osm_file import read_osm
from racer.track.importing.source import (
    MAX_BYTES,
    MAX_POINTS,
    MAX_ROUTES,
    ImportedRoute,
    Way,
    projected,
)
from racer.track.importing.way_routes import routes_of
from racer.track.importing.xml_elements import root_tag

MAX_LISTED = 60
MAX_OTHERS_LISTED = 6


def _read_any_format(path: Path) -> tuple[list[ImportedRoute], list[Way], bool]:
    """Read a route file of any supported format, and return `(routes, ways, in_degrees)`.

    GPX and CSV files give complete routes. Map formats give ways, which are lines that may still need joining
    into routes. The other list is empty. `in_degrees` says whether the ways' points are longitudes and
    latitudes.
    """
    raw = read_bytes(path, MAX_BYTES)
    if raw.startswith(ZIP_SIGNATURE):
        return [], [way for text in unpacked_kml(raw, path) for way in read_kml(text, path)], True
    text = require_text(raw, path)
    if re.match(r"\s*(\{|\[\s*[\[{])", text):
        return [], *read_geojson(text, path)
    if not re.match(r"\s*<", text):
        return read_csv(text, path), [], True
    root = root_tag(text)
    if root == "osm":
        return [], read_osm(text, path), True
    if root in ("kml", "document", "folder", "placemark"):
        return [], read_kml(text, path), True
    if root not in ("gpx", ""):
        raise InputError(f"this is {quote(root)} XML; export it as GPX, KML or GeoJSON", path)
    return read_gpx(text, path), [], True


def read_routes(path: Path) -> list[ImportedRoute]:
    """Return every route in a file, each with a unique name. The format is detected from the content."""
    found, ways, geographic = _read_any_format(path)
    context = [route.points for route in found] + [way.points[:, :2] for way in ways]
    count = sum(map(len, context))
    if count > MAX_POINTS or len(context) > MAX_ROUTES:
        problem = f"it has {count} points in {len(context)} lines"
        raise InputError(f"{problem}, over the limit of {MAX_POINTS} in {MAX_ROUTES}", path)
    sources = [source for source in found or routes_of(ways, geographic) if len(source.points) > 1]
    if not sources:
        raise InputError("it holds no line of two points or more", path)
    seen: Counter[str] = Counter()
    for source in sources:
        name = printable(" ".join((source.name or path.stem).split()))[:80]
        seen[name.casefold()] += 1
        source.name = name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})"
        source.context = context
    return sources


def _describe_routes(sources: list[ImportedRoute], limit: int) -> str:
    """Return the names and lengths of the first `limit` routes, as text for a message."""

    def described(source: ImportedRoute) -> str:
        points = projected(source.points) if source.geographic else source.points
        return f"{quote(source.name)} ({polyline.length(points, bool(source.closed)) / 1000:.1f} km)"

    text = ", ".join(map(described, sources[:limit]))
    if len(sources) > limit:
        text += ", ..."
    return text


def whole_routes(sources: list[ImportedRoute]) -> list[ImportedRoute]:
    """Return the routes to offer the user, leaving out mere sections of a track, such as one corner."""
    return [source for source in sources if not source.is_part]


def choose_route(sources: list[ImportedRoute], name: str | None, path: Path) -> ImportedRoute:
    """Return the route that `name` selects, or the file's main route if `name` is None.

    `name` may be a route's name (case and spacing are ignored), a route's number in the list, or words that
    appear in only one route's name.
    """

    def normalized(text: str) -> str:
        return "".join(text.casefold().split())

    offered = whole_routes(sources)
    if name is None and (len(sources) == 1 or sources[0].is_main):
        notes = list(sources[0].notes)
        if len(offered) > 1:
            notes.append(f"Its other routes, for --name: {_describe_routes(offered[1:], MAX_OTHERS_LISTED)}")
        return replace(sources[0], notes=notes)
    if name:
        for source in sources:
            if normalized(source.name) == normalized(name):
                return source
        if name.isascii() and name.isdigit() and len(name) < 6 and 1 <= int(name) <= len(sources):
            return sources[int(name) - 1]
        any_spacing = r"\s*".join(map(re.escape, normalized(name)))
        words = re.compile(rf"(?<!\w){any_spacing}(?!\w)")
        matching = [source for source in offered if words.search(source.name.casefold())]
        if len(matching) == 1:
            return matching[0]
    problem = f"it has {len(offered)} routes" if name is None else f"it has no route {quote(name)}"
    raise InputError(f"{problem}; choose with --name from {_describe_routes(offered, MAX_LISTED)}", path)

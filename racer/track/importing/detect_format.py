"""Detects a route file's format, and chooses among its routes."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from racer.files.errors import InputError, printable, quote
from racer.files.garbage_collector import collector_paused
from racer.files.text import ZIP_SIGNATURE, read_bytes, require_text
from racer.track.importing.csv_file import read_csv
from racer.track.importing.file_limits import MAX_BYTES, check_point_count, check_route_count, count_matches
from racer.track.importing.geojson_file import read_geojson
from racer.track.importing.gpx_file import read_gpx
from racer.track.importing.kml_file import read_kml, unpacked_kml
from racer.track.importing.osm_file import read_osm
from racer.track.importing.source import ImportedRoute, Way, names_a_start
from racer.track.importing.vbo_file import is_vbo, read_vbo
from racer.track.importing.way_routes import routes_of
from racer.track.importing.xml_elements import is_xml, root_tag

MAX_LISTED = 60
MAX_OTHERS_LISTED = 6
_UNREAD_FORMATS = {
    "a Garmin FIT file": re.compile(rb"\A.{8}\.FIT", re.DOTALL),
    "an NMEA log": re.compile(rb"\$G[A-Z](RMC|GGA|GLL|GSV|GSA),"),
}
"""A pattern for the first `_HEAD_BYTES` of each format that loggers write and the importer does not read."""
_HEAD_BYTES = 2000


def _read_xml(raw: bytes, path: Path) -> tuple[list[ImportedRoute], list[Way]]:
    """Return the routes of a GPX file, or the ways of a KML or OpenStreetMap file."""
    root = root_tag(raw, path)
    if root == "gpx":
        return read_gpx(raw, path), []
    if root == "osm":
        return [], read_osm(raw, path)
    if root in ("kml", "document", "folder", "placemark"):
        return [], read_kml([raw], path)
    raise InputError(f"this is {quote(root)} XML; export it as GPX, KML or GeoJSON", path)


def _read_any_format(path: Path) -> tuple[list[ImportedRoute], list[Way], bool]:
    """Read a route file of any supported format, and return `(routes, ways, in_degrees)`.

    GPX, VBO and CSV files give complete routes. Map formats give ways, which are lines that may still need
    joining into routes. The other list is empty. `in_degrees` says whether the ways' points are longitudes
    and latitudes.
    """
    raw = read_bytes(path, MAX_BYTES)
    if raw.startswith(ZIP_SIGNATURE):
        return [], read_kml(unpacked_kml(raw, path), path), True
    if is_xml(raw):
        return *_read_xml(raw, path), True
    for name, pattern in _UNREAD_FORMATS.items():
        if pattern.search(raw, 0, _HEAD_BYTES):
            raise InputError(f"this is {name}; export it as GPX", path)
    text = require_text(raw, path)
    if re.match(r"\s*(\{|\[\s*[\[{])", text):
        return [], *read_geojson(text, path)
    check_point_count(count_matches(r"\d.*", text), path)
    if is_vbo(text):
        return read_vbo(text, path), [], True
    return read_csv(text, path), [], True


def _with_marks_last(sources: list[ImportedRoute]) -> list[ImportedRoute]:
    """Return `sources` with the whole routes first. Lines too short to race are flagged as parts.

    Lap timers draw such lines to mark sectors and braking points.
    """
    if len(sources) == 1:
        return sources
    short = [source for source in sources if source.is_short]
    if len(whole_routes(short)) < len(whole_routes(sources)):
        for source in short:
            source.is_part = True
    return sorted(sources, key=lambda source: source.is_part)


@collector_paused()
def read_routes(path: Path) -> list[ImportedRoute]:
    """Return every route in a file, each with a unique name. The format is detected from the content."""
    found, ways, geographic = _read_any_format(path)
    context = [route.points for route in found] + [way.points[:, :2] for way in ways]
    check_point_count(sum(map(len, context)), path)
    check_route_count(len(context), path)
    start_marks = [way.points[0, :2] for way in ways if len(way.points) == 1 and names_a_start(way.name)]
    lines = [way for way in ways if len(way.points) > 1]
    sources = [source for source in found or routes_of(lines, geographic) if len(source.points) > 1]
    if not sources:
        raise InputError("it holds no line of two points or more", path)
    sources = _with_marks_last(sources)
    start_marks += [
        source.points.mean(axis=0) for source in sources if names_a_start(source.name) and source.is_short
    ]
    seen: Counter[str] = Counter()
    for source in sources:
        name = printable(" ".join(normalize("NFC", source.name or path.stem).split()))[:80]
        seen[name.casefold()] += 1
        source.name = name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})"
        source.context = context
        source.start_marks = source.start_marks or start_marks
    return sources


def _describe_routes(sources: list[ImportedRoute], limit: int) -> str:
    """Return the names and lengths of the first `limit` routes, as text for a message."""
    text = ", ".join(f"{quote(source.name)} ({source.length_m / 1000:.1f} km)" for source in sources[:limit])
    if len(sources) > limit:
        text += ", ..."
    return text


def whole_routes(sources: list[ImportedRoute]) -> list[ImportedRoute]:
    """Return the routes to offer the user, leaving out marks and mere sections, such as one corner."""
    return [source for source in sources if not source.is_part]


def choose_route(sources: list[ImportedRoute], name: str | None, path: Path) -> ImportedRoute:
    """Return the route that `name` selects, or the file's main route if `name` is None.

    `name` may be a route's name (case and spacing are ignored), a route's number in the list, or words that
    appear in only one route's name.
    """

    def normalized(text: str) -> str:
        return "".join(text.casefold().split())

    offered = whole_routes(sources)
    doubt = sources[0].doubt
    if name is None and not doubt and (len(offered) == 1 or sources[0].is_main):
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
    problem = f"it has no route {quote(name)}"
    if name is None:
        problem = doubt or f"it has {len(offered)} routes"
    raise InputError(f"{problem}; choose with --name from {_describe_routes(offered, MAX_LISTED)}", path)

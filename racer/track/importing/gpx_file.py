"""Reads the tracks and routes of a GPX file."""

from math import nan
from pathlib import Path

import numpy as np

from racer.api import Point
from racer.files.csv_table import parse_number
from racer.files.errors import InputError
from racer.track.importing.file_limits import check_point_count, check_route_count, count_matches
from racer.track.importing.source import ImportedRoute, check_degrees, names_a_start
from racer.track.importing.xml_elements import MAX_NESTING, TOO_DEEP, Attributes, XmlReader, local_name
from racer.track.spline import Floats

_POINTS = {"trkpt", "rtept", "wpt"}
_LINES = {"trk", "rte"}
_COMMON = {*_POINTS, "ele", "time"}


class _GpxReader(XmlReader):
    """Gathers routes from the elements of a GPX file."""

    def __init__(self) -> None:
        super().__init__()
        self.routes: list[ImportedRoute] = []
        self.start_marks: list[Floats] = []
        self.waypoints: list[float] = []
        """The longitude, latitude and height of each waypoint, one after another."""
        self._points: list[float] = []
        self._latest = self._points
        """The list that ends with the latest point."""
        self._name = ""
        self._is_timed = False

    def start(self, written: str, attributes: Attributes) -> None:
        tags = self._tags
        tag = written if written in _COMMON else local_name(written)
        if len(tags) == MAX_NESTING:
            raise InputError(TOO_DEEP)
        tags.append(tag)
        self._pieces.clear()
        if tag in _POINTS:
            try:
                east, north = attributes["lon"], attributes["lat"]
                longitude, latitude = float(east), float(north)
                is_plain = abs(longitude) <= 180.0 and abs(latitude) <= 90.0 and "_" not in east + north
            except (KeyError, ValueError):
                is_plain = False
            if not is_plain:
                longitude, latitude = _unusual_position(tag, attributes)
            self._latest = self._points if tag != "wpt" and tags[1] in _LINES else self.waypoints
            self._latest += longitude, latitude, nan
        elif tag == "time" and tags[-2] == "trkpt":
            self._is_timed = True

    def end(self, written: str) -> None:
        tags = self._tags
        tag = tags.pop()
        if tag == "ele":
            text = self._text()
            if text and tags[-1] in _POINTS:
                self._latest[-1] = parse_number(text)
        elif tag == "name":
            self._end_name(tags[-1], self._text())
        elif tag in _LINES and len(tags) == 1:
            self._end_line()

    def _end_name(self, parent: str, text: str) -> None:
        if parent == "wpt" and names_a_start(text):
            self.start_marks.append(np.array(self._latest[-3:-1]))
        elif parent in _LINES:
            self._name = self._name or text

    def _end_line(self) -> None:
        if self._points:
            self.routes.append(_route(self._name, self._points, self._is_timed))
        check_route_count(len(self.routes))
        self._name = ""
        self._points = []
        self._is_timed = False


def _unusual_position(tag: str, attributes: Attributes) -> Point:
    """Return the longitude and latitude of a point that is not written plainly, or say what is wrong."""
    lowered = {name.lower(): value for name, value in attributes.items()}
    if "lat" not in lowered or "lon" not in lowered:
        raise InputError(f"a {tag} needs lat and lon")
    longitude, latitude = parse_number(lowered["lon"]), parse_number(lowered["lat"])
    check_degrees(longitude, latitude)
    return longitude, latitude


def _route(name: str, numbers: list[float], is_timed: bool) -> ImportedRoute:
    table = np.fromiter(numbers, float, len(numbers)).reshape(-1, 3)
    return ImportedRoute(name, table[:, :2], True, heights=table[:, 2], is_recording=is_timed)


def read_gpx(raw: bytes, path: Path) -> list[ImportedRoute]:
    """Return a route for each GPX track or route. A track's segments are joined.

    If the file has no tracks and no routes, its waypoints are returned as one route.
    """
    check_point_count(sum(map(raw.count, (b"<trkpt", b"<rtept", b"<wpt "))), path)
    check_route_count(count_matches(rb"<(?:trk|rte)>", raw), path)
    reader = _GpxReader()
    reader.read(raw, path)
    routes = reader.routes or [_route("", reader.waypoints, False)]
    for route in routes:
        route.start_marks = reader.start_marks
    return routes

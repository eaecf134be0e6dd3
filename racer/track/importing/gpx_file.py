"""Reads the tracks and routes of a GPX file."""

from math import nan
from pathlib import Path

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError
from racer.track.importing.file_limits import check_point_count, check_route_count, count_matches
from racer.track.importing.source import ImportedRoute, check_degrees, names_a_start
from racer.track.importing.xml_elements import Attributes, EndHandler, StartHandler, each_element
from racer.track.spline import Floats

_POINTS = ("trkpt", "rtept", "wpt")
_LINES = ("trk", "rte")


class _GpxReader:
    """Gathers routes from the elements of a GPX file. Its methods are handlers for `each_element`."""

    def __init__(self) -> None:
        self.routes: list[ImportedRoute] = []
        self.start_marks: list[Floats] = []
        self.waypoints: list[float] = []
        """The longitude, latitude and height of each waypoint, one after another."""
        self._points: list[float] = []
        self._latest = self._points
        """The list that ends with the latest point."""
        self._name = ""
        self._is_timed = False

    def start_point(self, tags: list[str], attributes: Attributes) -> None:
        if "lat" not in attributes or "lon" not in attributes:
            raise InputError(f"a {tags[-1]} needs lat and lon")
        longitude, latitude = parse_number(attributes["lon"]), parse_number(attributes["lat"])
        check_degrees(longitude, latitude)
        self._latest = self._points if tags[-1] != "wpt" and tags[1] in _LINES else self.waypoints
        self._latest += longitude, latitude, nan

    def start_time(self, tags: list[str], _: Attributes) -> None:
        if tags[-2] == "trkpt":
            self._is_timed = True

    def end_height(self, tags: list[str], text: str) -> None:
        if text and tags[-2] in _POINTS:
            self._latest[-1] = parse_number(text)

    def end_name(self, tags: list[str], text: str) -> None:
        if tags[-2] == "wpt" and names_a_start(text):
            self.start_marks.append(np.array(self._latest[-3:-1]))
        elif tags[-2] in _LINES:
            self._name = self._name or text

    def end_line(self, tags: list[str], _: str) -> None:
        if len(tags) != 2:
            return
        if self._points:
            self.routes.append(_route(self._name, self._points, self._is_timed))
        check_route_count(len(self.routes))
        self._name = ""
        self._points = []
        self._is_timed = False


def _route(name: str, numbers: list[float], is_timed: bool) -> ImportedRoute:
    table = np.array(numbers).reshape(-1, 3)
    return ImportedRoute(name, table[:, :2], True, heights=table[:, 2], is_recording=is_timed)


def read_gpx(raw: bytes, path: Path) -> list[ImportedRoute]:
    """Return a route for each GPX track or route. A track's segments are joined.

    If the file has no tracks and no routes, its waypoints are returned as one route.
    """
    check_point_count(sum(map(raw.count, (b"<trkpt", b"<rtept", b"<wpt "))), path)
    check_route_count(count_matches(rb"<(?:trk|rte)>", raw), path)
    reader = _GpxReader()
    on_start: dict[str, StartHandler] = dict.fromkeys(_POINTS, reader.start_point)
    on_start["time"] = reader.start_time
    on_end: dict[str, EndHandler] = dict.fromkeys(_LINES, reader.end_line)
    on_end["ele"] = reader.end_height
    on_end["name"] = reader.end_name
    each_element(raw, path, on_start, on_end)
    routes = reader.routes or [_route("", reader.waypoints, False)]
    for route in routes:
        route.start_marks = reader.start_marks
    return routes

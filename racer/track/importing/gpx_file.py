"""Reads the tracks and routes of a GPX file."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from math import nan
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError
from racer.track.importing.file_limits import check_point_count, check_route_count, count_matches
from racer.track.importing.source import ImportedRoute, check_degrees, names_a_start, rows_off_earth
from racer.track.importing.xml_elements import XmlReader, local_name, text_of
from racer.track.spline import Floats

_LINES = {"trk", "rte"}


class _GpxReader(XmlReader):
    """Gathers routes from the elements of a GPX file."""

    RECORDS = frozenset({"trkpt", "rtept", "wpt"})
    UNWRAPPED = frozenset({"trkseg"})

    def __init__(self) -> None:
        super().__init__()
        self.routes: list[ImportedRoute] = []
        self.start_marks: list[Floats] = []
        self.waypoints: list[Floats] = [np.empty((0, 3))]
        """A table for each run of waypoints, whose columns are longitude, latitude and height."""
        self._points: list[Floats] = []
        """A table like those of `waypoints` for each run of points in the current track or route."""
        self._name = ""
        self._is_timed = False

    def take(self, tag: str, element: Element) -> None:
        if tag == "name" and self._parents[-1] in _LINES:
            self._name = self._name or text_of(element)
        elif tag in _LINES and len(self._parents) == 1:
            self._end_line()

    def take_records(self, tag: str, records: list[Element]) -> None:
        table = np.full((len(records), 3), nan)
        table[:, 0] = self._numbers(records, self._attributes(tag, records, "lon"))
        table[:, 1] = self._numbers(records, self._attributes(tag, records, "lat"))
        for row in rows_off_earth(table):
            self._current = records[row]
            check_degrees(*table[row, :2])
        for written in sorted({child.tag for child in chain.from_iterable(records)}):
            kind = local_name(written)
            if kind == "ele":
                self._read_heights(records, written, table)
            elif kind == "time" and tag == "trkpt":
                self._is_timed = True
            elif kind == "name" and tag == "wpt":
                for row, point in enumerate(records):
                    if any(names_a_start(text_of(name)) for name in point.findall(written)):
                        self.start_marks.append(table[row, :2])
        if tag != "wpt" and _LINES.intersection(self._parents[1:2]):
            self._points.append(table)
        else:
            self.waypoints.append(table)

    def _read_heights(self, points: list[Element], written: str, table: Floats) -> None:
        """Put the heights in `table`, for those points that have one in a child with the tag `written`."""
        texts = [point.findtext(written, "").strip() for point in points]
        rows = [row for row, text in enumerate(texts) if text]
        children = (points[row].findall(written)[0] for row in rows)
        table[rows, 2] = self._numbers(children, [text for text in texts if text])

    def _attributes(self, tag: str, points: list[Element], name: str) -> list[str]:
        """Return an attribute of each point. Its name may be written in capitals."""
        return [point.get(name) or self._unusual_attribute(tag, point, name) for point in points]

    def _unusual_attribute(self, tag: str, point: Element, name: str) -> str:
        for written, value in point.items():
            if written.lower() == name:
                return value
        self._current = point
        raise InputError(f"a {tag} needs lat and lon")

    def _numbers(self, elements: Iterable[Element], texts: list[str]) -> Floats:
        """Parse one text from each of `elements`. Plain numbers are parsed together, which is quicker."""
        with suppress(ValueError):
            numbers = np.fromiter(map(float, texts), float)
            if np.isfinite(numbers).all() and "_" not in "".join(texts):
                return numbers
        parsed = []
        for element, text in zip(elements, texts, strict=True):
            self._current = element
            parsed.append(parse_number(text))
        return np.array(parsed)

    def _end_line(self) -> None:
        if self._points:
            self.routes.append(_route(self._name, self._points, self._is_timed))
        check_route_count(len(self.routes))
        self._name = ""
        self._points = []
        self._is_timed = False


def _route(name: str, tables: list[Floats], is_timed: bool) -> ImportedRoute:
    table = np.vstack(tables)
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

"""Reads the tracks and routes of a GPX file."""

from math import nan
from pathlib import Path

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError
from racer.track.importing.file_limits import check_point_count, check_route_count, count_matches
from racer.track.importing.source import ImportedRoute, check_degrees, names_a_start
from racer.track.importing.xml_elements import each_element
from racer.track.spline import Floats

_POINTS = ("trkpt", "rtept", "wpt")


def _route(name: str, rows: list[list[float]], is_timed: bool) -> ImportedRoute:
    table = np.array(rows).reshape(-1, 3)
    return ImportedRoute(name, table[:, :2], True, heights=table[:, 2], is_recording=is_timed)


def read_gpx(raw: bytes, path: Path) -> list[ImportedRoute]:
    """Return a route for each GPX track or route. A track's segments are joined.

    If the file has no tracks and no routes, its waypoints are returned as one route.
    """
    check_point_count(count_matches(rb"<(?:trkpt|rtept|wpt)\s", raw), path)
    check_route_count(count_matches(rb"<(?:trk|rte)>", raw), path)
    routes: list[ImportedRoute] = []
    start_marks: list[Floats] = []
    points: list[list[float]] = []
    waypoints: list[list[float]] = []
    name = ""
    height = nan
    is_timed = False
    is_start = False

    def on_element_end(tags: list[str], attributes: dict[str, str], text: str) -> None:
        nonlocal name, height, points, is_timed, is_start
        tag = tags[-1]
        parent = "".join(tags[-2:-1])
        if tag in _POINTS:
            if not {"lat", "lon"} <= attributes.keys():
                raise InputError(f"a {tag} needs lat and lon")
            point = [parse_number(attributes["lon"]), parse_number(attributes["lat"]), height]
            height = nan
            check_degrees(*point[:2])
            if tag != "wpt" and tags[1] in ("trk", "rte"):
                points.append(point)
            else:
                waypoints.append(point)
            if is_start:
                start_marks.append(np.array(point[:2]))
            is_start = False
        elif tag == "time" and parent == "trkpt":
            is_timed = True
        elif tag == "name" and parent == "wpt":
            is_start = names_a_start(text)
        elif tag == "ele" and parent in _POINTS and text:
            height = parse_number(text)
        elif tag == "name" and parent in ("trk", "rte"):
            name = name or text
        elif tag in ("trk", "rte") and len(tags) == 2:
            if points:
                routes.append(_route(name, points, is_timed))
            check_route_count(len(routes))
            name = ""
            points = []
            is_timed = False

    each_element(raw, path, on_element_end)
    if not routes:
        routes.append(_route("", waypoints, False))
    for route in routes:
        route.start_marks = start_marks
    return routes

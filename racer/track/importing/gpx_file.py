"""Reads the tracks and routes of a GPX file."""

from math import nan
from pathlib import Path

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError
from racer.track.importing.source import ImportedRoute, check_degrees, check_route_count
from racer.track.importing.xml_elements import each_element

_POINTS = ("trkpt", "rtept", "wpt")


def read_gpx(text: str, path: Path) -> list[ImportedRoute]:
    """Return a route for each GPX track or route. A track's segments are joined.

    If the file has no tracks and no routes, its waypoints are returned as one route.
    """
    routes: list[tuple[str, list[list[float]]]] = []
    points: list[list[float]] = []
    waypoints: list[list[float]] = []
    name = ""
    height = nan

    def on_element_end(tags: list[str], attributes: dict[str, str], text: str) -> None:
        nonlocal name, height, points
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
        elif tag == "ele" and parent in _POINTS and text:
            height = parse_number(text)
        elif tag == "name" and parent in ("trk", "rte"):
            name = name or text
        elif tag in ("trk", "rte") and len(tags) == 2:
            if points:
                routes.append((name, points))
            check_route_count(len(routes))
            name = ""
            points = []

    each_element(text, path, on_element_end)
    if not routes:
        routes.append(("", waypoints))
    tables = ((name, np.array(rows).reshape(-1, 3)) for name, rows in routes)
    return [ImportedRoute(name, table[:, :2], True, heights=table[:, 2]) for name, table in tables]

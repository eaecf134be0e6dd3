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
    """A route for each track, with its segments joined, and for each route. With neither, its waypoints."""
    routes: list[tuple[str, list[list[float]]]] = []
    points: list[list[float]] = []
    waypoints: list[list[float]] = []
    name, height = "", nan

    def ended(tags: list[str], attributes: dict[str, str], text: str) -> None:
        nonlocal name, height, points
        tag, parent = tags[-1], "".join(tags[-2:-1])
        if tag in _POINTS:
            if not {"lat", "lon"} <= attributes.keys():
                raise InputError(f"a {tag} needs lat and lon")
            point, height = [parse_number(attributes["lon"]), parse_number(attributes["lat"]), height], nan
            check_degrees(*point[:2])
            (points if tag != "wpt" and tags[1] in ("trk", "rte") else waypoints).append(point)
        elif tag == "ele" and parent in _POINTS and text:
            height = parse_number(text)
        elif tag == "name" and parent in ("trk", "rte"):
            name = name or text
        elif tag in ("trk", "rte") and len(tags) == 2:
            routes.extend([(name, points)] * bool(points))
            check_route_count(len(routes))
            name, points = "", []

    each_element(text, path, ended)
    tables = ((name, np.array(rows).reshape(-1, 3)) for name, rows in routes or [("", waypoints)])
    return [ImportedRoute(name, table[:, :2], True, heights=table[:, 2]) for name, table in tables]

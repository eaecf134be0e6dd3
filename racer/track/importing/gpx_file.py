"""Reads the tracks and routes of a GPX file."""

from math import nan
from pathlib import Path
from xml.parsers import expat

import numpy as np

from racer.files.csv_table import parse_number
from racer.files.errors import InputError, quote
from racer.track.importing.source_and_projection import MAX_ROUTES, ImportedRoute, check_degrees

MAX_NESTING = 50
_POINTS = ("trkpt", "rtept", "wpt")


class _Reader:
    """A streaming GPX handler that keeps only names and points. Tags match in any namespace and case."""

    def __init__(self) -> None:
        self.routes: list[tuple[list[str], list[list[float]]]] = []
        self.waypoints: list[list[float]] = []
        self._open: list[str] = []
        self._text: list[str] = []
        self._point = [nan] * 3

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._open.append(tag := tag.rpartition(":")[2].lower())
        self._text = []
        if len(self._open) == 1 and tag != "gpx":
            raise InputError(
                f"this is {quote(tag)} XML, not GPX" + "; export it as GPX or GeoJSON" * (tag == "kml")
            )
        if len(self._open) > MAX_NESTING or len(self.routes) > MAX_ROUTES:
            raise InputError(
                f"it passes the limit of {MAX_NESTING} levels of nesting, or of {MAX_ROUTES} routes"
            )
        if tag in ("trk", "rte") and len(self._open) == 2:
            self.routes.append(([], []))
        elif tag in _POINTS:
            given = {name.lower(): value for name, value in attributes.items()}
            if not {"lat", "lon"} <= given.keys():
                raise InputError(f"a {tag} needs lat and lon")
            self._point = [parse_number(given["lon"]), parse_number(given["lat"]), nan]
            check_degrees(*self._point[:2])
            (self.routes[-1][1] if self.routes and tag != "wpt" else self.waypoints).append(self._point)

    def text(self, text: str) -> None:
        self._text.append(text)

    def end(self, _: str) -> None:
        tag, parent, text = self._open.pop(), "".join(self._open[-1:]), "".join(self._text).strip()
        if tag == "name" and parent in ("trk", "rte") and self.routes:
            self.routes[-1][0].append(text)
        elif tag == "ele" and parent in _POINTS and text:
            self._point[2] = parse_number(text)


def _refuse_entity(*_: object) -> None:
    raise InputError("it declares XML entities, which GPX never needs and which can expand without end")


def read_gpx(text: str, path: Path) -> list[ImportedRoute]:
    """A route for each track, with its segments joined, and for each route. With neither, its waypoints."""
    reader, parser = _Reader(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler, parser.EntityDeclHandler, parser.buffer_text = (
        reader.text,
        _refuse_entity,
        True,
    )
    skipped = text[: len(text) - len(text.lstrip())].count("\n")
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(
            f"not valid XML ({expat.ErrorString(error.code)})", path, error.lineno + skipped
        ) from None
    except InputError as error:
        raise InputError(error.problem, path, parser.CurrentLineNumber + skipped) from None
    routes = [(names, rows) for names, rows in reader.routes if rows] or [([], reader.waypoints)]
    tables = (("".join(names[:1]), np.array(rows).reshape(-1, 3)) for names, rows in routes)
    return [ImportedRoute(name, table[:, :2], True, heights=table[:, 2]) for name, table in tables]

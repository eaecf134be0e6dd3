"""The routes and map lines that are read from files, and the projection of their points to metres."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from racer.files.errors import InputError
from racer.track.generation import polyline
from racer.track.spline import Floats

MIN_LENGTH_M = 100.0
"""Length of the shortest route that can be imported, in metres."""
MIN_LONGITUDE = -180.0
MAX_LONGITUDE = 360.0
_START_NAME = re.compile(
    r"(start|d[eé]part|salida|partenza|s/f)([\W_]*(and|und|finish|ziel|arriv[eé]e|meta|line|linie))*",
    re.IGNORECASE,
)
# The WGS 84 ellipsoid.
_EQUATOR_M = 6_378_137.0
_FLATTENING = 1 / 298.257223563


@dataclass
class ImportedRoute:
    """A route as read from a file.

    `points` are longitude and latitude in degrees if `geographic` is true, and x and y in metres otherwise.
    """

    name: str
    points: Floats
    geographic: bool
    widths: Floats | None = None
    """The road's width to the left and to the right of each point, in metres."""
    heights: Floats | None = None
    """The height of each point in metres, or nan where the height is unknown."""
    closed: bool | None = None
    """Whether the route is a loop, or None if the file does not say."""
    notes: list[str] = field(default_factory=list)
    has_start: bool = True
    """Whether a circuit's first point is its start line.

    It is false for a circuit that was pieced together from map lines, whose first point means nothing.
    """
    is_main: bool = False
    """Whether this route is chosen when the user does not name a route."""
    is_part: bool = False
    """Whether this route is only a section of a track, such as one corner, or a mark beside it."""
    is_recording: bool = False
    """Whether the points are a GPS receiver's fixes, which follow each other closely."""
    doubt: str = ""
    """Why this route may not be the file's track. If there is a reason, the user has to choose a route."""
    implied_scale: float | None = None
    """The file's own distance along the route divided by the length of `points`, if it has that distance."""
    start_marks: list[Floats] = field(default_factory=list)
    """The positions that the file marks as a start line, in the same units as `points`."""
    context: list[Floats] = field(default_factory=list)
    """All the lines in the file that this route came from, each as an array of points."""
    cones: list[Floats] = field(default_factory=list)
    """The positions of the blue cones and of the yellow cones, if the route was made from cones."""

    @property
    def length_m(self) -> float:
        """The length of the line through `points`, in metres."""
        points = projected(self.points) if self.geographic else self.points
        return polyline.length(points, bool(self.closed))

    @property
    def is_short(self) -> bool:
        """Whether the route is under `MIN_LENGTH_M` long. Most long routes need not be measured."""
        some = self.points[[0, len(self.points) // 2, -1]]
        space = earth_centred(some) if self.geographic else some
        return np.ptp(space, axis=0).max() < MIN_LENGTH_M and self.length_m < MIN_LENGTH_M


@dataclass
class Way:
    """A line on a map, which may be only a piece of a road, or a single point that marks the start line.

    Each row of `points` is x, y and height, or longitude, latitude and height.
    """

    name: str
    points: Floats
    is_outline: bool = False
    tags: dict[str, str] = field(default_factory=dict)
    layouts: list[str] = field(default_factory=list)
    """The names of the OpenStreetMap circuit relations that this way belongs to."""
    is_recording: bool = False
    """Whether the points are a GPS receiver's fixes."""
    is_in_circuit: bool = False
    """Whether this way belongs to a relation of the type "circuit", whose ways should make a loop."""

    @property
    def is_from_osm(self) -> bool:
        """Whether this way has OpenStreetMap tags or ids."""
        return bool({"highway", "@id", "osm_id"} & self.tags.keys())

    @cached_property
    def names(self) -> list[str]:
        """The names of the circuits that this map line belongs to, followed by its own name.

        Its own name is left out if it is only an id.
        """
        is_id = self.name in (self.tags.get("id"), self.tags.get("@id")) or self.name.isdigit()
        return [name for name in (*self.layouts, "" if is_id else self.name) if name]


def names_a_start(*labels: object) -> bool:
    """Return whether any of a point's names or tags, such as "Start/Finish", says it is the start line."""
    return any(_START_NAME.fullmatch(str(label).strip()) for label in labels)


def check_degrees(longitude: float, latitude: float) -> None:
    """Raise `InputError` if a longitude or a latitude is out of range."""
    if not (MIN_LONGITUDE <= longitude <= MAX_LONGITUDE and -90 <= latitude <= 90):
        could_be_swapped = abs(longitude) <= 90 and abs(latitude) <= 180
        swapped = "; are they the other way round?" if could_be_swapped else ""
        raise InputError(
            f"longitude {longitude:g} and latitude {latitude:g} are not a place on Earth{swapped}"
        )


def rows_off_earth(points: Floats) -> list[int]:
    """Return the indices of the longitudes and latitudes that `check_degrees` would refuse."""
    longitude, latitude = points[:, 0], points[:, 1]
    is_on_earth = (longitude >= MIN_LONGITUDE) & (longitude <= MAX_LONGITUDE) & (np.abs(latitude) <= 90)
    return np.flatnonzero(~is_on_earth).tolist()


def earth_centred(points: Floats) -> Floats:
    """Convert longitudes and latitudes to 3D points in metres, with no jump at the date line or poles."""
    longitude, latitude = np.radians(points.T)
    squared = _FLATTENING * (2 - _FLATTENING)
    sine = np.sin(latitude)
    normal = _EQUATOR_M / np.sqrt(1 - squared * sine**2)
    across = normal * np.cos(latitude)
    return np.column_stack(
        [across * np.cos(longitude), across * np.sin(longitude), normal * (1 - squared) * sine]
    )


def projected(points: Floats, around: Floats | None = None) -> Floats:
    """Convert longitudes and latitudes to metres east and north of an origin.

    The origin is the most central point of `around`, which defaults to `points`. Distances from the origin
    are preserved, so a distant point stays distant.
    """
    own = earth_centred(points)
    space = own if around is None else earth_centred(around)
    around = points if around is None else around
    middle = int(np.linalg.norm(space - np.median(space, axis=0), axis=1).argmin())
    (longitude, latitude) = np.radians(around[middle])
    away = own - space[middle]
    east = np.array([-np.sin(longitude), np.cos(longitude), 0.0])
    north = np.array(
        [-np.sin(latitude) * np.cos(longitude), -np.sin(latitude) * np.sin(longitude), np.cos(latitude)]
    )
    bearing = np.arctan2(away @ north, away @ east)
    return np.asarray(
        np.linalg.norm(away, axis=1)[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    )

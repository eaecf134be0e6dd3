"""The routes and map lines that are read from files, and the projection of their points to metres."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from racer.files.errors import InputError
from racer.track.spline import Floats

MAX_BYTES = 50_000_000
MAX_POINTS = 500_000
MAX_ROUTES = 5_000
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

    It is false for a circuit that was pieced together from map lines, since a map marks no start.
    """
    is_main: bool = False
    """Whether this route is chosen when the user does not name a route."""
    is_part: bool = False
    """Whether this route is only a named section of a track, such as one corner."""
    context: list[Floats] = field(default_factory=list)
    """All the lines in the file that this route came from, each as an array of points."""
    cones: list[Floats] = field(default_factory=list)
    """The positions of the blue cones and of the yellow cones, if the route was made from cones."""


@dataclass
class Way:
    """A line on a map, which may be only a piece of a road.

    Each row of `points` is x, y and height, or longitude, latitude and height.
    """

    name: str
    points: Floats
    is_outline: bool = False
    tags: dict[str, str] = field(default_factory=dict)
    layouts: list[str] = field(default_factory=list)
    """The names of the OpenStreetMap circuit relations that this way belongs to."""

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


def check_route_count(count: int) -> None:
    """Raise `InputError` if `count`, the number of routes or map lines in a file, is over the limit."""
    if count > MAX_ROUTES:
        raise InputError(f"it has more than the limit of {MAX_ROUTES} lines")


def check_degrees(longitude: float, latitude: float) -> None:
    """Raise `InputError` if a longitude or a latitude is out of range."""
    if not (-180 <= longitude <= 360 and -90 <= latitude <= 90):
        could_be_swapped = abs(longitude) <= 90 and abs(latitude) <= 180
        swapped = "; are they the other way round?" if could_be_swapped else ""
        raise InputError(
            f"longitude {longitude:g} and latitude {latitude:g} are not a place on Earth{swapped}"
        )


def earth_centred(points: Floats) -> Floats:
    """Convert longitudes and latitudes to 3D points in metres, with no jump at the date line or poles."""
    longitude, latitude = np.radians(points.T)
    squared = _FLATTENING * (2 - _FLATTENING)
    normal = _EQUATOR_M / np.sqrt(1 - squared * np.sin(latitude) ** 2)
    across = normal * np.cos(latitude)
    return np.column_stack(
        [across * np.cos(longitude), across * np.sin(longitude), normal * (1 - squared) * np.sin(latitude)]
    )


def projected(points: Floats, around: Floats | None = None) -> Floats:
    """Convert longitudes and latitudes to metres east and north of an origin.

    The origin is the most central point of `around`, which defaults to `points`. Distances from the origin
    are preserved, so a distant point stays distant.
    """
    around = points if around is None else around
    space = earth_centred(around)
    middle = int(np.linalg.norm(space - np.median(space, axis=0), axis=1).argmin())
    (longitude, latitude) = np.radians(around[middle])
    away = earth_centred(points) - space[middle]
    east = np.array([-np.sin(longitude), np.cos(longitude), 0.0])
    north = np.array(
        [-np.sin(latitude) * np.cos(longitude), -np.sin(latitude) * np.sin(longitude), np.cos(latitude)]
    )
    bearing = np.arctan2(away @ north, away @ east)
    return np.asarray(
        np.linalg.norm(away, axis=1)[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    )

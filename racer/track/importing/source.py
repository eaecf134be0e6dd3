"""A route as a file gives it, and the projection of its points to metres."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from racer.files.errors import InputError
from racer.track.spline import Floats

MAX_BYTES = 50_000_000
MAX_POINTS = 500_000
MAX_ROUTES = 5_000
_EQUATOR_M, _FLATTENING = 6_378_137.0, 1 / 298.257223563
"""WGS 84."""


@dataclass
class ImportedRoute:
    """A route as read from a file.

    `points` are x and y in metres, or if it is `geographic` longitude and latitude in degrees.
    """

    name: str
    points: Floats
    geographic: bool
    widths: Floats | None = None
    """The width to the left and to the right of each point."""
    heights: Floats | None = None
    """Unknown ones are nan."""
    closed: bool | None = None
    """Whether it is a loop, or None if the file does not say."""
    notes: list[str] = field(default_factory=list)
    has_start: bool = True
    """If it is a circuit, its first point is the start. A map does not say where that is."""
    is_main: bool = False
    """It is taken when no route is named."""
    is_part: bool = False
    """It is one name's share of a layout, such as a corner."""
    context: list[Floats] = field(default_factory=list)
    """The points of every line in its file."""
    cones: list[Floats] = field(default_factory=list)
    """The blue cones and the yellow ones that it lies between."""


@dataclass
class Way:
    """A line of a map, which may be only a piece of a road. Rows are as a route's points, with a height."""

    name: str
    points: Floats
    is_outline: bool = False
    tags: dict[str, str] = field(default_factory=dict)
    layouts: list[str] = field(default_factory=list)
    """The names of the OpenStreetMap relations that it is in."""

    @property
    def is_from_osm(self) -> bool:
        """Whether it has OpenStreetMap's tags or ids."""
        return bool({"highway", "@id", "osm_id"} & self.tags.keys())

    @cached_property
    def names(self) -> list[str]:
        """Its names and those of its layouts. An id is no name."""
        is_id = self.name in (self.tags.get("id"), self.tags.get("@id")) or self.name.isdigit()
        return [name for name in (*self.layouts, "" if is_id else self.name) if name]


def check_route_count(count: int) -> None:
    """Refuse a file of too many lines."""
    if count > MAX_ROUTES:
        raise InputError(f"it has more than the limit of {MAX_ROUTES} lines")


def check_degrees(longitude: float, latitude: float) -> None:
    """Refuse a position that is not on the Earth."""
    if not (-180 <= longitude <= 360 and -90 <= latitude <= 90):
        swapped = "; are they the other way round?" * (abs(longitude) <= 90 and abs(latitude) <= 180)
        raise InputError(
            f"longitude {longitude:g} and latitude {latitude:g} are not a place on Earth{swapped}"
        )


def earth_centred(points: Floats) -> Floats:
    """Longitudes and latitudes as points in space, which knows no date line and no poles."""
    longitude, latitude = np.radians(points.T)
    squared = _FLATTENING * (2 - _FLATTENING)
    normal = _EQUATOR_M / np.sqrt(1 - squared * np.sin(latitude) ** 2)
    across = normal * np.cos(latitude)
    return np.column_stack(
        [across * np.cos(longitude), across * np.sin(longitude), normal * (1 - squared) * np.sin(latitude)]
    )


def projected(points: Floats, around: Floats | None = None) -> Floats:
    """Metres east and north of the middle one of the points, or of those `around`.

    Distances from there are true, so a far point stays far.
    """
    around = points if around is None else around
    space = earth_centred(around)
    middle = int(np.linalg.norm(space - np.median(space, axis=0), axis=1).argmin())
    (longitude, latitude), away = np.radians(around[middle]), earth_centred(points) - space[middle]
    east = np.array([-np.sin(longitude), np.cos(longitude), 0.0])
    north = np.array(
        [-np.sin(latitude) * np.cos(longitude), -np.sin(latitude) * np.sin(longitude), np.cos(latitude)]
    )
    bearing = np.arctan2(away @ north, away @ east)
    return np.asarray(
        np.linalg.norm(away, axis=1)[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    )

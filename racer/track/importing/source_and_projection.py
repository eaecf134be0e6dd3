"""A route as a file gives it, and the projection of its points to metres."""

from dataclasses import dataclass, field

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


def projected(points: Floats) -> Floats:
    """Metres east and north of the middle point. Distances from there are true, so a far point stays far."""
    space = earth_centred(points)
    middle = int(np.linalg.norm(space - np.median(space, axis=0), axis=1).argmin())
    (longitude, latitude), away = np.radians(points[middle]), space - space[middle]
    east = np.array([-np.sin(longitude), np.cos(longitude), 0.0])
    north = np.array(
        [-np.sin(latitude) * np.cos(longitude), -np.sin(latitude) * np.sin(longitude), np.cos(latitude)]
    )
    bearing = np.arctan2(away @ north, away @ east)
    return np.asarray(
        np.linalg.norm(away, axis=1)[:, None] * np.column_stack([np.cos(bearing), np.sin(bearing)])
    )

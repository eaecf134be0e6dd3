"""The road in front of a car, for programs that drive one."""

from dataclasses import dataclass
from math import isfinite

from racer.api import clamp
from racer.files.errors import InputError
from racer.race.route_progress_and_short_cuts import RouteProgress
from racer.vehicle.vehicle import Vehicle


@dataclass(frozen=True, slots=True)
class RoadPoint:
    """A point on the centre line of the road."""

    x: float
    """m east."""
    y: float
    """m north."""
    heading: float
    """rad, anticlockwise from east."""
    curvature: float
    """1/m, left positive."""
    left_m: float
    """The width of the road to its left."""
    right_m: float
    """And to its right."""
    surface: str
    """The id of the ground there."""


def road_ahead(vehicle: Vehicle, progress: RouteProgress, metres: float) -> RoadPoint:
    """The point `metres` along the car's own road. It leaves a branch at its end, and stops with a stage."""
    if not isfinite(metres):
        raise InputError(f"{metres} is not a finite number", key="metres")
    road, branch = progress.road, progress.branch
    s = road.locate(vehicle.x, vehicle.y, progress.index)[1] + metres
    if branch is not None and not 0 <= s <= road.length:
        s = branch.leaves_m + (s if s < 0 else branch.replaces_m + s - road.length)
        road = progress.route.road
    if not road.closed:
        s = clamp(s, road.first_s, float(road.s[-1]))
    (x, y, heading), index = road.pose(s), road.index_at(s)
    curvature, surface = float(road.curvature[index]), vehicle.ground.at(x, y)[3].id
    return RoadPoint(x, y, heading, curvature, road.lefts[index], road.rights[index], surface)

"""The road in front of a car, for programs that drive one."""

from math import cos, isfinite, sin

from racer.api import RoadPoint, clamp
from racer.race.competitor import Competitor
from racer.track.level import Level
from racer.track.road import Road
from racer.track.route import Branch
from racer.track.surfaces import surfaces
from racer.vehicle.vehicle import Vehicle

OPEN_GROUND_M = 50.0
"""The width to each side of the straight line that stands for a road on a level with no route."""


def finite_float(name: str, value: float) -> float:
    """A plugin's number as one of Python's own floats. It raises `ValueError` unless it is finite."""
    if not isfinite(value):
        raise ValueError(f"{name} is {value}, and must be finite")
    return float(value)


def _sample(road: Road, s: float) -> tuple[float, float, tuple[float, float, float, float], int]:
    """x and y; the heading, the curvature and the two widths; and the index of the nearest sample."""
    if not road.closed:
        s = clamp(s, road.first_s, float(road.s[-1]))
    (x, y, heading), index = road.pose(s), road.index_at(s)
    return x, y, (heading, float(road.curvature[index]), road.lefts[index], road.rights[index]), index


def road_at(level: Level, vehicle: Vehicle, metres: float) -> RoadPoint:
    """The point of the main road `metres` from the start line. It ignores patches, so it bakes no ground."""
    metres = finite_float("metres", metres)
    if level.route is None:
        x, y, heading = level.grid_pose(0, 1)
        x, y = x + metres * cos(heading), y + metres * sin(heading)
        shape, surface = (heading, 0.0, OPEN_GROUND_M, OPEN_GROUND_M), surfaces()[level.main_surface]
    else:
        x, y, shape, index = _sample(level.route.road, metres)
        surface = list(surfaces().values())[level.route.road.surface[index]]
    return RoadPoint(x, y, *shape, surface.id, vehicle.grip_on(surface))


def road_ahead(competitor: Competitor, metres: float, through: Branch | None = None) -> RoadPoint:
    """The point `metres` along the car's own road, or along a branch that it can still go `through`.

    It leaves a branch at its end, and stops with a stage.
    """
    metres = finite_float("metres", metres)
    vehicle, progress = competitor.vehicle, competitor.progress
    if progress is None:
        x, y = vehicle.x + metres * vehicle.cos, vehicle.y + metres * vehicle.sin
        shape = vehicle.heading, 0.0, OPEN_GROUND_M, OPEN_GROUND_M
    else:
        road, branch = progress.road, progress.branch
        s = road.locate(vehicle.x, vehicle.y, progress.index)[1] + metres
        if through and branch is None:
            past = road.gap(through.leaves_m, s - metres)
            if -metres < past < through.parts_m:
                road, branch, s = through.road, through, past + metres
        if branch is not None and not 0 <= s <= road.length:
            s = branch.leaves_m + (s if s < 0 else branch.replaces_m + s - road.length)
            road = progress.route.road
        x, y, shape, _ = _sample(road, s)
    surface = vehicle.ground.at(x, y)[3]
    return RoadPoint(x, y, *shape, surface.id, vehicle.grip_on(surface))

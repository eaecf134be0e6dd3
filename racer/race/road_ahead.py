"""Samples of the road ahead of a car, for plugins and programs that drive."""

from math import cos, isfinite, sin

from racer.api import RoadPoint, clamp
from racer.race.competitor import Competitor
from racer.track.level import Level
from racer.track.road import Road
from racer.track.route import Branch
from racer.track.surfaces import surfaces
from racer.vehicle.vehicle import Vehicle

OPEN_GROUND_M = 50.0
"""Distance from the centre line to each edge of an imaginary road, in metres.

On a level with no route, a driver that asks about the road ahead is told of this straight road.
"""


def finite_float(name: str, value: float) -> float:
    """Convert a plugin's number to a built-in float.

    Raise `ValueError`, quoting `name`, if it is not finite.
    """
    if not isfinite(value):
        raise ValueError(f"{name} is {value}, and must be finite")
    return float(value)


def _sample(road: Road, s: float) -> tuple[float, float, tuple[float, float, float, float], int]:
    """Describe the point `s` metres along `road`, as (x, y, shape, index).

    `shape` is (heading, curvature, left width, right width). `index` is that of the nearest of the road's
    stored points.
    """
    if not road.closed:
        s = clamp(s, road.first_s, float(road.s[-1]))
    x, y, heading = road.pose(s)
    index = road.index_at(s)
    shape = heading, float(road.curvature[index]), road.lefts[index], road.rights[index]
    return x, y, shape, index


def road_at(level: Level, vehicle: Vehicle, metres: float) -> RoadPoint:
    """Return the point on the main road that is `metres` from the start line.

    `vehicle` is used only to work out the grip there. The surface is the road's own: patches of other
    surfaces are ignored, so that the level's ground does not have to be built.
    """
    metres = finite_float("metres", metres)
    if level.route is None:
        x, y, heading = level.grid_pose(0, 1)
        x, y = x + metres * cos(heading), y + metres * sin(heading)
        shape = (heading, 0.0, OPEN_GROUND_M, OPEN_GROUND_M)
        surface = surfaces()[level.main_surface]
    else:
        x, y, shape, index = _sample(level.route.road, metres)
        surface = list(surfaces().values())[level.route.road.surface[index]]
    return RoadPoint(x, y, *shape, surface.id, vehicle.grip_on(surface))


def road_ahead(competitor: Competitor, metres: float, through: Branch | None = None) -> RoadPoint:
    """Return the point on the road that is `metres` ahead of a car.

    The distance is measured along the car's own road, or into the branch `through` if the car can still enter
    it. Past the end of a branch it continues on the main road. It stops at the end of a stage.
    """
    metres = finite_float("metres", metres)
    vehicle = competitor.vehicle
    progress = competitor.progress
    if progress is None:
        x, y = vehicle.x + metres * vehicle.cos, vehicle.y + metres * vehicle.sin
        shape = vehicle.heading, 0.0, OPEN_GROUND_M, OPEN_GROUND_M
    else:
        road = progress.road
        branch = progress.branch
        s = road.locate(vehicle.x, vehicle.y, progress.index)[1] + metres
        if through and branch is None:
            past = road.gap(through.leaves_m, s - metres)
            if -metres < past < through.parts_m:
                road = through.road
                branch = through
                s = past + metres
        if branch is not None and not 0 <= s <= road.length:
            s = branch.leaves_m + (s if s < 0 else branch.replaces_m + s - road.length)
            road = progress.route.road
        x, y, shape, _ = _sample(road, s)
    surface = vehicle.ground.at(x, y)[3]
    return RoadPoint(x, y, *shape, surface.id, vehicle.grip_on(surface))

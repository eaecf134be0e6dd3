"""The speed that a car can carry at each point of a line, from its grip and the road's shape."""

from dataclasses import dataclass
from math import sqrt
from weakref import WeakKeyDictionary

import numpy as np

from racer.race.ai.road_model import JUMP_SPEED, Line, RoadModel, road_model_of
from racer.track.level import Level
from racer.track.road import Road
from racer.track.spline import Floats, rate, smooth, smoothstep
from racer.track.surfaces import surfaces
from racer.vehicle.constants import GRAVITY, TOP_SPEED
from racer.vehicle.vehicle import Vehicle

CORNERING = 0.92
BRAKING = 0.76
"""The shares of grip that the plan counts on."""
ROUGH_LOSS = 0.35
"""The share of grip that bumps take away."""
MIN_SPEED = 5.0
STRAIGHT_RADIUS_M = 200.0
STOPPING_SHARE = 0.8
"""Of the road after a stage's finish."""
DRIFT_M = 20.0
"""A slide takes this much road to set up and to catch."""
NEXT_TURN_M = 50.0
"""How far ahead a driver looks to see which side will be the inside."""


@dataclass(frozen=True)
class SpeedProfile:
    """Values at each sample of a road."""

    offset: list[float]
    grip: list[float]
    speed: list[float]


@dataclass(frozen=True)
class LaneProfiles:
    """The pace on the racing line and along each side of the road, at full skill.

    A lane from -1 to 1 names a path between them: 0 is the line, and 0.5 is half way to the left side.
    """

    line: SpeedProfile
    left: SpeedProfile
    right: SpeedProfile
    turn: list[float]
    """rad that the road turns to the left in the next `NEXT_TURN_M`."""
    drift: list[float]
    """The line's least curvature in the next `DRIFT_M`, or 0 unless that is all one loose surface."""
    mean_speed: float
    """Over the line, if the car could always reach its planned speed."""

    def speed(self, index: int, lane: float) -> float:
        """Curvature is linear in the lane, and goes as 1 / v², so that is what is blended."""
        line = self.line.speed[index]
        side, share = (self.left.speed[index], lane) if lane > 0 else (self.right.speed[index], -lane)
        if not (share and side and line):
            return line
        return 1.0 / sqrt((1.0 - share) / (line * line) + share / (side * side))


_shared: WeakKeyDictionary[RoadModel, dict[tuple[float, ...], LaneProfiles]] = WeakKeyDictionary()
_MAX_SHARED, _MAX_COURSES = 16, 4


def plan_speeds(level: Level, road: Road, vehicle: Vehicle, skill: float) -> SpeedProfile:
    """Plan a lap on the racing line. `skill` scales the grip that is counted on."""
    return _plan(road, road_model_of(level, road).line, skill * _grips(vehicle), vehicle.braking_g)


def plan_lanes(level: Level, road: Road, vehicle: Vehicle) -> LaneProfiles:
    """Plan a lap on every lane. Cars with the same grip and brakes share one plan."""
    course, grips, braking_g = road_model_of(level, road), _grips(vehicle), vehicle.braking_g
    if course not in _shared and len(_shared) >= _MAX_COURSES:
        del _shared[next(iter(_shared))]
    plans, key = _shared.setdefault(course, {}), (braking_g, *grips.tolist())
    if key not in plans:
        if len(plans) >= _MAX_SHARED:
            del plans[next(iter(plans))]
        line, left, right = (
            _plan(road, way, grips, braking_g) for way in (course.line, course.left, course.right)
        )
        half = round(NEXT_TURN_M / 2 / road.step)
        turn = np.roll(smooth(road.curvature, half / 2, road.closed), -half) * NEXT_TURN_M
        plans[key] = LaneProfiles(
            line,
            left,
            right,
            turn.tolist(),
            _drift(road, course.line).tolist(),
            float(1 / np.mean(1 / np.maximum(line.speed, MIN_SPEED))),
        )
    return plans[key]


def _drift(road: Road, line: Line) -> Floats:
    loose = ~np.array([surface.paved for surface in surfaces().values()])[line.surface]
    bend = (
        line.bend * (1 - line.rough) * (1 - line.flying) * loose * (line.surface == np.roll(line.surface, 1))
    )
    ahead = np.array([np.roll(bend, -step) for step in range(round(DRIFT_M / road.step))])
    return np.asarray(np.maximum(ahead.min(axis=0), 0) + np.minimum(ahead.max(axis=0), 0))


def _grips(vehicle: Vehicle) -> Floats:
    return np.array([vehicle.grip_on(surface) for surface in surfaces().values()])


def _plan(road: Road, line: Line, by_surface: Floats, braking_g: float) -> SpeedProfile:
    grip = by_surface[line.surface]
    grip = np.minimum(grip, smooth(grip, 2, road.closed)) * (1 - ROUGH_LOSS * line.rough)

    # v² |bend| = hold * (g + v² dip), where a crest is a negative dip. It matters only if the road turns.
    dip = np.minimum(smooth(rate(line.grade, road.closed) / road.step, 2, road.closed), 0)
    bank = -road.cross_slope * np.sign(line.bend)
    hold = np.maximum(CORNERING * grip + bank, 0.3 * grip)
    turning = smoothstep(0.0, 1 / STRAIGHT_RADIUS_M, np.abs(line.bend))
    corner = np.sqrt(GRAVITY * hold / np.maximum(np.abs(line.bend) - hold * dip * turning, 1e-5))
    corner = np.where(line.flying, np.minimum(corner, JUMP_SPEED), corner)
    speed: list[float] = corner.clip(MIN_SPEED, TOP_SPEED).tolist()
    if (overrun := float(road.s[-1]) - road.length) > road.step:
        stop = road.index_at(road.length + STOPPING_SHARE * overrun)
        speed[stop:] = [0.0] * (road.count - stop)

    limits, grades, dips = corner.tolist(), line.grade.tolist(), (dip / GRAVITY).tolist()
    brakes = np.minimum(BRAKING * grip, braking_g).tolist()
    reaches = (2 * GRAVITY * line.spacing * (1 - line.flying)).tolist()
    for back in range(road.count * (2 if road.closed else 1) - 2, -1, -1):
        i, following = back % road.count, speed[(back + 1) % road.count]
        if following < speed[i]:
            # Grip that goes on turning is not there for braking.
            spare = sqrt(max(0.06, 1 - (following / limits[i]) ** 4))
            # Nor is weight that a crest takes off the wheels.
            weight = max(0.0, 1 + following * following * dips[i])
            slowing = max(0.02, brakes[i] * spare * weight + grades[i])
            speed[i] = min(speed[i], sqrt(following * following + slowing * reaches[i]))
    return SpeedProfile(line.offset.tolist(), grip.tolist(), speed)

"""Plans an AI car's speed at each point of a path, from the car's grip and the road's shape."""

from math import sqrt
from typing import Final
from weakref import WeakKeyDictionary

import numpy as np

from racer.race.ai.car_limits import CarLimits, limits_of
from racer.race.ai.lane_profiles import LaneProfiles, SpeedProfile
from racer.race.ai.path_following import RALLY_SLIDE
from racer.race.ai.road_model import Line, RoadModel, road_model_of
from racer.track.level import Level
from racer.track.road import Road
from racer.track.spline import Floats, rate, smooth, smoothstep
from racer.vehicle.constants import GRAVITY, TOP_SPEED
from racer.vehicle.vehicle import Vehicle

CORNERING: Final = 1.08
"""The multiple of a car's measured cornering limit that the speed plan assumes. It is above 1 because the
tightest part of a corner is brief, and a car that is slowing turns harder than one at steady speed."""
BRAKING: Final = 0.85
"""The fraction of a car's measured braking limit that the speed plan assumes."""
MIN_SPARE: Final = 0.03
"""Lower limit on the braking that the speed plan allows while a car corners at its limit.

The value is squared: the car keeps at least `sqrt(MIN_SPARE)` of its full braking.
"""
ROUGH_LOSS: Final = 0.35
"""The fraction of grip that a car loses on bumps."""
MIN_SPEED: Final = 5.0
STRAIGHT_RADIUS_M: Final = 200.0
STOPPING_SHARE: Final = 0.8
"""The fraction of the road beyond a stage's finish line that a car uses to stop."""
NEXT_TURN_M: Final = 50.0
"""Distance that a driver looks ahead to see which side will be the inside of the next turn, in metres."""

_shared: WeakKeyDictionary[RoadModel, dict[CarLimits, LaneProfiles]] = WeakKeyDictionary()
_MAX_SHARED: Final = 16
_MAX_ROADS: Final = 4


def plan_speeds(
    level: Level, road: Road, vehicle: Vehicle, skill: float, max_slide: float = RALLY_SLIDE
) -> SpeedProfile:
    """Return the speed plan for the racing line of `road`. `skill` scales the grip that the plan assumes."""
    return _plan(road, road_model_of(level, road).line, limits_of(vehicle, max_slide), skill)


def plan_lanes(level: Level, road: Road, vehicle: Vehicle, max_slide: float = RALLY_SLIDE) -> LaneProfiles:
    """Return the speed plans for every lane of `road`. Cars with the same limits share one cached result."""
    model = road_model_of(level, road)
    limits = limits_of(vehicle, max_slide)
    if model not in _shared and len(_shared) >= _MAX_ROADS:
        del _shared[next(iter(_shared))]
    plans = _shared.setdefault(model, {})
    if limits not in plans:
        if len(plans) >= _MAX_SHARED:
            del plans[next(iter(plans))]
        line, left, right = (_plan(road, way, limits, 1.0) for way in (model.line, model.left, model.right))
        half = round(NEXT_TURN_M / 2 / road.step)
        turn = np.roll(smooth(road.curvature, half / 2, road.closed), -half) * NEXT_TURN_M
        mean_speed = float(1 / np.mean(1 / np.maximum(line.speed, MIN_SPEED)))
        plans[limits] = LaneProfiles(line, left, right, turn.tolist(), mean_speed)
    return plans[limits]


def _grip(road: Road, line: Line, by_surface: Floats, weaker_share: float) -> Floats:
    """Return the grip in g at each sample of `line`, given the grip on each surface in `by_surface`.

    Where the left and right wheels are on different surfaces, the result is a weighted mean of the two. The
    surface with less grip has the weight `weaker_share`.
    """
    left, right = (by_surface[side] for side in line.surfaces)
    grip = weaker_share * np.minimum(left, right) + (1 - weaker_share) * np.maximum(left, right)
    return np.asarray(np.minimum(grip, smooth(grip, 2, road.closed)) * (1 - ROUGH_LOSS * line.rough))


def _plan(road: Road, line: Line, limits: CarLimits, skill: float) -> SpeedProfile:
    grip = _grip(road, line, skill * np.array(limits.cornering), 0.5)
    # A car that brakes hard on split grip spins.
    brakes: list[float] = (BRAKING * _grip(road, line, skill * np.array(limits.braking), 0.9)).tolist()

    # v² |bend| = hold * (g + v² dip), where a crest is a negative dip. It matters only if the road turns.
    dip = limits.crest_loss * np.minimum(smooth(rate(line.grade, road.closed) / road.step, 2, road.closed), 0)
    bank = -road.cross_slope * np.sign(line.bend)
    hold = np.maximum(CORNERING * grip + bank, 0.3 * grip)
    # Banking also presses the tyres harder on the road.
    hold /= np.maximum(1 - limits.bank_gain * grip * bank, 0.6)
    turning = smoothstep(0.0, 1 / STRAIGHT_RADIUS_M, np.abs(line.bend))
    corner = np.sqrt(GRAVITY * hold / np.maximum(np.abs(line.bend) - hold * dip * turning, 1e-5))
    corner = np.where(line.flying, np.minimum(corner, line.flying), corner)
    speed: list[float] = corner.clip(MIN_SPEED, TOP_SPEED).tolist()
    overrun = float(road.s[-1]) - road.length
    if overrun > road.step:
        stop = road.index_at(road.length + STOPPING_SHARE * overrun)
        speed[stop:] = [0.0] * (road.count - stop)

    corners: list[float] = corner.tolist()
    grades: list[float] = line.grade.tolist()
    dips: list[float] = (dip / GRAVITY).tolist()
    # A car cannot brake in flight.
    reaches: list[float] = np.where(line.flying == 0, 2 * GRAVITY * line.spacing, 0.0).tolist()
    for back in range(road.count * (2 if road.closed else 1) - 2, -1, -1):
        i = back % road.count
        following = speed[(back + 1) % road.count]
        if following < speed[i]:
            # Grip that is used for turning is not available for braking.
            spare = sqrt(max(MIN_SPARE, 1 - (following / corners[i]) ** 4))
            # A crest takes weight off the wheels, which also reduces braking.
            weight = max(0.0, 1 + following * following * dips[i])
            slowing = max(0.02, brakes[i] * spare * weight + grades[i])
            speed[i] = min(speed[i], sqrt(following * following + slowing * reaches[i]))
    return SpeedProfile(line.offset.tolist(), line.bend.tolist(), grip.tolist(), speed)

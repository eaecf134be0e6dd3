"""The speed that a car can carry at each point of the racing line, from its grip and the road's shape."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from racer.track.level import Level
from racer.track.road import Road
from racer.track.spline import curvature, rate, smooth, smoothstep
from racer.track.surfaces import surfaces
from racer.vehicle.vehicle import GRAVITY, TOP_SPEED, Vehicle

CORNERING = 0.92
BRAKING = 0.76
"""The shares of grip that the plan counts on."""
LEAST_SPEED = 5.0
STRAIGHT_RADIUS_M = 200.0


@dataclass(frozen=True)
class Pace:
    """Values at each sample of the main road."""

    offset: list[float]
    grip: list[float]
    speed: list[float]


def plan_pace(level: Level, road: Road, vehicle: Vehicle, skill: float) -> Pace:
    """Plan a lap. `skill` scales the grip that is counted on."""
    x, y = road.x - road.line * road.tangent_y, road.y + road.line * road.tangent_x
    bend = smooth(curvature(x, y, road.closed), 1.5, road.closed)
    spacing = np.hypot(rate(x, road.closed), rate(y, road.closed))
    grip = np.array([vehicle.grip_on(surface) for surface in surfaces().values()])[
        level.surfaces_at(road, x, y)
    ]
    grip = np.minimum(grip, smooth(grip, 2, road.closed)) * skill

    # v² |bend| = hold * (g + v² dip), where a crest is a negative dip. It matters only if the road turns.
    dip = np.minimum(smooth(rate(road.grade, road.closed) / road.step, 2, road.closed), 0)
    bank = -road.cross_slope * np.sign(bend)
    hold = np.maximum(CORNERING * grip + bank, 0.3 * grip)
    turning = smoothstep(0.0, 1 / STRAIGHT_RADIUS_M, np.abs(bend))
    corner = np.sqrt(GRAVITY * hold / np.maximum(np.abs(bend) - hold * dip * turning, 1e-5))
    speed: list[float] = corner.clip(LEAST_SPEED, TOP_SPEED).tolist()
    if not road.closed:
        stop = road.index_at(road.length + 0.8 * (road.s[-1] - road.length))
        speed[stop:] = [0.0] * (road.count - stop)

    limits, grips, grades, steps = corner.tolist(), grip.tolist(), road.grade.tolist(), spacing.tolist()
    for back in range(road.count * (2 if road.closed else 1) - 2, -1, -1):
        i, following = back % road.count, speed[(back + 1) % road.count]
        # Grip that goes on turning is not there for braking.
        spare = sqrt(max(0.06, 1 - (following / limits[i]) ** 4))
        slowing = GRAVITY * max(0.02, min(BRAKING * grips[i], vehicle.braking_g) * spare + grades[i])
        speed[i] = min(speed[i], sqrt(following * following + 2 * slowing * steps[i]))
    return Pace(road.line.tolist(), grips, speed)

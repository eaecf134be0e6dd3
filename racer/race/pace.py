"""The speed that a car can carry at each point of the racing line, from its grip and the road's shape."""

from dataclasses import dataclass
from math import sqrt

import numpy as np

from racer.track.level import Level
from racer.track.road import Road
from racer.track.spline import Floats, curvature, rate, smooth, smoothstep
from racer.track.surfaces import surfaces
from racer.vehicle.vehicle import GRAVITY, TOP_SPEED, Vehicle

CORNERING = 0.92
BRAKING = 0.76
"""The shares of grip that the plan counts on."""
ROUGH_LOSS = 0.35
"""The share of grip that bumps take away."""
JUMP_SPEED = 34.0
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

    rise, rough, flying = _terrain(level, road, x, y)
    grip *= 1 - ROUGH_LOSS * rough
    grade = road.grade + rate(rise, road.closed) / road.step

    # v² |bend| = hold * (g + v² dip), where a crest is a negative dip. It matters only if the road turns.
    dip = np.minimum(smooth(rate(grade, road.closed) / road.step, 2, road.closed), 0)
    bank = -road.cross_slope * np.sign(bend)
    hold = np.maximum(CORNERING * grip + bank, 0.3 * grip)
    turning = smoothstep(0.0, 1 / STRAIGHT_RADIUS_M, np.abs(bend))
    corner = np.sqrt(GRAVITY * hold / np.maximum(np.abs(bend) - hold * dip * turning, 1e-5))
    corner = np.where(flying, np.minimum(corner, JUMP_SPEED), corner)
    speed: list[float] = corner.clip(LEAST_SPEED, TOP_SPEED).tolist()
    if not road.closed:
        stop = road.index_at(road.length + 0.8 * (road.s[-1] - road.length))
        speed[stop:] = [0.0] * (road.count - stop)

    limits, grips, grades, steps = corner.tolist(), grip.tolist(), grade.tolist(), spacing.tolist()
    for back in range(road.count * (2 if road.closed else 1) - 2, -1, -1):
        i, following = back % road.count, speed[(back + 1) % road.count]
        # Grip that goes on turning is not there for braking.
        spare = sqrt(max(0.06, 1 - (following / limits[i]) ** 4))
        slowing = GRAVITY * max(0.02, min(BRAKING * grips[i], vehicle.braking_g) * spare + grades[i])
        slowing *= not flying[i]
        speed[i] = min(speed[i], sqrt(following * following + 2 * slowing * steps[i]))
    return Pace(road.line.tolist(), grips, speed)


def _terrain(level: Level, road: Road, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
    """Along the line: the height that hills add, where there are bumps, and where a jump lifts the wheels."""
    rise, rough, flying = np.zeros((3, road.count))
    for mound in level.mounds:
        near = np.flatnonzero(np.hypot(x - mound.x, y - mound.y) < mound.reach)
        height = np.zeros(road.count)
        height[near] = mound.height(x[near], y[near])
        if mound.patch.shape == "hill":
            rise += height
        elif mound.patch.shape == "bumps":
            rough[smooth(np.abs(height), 2, road.closed) > 0.01] = 1
        elif height.max() > 0.1:
            lip, climb = int(height.argmax()), JUMP_SPEED * float(np.diff(height).max()) / road.step
            seconds = (climb + sqrt(climb * climb + 2 * GRAVITY * height.max())) / GRAVITY
            flying[[road.wrap(lip + i) for i in range(round(seconds * JUMP_SPEED / road.step))]] = 1
    return rise, rough, flying

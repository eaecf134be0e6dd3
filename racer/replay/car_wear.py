"""Tracks the dirt, dents and jolts of a race's cars. Wear is only drawn, and does not affect the physics."""

from collections import deque
from collections.abc import Mapping, Sequence
from math import exp, hypot
from typing import NamedTuple

from racer.api import clamp
from racer.replay.race_source import SAMPLE_S, TELEPORT_M
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

DIRTY_AFTER_M = 900.0
"""Distance on loose ground that makes a car fully dirty, in metres. Sliding counts three times as much."""
SOILING = {"mud": 8.0, "ice": 0.0, "snow": 0.6, "wet": 0.3, "tarmac": 0.04}
"""How quickly each surface makes a car dirty, as a multiple of the normal rate.

A surface that is not listed has the rate 1, which makes a car fully dirty in `DIRTY_AFTER_M` metres.
"""
HARMLESS_HIT = 1.5
"""Hardest collision that leaves no dent, as a change of velocity between two pose samples, in m/s."""
WORST_HIT = 16.0
"""Collision that leaves the deepest dent, as a change of velocity between two pose samples, in m/s."""
HARMLESS_LANDING = 0.8
"""Hardest landing that causes no jolt, as a change of vertical speed between pose samples, in m/s."""
WORST_LANDING = 3.5
"""Landing that causes the strongest jolt, as a change of vertical speed between pose samples, in m/s."""
JOLT_FADE = exp(-SAMPLE_S / 0.14)
"""Factor by which a car's `jolt`, the strength of a recent hit or landing, shrinks per pose sample."""
MIN_JOLT = 0.01
"""Strength (0 to 1) at which the fading jolt from a hit or a landing is set to 0."""
KEPT_S = 40.0
"""How long past dirt and dents are remembered, so that a rewind can restore them, in seconds.

This must exceed the longest rewind.
"""


class Wear(NamedTuple):
    """A car's cosmetic state: dirt, dents and jolt, each from 0 to 1.

    `jolt` is the strength of a recent hit or landing. These fields are also the last fields of a `Pose`.
    """

    dirt: float = 0.0
    dent_front: float = 0.0
    dent_rear: float = 0.0
    dent_left: float = 0.0
    dent_right: float = 0.0
    jolt: float = 0.0


_Motion = tuple[float, float, float, float, float]
"""A car's x, y, vx, vy and vertical speed."""
_FRONT, _REAR, _LEFT, _RIGHT = range(4)


class CarWear:
    """Tracks each car's dirt, dents and jolt, and keeps recent values so that a rewind can restore them."""

    def __init__(self, vehicles: Sequence[Vehicle]) -> None:
        self._history = deque([(-1, [Wear()] * len(vehicles))], maxlen=round(KEPT_S / SAMPLE_S))
        self._motions = _motions(vehicles)

    @property
    def now(self) -> list[Wear]:
        """The current wear of each car."""
        return self._history[-1][1]

    def update(
        self, tick: int, vehicles: Sequence[Vehicle], scrapes: Mapping[int, tuple[float, float, float]]
    ) -> None:
        """Add the dirt, dents and jolts that the cars have picked up since the last call.

        `scrapes` maps the index of each car that touched something to that contact's (x, y, speed).
        """
        cars = enumerate(zip(self.now, vehicles, self._motions, strict=True))
        worn = [_worn(wear, vehicle, motion, scrapes.get(car)) for car, (wear, vehicle, motion) in cars]
        self._history.append((tick, worn))
        self._motions = _motions(vehicles)

    def go_back(self, tick: int, vehicles: Sequence[Vehicle]) -> None:
        """Discard the wear that was added after `tick`."""
        while len(self._history) > 1 and self._history[-1][0] > tick:
            self._history.pop()
        self._motions = _motions(vehicles)


def _motions(vehicles: Sequence[Vehicle]) -> list[_Motion]:
    return [(each.x, each.y, each.vx, each.vy, each.climb) for each in vehicles]


def _worn(wear: Wear, vehicle: Vehicle, before: _Motion, scrape: tuple[float, float, float] | None) -> Wear:
    x, y, vx, vy, climb = before
    dirt, *dents, jolt = wear
    moved = hypot(vehicle.x - x, vehicle.y - y)
    jolt = JOLT_FADE * jolt if jolt > MIN_JOLT else 0.0
    if moved < TELEPORT_M and (vehicle.vx or vehicle.vy):
        landing = (vehicle.climb - climb - HARMLESS_LANDING) / (WORST_LANDING - HARMLESS_LANDING)
        jolt = max(jolt, min(1.0, landing))
        if isinstance(vehicle, WheeledVehicle) and vehicle.wheels[2].load:
            wheel = vehicle.wheels[2]
            rubbed = moved + 2 * wheel.sliding * SAMPLE_S
            dirt = min(1.0, dirt + SOILING.get(wheel.surface.id, 1.0) * rubbed / DIRTY_AFTER_M)
        if scrape:
            hit = clamp((hypot(vehicle.vx - vx, vehicle.vy - vy) - HARMLESS_HIT) / (WORST_HIT - HARMLESS_HIT))
            side = _side_of(vehicle, *scrape[:2])
            dents[side] = min(1.0, dents[side] + hit)
            jolt = max(jolt, hit**0.6)
    return Wear(dirt, dents[0], dents[1], dents[2], dents[3], jolt)


def _side_of(vehicle: Vehicle, x: float, y: float) -> int:
    """Return the side of the body nearest to a world point: 0 for front, 1 rear, 2 left or 3 right."""
    east, north = x - vehicle.x, y - vehicle.y
    body = vehicle.spec.body
    ahead = (east * vehicle.cos + north * vehicle.sin - vehicle.center_x) / body.length_m
    left = (north * vehicle.cos - east * vehicle.sin) / body.width_m
    if abs(ahead) > abs(left):
        return _REAR if ahead < 0 else _FRONT
    return _RIGHT if left < 0 else _LEFT

"""The dirt, dents and jolts of the cars of a race. They are only drawn, and change nothing in the physics."""

from collections import deque
from collections.abc import Mapping, Sequence
from math import exp, hypot
from typing import NamedTuple

from racer.api import clamp
from racer.replay.race_source import SAMPLE_S, TELEPORT_M
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

DIRTY_AFTER_M = 900.0
"""On loose ground. Sliding counts three times over."""
SOILING = {"mud": 8.0, "ice": 0.0, "snow": 0.6, "wet": 0.3, "tarmac": 0.04}
"""How fast a surface soils a car, where other loose ground has 1."""
HARMLESS_HIT, WORST_HIT = 1.5, 16.0
"""m/s of velocity that a contact changes within one sample."""
HARMLESS_LANDING, WORST_LANDING = 0.8, 3.5
"""The same, of the rate of climb."""
JOLT_FADE = exp(-SAMPLE_S / 0.14)
KEPT_S = 40.0
"""Longer than a rewind can go back."""


class Wear(NamedTuple):
    """The fields of a `Pose` from `dirt` on."""

    dirt: float = 0.0
    dent_front: float = 0.0
    dent_rear: float = 0.0
    dent_left: float = 0.0
    dent_right: float = 0.0
    jolt: float = 0.0


_Motion = tuple[float, float, float, float, float]


class CarWear:
    """Each car's wear, now and at each recent sample, so that it goes back with a rewind."""

    def __init__(self, vehicles: Sequence[Vehicle]) -> None:
        self._history = deque([(-1, [Wear()] * len(vehicles))], maxlen=round(KEPT_S / SAMPLE_S))
        self._motions = _motions(vehicles)

    @property
    def now(self) -> list[Wear]:
        """Each car's present wear."""
        return self._history[-1][1]

    def update(
        self, tick: int, vehicles: Sequence[Vehicle], scrapes: Mapping[int, tuple[float, float, float]]
    ) -> None:
        """Add a sample's wear. `scrapes` has where each car was touched since the last."""
        cars = enumerate(zip(self.now, vehicles, self._motions, strict=True))
        self._history.append((tick, [_worn(*each, scrapes.get(car)) for car, each in cars]))
        self._motions = _motions(vehicles)

    def go_back(self, tick: int, vehicles: Sequence[Vehicle]) -> None:
        """Undo all that came after `tick`."""
        while len(self._history) > 1 and self._history[-1][0] > tick:
            self._history.pop()
        self._motions = _motions(vehicles)


def _motions(vehicles: Sequence[Vehicle]) -> list[_Motion]:
    return [(each.x, each.y, each.vx, each.vy, each.climb) for each in vehicles]


def _worn(wear: Wear, vehicle: Vehicle, before: _Motion, scrape: tuple[float, float, float] | None) -> Wear:
    x, y, vx, vy, climb = before
    dirt, *dents, jolt = wear
    moved, jolt = hypot(vehicle.x - x, vehicle.y - y), JOLT_FADE * jolt if jolt > 0.01 else 0.0
    if moved < TELEPORT_M and (vehicle.vx or vehicle.vy):
        landing = (vehicle.climb - climb - HARMLESS_LANDING) / (WORST_LANDING - HARMLESS_LANDING)
        jolt = max(jolt, min(1.0, landing))
        if isinstance(vehicle, WheeledVehicle) and (wheel := vehicle.wheels[2]).load:
            rubbed = moved + 2 * wheel.sliding * SAMPLE_S
            dirt = min(1.0, dirt + SOILING.get(wheel.surface.id, 1.0) * rubbed / DIRTY_AFTER_M)
        if scrape:
            hit = clamp((hypot(vehicle.vx - vx, vehicle.vy - vy) - HARMLESS_HIT) / (WORST_HIT - HARMLESS_HIT))
            side = _side_of(vehicle, *scrape[:2])
            dents[side], jolt = min(1.0, dents[side] + hit), max(jolt, hit**0.6)
    return Wear(dirt, dents[0], dents[1], dents[2], dents[3], jolt)


def _side_of(vehicle: Vehicle, x: float, y: float) -> int:
    """Which of front, rear, left and right a point on the body is nearest to."""
    east, north, body = x - vehicle.x, y - vehicle.y, vehicle.spec.body
    ahead = (east * vehicle.cos + north * vehicle.sin - vehicle.center_x) / body.length_m
    left = (north * vehicle.cos - east * vehicle.sin) / body.width_m
    return int(ahead < 0) if abs(ahead) > abs(left) else 2 + (left < 0)

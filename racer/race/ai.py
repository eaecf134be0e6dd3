"""A driver that works out its line and speeds from the level and the car, and gets no extra grip."""

from math import atan2, hypot, sin, tau
from random import Random
from typing import TYPE_CHECKING

from racer.api import Controls, clamp
from racer.race.pace import Pace, plan_pace
from racer.race.progress import Progress
from racer.race.racer import Racer
from racer.race.recovery import Recovery
from racer.race.rules import MARSHAL_TICKS
from racer.race.traffic import Traffic
from racer.vehicle.build import Build
from racer.vehicle.vehicle import DT, GRAVITY, Vehicle

if TYPE_CHECKING:
    from racer.race.race import Race

THINK_TICKS = 4
THINK_S = THINK_TICKS * DT
LOOK_M, LOOK_S = 5.0, 0.42
"""It aims at the line this far ahead, and this long ahead."""
REACTION_S = 0.25
MERGE_S = 4.0
"""After the start, it takes this long to drift from its grid slot to the racing line."""
EDGE_MARGIN_M = 1.5
COAST = 0.7
"""m/s over its plan at which it presses neither pedal."""
COOL_DOWN = 0.6
"""The share of its pace that it keeps after the finish."""
SLIDE = 0.16
"""rad of body slip, past the tyres' own peak, at which it has lifted off altogether."""


class AiDriver:
    """`skill` is the share of its best pace's grip that it uses. `seed` varies it a little."""

    def __init__(self, skill: float = 1.0, seed: int | str = 0) -> None:
        random = Random(seed)
        self._skill = skill * random.uniform(0.98, 1.0)
        self._delay = random.uniform(0.0, 0.15)
        self._pace: Pace | None = None
        self._planned_for: Build | None = None
        self._traffic = Traffic(random.choice((-1, 1)))
        self._recovery = Recovery()
        self._controls = Controls()
        self._traction = self._braking = 1.0
        self._grid_offset = 0.0

    def drive(self, racer: Racer, race: "Race") -> Controls:
        """Think at 30 Hz, each car on its own tick, and hold the controls between."""
        if (race.ticks + racer.index) % THINK_TICKS == 0:
            self._controls = self._think(racer, race)
        return self._controls

    def _think(self, racer: Racer, race: "Race") -> Controls:
        vehicle, progress = racer.vehicle, racer.progress
        if progress is None:
            return Controls(brake=1.0)
        road = progress.route.road
        if self._pace is None or self._planned_for is not vehicle.build:
            self._pace, self._planned_for = plan_pace(race.level, road, vehicle, self._skill), vehicle.build
        if race.time < self._delay:
            self._grid_offset = progress.offset
            return Controls(throttle=0.5 * (race.time > -1), brake=1.0, clutch=1.0)

        # The marshals last placed the car a few ticks ago.
        pace, speed = self._pace, hypot(vehicle.vx, vehicle.vy)
        here = progress.distance + vehicle.speed * DT * (race.ticks % MARSHAL_TICKS)
        limit = self._traffic.negotiate(racer, race, pace, THINK_S)
        look = LOOK_M + LOOK_S * speed
        ahead = road.index_at(here + look)
        offset = road.read(pace.offset, here + look)
        if race.time < MERGE_S:
            offset += (self._grid_offset - offset) * (1 - race.time / MERGE_S)
        right, left = EDGE_MARGIN_M - road.rights[ahead], road.lefts[ahead] - EDGE_MARGIN_M
        offset = clamp(self._traffic.lane(offset), min(0.0, right), max(0.0, left))
        x, y, _ = road.pose(here + look, offset)
        bearing = (atan2(y - vehicle.y, x - vehicle.x) - vehicle.heading + tau / 2) % tau - tau / 2

        wanted = min(road.read(pace.speed, here + 1.0), road.read(pace.speed, here + REACTION_S * speed))
        if racer.finish_time is not None:
            wanted *= COOL_DOWN
            if wanted < 1.0:
                return Controls(brake=1.0)
        escape = self._recovery.escape(racer, race, bearing, THINK_S)
        if escape is not None:
            return escape
        travel = vehicle.slip_angle if vehicle.speed > 4.0 else 0.0
        error = clamp(bearing - travel, -tau / 4, tau / 4)
        bend = 2 * sin(error) / max(LOOK_M, hypot(x - vehicle.x, y - vehicle.y))
        wanted = min(limit, wanted * self._caution(progress, pace), self._speed_for(bend, pace, progress))
        throttle, brake = self._pedals(vehicle, wanted - speed if vehicle.speed > -1 else 5.0)
        return Controls(throttle=throttle, brake=brake, steer=vehicle.steer_to_follow(bend))

    def _caution(self, progress: Progress, pace: Pace) -> float:
        """Away from its line, a corner is tighter than it planned for."""
        astray = abs(progress.offset - progress.route.road.read(pace.offset, progress.distance))
        return max(0.7, 1.0 - 0.012 * astray - 0.05 * max(0.0, progress.outside + 0.5))

    @staticmethod
    def _speed_for(bend: float, pace: Pace, progress: Progress) -> float:
        """Slow down if the turn back to the line is more than the tyres could ever give."""
        grip = pace.grip[progress.route.road.index_at(progress.distance)]
        return max(6.0, float((1.25 * GRAVITY * grip / max(abs(bend), 1e-4)) ** 0.5))

    def _pedals(self, vehicle: Vehicle, shortfall: float) -> tuple[float, float]:
        """Close the gap in speed, easing off for wheelspin, locked wheels and slides."""
        spin, lock, slide = vehicle.distress()
        self._traction = clamp(self._traction + clamp(3.0 * (1 - spin), -4.0, 2.5) * THINK_S, 0.15)
        self._braking = clamp(self._braking + clamp(5.0 * (1 - lock), -6.0, 3.0) * THINK_S, 0.15)
        calm = clamp(1.0 - slide / SLIDE, 0.12)
        if shortfall > -COAST:
            return min(clamp(0.25 * (shortfall + COAST)), self._traction) * calm, 0.0
        return 0.0, min(clamp(-0.3 * (shortfall + COAST)), self._braking) * calm

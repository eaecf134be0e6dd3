"""A driver that works out its line and speeds from the level and the car, and gets no extra grip."""

from math import atan2, hypot, inf, sin, sqrt, tau
from random import Random
from typing import TYPE_CHECKING

from racer.api import Controls, approach, clamp
from racer.race.junctions import Junction, give_way, junctions_of
from racer.race.navigator import Navigator
from racer.race.racer import Racer
from racer.race.recovery import Recovery
from racer.race.rules import MARSHAL_TICKS
from racer.race.traffic import BRAKING, PASSING_GAP_M, Traffic, look_around
from racer.vehicle.vehicle import DT, GRAVITY, Vehicle

if TYPE_CHECKING:
    from racer.race.race import Race

THINK_TICKS = 4
THINK_S = THINK_TICKS * DT
GLANCE_THINKS = 3
"""It looks at the other cars once in this many thoughts."""
LOOK_M, LOOK_S = 5.0, 0.42
"""It aims at the line this far ahead, and this long ahead."""
REACTION_S = 0.25
MERGE_S = 4.0
"""After the start, it takes this long to drift from its grid slot to the racing line."""
LANE_CHANGE = 4.5
"""m/s at which it moves its aim across the road, for each g of grip."""
LANE_MEMORY = 0.7
"""1/s. Back from a side of the road, it is still on a tighter path than the line's for a while."""
ATTACK = 0.05
"""The skill that it adds while it tries to pass, up to all that the car has."""
FORM, FORM_M = 0.03, (250.0, 600.0)
"""Its skill dips by up to this much, in waves of about this length, so that equals still swap places."""
LEAST_POWER = 0.3
"""The most throttle that it uses is this at no skill, and 1 at full skill."""
COAST = 0.7
"""m/s over its plan at which it presses neither pedal."""
COOL_DOWN = 0.6
"""The share of its pace that it keeps after the finish."""
PARKING_LANES = (1.0, -1.0, 0.35, -0.35)
SLIDE = 0.16
"""rad of body slip, past the tyres' own peak, at which it has lifted off altogether."""


class AiDriver:
    """`skill` is the share of its best pace's grip that it uses. `seed` varies it a little."""

    def __init__(self, skill: float = 1.0, seed: int | str = 0) -> None:
        self._random = random = Random(seed)
        self._skill = skill * random.uniform(0.99, 1.0)
        self._delay = random.uniform(0.0, 0.15)
        self._form_m, self._form_phase = random.uniform(*FORM_M), random.uniform(0.0, tau)
        self._place: Navigator | None = None
        self._junctions: list[Junction] = []
        self._traffic, self._recovery, self._controls = Traffic(), Recovery(), Controls()
        self._traction = self._braking = 1.0
        self._grid_offset = self._aim = self._line = self._lane = self._astray = 0.0
        self._effort, self._yield_speed = self._skill, inf

    def drive(self, racer: Racer, race: "Race") -> Controls:
        """Think at 30 Hz, each car on its own tick, and hold the controls between."""
        thought, tick = divmod(race.ticks + racer.index, THINK_TICKS)
        if tick == 0:
            self._controls = self._think(racer, race, thought % GLANCE_THINKS == 0)
        return self._controls

    def _think(self, racer: Racer, race: "Race", glance: bool) -> Controls:
        vehicle, progress, place = racer.vehicle, racer.progress, self._place
        if progress is None:
            return Controls(brake=1.0)
        if place is None:
            place = self._place = Navigator(racer, progress, race, self._random)
            self._junctions = junctions_of(progress.route) if len(race.racers) > 1 else []
            self._grid_offset = self._aim = progress.offset
        if race.time < self._delay:
            return Controls(throttle=0.5 * (race.time > -1), brake=1.0, clutch=1.0)
        place.update(race, self._traffic.held_up_s)
        if glance:
            self._glance(racer, race, place)

        speed = hypot(vehicle.vx, vehicle.vy)
        x, y = self._aim_point(racer, race, place, place.s + LOOK_M + LOOK_S * speed)
        bearing = (atan2(y - vehicle.y, x - vehicle.x) - vehicle.heading + tau / 2) % tau - tau / 2
        wanted = self._pace(place, speed)
        if racer.finish_time is not None:
            wanted *= COOL_DOWN
            if wanted < 1.0:
                return Controls(brake=1.0)
        if self._yield_speed < 1.0:
            return Controls(brake=1.0)
        escape = self._recovery.escape(racer, race, bearing, THINK_S)
        if escape is not None:
            return escape
        travel = vehicle.slip_angle if vehicle.speed > 4.0 else 0.0
        error = clamp(bearing - travel, -tau / 4, tau / 4)
        bend = 2 * sin(error) / max(LOOK_M, hypot(x - vehicle.x, y - vehicle.y))
        # Slow down if the turn back to the line is more than the tyres could ever give.
        turnable = sqrt(1.25 * GRAVITY * place.lanes.line.grip[place.index] / max(abs(bend), 1e-4))
        wanted = min(wanted, max(6.0, turnable), self._traffic.limit, self._yield_speed)
        throttle, brake = self._pedals(vehicle, wanted - speed if vehicle.speed > -1 else 5.0)
        return Controls(throttle=throttle, brake=brake, steer=vehicle.steer_to_follow(bend))

    def _glance(self, racer: Racer, race: "Race", place: Navigator) -> None:
        """Take in the other cars, and settle how hard to try. After the finish it passes through them."""
        traffic, racing = self._traffic, racer.finish_time is None
        stale_s = DT * (race.ticks % MARSHAL_TICKS)
        seen = look_around(racer, race.racers, place, stale_s) if racing else []
        traffic.negotiate(racer, seen, place, self._aim, GLANCE_THINKS * THINK_S)
        if self._junctions:
            braking = GRAVITY * min(BRAKING * place.lanes.line.grip[place.index], racer.vehicle.braking_g)
            self._yield_speed = give_way(racer, race.racers, self._junctions, braking) if racing else inf
        form = 1.0 - FORM * (0.5 + 0.5 * sin(tau * racer.distance / self._form_m + self._form_phase))
        self._effort = min(max(1.0, self._skill), self._skill * form + ATTACK * traffic.attacking)

    def _aim_point(self, racer: Racer, race: "Race", place: Navigator, s: float) -> tuple[float, float]:
        """Where to steer for: its lane at `s`, moved as far as other cars need, and never with a jerk."""
        road, lanes, traffic = place.road, place.lanes, self._traffic
        index, line = road.index_at(s), road.read(lanes.line.offset, s)
        left, right = lanes.left.offset[index], lanes.right.offset[index]
        # Two cars on opposite lanes of this size are a passing gap apart, wherever the line goes.
        lane = traffic.side * PASSING_GAP_M / max(left - right, PASSING_GAP_M)
        if racer.finish_time is not None and not road.closed:
            lane = PARKING_LANES[racer.position % len(PARKING_LANES)] * (len(race.racers) > 1)
        lane = self._lane = approach(self._lane, lane, THINK_S)
        wanted = line + lane * (left - line if lane > 0 else line - right)
        if race.time < MERGE_S:
            wanted += (self._grid_offset - wanted) * (1 - race.time / MERGE_S)
        low, high = traffic.low, traffic.high
        wanted = clamp(wanted, low, high) if low <= high else (low + high) / 2

        step = LANE_CHANGE * lanes.line.grip[index] * THINK_S
        sweep, self._line = clamp(line - self._line, -0.5, 0.5), line
        wanted = clamp(wanted, self._aim + min(sweep, 0.0) - step, self._aim + max(sweep, 0.0) + step)
        aim = self._aim = clamp(wanted, right, left)
        astray = (aim - line) / max(left - line if aim > line else line - right, PASSING_GAP_M)
        astray = lane if abs(lane) > abs(astray) else astray
        further = astray * self._astray >= 0 and abs(astray) > abs(self._astray)
        self._astray = astray if further else approach(self._astray, astray, LANE_MEMORY * THINK_S)
        return road.pose(s, aim)[:2]

    def _pace(self, place: Navigator, speed: float) -> float:
        """The speed for the lane that it is on. Speed goes as the root of the grip that is used."""
        road, lanes, lane = place.road, place.lanes, self._astray
        now, soon = road.index_at(place.s + 1.0), road.index_at(place.s + REACTION_S * speed)
        wide = max(0.0, road.outside(place.index, place.offset) + 0.5)
        caution = max(0.7, 1.0 - 0.05 * wide)
        return min(lanes.speed(now, lane), lanes.speed(soon, lane)) * sqrt(self._effort) * caution

    def _pedals(self, vehicle: Vehicle, shortfall: float) -> tuple[float, float]:
        """Close the gap in speed, easing off for wheelspin, locked wheels and slides."""
        spin, lock, slide = vehicle.distress()
        self._traction = clamp(self._traction + clamp(3.0 * (1 - spin), -4.0, 2.5) * THINK_S, 0.15)
        self._braking = clamp(self._braking + clamp(5.0 * (1 - lock), -6.0, 3.0) * THINK_S, 0.15)
        calm = clamp(1.0 - slide / SLIDE, 0.12)
        if shortfall > -COAST:
            power = LEAST_POWER + (1.0 - LEAST_POWER) * min(1.0, self._effort + FORM)
            return min(0.25 * (shortfall + COAST), self._traction, power) * calm, 0.0
        return 0.0, min(clamp(-0.3 * (shortfall + COAST)), self._braking) * calm

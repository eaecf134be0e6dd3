"""One car on open ground, in a real race, driven a tick at a time by a script."""

from collections.abc import Callable
from functools import cache
from math import atan2, hypot, remainder, tau

from racer.api import Controls, Frame, clamp
from racer.files.toml_document import TomlDocument
from racer.lab.trace import Trace
from racer.race.ai.path_following import steer_to_follow
from racer.race.assists import Assists
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.wheeled_car_physics import WheeledVehicle

REACH_M = 5000
SETTLE_S = 4.0
PATH_RATE, PATH_DAMPING = 1.6, 1.0
"""rad/s and damping ratio with which the test driver closes on a path."""
SPEED_GAIN, SPEED_INTEGRAL = 0.5, 0.6
"""Pedal for each m/s short, and for each m."""


@cache
def open_ground(surface: str, left_surface: str | None = None) -> Level:
    """A level plain. North of the x axis it may be of another surface."""
    corners = [[-REACH_M, -REACH_M], [REACH_M, -REACH_M], [REACH_M, REACH_M], [-REACH_M, REACH_M]]
    north = [{"surface": left_surface, "points": [[-REACH_M, 0], [REACH_M, 0], *corners[2:]]}]
    return Level(
        TomlDocument({"ground": surface, "arena": corners, "patches": north if left_surface else []})
    )


class Rig:
    """A test rig: one car at the origin, heading east. What comes before `begin` is not recorded."""

    def __init__(self, spec: CarSpec, ground: Level, assists: str | None = None) -> None:
        self._assists = Assists(assists) if assists else None
        self._session = RaceSession.solo(ground, spec)
        self.race = self._session.race
        self.car = self.race.player.vehicle
        self.car.place(0.0, 0.0, 0.0)
        self._held = 0.0
        self.begin()

    def begin(self, along: Callable[[], float] | None = None) -> None:
        """Start the clock and the record afresh. `along` measures distance on its path, if it has one."""
        self._along, self._from = along, along() if along else 0.0
        self.time = self.distance = 0.0
        self._began = self.race.ticks
        self.frames: list[Frame] = [self._frame()]

    def _frame(self) -> Frame:
        return self.car.frame({"time": self.time, "distance": self.distance})

    @staticmethod
    def ticks(seconds: float) -> range:
        """An iterable with one item for each tick of that long."""
        return range(round(seconds * TICK_HZ))

    def settle(self, speed: float, steer: Callable[[], float]) -> float:
        """Hold a speed until the car is steady, with no record, and return the pedal that holds it."""
        self.car.place(0.0, 0.0, 0.0, speed)
        for _ in self.ticks(SETTLE_S):
            self._tick(pedals(pedal := self.pedal_for(speed), steer()))
        return pedal

    def cruise(self, speed: float) -> float:
        """Settle in a straight line."""
        return self.settle(speed, lambda: self.follow(self.car.y))

    def _tick(self, controls: Controls) -> None:
        self._session.step({0: self._assists.apply(controls, self.car) if self._assists else controls})

    def drive(self, controls: Controls) -> None:
        """Run one tick, and record it."""
        self._tick(controls)
        self.time = (self.race.ticks - self._began) * DT
        self.distance = self._along() - self._from if self._along else self.distance + self.speed * DT
        self.frames.append(self._frame())

    def trace(self, *names: str) -> Trace:
        """The time, the distance and some channels so far."""
        return Trace.of(self.frames, ("time", "distance", *names))

    @property
    def speed(self) -> float:
        """The car's speed over the ground, in m/s."""
        return hypot(self.car.vx, self.car.vy)

    @property
    def course(self) -> float:
        """The direction of travel."""
        return atan2(self.car.vy, self.car.vx) if self.speed > 2.0 else self.car.heading

    def follow(self, left_m: float, direction: float = 0.0, bend: float = 0.0) -> float:
        """The steering that brings it onto a path, which it is `left_m` to the left of."""
        speed, off = max(5.0, self.speed), remainder(self.course - direction, tau)
        pull = 2 * PATH_DAMPING * PATH_RATE * off / speed + PATH_RATE**2 * clamp(left_m, -4, 4) / speed**2
        return steer_to_follow(self.car, bend - pull)

    def on_circle(self, radius: float) -> tuple[float, float]:
        """The steering for a left-hand circle through the origin, and how far outside it the car is."""
        east, north = self.car.x, self.car.y - radius
        wide = hypot(east, north) - radius
        return self.follow(-wide, atan2(north, east) + tau / 4, 1 / radius), wide

    def steer_at(self, angle: float) -> float:
        """The steering that turns the road wheels to `angle`. A hover craft asks for a car's path."""
        if isinstance(self.car, WheeledVehicle):
            return self.car.steer_for(angle)
        return steer_to_follow(self.car, angle / self.car.spec.body.wheelbase_m) if angle else 0.0

    def pedal_for(self, speed: float) -> float:
        """The pedal that holds a speed. Call it once a tick."""
        short = speed - self.speed
        self._held = clamp(self._held + SPEED_INTEGRAL * short * DT)
        return clamp(self._held + SPEED_GAIN * short)


def pedals(pedal: float, steer: float) -> Controls:
    """Throttle above 0, and brake below."""
    return Controls(throttle=max(0.0, pedal), brake=max(0.0, -pedal), steer=steer)

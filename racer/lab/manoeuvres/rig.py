"""The lab's test rig: a real race with one car on open ground, which a script drives tick by tick."""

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
"""Distance from the centre of the flat, square test level to each of its edges, in metres."""
SETTLE_S = 4.0
"""Time for which `Rig.settle` drives the car so that it reaches a steady state, in seconds."""
PATH_RATE = 1.6
"""Natural frequency at which the test driver steers back onto a path, in rad/s."""
PATH_DAMPING = 1.0
"""Damping ratio with which the test driver steers back onto a path."""
SPEED_GAIN = 0.5
"""Proportional gain of the speed control: pedal travel for each m/s below the target speed."""
SPEED_INTEGRAL = 0.6
"""Integral gain of the speed control: pedal travel for each metre lost against the target speed."""


@cache
def open_ground(surface: str, left_surface: str | None = None) -> Level:
    """Return a large flat level of one surface. `left_surface`, if given, covers the half where y > 0."""
    corners = [[-REACH_M, -REACH_M], [REACH_M, -REACH_M], [REACH_M, REACH_M], [-REACH_M, REACH_M]]
    north = [{"surface": left_surface, "points": [[-REACH_M, 0], [REACH_M, 0], *corners[2:]]}]
    return Level(
        TomlDocument({"ground": surface, "arena": corners, "patches": north if left_surface else []})
    )


class Rig:
    """A test rig in which a script drives one car a tick at a time, and its telemetry is recorded.

    The car starts at the origin, heading east. Recording restarts at each call of `begin`.
    """

    def __init__(self, spec: CarSpec, ground: Level, assists: str | None = None) -> None:
        self._assists = Assists(assists) if assists else None
        self._session = RaceSession.solo(ground, spec)
        self.race = self._session.race
        self.car = self.race.player.vehicle
        self.car.place(0.0, 0.0, 0.0)
        self._pedal_integral = 0.0
        self.begin()

    def begin(self, along: Callable[[], float] | None = None) -> None:
        """Start a new recording, by resetting the time, the distance and the recorded frames.

        `along` is a function that returns the car's position along its intended path, in metres. If it is
        given, `distance` is measured with it. Otherwise `distance` is how far the car has travelled.
        """
        self._along = along
        self._start_distance = along() if along else 0.0
        self.time = 0.0
        self.distance = 0.0
        self._began = self.race.ticks
        self.frames: list[Frame] = [self._frame()]

    def _frame(self) -> Frame:
        return self.car.frame({"time": self.time, "distance": self.distance})

    @staticmethod
    def ticks(seconds: float) -> range:
        """Return a range with one item for each simulation tick in `seconds`."""
        return range(round(seconds * TICK_HZ))

    def settle(self, speed: float, steer: Callable[[], float]) -> float:
        """Drive at `speed` m/s until the car is steady, and return the pedal that keeps that speed.

        Nothing is recorded. `steer` is called in each tick, and returns the steering input.
        """
        self.car.place(0.0, 0.0, 0.0, speed)
        for _ in self.ticks(SETTLE_S):
            pedal = self.pedal_for(speed)
            self._tick(pedals(pedal, steer()))
        return pedal

    def cruise(self, speed: float) -> float:
        """Drive straight at `speed` m/s until steady, and return the pedal that keeps that speed."""
        return self.settle(speed, lambda: self.follow(self.car.y))

    def _tick(self, controls: Controls) -> None:
        if self._assists:
            controls = self._assists.apply(controls, self.car)
        self._session.step({0: controls})

    def drive(self, controls: Controls) -> None:
        """Run one tick with these controls, and record its frame."""
        self._tick(controls)
        self.time = (self.race.ticks - self._began) * DT
        if self._along:
            self.distance = self._along() - self._start_distance
        else:
            self.distance += self.speed * DT
        self.frames.append(self._frame())

    def trace(self, *names: str) -> Trace:
        """Return a trace of the time, the distance and the named channels, since `begin` was called."""
        return Trace.of(self.frames, ("time", "distance", *names))

    @property
    def speed(self) -> float:
        """The car's speed over the ground, in m/s."""
        return hypot(self.car.vx, self.car.vy)

    @property
    def course(self) -> float:
        """The car's direction of travel in radians, or its heading if it is barely moving."""
        return atan2(self.car.vy, self.car.vx) if self.speed > 2.0 else self.car.heading

    def follow(self, left_m: float, direction: float = 0.0, bend: float = 0.0) -> float:
        """Return the steering input that brings the car onto a path.

        The car is `left_m` metres to the left of the path. `direction` is the path's heading in radians, and
        `bend` is its curvature in 1/m.
        """
        speed = max(5.0, self.speed)
        course_error = remainder(self.course - direction, tau)
        damping = 2 * PATH_DAMPING * PATH_RATE * course_error / speed
        correction = damping + PATH_RATE**2 * clamp(left_m, -4, 4) / speed**2
        return steer_to_follow(self.car, bend - correction)

    def on_circle(self, radius: float) -> tuple[float, float]:
        """Return the steering input to follow a circle, and the car's distance outside it in metres.

        The circle passes through the origin, and turns left.
        """
        east, north = self.car.x, self.car.y - radius
        wide = hypot(east, north) - radius
        return self.follow(-wide, atan2(north, east) + tau / 4, 1 / radius), wide

    def steer_at(self, angle: float) -> float:
        """Return the steering input that turns the road wheels to `angle` radians.

        A hover craft is steered along the path that a car would take at that angle.
        """
        if isinstance(self.car, WheeledVehicle):
            return self.car.steer_for(angle)
        return steer_to_follow(self.car, angle / self.car.spec.body.wheelbase_m) if angle else 0.0

    def pedal_for(self, speed: float) -> float:
        """Return the throttle, from 0 to 1, that keeps the car at `speed` m/s.

        Call this once in each tick.
        """
        shortfall = speed - self.speed
        self._pedal_integral = clamp(self._pedal_integral + SPEED_INTEGRAL * shortfall * DT)
        return clamp(self._pedal_integral + SPEED_GAIN * shortfall)


def pedals(pedal: float, steer: float) -> Controls:
    """Return `Controls` with the given steering, and with one number for both pedals.

    A positive `pedal` presses the throttle, and a negative `pedal` presses the brake.
    """
    return Controls(throttle=max(0.0, pedal), brake=max(0.0, -pedal), steer=steer)

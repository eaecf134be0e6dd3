"""An AI driver's pedals and handbrake."""

from math import copysign

from racer.api import Controls, approach, clamp
from racer.vehicle.constants import GRAVITY
from racer.vehicle.state import Stateful
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled import WheeledVehicle

COAST = 0.7
"""m/s over its plan at which it presses neither pedal."""
THROTTLE_GAIN, BRAKE_GAIN = 0.45, 0.3
"""Pedal for each m/s that it is off its plan."""
SLIDE = 0.16
"""rad of body slip, past the tyres' own peak and any slide that it wants, at which it has lifted off."""
DRIFT = 0.35
"""rad of slide that it sets up in a tight turn on loose ground."""
DRIFT_SPEEDS = (9.0, 24.0)
DRIFT_LOAD = 0.55
"""The share of its grip that a turn must take, to be worth sliding through."""
DRIFT_GRIP = 0.5
"""With less grip than this, in g, it keeps the car straight."""
FORESIGHT_S = 0.3
"""It lets the handbrake go for the slide that is coming this far ahead."""
PULL_S, REST_S = 0.6, 0.8
"""The longest pull, and how long it must be out of that turn before the next. Pumping it looks nervous."""


class PedalController(Stateful):
    """Closes a gap in speed, easing off for wheelspin, locked wheels and unwanted slides."""

    STATE = ("_traction", "_braking", "_drift", "_pulled_s", "_rested_s", "_side")

    def __init__(self) -> None:
        self._traction = self._braking = 1.0
        self._drift = self._pulled_s = self._rested_s = self._side = 0.0

    def work(
        self, vehicle: Vehicle, shortfall: float, power: float, bend: float, turn: float, dt: float
    ) -> Controls:
        """Follow a path of curvature `bend` with up to `power` of throttle.

        `turn` is the curvature of a turn that it is free to slide through, or 0.
        """
        spin, lock, slide = vehicle.traction_loss()
        handbrake = self._handbrake(vehicle, bend, turn, dt)
        self._traction = clamp(self._traction + clamp(3.0 * (1 - spin), -4.0, 2.5) * dt, 0.15)
        if not handbrake:
            self._braking = clamp(self._braking + clamp(5.0 * (1 - lock), -6.0, 3.0) * dt, 0.15)
        calm = clamp(1.0 - (slide - self._drift) / SLIDE, 0.12)
        throttle = brake = 0.0
        if shortfall > -COAST:
            throttle = min(THROTTLE_GAIN * (shortfall + COAST), self._traction, power) * calm
        elif not handbrake:
            brake = min(-BRAKE_GAIN * (shortfall + COAST), self._braking) * calm
        return Controls(
            throttle=throttle, brake=brake, steer=vehicle.steer_to_follow(bend), handbrake=handbrake
        )

    def _handbrake(self, vehicle: Vehicle, bend: float, turn: float, dt: float) -> float:
        """A short pull swings the tail out. Loose ground grips as well sliding as not, so it costs little."""
        if not (turn or self._drift or self._pulled_s):
            return 0.0
        speed, sliding = vehicle.speed, False
        if (
            turn * bend > 0
            and DRIFT_SPEEDS[0] < speed < DRIFT_SPEEDS[1]
            and isinstance(vehicle, WheeledVehicle)
        ):
            surface = vehicle.wheels[2].surface
            grip, load = vehicle.grip_on(surface), speed * speed * min(abs(bend), abs(turn)) / GRAVITY
            sliding = not surface.paved and grip > DRIFT_GRIP and load > DRIFT_LOAD * grip
        self._drift = approach(self._drift, DRIFT * sliding, dt)
        pull = False
        if sliding and self._pulled_s < PULL_S:
            coming = vehicle.slip_angle + FORESIGHT_S * (vehicle.accel_y / speed - vehicle.yaw_rate)
            pull = -copysign(1.0, bend) * coming < DRIFT
        if pull:
            self._pulled_s, self._rested_s, self._side = self._pulled_s + dt, 0.0, bend
        elif self._pulled_s:
            self._rested_s = 0.0 if sliding and self._side * bend > 0 else self._rested_s + dt
            self._pulled_s = PULL_S if self._rested_s < REST_S else 0.0
        return float(pull)

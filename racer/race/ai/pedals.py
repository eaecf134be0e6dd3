"""An AI driver's pedals and handbrake."""

from math import copysign, hypot
from typing import Final

from racer.api import Controls
from racer.race.ai.path_following import RALLY_SLIDE, slide_for, steer_to_follow
from racer.track.scalar_math import clamp
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

COAST: Final = 0.7
"""m/s over its plan at which it presses neither pedal."""
THROTTLE_GAIN: Final = 0.4
BRAKE_GAIN: Final = 0.33
"""Pedal for each m/s that it is off its plan."""
SPARE_SLIDE: Final = 0.16
EASING_SLIDE: Final = 0.16
"""It begins to lift this many rad past the slide that it wants, and has lifted off after this many more."""
PUSH_SLIP: Final = 0.12
PUSH_LIFT: Final = 0.3
"""At full lock with less slip than this, it is pushing wide, and lifts this much for each m/s² lacking."""
SLIDE_FROM_SPEED: Final = 6.0
HANDBRAKE_TOP_SPEED: Final = 20.0
HANDBRAKE_RADIUS_M: Final = 25.0
HANDBRAKE_LAG: Final = 0.2
"""It pulls the handbrake in a turn this tight, if the slide that is coming is this many rad short."""
FORESIGHT_S: Final = 0.25
PULL_S: Final = 0.5
REST_S: Final = 1.2
"""The longest pull, and the time before the next. Pumping it looks nervous."""


class PedalController(Stateful):
    """Follows a path at a planned speed, easing off for wheelspin, locked wheels and too deep a slide."""

    STATE = ("_traction", "_braking", "_pulled_s", "_rested_s")

    def __init__(self, max_slide: float = RALLY_SLIDE) -> None:
        self._max_slide = max_slide
        self._traction = self._braking = 1.0
        self._pulled_s = self._rested_s = 0.0

    def controls(
        self,
        vehicle: Vehicle,
        shortfall: float,
        power: float,
        bend: float,
        dt: float,
        handbrake: bool = False,
    ) -> Controls:
        """Follow a path of curvature `bend`, and close a `shortfall` in speed with up to `power`."""
        spin, lock, slide = vehicle.traction_loss()
        pull = False
        if isinstance(vehicle, WheeledVehicle) and vehicle.wheels[0].grip.directional:
            wanted = slide_for(vehicle, bend, self._max_slide)
            pull = self._pulls(vehicle, bend, wanted, handbrake, dt)
            allowed = min(abs(wanted) + SPARE_SLIDE, self._max_slide + SPARE_SLIDE / 5)
            slide = max(0.0, abs(vehicle.slip_angle) - allowed) if vehicle.speed > SLIDE_FROM_SPEED else 0.0
        self._traction = clamp(self._traction + clamp(3.0 * (1 - spin), -4.0, 2.5) * dt, 0.15)
        if not pull:
            self._braking = clamp(self._braking + clamp(5.0 * (1 - lock), -6.0, 3.0) * dt, 0.15)
        calm = clamp(1.0 - slide / EASING_SLIDE, 0.12)
        throttle, brake, steer = 0.0, 0.0, steer_to_follow(vehicle, bend, self._max_slide)
        if steer * bend > 0.95 * abs(bend) and abs(vehicle.slip_angle) < PUSH_SLIP:
            lacking = vehicle.speed * vehicle.speed * abs(bend) - copysign(1.0, bend) * vehicle.accel_y
            power *= clamp(1.0 - PUSH_LIFT * lacking, 0.3)
        if shortfall > -COAST:
            throttle = min(THROTTLE_GAIN * (shortfall + COAST), min(self._traction, power)) * calm
        elif not pull:
            brake = min(-BRAKE_GAIN * (shortfall + COAST), self._braking) * calm
        return Controls(throttle=throttle, brake=brake, steer=steer, handbrake=float(pull))

    def _pulls(self, car: WheeledVehicle, bend: float, wanted: float, allowed: bool, dt: float) -> bool:
        """Whether to pull the handbrake, to swing the tail out sooner than the steering alone would."""
        speed, pull = hypot(car.vx, car.vy), False
        tight = abs(bend) * HANDBRAKE_RADIUS_M > 1 and SLIDE_FROM_SPEED < speed < HANDBRAKE_TOP_SPEED
        if allowed and tight and self._pulled_s < PULL_S:
            coming = car.slip_angle + FORESIGHT_S * (car.accel_y / speed - car.yaw_rate)
            pull = copysign(1.0, bend) * (coming - wanted) > (0.0 if self._pulled_s else HANDBRAKE_LAG)
        if pull:
            self._pulled_s, self._rested_s = self._pulled_s + dt, 0.0
        elif self._pulled_s:
            self._rested_s += dt
            self._pulled_s = PULL_S if self._rested_s < REST_S else 0.0
        return pull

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
"""Margin above the target speed at which the driver coasts, in m/s.

The driver uses the throttle below that speed, and the brake above it.
"""
THROTTLE_GAIN: Final = 0.4
"""Throttle that the driver applies for each m/s that the car is below its target speed plus `COAST`."""
BRAKE_GAIN: Final = 0.33
"""Brake that the driver applies for each m/s that the car is above its target speed plus `COAST`."""
SPARE_SLIDE: Final = 0.16
"""Slip angle beyond the intended slide at which the driver starts to ease off the pedals, in radians."""
EASING_SLIDE: Final = 0.16
"""Further slip angle, beyond `SPARE_SLIDE`, over which the driver eases fully off the pedals, in radians."""
PUSH_SLIP: Final = 0.12
"""Slip angle below which a car at full steering counts as understeering, in radians."""
PUSH_LIFT: Final = 0.3
"""How much an AI driver eases off the throttle when its car understeers.

It gives up this fraction of its maximum throttle for each m/s² of sideways acceleration that the car lacks to
follow its path.
"""
SLIDE_FROM_SPEED: Final = 6.0
HANDBRAKE_TOP_SPEED: Final = 20.0
HANDBRAKE_RADIUS_M: Final = 25.0
"""The driver uses the handbrake only in turns with a smaller radius than this, in metres."""
HANDBRAKE_LAG: Final = 0.2
"""The driver pulls the handbrake if the car will slide less than intended by this many radians.

The slip angle is predicted `FORESIGHT_S` seconds ahead.
"""
FORESIGHT_S: Final = 0.25
"""How far ahead the slide is predicted when deciding to pull the handbrake, in seconds."""
PULL_S: Final = 0.5
"""Maximum duration of one pull of the handbrake, in seconds."""
REST_S: Final = 1.2
"""Minimum time between two pulls of the handbrake, in seconds. Pumping it would look nervous."""


class PedalController(Stateful):
    """Works an AI driver's pedals, handbrake and steering to follow a path at a target speed.

    It eases off the pedals when the wheels spin or lock, or when the car slides too far.
    """

    STATE = ("_traction", "_braking", "_pulled_s", "_rested_s")

    def __init__(self, max_slide: float = RALLY_SLIDE) -> None:
        self._max_slide = max_slide
        self._traction = 1.0
        self._braking = 1.0
        self._pulled_s = 0.0
        self._rested_s = 0.0

    def controls(
        self,
        vehicle: Vehicle,
        shortfall: float,
        power: float,
        bend: float,
        dt: float,
        handbrake: bool = False,
    ) -> Controls:
        """Return the controls that follow a path of curvature `bend` (1/m) and approach the target speed.

        `shortfall` is the target speed minus the current speed, in m/s. `power` is the maximum throttle.
        `handbrake` says whether the handbrake may be used.
        """
        spin, lock, slide = vehicle.traction_loss()
        pull = False
        if isinstance(vehicle, WheeledVehicle) and vehicle.wheels[0].grip.directional:
            wanted = slide_for(vehicle, bend, self._max_slide)
            pull = self._update_handbrake(vehicle, bend, wanted, handbrake, dt)
            allowed = min(abs(wanted) + SPARE_SLIDE, self._max_slide + SPARE_SLIDE / 5)
            slide = max(0.0, abs(vehicle.slip_angle) - allowed) if vehicle.speed > SLIDE_FROM_SPEED else 0.0
        self._traction = clamp(self._traction + clamp(3.0 * (1 - spin), -4.0, 2.5) * dt, 0.15)
        if not pull:
            self._braking = clamp(self._braking + clamp(5.0 * (1 - lock), -6.0, 3.0) * dt, 0.15)
        calm = clamp(1.0 - slide / EASING_SLIDE, 0.12)
        throttle = 0.0
        brake = 0.0
        steer = steer_to_follow(vehicle, bend, self._max_slide)
        if steer * bend > 0.95 * abs(bend) and abs(vehicle.slip_angle) < PUSH_SLIP:
            lacking = vehicle.speed * vehicle.speed * abs(bend) - copysign(1.0, bend) * vehicle.accel_y
            power *= clamp(1.0 - PUSH_LIFT * lacking, 0.3)
        if shortfall > -COAST:
            throttle = min(THROTTLE_GAIN * (shortfall + COAST), min(self._traction, power)) * calm
        elif not pull:
            brake = min(-BRAKE_GAIN * (shortfall + COAST), self._braking) * calm
        return Controls(throttle=throttle, brake=brake, steer=steer, handbrake=float(pull))

    def _update_handbrake(
        self, car: WheeledVehicle, bend: float, wanted: float, allowed: bool, dt: float
    ) -> bool:
        """Return whether to pull the handbrake, to reach the `wanted` slip angle sooner than by steering."""
        speed = hypot(car.vx, car.vy)
        pull = False
        tight = abs(bend) * HANDBRAKE_RADIUS_M > 1 and SLIDE_FROM_SPEED < speed < HANDBRAKE_TOP_SPEED
        if allowed and tight and self._pulled_s < PULL_S:
            coming = car.slip_angle + FORESIGHT_S * (car.accel_y / speed - car.yaw_rate)
            pull = copysign(1.0, bend) * (coming - wanted) > (0.0 if self._pulled_s else HANDBRAKE_LAG)
        if pull:
            self._pulled_s += dt
            self._rested_s = 0.0
        elif self._pulled_s:
            self._rested_s += dt
            self._pulled_s = PULL_S if self._rested_s < REST_S else 0.0
        return pull

"""Driving assists for a human player. They change only the controls, so they give a car no extra grip."""

from dataclasses import replace
from functools import cache
from math import radians
from pathlib import Path

from racer.api import Controls, clamp
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.vehicle.brakes import power_allowed
from racer.vehicle.constants import DT
from racer.vehicle.state_saving import Stateful
from racer.vehicle.vehicle import Vehicle
from racer.vehicle.wheeled_car_physics import WheeledVehicle

MIN_SPEED = 4.0
"""Forward speed below which the assists do nothing, in m/s. They also do nothing in reverse."""
FREE_SLIDE = 0.07
"""Slip angle that the assists allow when the steering is centred, in radians."""
FORESIGHT_S = 0.22
"""The assists react to the car's slip angle as predicted this many seconds ahead.

This damps the car's swing back the other way after a slide.
"""
EASING_BAND = 0.25
"""Range of slip angle over which the assists go from no correction to full correction, in radians.

It starts at the slip angle that the assists allow. Across it, counter-steer fades in and the throttle fades
out.
"""
MIN_PEDAL = 0.2
"""The anti-lock and wheelspin assists never limit a pedal to less than this travel (0 to 1)."""


class AssistPreset(Schema):
    """The settings of one assist preset. assists.toml explains each field."""

    counter_steer: float
    held_slide_deg: float
    wheelspin: float
    anti_lock: bool
    automatic: bool
    back_to_automatic: bool
    protects_engine: bool


class _AssistsFile(Schema):
    presets: dict[str, AssistPreset]


@cache
def presets() -> dict[str, AssistPreset]:
    """Return the assist presets by name, ordered from the most help to the least."""
    return TomlDocument.read(Path(__file__).with_suffix(".toml")).parse(_AssistsFile).presets


class Assists(Stateful):
    """One driver's assists, for one race."""

    STATE = ("_most_throttle", "_most_brake")

    def __init__(self, name: str) -> None:
        self.preset = presets()[name]
        self._most_throttle = 1.0
        self._most_brake = 1.0

    def refuses_shift(self, shift: int, vehicle: Vehicle) -> bool:
        """Return whether `shift` is a change down that the assists refuse, since it would over-rev."""
        if shift >= 0 or not self.preset.protects_engine:
            return False
        rpm = vehicle.rpm_after_shift(shift)
        return rpm is not None and rpm > vehicle.signals.max_rpm

    def apply(self, controls: Controls, vehicle: Vehicle) -> Controls:
        """Return the driver's `controls` with the steering, pedals and shift adjusted by the assists."""
        if self.refuses_shift(controls.shift, vehicle):
            controls = replace(controls, shift=0)
        if not isinstance(vehicle, WheeledVehicle) or vehicle.speed < MIN_SPEED:
            self._most_throttle = 1.0
            self._most_brake = 1.0
            return controls
        preset = self.preset
        spin, lock, _ = vehicle.traction_loss()
        # The handbrake is a request to lock the wheels and spin, so no assist works against it.
        if controls.handbrake > 0.5:
            return controls
        if preset.anti_lock:
            self._most_brake = _next_pedal_limit(self._most_brake, controls.brake, 8.0 * (1.0 - lock))
        if preset.wheelspin:
            rate = 4.0 * (1 - spin / preset.wheelspin)
            self._most_throttle = _next_pedal_limit(self._most_throttle, controls.throttle, rate)

        slip_rate = vehicle.accel_y / vehicle.speed - vehicle.yaw_rate
        slide = vehicle.slip_angle + FORESIGHT_S * slip_rate
        held = radians(preset.held_slide_deg)
        # A slide in a left turn is negative, so steering left makes room on that side.
        min_slide = -FREE_SLIDE - held * max(0.0, controls.steer)
        max_slide = FREE_SLIDE + held * max(0.0, -controls.steer)
        excess = slide - clamp(slide, min_slide, max_slide)
        steer = controls.steer
        if preset.counter_steer and excess * vehicle.slip_angle > 0:
            # The larger the excess, the more the wheels point along the path instead of as steered.
            asked = vehicle.angle_for(steer)
            caught = max(asked, slide) if excess > 0 else min(asked, slide)
            strength = preset.counter_steer * clamp(abs(excess) / EASING_BAND)
            steer = vehicle.steer_for(asked + strength * (caught - asked))
        slide_limit = clamp(1 - (abs(slide) - held - FREE_SLIDE) / EASING_BAND)
        braking_limit = power_allowed(controls.brake, controls.clutch)
        throttle = min(controls.throttle, self._most_throttle, slide_limit, braking_limit)
        brake = min(controls.brake, self._most_brake)
        return replace(controls, steer=steer, throttle=throttle, brake=brake)


def _next_pedal_limit(limit: float, pedal: float, rate: float) -> float:
    """Return the limit on a pedal's travel after one more tick of changing at `rate` per second.

    A falling limit starts from the pedal's position, so that it takes effect at once.
    """
    if rate < 0:
        limit = min(limit, pedal)
    return clamp(limit + clamp(rate, -8.0, 4.0) * DT, MIN_PEDAL)

"""Help for a person at the controls. It changes only the controls, so a car gains no grip from it."""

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
"""m/s. Slower than this, or backwards, it does nothing."""
FREE_SLIDE = 0.07
"""rad of slip that is left alone with the wheel straight."""
FORESIGHT_S = 0.22
"""It answers the slide that is coming this far ahead, which damps the swing back."""
EASING_BAND = 0.25
"""rad past the held slide over which help fades in, and power fades out."""
MIN_PEDAL = 0.2


class AssistPreset(Schema):
    """One set of assists. assists.toml explains the figures."""

    counter_steer: float
    held_slide_deg: float
    wheelspin: float
    anti_lock: bool
    automatic: bool


class _AssistsFile(Schema):
    presets: dict[str, AssistPreset]


@cache
def presets() -> dict[str, AssistPreset]:
    """Each preset by name, the most helpful first."""
    return TomlDocument.read(Path(__file__).with_suffix(".toml")).parse(_AssistsFile).presets


class Assists(Stateful):
    """One driver's assists, for one race."""

    STATE = ("_most_throttle", "_most_brake")

    def __init__(self, name: str) -> None:
        self.preset = presets()[name]
        self._most_throttle = self._most_brake = 1.0

    def apply(self, controls: Controls, vehicle: Vehicle) -> Controls:
        """What the car is given, for what the driver asks."""
        if not isinstance(vehicle, WheeledVehicle) or vehicle.speed < MIN_SPEED:
            self._most_throttle = self._most_brake = 1.0
            return controls
        preset, (spin, lock, _) = self.preset, vehicle.traction_loss()
        # The handbrake is a request to lock wheels and to spin, so nothing fights it.
        if controls.handbrake > 0.5:
            return controls
        if preset.anti_lock:
            self._most_brake = _eased(self._most_brake, controls.brake, 8.0 * (1.0 - lock))
        if preset.wheelspin:
            self._most_throttle = _eased(
                self._most_throttle, controls.throttle, 4.0 * (1 - spin / preset.wheelspin)
            )

        slip_rate = vehicle.accel_y / vehicle.speed - vehicle.yaw_rate
        slide, held = vehicle.slip_angle + FORESIGHT_S * slip_rate, radians(preset.held_slide_deg)
        # A slide in a left turn is negative, so steering left makes room on that side.
        room = (-FREE_SLIDE - held * max(0.0, controls.steer), FREE_SLIDE + held * max(0.0, -controls.steer))
        excess = slide - clamp(slide, *room)
        steer = controls.steer
        if preset.counter_steer and excess * vehicle.slip_angle > 0:
            # The further past, the more the wheels point along the path instead of where they were asked to.
            asked = vehicle.angle_for(steer)
            caught = max(asked, slide) if excess > 0 else min(asked, slide)
            help = preset.counter_steer * clamp(abs(excess) / EASING_BAND)
            steer = vehicle.steer_for(asked + help * (caught - asked))
        calm = clamp(1 - (abs(slide) - held - FREE_SLIDE) / EASING_BAND)
        throttle, brake = (
            min(controls.throttle, self._most_throttle, calm, power_allowed(controls.brake, controls.clutch)),
            min(controls.brake, self._most_brake),
        )
        return replace(controls, steer=steer, throttle=throttle, brake=brake)


def _eased(most: float, pedal: float, rate: float) -> float:
    """The most pedal that is let through. It falls from where the foot is, so that it bites at once."""
    return clamp((min(most, pedal) if rate < 0 else most) + clamp(rate, -8.0, 4.0) * DT, MIN_PEDAL)

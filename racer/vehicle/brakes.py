"""The foot brake and the handbrake.

Hard braking also cuts the drive power, so that full brake stops any vehicle.
"""

from typing import Final

from racer.api import DiffCommand, Signals
from racer.track.scalar_math import clamp
from racer.vehicle.car_schema import BodySpec
from racer.vehicle.controller_chain import ControllerChain
from racer.vehicle.wheel import Wheel

OVERRIDE_FROM: Final = 0.75
"""Brake pedal travel (0 to 1) above which the drive power fades out, reaching zero at full brake.

Lighter braking cuts no power, so a driver can brake and accelerate together.
"""


class Brakes:
    """A car's four brakes."""

    def __init__(self, body: BodySpec) -> None:
        self._front_nm = body.brake_nm * body.brake_bias / 2
        self._rear_nm = body.brake_nm / 2 - self._front_nm
        self._handbrake_nm = body.handbrake_nm

    def apply(
        self,
        wheels: tuple[Wheel, Wheel, Wheel, Wheel],
        signals: Signals,
        center: DiffCommand,
        front: DiffCommand,
        rear: DiffCommand,
        dt: float,
    ) -> None:
        """Set each wheel's `brake_limit` from the driver's controls and the three differentials' commands."""
        fl, fr, rl, rr = wheels
        pedal = signals.brake
        front_nm = pedal * self._front_nm + 0.5 * center.brake_first_nm
        rear_nm = pedal * self._rear_nm + 0.5 * center.brake_second_nm
        rear_nm += signals.handbrake * self._handbrake_nm
        fl.brake_limit = (front_nm + front.brake_first_nm) * dt
        fr.brake_limit = (front_nm + front.brake_second_nm) * dt
        rl.brake_limit = (rear_nm + rear.brake_first_nm) * dt
        rr.brake_limit = (rear_nm + rear.brake_second_nm) * dt

    def adjust(
        self, wheels: tuple[Wheel, ...], signals: Signals, controllers: ControllerChain, dt: float
    ) -> None:
        """Add and release braking at each wheel as the controllers request.

        Call this after `apply`. Controllers cannot release the handbrake, which has its own cable.
        """
        for index, wheel in enumerate(wheels):
            handbrake = signals.handbrake * self._handbrake_nm * dt if index > 1 else 0.0
            requested = wheel.brake_limit - handbrake + controllers.brake_nm[index] * dt
            wheel.brake_limit = handbrake + max(0.0, requested) * controllers.brake_kept[index]


def power_allowed(brake: float, clutch: float = 0.0) -> float:
    """Return the fraction of drive power (0 to 1) that is allowed at these pedal positions.

    Hard braking cuts the power. With the clutch pedal down nothing is cut, so the engine can be revved.
    """
    return max(clutch, clamp((1.0 - brake) / (1.0 - OVERRIDE_FROM)))

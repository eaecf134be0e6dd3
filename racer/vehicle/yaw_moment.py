"""The yaw moment that each differential makes, beyond an open one with the same input and split.

A torque T at a wheel of radius r pushes along that wheel with T / r. At (x, y) from the centre of mass, and
steered by d, that turns the car with T (x sin d - y cos d) / r. A differential's T is what its clutch adds to
each wheel, less what the brakes that it asks for take. With t the track, a the distance to the front axle,
and J the torque that a plain clutch moves from its first output to its second:

    rear      J t / r
    front     J t cos d / r
    centre    -J f a sin d / r      f is the final drive, and open axles pass it to both wheels alike

It leaves out the torque that spins a wheel up, and the side grip that a tyre loses by being driven.
"""

from collections.abc import Mapping, Sequence
from math import copysign, cos, sin
from typing import Final

from racer.api import DiffCommand
from racer.track.scalar_math import clamp
from racer.vehicle.driveline_solver import Clutch, Driveline
from racer.vehicle.wheel import Wheel

_OUTPUTS: Final = {"center": ((0, 1), (2, 3)), "front": ((0,), (1,)), "rear": ((2,), (3,))}
"""The wheels on each differential's first and second output."""


def wheel_levers(wheels: Sequence[Wheel], steer_angle: float, rear_steer_angle: float) -> list[float]:
    """The yaw moment for each Nm at each wheel."""
    angles = (steer_angle, steer_angle, rear_steer_angle, rear_steer_angle)
    return [(w.x * sin(d) - w.y * cos(d)) / w.radius for w, d in zip(wheels, angles, strict=True)]


def yaw_moments(
    line: Driveline, commands: Mapping[str, DiffCommand | None], levers: Sequence[float]
) -> dict[str, float]:
    """Nm about the centre of mass in the last tick, anticlockwise, by the differential's position."""
    half = line.final_drive / 2
    moments = {
        "center": _clutch_moment(line.center, (levers[0] + levers[1]) * half, (levers[2] + levers[3]) * half),
        "front": _clutch_moment(line.front, levers[0], levers[1]),
        "rear": _clutch_moment(line.rear, levers[2], levers[3]),
    }
    asked = [
        (position, index, nm / len(wheels))
        for position, command in commands.items()
        if command and (command.brake_first_nm or command.brake_second_nm)
        for wheels, nm in zip(
            _OUTPUTS[position], (command.brake_first_nm, command.brake_second_nm), strict=True
        )
        for index in wheels
        if nm
    ]
    for position, index, nm in asked:
        wheel, all_nm = line.wheels[index], sum([other for _, at, other in asked if at == index])
        # A wheel that has stopped uses less than its whole brake, and the driver's part counts first.
        unused_nm = (wheel.brake_limit - abs(wheel.brake_impulse)) * line.per_second
        moments[position] -= (
            copysign(nm * clamp(1.0 - unused_nm / all_nm), wheel.brake_impulse) * levers[index]
        )
    return moments


def _clutch_moment(clutch: Clutch, first_lever: float, second_lever: float) -> float:
    """The moment of one clutch. A lever is the yaw moment for each Nm at that output."""
    return clutch.clutch_nm * (clutch.second * second_lever - clutch.first * first_lever)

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
"""The indexes of the wheels that each differential's two outputs drive, keyed by its position.

Wheels 0 to 3 are front left, front right, rear left and rear right.
"""


def wheel_levers(wheels: Sequence[Wheel], steer_angle: float, rear_steer_angle: float) -> list[float]:
    """Return, for each wheel, the yaw moment on the car per Nm of drive torque at that wheel."""
    angles = (steer_angle, steer_angle, rear_steer_angle, rear_steer_angle)
    return [(w.x * sin(d) - w.y * cos(d)) / w.radius for w, d in zip(wheels, angles, strict=True)]


def yaw_moments(
    line: Driveline, commands: Mapping[str, DiffCommand | None], levers: Sequence[float]
) -> dict[str, float]:
    """Return the yaw moment that each differential caused in the last tick, by position.

    Moments are in Nm about the centre of mass, positive anticlockwise. `levers` comes from `wheel_levers`.
    """
    half = line.final_drive / 2
    moments = {
        "center": _clutch_moment(line.center, (levers[0] + levers[1]) * half, (levers[2] + levers[3]) * half),
        "front": _clutch_moment(line.front, levers[0], levers[1]),
        "rear": _clutch_moment(line.rear, levers[2], levers[3]),
    }
    brake_requests: list[tuple[str, int, float]] = []
    for position, command in commands.items():
        if command and (command.brake_first_nm or command.brake_second_nm):
            output_nms = (command.brake_first_nm, command.brake_second_nm)
            for wheels, output_nm in zip(_OUTPUTS[position], output_nms, strict=True):
                if output_nm:
                    brake_requests += [(position, index, output_nm / len(wheels)) for index in wheels]
    for position, index, nm in brake_requests:
        wheel = line.wheels[index]
        total_nm = sum([other_nm for _, other, other_nm in brake_requests if other == index])
        # A wheel that has stopped uses less than its whole brake, and the driver's braking counts first.
        unused_nm = (wheel.brake_limit - abs(wheel.brake_impulse)) * line.per_second
        used_nm = nm * clamp(1.0 - unused_nm / total_nm)
        moments[position] -= copysign(used_nm, wheel.brake_impulse) * levers[index]
    return moments


def _clutch_moment(clutch: Clutch, first_lever: float, second_lever: float) -> float:
    """Return the yaw moment on the car, in Nm, from the torque that a differential's clutch transfers.

    `first_lever` and `second_lever` are the yaw moments per Nm of torque at the differential's two outputs.
    """
    return clutch.clutch_nm * (clutch.second * second_lever - clutch.first * first_lever)

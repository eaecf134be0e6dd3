"""The API of the `chassis` slot, whose part lifts, drives and steers a hover craft.

A hover craft has a chassis part in place of wheels, an engine and differentials.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from racer.api.hull import Vector
from racer.api.parts import Part
from racer.api.ranges import PUSH, SHARE, within
from racer.api.signals import Signals


class Force(NamedTuple):
    """A force that acts at one point of a hover craft's hull."""

    at: Vector
    """The point where the force acts, in metres along the hull's axes."""
    force: Vector
    """The force in newtons, along the hull's axes."""


@dataclass(slots=True, kw_only=True)
class ChassisCommand:
    """The forces that a chassis applies to the hull for one tick.

    The game adds gravity, and keeps the hull above the ground.
    """

    forces: Sequence[Force] = ()
    """Forces at points of the hull. They tip the hull as well as move it."""
    thrust_n: float = field(default=0.0, metadata=PUSH)
    """Horizontal force along the heading, through the centre of mass, in newtons."""
    drag_n: float = field(default=0.0, metadata=PUSH)
    """Horizontal force against the heading, in newtons. The HUD shows it separately from thrust."""
    side_n: float = field(default=0.0, metadata=PUSH)
    """Horizontal force to the left of the heading, in newtons."""
    yaw_nm: float = field(default=0.0, metadata=PUSH)
    """Torque that turns the hull left, in Nm. The HUD shows it as the steering torque."""
    yaw_drag_nm: float = field(default=0.0, metadata=PUSH)
    """Damping torque that turns the hull right, in Nm. The HUD shows it separately from `yaw_nm`."""
    pitch_nm: float = field(default=0.0, metadata=PUSH)
    """Torque that lifts the nose, in Nm."""
    roll_nm: float = field(default=0.0, metadata=PUSH)
    """Torque that lifts the left side, in Nm."""
    attitude: tuple[float, float] | None = None
    """Target pitch and roll in radians, which the hull eases toward.

    While a target is given, no force or torque tips the hull.
    """
    attitude_rate: float = field(default=6.0, metadata=within(0.0, 1e4))
    """The rate at which the hull approaches `attitude`, in 1/s."""
    lock: float = field(default=0.0, metadata=SHARE)
    """The share of the craft's sideways speed that its traction removes, 0..1. For display only."""
    stabilizer_nm: float = field(default=0.0, metadata=PUSH)
    """The torque that is righting the hull, in Nm. For display only.

    The game fills it in when `attitude` is given. Otherwise, if it is left at 0, the game shows the combined
    size of `pitch_nm` and `roll_nm`.
    """
    airborne: bool = False
    """Whether there is no ground under the craft. Used for display and by the AI."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Handling:
    """The limits of a chassis on one surface, which the AI uses to plan its driving."""

    cornering_g: float = 0.8
    """Maximum sideways acceleration, in g."""
    braking_g: float = 0.8
    """Deceleration at full brake, in g."""
    yaw_rate: float = 1.5
    """Steady yaw rate at full steering, in rad/s."""
    traction: float = 3.0
    """How strongly the craft resists a slide: sideways m/s² for each m/s of sideways speed (1/s)."""


class Chassis(Part):
    """The base class for the `chassis` slot, whose part lifts, drives and steers a hover craft.

    A chassis reads the state of the craft's body from `signals.hull`. If not subclassed, it is a plain sledge
    that slides along the ground.
    """

    def update(self, signals: Signals, dt: float) -> ChassisCommand:
        """Return the forces on the hull for the next `dt` seconds."""
        mass = self.car.mass_kg
        handling = Handling()
        speed = signals.speed
        thrust = 7.0 * signals.throttle * (-1 if signals.reverse else 1)
        drag = 0.2 * speed + signals.brake * max(-8.0, min(8.0, 10.0 * speed))
        damping = 6.0 * self.car.yaw_inertia_kg_m2
        return ChassisCommand(
            thrust_n=mass * thrust,
            drag_n=mass * drag,
            side_n=-mass * handling.traction * signals.hull.side_speed,
            yaw_nm=damping * handling.yaw_rate * signals.steer,
            yaw_drag_nm=damping * signals.yaw_rate,
        )

    def handling(self, grip: float) -> Handling:
        """Return the craft's limits on ground whose `RayHit.grip` is `grip`, for the AI.

        This method must not change any state.
        """
        return Handling()

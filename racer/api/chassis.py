"""The slot that takes the place of wheels, engine and differentials."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from racer.api.hull import Vector
from racer.api.parts import Part
from racer.api.ranges import PUSH, SHARE, within
from racer.api.signals import Signals


class Force(NamedTuple):
    """A push on the hull."""

    at: Vector
    """m, on the hull."""
    force: Vector
    """N, along the hull's own axes."""


@dataclass(slots=True, kw_only=True)
class ChassisCommand:
    """A chassis's forces on its hull for one tick. The host adds gravity, and keeps it above the ground."""

    forces: Sequence[Force] = ()
    """Pushes at points of the hull, which tip it as well as move it."""
    thrust_n: float = field(default=0.0, metadata=PUSH)
    """Level, along the heading, through the centre of mass."""
    drag_n: float = field(default=0.0, metadata=PUSH)
    """Level, against the heading. It is kept apart from thrust for the HUD."""
    side_n: float = field(default=0.0, metadata=PUSH)
    """Level, to the left of the heading."""
    yaw_nm: float = field(default=0.0, metadata=PUSH)
    """Turns it left. The HUD shows it as the steering's torque."""
    yaw_drag_nm: float = field(default=0.0, metadata=PUSH)
    """Turns it right: the damping of a left turn. It is kept apart from `yaw_nm` for the HUD."""
    pitch_nm: float = field(default=0.0, metadata=PUSH)
    """Lifts the nose."""
    roll_nm: float = field(default=0.0, metadata=PUSH)
    """Lifts the left side."""
    attitude: tuple[float, float] | None = None
    """A pitch and a roll, in rad, to ease toward. While it is given, no force or torque tips the hull."""
    attitude_rate: float = field(default=6.0, metadata=within(0.0, 1e4))
    """1/s, how fast the attitude closes on that target."""
    lock: float = field(default=0.0, metadata=SHARE)
    """0..1, for display: the share of sideways speed that traction removes."""
    stabilizer_nm: float = field(default=0.0, metadata=PUSH)
    """For display: the torque that is righting the hull. The host fills it in for an `attitude`."""
    airborne: bool = False
    """For display and for the AI: there is no ground under it."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Handling:
    """A chassis's limits on one surface, which the AI plans with."""

    cornering_g: float = 0.8
    """The most sideways acceleration."""
    braking_g: float = 0.8
    """At full brake."""
    yaw_rate: float = 1.5
    """rad/s at full steering, once settled."""
    traction: float = 3.0
    """1/s: sideways acceleration for each m/s of sideways speed."""


class Chassis(Part):
    """Slot `chassis`. It reads `signals.hull`. The base is a plain sledge that slides along the ground."""

    def update(self, signals: Signals, dt: float) -> ChassisCommand:
        """Decide the forces on the hull for the next `dt` seconds."""
        mass, usual, speed = self.car.mass_kg, Handling(), signals.speed
        thrust = 7.0 * signals.throttle * (-1 if signals.reverse else 1)
        drag = 0.2 * speed + signals.brake * max(-8.0, min(8.0, 10.0 * speed))
        damping = 6.0 * self.car.yaw_inertia_kg_m2
        return ChassisCommand(
            thrust_n=mass * thrust,
            drag_n=mass * drag,
            side_n=-mass * usual.traction * signals.hull.side_speed,
            yaw_nm=damping * usual.yaw_rate * signals.steer,
            yaw_drag_nm=damping * signals.yaw_rate,
        )

    def handling(self, grip: float) -> Handling:
        """How it drives on ground of this `RayHit.grip`, for the AI. It must not change any state."""
        return Handling()

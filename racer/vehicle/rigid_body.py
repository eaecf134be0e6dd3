"""A rigid body in the plane."""

from typing import TypeAlias

Motion: TypeAlias = tuple[float, float, float, float, float, float]
"""A body's position and velocity in the plane: (x, y, angle, vx, vy, angular velocity)."""


class RigidBody:
    """A mass with a position and an angle, and the force that acts on it in the coming step."""

    def __init__(self, mass: float, moment: float) -> None:
        self.mass = mass
        self.moment = moment
        self.x = 0.0
        self.y = 0.0
        self.angle = 0.0
        self.vx = 0.0
        self.vy = 0.0
        self.spin = 0.0
        self.force_x = 0.0
        self.force_y = 0.0
        self.torque = 0.0

    @property
    def motion(self) -> Motion:
        """The body's position and velocity, as (x, y, angle, vx, vy, spin)."""
        return self.x, self.y, self.angle, self.vx, self.vy, self.spin

    @motion.setter
    def motion(self, motion: Motion) -> None:
        self.x, self.y, self.angle, self.vx, self.vy, self.spin = motion

    def integrate(self, dt: float) -> None:
        """Advance the body by `dt` seconds, and clear its force and torque.

        The body moves at its old velocity and then accelerates, so a force changes the position one step
        later.
        """
        self.x += self.vx * dt
        self.y += self.vy * dt
        self.angle += self.spin * dt
        inverse_mass = 1.0 / self.mass
        self.vx += self.force_x * inverse_mass * dt
        self.vy += self.force_y * inverse_mass * dt
        self.spin += self.torque * (1.0 / self.moment) * dt
        self.force_x = 0.0
        self.force_y = 0.0
        self.torque = 0.0

"""A rigid body in the plane."""

from typing import TypeAlias

Motion: TypeAlias = tuple[float, float, float, float, float, float]
"""x, y and angle, and then the rate of each."""


class RigidBody:
    """A mass with a position and an angle, and the force that acts on it in the coming step."""

    def __init__(self, mass: float, moment: float) -> None:
        self.mass, self.moment = mass, moment
        self.x = self.y = self.angle = self.vx = self.vy = self.spin = 0.0
        self.force_x = self.force_y = self.torque = 0.0

    @property
    def motion(self) -> Motion:
        """Its position and velocity."""
        return self.x, self.y, self.angle, self.vx, self.vy, self.spin

    @motion.setter
    def motion(self, motion: Motion) -> None:
        self.x, self.y, self.angle, self.vx, self.vy, self.spin = motion

    def integrate(self, dt: float) -> None:
        """Move at the old velocity, and then accelerate. So a force moves the body one step later."""
        self.x += self.vx * dt
        self.y += self.vy * dt
        self.angle += self.spin * dt
        inverse_mass = 1.0 / self.mass
        self.vx += self.force_x * inverse_mass * dt
        self.vy += self.force_y * inverse_mass * dt
        self.spin += self.torque * (1.0 / self.moment) * dt
        self.force_x = self.force_y = self.torque = 0.0

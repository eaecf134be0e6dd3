"""The position and velocity of a pymunk body, as plain numbers."""

from typing import TypeAlias

import pymunk

Motion: TypeAlias = tuple[float, float, float, float, float, float]
"""x, y and angle, and then the rate of each."""


def motion_of(body: pymunk.Body) -> Motion:
    """A body's motion."""
    (x, y), (vx, vy) = body.position, body.velocity
    return x, y, body.angle, vx, vy, body.angular_velocity


def set_motion(body: pymunk.Body, motion: Motion) -> None:
    """Move a body, and set its velocity."""
    x, y, angle, vx, vy, spin = motion
    body.position, body.angle, body.velocity, body.angular_velocity = (x, y), angle, (vx, vy), spin
    if body.space is not None:
        body.space.reindex_shapes_for_body(body)

"""The response to a contact: the bounce, and the speed that touching a wall or a rival costs.

pymunk finds the contacts. Its own friction acts at the contact point, so enough of it to slow a car would
also spin the car or pin it. Here speed is taken at the centre of mass instead. Nothing is kept from one tick
to the next, so a race that is saved in mid contact repeats.
"""

from dataclasses import dataclass
from math import hypot

import pymunk

from racer.api import clamp
from racer.vehicle.vehicle import Vehicle

BOUNCE = 0.15
PROP_BOUNCE = 0.35
TURN_SHARE = 0.3
"""The share of its true leverage with which a contact turns a car."""
MAX_SPIN = 1.3
"""rad/s. No contact makes a car turn faster than this."""
WALL_LOSS = 1.45
"""The m/s along a wall that a car loses for each m/s at which it closes on it."""
WALL_DRAG = 1.5
"""1/s at which rubbing on a wall slows a car."""
RAM_LOSS = 0.7
"""The m/s that a car loses for each m/s at which it drives into another, on top of the bounce."""
RAMMED_SHARE = 0.35
"""A car that is driven into moves as if it had this share of its true inverse mass."""
FREE_SPEED = 4.0
"""m/s that no contact takes away, so that a car can always slide off what it has hit."""
NOSE_ON = 0.5
"""The cosine of the angle within which a car faces a wall."""
SLOP_M = 0.01
SEPARATION = 0.5
"""The share of an overlap that is removed in one tick."""


@dataclass(frozen=True, slots=True, order=True)
class Contact:
    """Two shapes that overlap. Cars and loose props are numbered together, the cars first."""

    first: int
    second: int
    """Higher than `first`, or -1 for a wall."""
    x: float
    y: float
    normal_x: float
    normal_y: float
    """A unit vector from the second to the first."""
    depth: float


def hit_wall(body: pymunk.Body, contact: Contact, dt: float, rubbing: bool) -> float:
    """Bounce a car off a wall and slow it, and return its closing speed. `rubbing` adds the wall's drag."""
    closing = _bounce(contact, BOUNCE, (body, 1.0))
    (vx, vy), nx, ny = body.velocity, contact.normal_x, contact.normal_y
    along = vy * nx - vx * ny
    spare = max(0.0, abs(along) - FREE_SPEED)
    loss = min(spare, WALL_LOSS * closing + (WALL_DRAG * spare * dt if rubbing else 0.0))
    loss = loss if along > 0 else -loss
    body.velocity = vx + loss * ny, vy - loss * nx
    return closing


def turn_off_wall(vehicle: Vehicle, contact: Contact) -> None:
    """Turn a car that is pushing its nose on a wall the way that it is steered. Its tyres alone may not."""
    controls, facing = vehicle.controls, -(vehicle.cos * contact.normal_x + vehicle.sin * contact.normal_y)
    if facing > NOSE_ON and abs(vehicle.body.velocity) < FREE_SPEED and not controls.reverse:
        wanted = MAX_SPIN * controls.steer * min(1.0, 3 * controls.throttle)
        if wanted * (wanted - vehicle.body.angular_velocity) > 0:
            vehicle.body.angular_velocity = wanted


def hit_car(one: pymunk.Body, other: pymunk.Body, contact: Contact) -> float:
    """Bounce two cars apart, and return their closing speed. The one that drove into the other pays."""
    normal = contact.normal_x, contact.normal_y
    into, other_into = max(0.0, -one.velocity.dot(normal)), max(0.0, other.velocity.dot(normal))
    blame = into / (into + other_into) if into + other_into else 0.5
    blames = ((one, blame), (other, 1.0 - blame))
    # At walking pace the masses are true, so that a stopped car can be nudged aside.
    rammed = RAMMED_SHARE if max(into, other_into) > FREE_SPEED else 1.0
    closing = _bounce(contact, BOUNCE, *((body, rammed + (1 - rammed) * own) for body, own in blames))
    for body, own in blames:
        speed = hypot(*body.velocity)
        if speed > FREE_SPEED:
            body.velocity *= max(FREE_SPEED, speed - RAM_LOSS * own * closing) / speed
    return closing


def hit_prop(body: pymunk.Body, prop: pymunk.Body | None, contact: Contact) -> None:
    """Bounce a car or a prop off a loose prop, or with no `prop` bounce a prop off a wall."""
    _bounce(contact, PROP_BOUNCE, *((each, 1.0) for each in (body, prop) if each is not None))


def _bounce(contact: Contact, elasticity: float, *sides: tuple[pymunk.Body, float]) -> float:
    """Stop one or two bodies from closing, and move them apart. Returns the speed at which they closed.

    Each side is a body, and the share of its inverse mass that counts. An impulse j along
    the normal changes the closing speed by j * sum(1 / m + lever² / I).
    """
    closing = linear = angular = 0.0
    terms = []
    for sign, (body, share) in zip((1.0, -1.0), sides, strict=False):
        nx, ny, (x, y) = sign * contact.normal_x, sign * contact.normal_y, body.position
        lever = (contact.x - x) * ny - (contact.y - y) * nx
        closing -= body.velocity.dot((nx, ny)) + body.angular_velocity * lever
        mobility, turning = share / body.mass, share * TURN_SHARE * lever / body.moment
        linear, angular = linear + mobility, angular + turning * lever
        terms.append((body, pymunk.Vec2d(nx * mobility, ny * mobility), turning))
    closing = max(0.0, closing)
    impulse = (1.0 + elasticity) * closing / (linear + angular)
    shift = SEPARATION * max(0.0, contact.depth - SLOP_M) / linear
    if impulse or shift:
        for body, direction, turning in terms:
            limit = max(MAX_SPIN, abs(body.angular_velocity))
            body.velocity += direction * impulse
            body.angular_velocity = clamp(body.angular_velocity + turning * impulse, -limit, limit)
            body.position += direction * shift
    return closing

"""The response to a contact: the bounce, and the speed that touching a wall or a rival costs.

pymunk finds the contacts. Its own friction acts at the contact point, so enough of it to slow a car would
also spin the car or pin it. Here speed is taken at the centre of mass instead. Nothing is kept from one tick
to the next, so a race that is saved in mid contact repeats.
"""

from math import hypot, sqrt
from typing import Final, NamedTuple

from racer.track.scalar_math import clamp
from racer.vehicle.rigid_body import RigidBody
from racer.vehicle.vehicle import Vehicle

BOUNCE: Final = 0.15
PROP_BOUNCE: Final = 0.35
TURN_SHARE: Final = 0.3
"""The share of its true leverage with which a contact turns a car."""
MAX_SPIN: Final = 1.3
"""rad/s. No contact makes a car turn faster than this."""
WALL_LOSS: Final = 1.45
"""The m/s along a wall that a car loses for each m/s at which it closes on it."""
WALL_DRAG: Final = 1.5
"""1/s at which rubbing on a wall slows a car."""
RAM_LOSS: Final = 0.7
"""The m/s that a car loses for each m/s at which it drives into another, on top of the bounce."""
RAMMED_SHARE: Final = 0.35
"""A car that is driven into moves as if it had this share of its true inverse mass."""
FREE_SPEED: Final = 4.0
"""m/s that no contact takes away, so that a car can always slide off what it has hit."""
NOSE_ON: Final = 0.5
"""The cosine of the angle within which a car faces a wall."""
SLOP_M: Final = 0.01
SEPARATION: Final = 0.5
"""The share of an overlap that is removed in one tick."""


class Contact(NamedTuple):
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


def speed_between(body: RigidBody, other: RigidBody | None) -> float:
    """The speed of a body relative to another, or to the ground."""
    vx, vy = (body.vx, body.vy) if other is None else (body.vx - other.vx, body.vy - other.vy)
    return sqrt(vx * vx + vy * vy)


def hit_wall(body: RigidBody, contact: Contact, dt: float, rubbing: bool) -> float:
    """Bounce a car off a wall and slow it, and return its closing speed. `rubbing` adds the wall's drag."""
    closing = _bounce(contact, BOUNCE, [(body, 1.0)])
    nx, ny = contact.normal_x, contact.normal_y
    along = body.vy * nx - body.vx * ny
    spare = max(0.0, abs(along) - FREE_SPEED)
    loss = min(spare, WALL_LOSS * closing + (WALL_DRAG * spare * dt if rubbing else 0.0))
    loss = loss if along > 0 else -loss
    body.vx += loss * ny
    body.vy -= loss * nx
    return closing


def turn_off_wall(vehicle: Vehicle, contact: Contact) -> None:
    """Turn a car that is pushing its nose on a wall the way that it is steered. Its tyres alone may not."""
    controls, facing = vehicle.controls, -(vehicle.cos * contact.normal_x + vehicle.sin * contact.normal_y)
    if facing > NOSE_ON and speed_between(vehicle.body, None) < FREE_SPEED and not controls.reverse:
        wanted = MAX_SPIN * controls.steer * min(1.0, 3 * controls.throttle)
        if wanted * (wanted - vehicle.body.spin) > 0:
            vehicle.body.spin = wanted


def hit_car(one: RigidBody, other: RigidBody, contact: Contact) -> float:
    """Bounce two cars apart, and return their closing speed. The one that drove into the other pays."""
    nx, ny = contact.normal_x, contact.normal_y
    into, other_into = max(0.0, -(one.vx * nx + one.vy * ny)), max(0.0, other.vx * nx + other.vy * ny)
    blame = into / (into + other_into) if into + other_into else 0.5
    blames = [(one, blame), (other, 1.0 - blame)]
    # At walking pace the masses are true, so that a stopped car can be nudged aside.
    rammed = RAMMED_SHARE if max(into, other_into) > FREE_SPEED else 1.0
    closing = _bounce(contact, BOUNCE, [(body, rammed + (1 - rammed) * own) for body, own in blames])
    for body, own in blames:
        speed = hypot(body.vx, body.vy)
        if speed > FREE_SPEED:
            kept = max(FREE_SPEED, speed - RAM_LOSS * own * closing) / speed
            body.vx *= kept
            body.vy *= kept
    return closing


def hit_prop(body: RigidBody, prop: RigidBody | None, contact: Contact) -> None:
    """Bounce a car or a prop off a loose prop, or with no `prop` bounce a prop off a wall."""
    _bounce(contact, PROP_BOUNCE, [(body, 1.0)] if prop is None else [(body, 1.0), (prop, 1.0)])


def _bounce(contact: Contact, elasticity: float, sides: list[tuple[RigidBody, float]]) -> float:
    """Stop one or two bodies from closing, and move them apart. Returns the speed at which they closed.

    Each side is a body, and the share of its inverse mass that counts. An impulse j along
    the normal changes the closing speed by j * sum(1 / m + lever² / I).
    """
    closing = linear = angular = 0.0
    nx, ny, terms = contact.normal_x, contact.normal_y, []
    for body, share in sides:
        lever = (contact.x - body.x) * ny - (contact.y - body.y) * nx
        closing -= body.vx * nx + body.vy * ny + body.spin * lever
        mobility, turning = share / body.mass, share * TURN_SHARE * lever / body.moment
        linear, angular = linear + mobility, angular + turning * lever
        terms.append((body, nx * mobility, ny * mobility, turning))
        nx, ny = -nx, -ny
    closing = max(0.0, closing)
    impulse = (1.0 + elasticity) * closing / (linear + angular)
    shift = SEPARATION * max(0.0, contact.depth - SLOP_M) / linear
    for body, east, north, turning in terms:
        limit = max(MAX_SPIN, abs(body.spin))
        body.vx += east * impulse
        body.vy += north * impulse
        body.spin = clamp(body.spin + turning * impulse, -limit, limit)
        body.x += east * shift
        body.y += north * shift
    return closing

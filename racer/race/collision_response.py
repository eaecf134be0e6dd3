"""The response to a collision: the bounce, and the speed that a car loses against a wall or a car.

pymunk finds the contacts, but its friction is not used. That friction acts at the contact point, so enough of
it to slow a car would also spin the car or pin it. Here the car is slowed at its centre of mass instead.

Nothing is kept from one tick to the next, so a race that is saved during a collision continues the same way
when it is restored.
"""

from math import hypot, sqrt
from typing import Final, NamedTuple

from racer.track.scalar_math import clamp
from racer.vehicle.rigid_body import RigidBody
from racer.vehicle.vehicle import Vehicle

BOUNCE: Final = 0.15
PROP_BOUNCE: Final = 0.35
TURN_SHARE: Final = 0.3
"""The fraction of a collision's physically correct spin that a car is actually given."""
MAX_SPIN: Final = 1.3
"""Maximum yaw rate that a contact can give a car, in rad/s."""
WALL_LOSS: Final = 1.45
"""Speed along a wall that a car loses, per m/s of the speed at which it hits the wall."""
WALL_DRAG: Final = 1.5
"""Rate at which rubbing along a wall slows a car, in 1/s."""
RAM_LOSS: Final = 0.7
"""Speed that a car loses in addition to the bounce, per m/s at which it drives into another car."""
RAMMED_SHARE: Final = 0.35
"""Factor that reduces how much a car is pushed when another car rams it.

It multiplies the rammed car's inverse mass, so below 1 that car acts as if it were heavier.
"""
FREE_SPEED: Final = 4.0
"""Speed below which hitting a wall or ramming a car costs no extra speed, in m/s.

This lets a car always slide free of what it has hit.
"""
NOSE_ON: Final = 0.5
"""A car counts as facing a wall if the cosine of the angle between its heading and the wall's normal exceeds
this value."""
SLOP_M: Final = 0.01
"""Depth of overlap between two shapes that is left uncorrected, in metres."""
SEPARATION: Final = 0.5
"""The fraction of the overlap between two shapes that is removed in one tick."""


class Contact(NamedTuple):
    """An overlap between two shapes. Cars and loose props share one numbering, with the cars first."""

    first: int
    second: int
    """The number of the second car or prop, which is higher than `first`, or -1 for a wall."""
    x: float
    y: float
    normal_x: float
    normal_y: float
    """The y part of the unit vector that points from the second shape to the first."""
    depth: float


def speed_between(body: RigidBody, other: RigidBody | None) -> float:
    """Return the speed of `body` relative to `other`, or to the ground if `other` is None, in m/s."""
    vx, vy = body.vx, body.vy
    if other is not None:
        vx -= other.vx
        vy -= other.vy
    return sqrt(vx * vx + vy * vy)


def hit_wall(body: RigidBody, contact: Contact, dt: float, rubbing: bool) -> float:
    """Bounce a car's body off a wall and slow it. Return the speed at which it hit the wall, in m/s.

    If `rubbing` is true, the car also loses speed to `dt` seconds of scraping along the wall.
    """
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
    """Help a slow car that is driving nose-first into a wall to turn the way that it is steered.

    The tyres alone may not be able to turn the car there.
    """
    controls = vehicle.controls
    facing = -(vehicle.cos * contact.normal_x + vehicle.sin * contact.normal_y)
    if facing > NOSE_ON and speed_between(vehicle.body, None) < FREE_SPEED and not controls.reverse:
        wanted = MAX_SPIN * controls.steer * min(1.0, 3 * controls.throttle)
        if wanted * (wanted - vehicle.body.spin) > 0:
            vehicle.body.spin = wanted


def hit_car(one: RigidBody, other: RigidBody, contact: Contact) -> float:
    """Bounce two cars apart, and return their closing speed in m/s.

    Each car also loses speed in proportion to its share of the blame: how fast it drove into the other.
    """
    nx, ny = contact.normal_x, contact.normal_y
    into = max(0.0, -(one.vx * nx + one.vy * ny))
    other_into = max(0.0, other.vx * nx + other.vy * ny)
    blame = into / (into + other_into) if into + other_into else 0.5
    blames = [(one, blame), (other, 1.0 - blame)]
    # At walking pace the true masses are used, so that a stopped car can be nudged aside.
    rammed = RAMMED_SHARE if max(into, other_into) > FREE_SPEED else 1.0
    sides = [(body, rammed + (1 - rammed) * own_blame) for body, own_blame in blames]
    closing = _bounce(contact, BOUNCE, sides)
    for body, own_blame in blames:
        speed = hypot(body.vx, body.vy)
        if speed > FREE_SPEED:
            kept = max(FREE_SPEED, speed - RAM_LOSS * own_blame * closing) / speed
            body.vx *= kept
            body.vy *= kept
    return closing


def hit_prop(body: RigidBody, prop: RigidBody | None, contact: Contact) -> None:
    """Bounce `body`, a car or a loose prop, off the loose `prop`. If `prop` is None, bounce it off a wall."""
    _bounce(contact, PROP_BOUNCE, [(body, 1.0)] if prop is None else [(body, 1.0), (prop, 1.0)])


def _bounce(contact: Contact, elasticity: float, sides: list[tuple[RigidBody, float]]) -> float:
    """Bounce one or two bodies at a contact and move them apart. Return their closing speed in m/s.

    Each item of `sides` is a body and a factor on its inverse mass. An impulse j along the normal changes
    the closing speed by j * sum(1 / m + lever² / I).
    """
    closing = 0.0
    linear = 0.0
    angular = 0.0
    nx, ny = contact.normal_x, contact.normal_y
    terms = []
    for body, share in sides:
        lever = (contact.x - body.x) * ny - (contact.y - body.y) * nx
        closing -= body.vx * nx + body.vy * ny + body.spin * lever
        mobility = share / body.mass
        turning = share * TURN_SHARE * lever / body.moment
        linear += mobility
        angular += turning * lever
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

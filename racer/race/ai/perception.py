"""An AI driver's view of the cars near it."""

from math import inf
from typing import Final, NamedTuple

from racer.race.ai.navigator import Navigator
from racer.race.competitor import Competitor

SIGHT_M: Final = 25.0
"""Distance ahead within which a driver at rest sees other cars, in metres."""
SIGHT_S: Final = 2.5
"""A driver sees further than `SIGHT_M` by the distance that it covers in this many seconds."""
MIRROR_M: Final = 7.0
"""Distance behind its own tail within which a driver notices another car, in metres."""
MAX_WATCHED: Final = 5
"""Number of nearest cars that a driver always notices. Beyond these, it notices only much slower cars."""
DRIFT_S: Final = 0.35
"""How far ahead a driver predicts another car's movement across the road, in seconds."""
BRAKE_LIGHT_S: Final = 0.22
"""How far ahead a driver predicts the effect of another car's braking, in seconds."""
CRAWL: Final = 5.0
"""Speed below which another car may count as stalled, in m/s."""
ROADSIDE_M: Final = 3.0
"""A car on another road is noticed once it is within this many metres of the edge of the driver's road."""


class NearbyCar(NamedTuple):
    """Another car as an AI driver sees it, measured along the driver's own road."""

    gap: float
    """Distance from the driver's car to this car along the road, in metres. It is negative if behind."""
    car: int
    sample: int
    offset: float
    drift: float
    """Distance that this car is predicted to move left across the road in `DRIFT_S`, in metres."""
    speed: float
    length: float
    """Distance along the road between this car's centre and the driver's when they touch, in metres."""
    width: float
    """Distance across the road between this car's centre and the driver's when they touch, in metres."""
    stalled: bool
    """Whether this car is barely moving, and is not gaining speed."""
    edge: float
    """How much quicker the observing driver is than this car, as a fraction of this car's pace.

    It is negative if this car is quicker. It is infinite against a human, whom the driver always tries to
    pass.
    """
    person: bool


def look_around(
    competitor: Competitor, competitors: list[Competitor], navigator: Navigator, stale_s: float
) -> list[NearbyCar]:
    """Return the cars near `competitor` on its road, nearest first.

    `stale_s` is the time in seconds since the referee last updated the cars' positions along the route. Each
    car's gap is corrected for how far it has moved since then.
    """
    own = competitor.vehicle
    road = navigator.road
    near = []
    sight = SIGHT_M + SIGHT_S * abs(own.speed)
    x, y = own.x, own.y
    body = own.spec.body
    behind = body.length_m + MIRROR_M
    for other in competitors:
        vehicle = other.vehicle
        dx, dy = vehicle.x - x, vehicle.y - y
        apart = dx * dx + dy * dy
        theirs = other.progress
        if apart > sight * sight or other is competitor or other.finish_time is not None or theirs is None:
            continue
        index = theirs.index
        offset = theirs.offset
        gap = inf
        if theirs.road is road:
            gap = road.gap(navigator.s, theirs.s) + vehicle.speed * stale_s
        if abs(gap) > 2 * sight:
            # The other car is on another road, or on another stretch of this one, which may cross or join.
            hint = road.index_at(navigator.s + dx * own.cos + dy * own.sin)
            index, s, offset = road.locate(vehicle.x, vehicle.y, hint)
            gap = road.gap(navigator.s, s)
            along, across = road.resolve(index, vehicle.vx, vehicle.vy)
            if road.outside(index, offset) > ROADSIDE_M or abs(across) > max(along, CRAWL):
                continue
        if -behind < gap < sight:
            near.append((abs(gap), gap, other.index, index, offset))
    near.sort()
    seen = []
    for rank, (_, gap, car, index, offset) in enumerate(near):
        vehicle = competitors[car].vehicle
        if rank >= MAX_WATCHED and vehicle.speed > 0.5 * own.speed:
            continue
        along, across = road.resolve(index, vehicle.vx, vehicle.vy)
        cos, sin = road.resolve(index, vehicle.cos, vehicle.sin)
        cos, sin = abs(cos), abs(sin)
        size = vehicle.spec.body
        length = (body.length_m + size.length_m * cos + size.width_m * sin) / 2
        width = (body.width_m + size.width_m * cos + size.length_m * sin) / 2
        speed = max(0.0, along + BRAKE_LIGHT_S * min(0.0, vehicle.accel_x))
        stalled = along < CRAWL and vehicle.accel_x < 1.0
        pace = competitors[car].pace
        edge = competitor.pace / pace - 1.0 if pace and competitor.pace else inf
        if stalled and competitor.no_collide_until is not None:
            # A driver that was just rescued can drive through whatever was blocking the road.
            continue
        seen.append(
            NearbyCar(
                gap, car, index, offset, DRIFT_S * across, speed, length, width, stalled, edge, pace is None
            )
        )
    return seen

"""An AI driver's view of the cars near it."""

from math import inf
from typing import Final, NamedTuple

from racer.race.ai.navigator import Navigator
from racer.race.competitor import Competitor

SIGHT_M: Final = 25.0
SIGHT_S: Final = 2.5
MIRROR_M: Final = 7.0
"""It notices a car this near its tail."""
MAX_WATCHED: Final = 5
"""Beyond the nearest few, it notices only cars that are much slower."""
DRIFT_S: Final = 0.35
"""How far ahead it foresees another car's move across the road."""
BRAKE_LIGHT_S: Final = 0.22
"""And its braking."""
CRAWL: Final = 5.0
"""m/s."""
ROADSIDE_M: Final = 3.0
"""A car on another road matters once it is this near the edge of the driver's own."""


class NearbyCar(NamedTuple):
    """Another car, measured along the driver's own road."""

    gap: float
    car: int
    sample: int
    offset: float
    drift: float
    """m that it is about to move to the left."""
    speed: float
    length: float
    width: float
    """How far apart along and across the road the two cars' middles are when they touch."""
    stalled: bool
    """It is crawling, and not picking up speed."""
    edge: float
    """The share by which the driver is the quicker. Against a person it always fancies its chances."""
    person: bool


def look_around(
    competitor: Competitor, competitors: list[Competitor], navigator: Navigator, stale_s: float
) -> list[NearbyCar]:
    """The cars that matter on the driver's road, nearest first. The referee's positions are `stale_s` old."""
    own, road, near = competitor.vehicle, navigator.road, []
    sight = SIGHT_M + SIGHT_S * abs(own.speed)
    x, y, body = own.x, own.y, own.spec.body
    behind = body.length_m + MIRROR_M
    for other in competitors:
        vehicle = other.vehicle
        dx, dy = vehicle.x - x, vehicle.y - y
        apart = dx * dx + dy * dy
        theirs = other.progress
        if apart > sight * sight or other is competitor or other.finish_time is not None or theirs is None:
            continue
        index, offset, gap = theirs.index, theirs.offset, inf
        if theirs.road is road:
            gap = road.gap(navigator.s, theirs.s) + vehicle.speed * stale_s
        if abs(gap) > 2 * sight:
            # It is on another road, or another stretch of this one, which may cross or join here.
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
        size, cos, sin = vehicle.spec.body, abs(cos), abs(sin)
        length = (body.length_m + size.length_m * cos + size.width_m * sin) / 2
        width = (body.width_m + size.width_m * cos + size.length_m * sin) / 2
        speed = max(0.0, along + BRAKE_LIGHT_S * min(0.0, vehicle.accel_x))
        stalled, pace = along < CRAWL and vehicle.accel_x < 1.0, competitors[car].pace
        edge = competitor.pace / pace - 1.0 if pace and competitor.pace else inf
        if stalled and competitor.no_collide_until is not None:
            # Just rescued, it can drive through whatever was blocking the road.
            continue
        seen.append(
            NearbyCar(
                gap, car, index, offset, DRIFT_S * across, speed, length, width, stalled, edge, pace is None
            )
        )
    return seen

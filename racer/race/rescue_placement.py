"""Rescue placement: a clear position on the road, behind the distance that a car has earned."""

from itertools import pairwise
from math import cos, sin

from racer.race.collision_space import CollisionSpace
from racer.race.route_progress import RouteProgress
from racer.track.road import Road
from racer.vehicle.vehicle import Vehicle

RESCUE_BACK_M = 4.0
SEARCH_M, SEARCH_STEP_M = 80.0, 2.0
"""It looks this much further back for a good place."""
ACROSS = (0.0, 0.35, -0.35, 0.7, -0.7)
"""The places that it tries across the road, as shares of the way to the edge."""
RUN_M = 12.0
"""The road must be open this far ahead."""
ELBOW_ROOM_M = 0.3
CLIMB = 0.5
"""The steepest slope that a car is asked to start on, as a share of its grip."""
KINK = 0.07
"""A greater change of slope under the car is the foot or the lip of a ramp."""


def set_down(vehicle: Vehicle, progress: RouteProgress, space: CollisionSpace) -> None:
    """Put a car at rest at the nearest good place behind it, or failing that the least bad."""
    best: tuple[int, float, float] | None = None
    for step in range(round(SEARCH_M / SEARCH_STEP_M)):
        back = RESCUE_BACK_M + step * SEARCH_STEP_M
        _, branch, s = progress.place_behind(back)
        road = branch.road if branch else progress.route.road
        index = road.index_at(s)
        for share in ACROSS:
            offset = share * (road.lefts if share > 0 else road.rights)[index]
            flaw = _flaw(vehicle, space, road, s, offset)
            if best is None or flaw < best[0]:
                best = flaw, back, offset
        if best and best[0] == 0:
            break
    assert best is not None
    distance, branch, s = progress.place_behind(best[1])
    vehicle.place(*(branch.road if branch else progress.route.road).pose(s, best[2]), rescue=True)
    progress.restart(distance, vehicle.x, vehicle.y, branch)


def _flaw(vehicle: Vehicle, space: CollisionSpace, road: Road, s: float, offset: float) -> int:
    """0 for a good place; 1 on bad ground; 2 facing something solid; 3 touching it."""
    body, (x, y, heading) = vehicle.spec.body, road.pose(s, offset)
    east, north, radius = cos(heading), sin(heading), body.width_m / 2 + ELBOW_ROOM_M
    tail, nose = (
        (x + along * east, y + along * north)
        for along in (vehicle.center_x - body.length_m / 2, vehicle.center_x + body.length_m / 2)
    )
    if not space.is_open(tail, nose, radius):
        return 3
    run = [road.pose(s + RUN_M * part / 3, offset)[:2] for part in range(4)]
    if not all(space.is_open(start, end, radius) for start, end in pairwise(run)):
        return 2
    under = [vehicle.ground.at(*place) for place in (tail, (x, y), nose, run[1])]
    slopes = [to_east * east + to_north * north for _, to_east, to_north, _ in under]
    grip = min(vehicle.grip_on(surface) for *_, surface in under)
    return int(max(slopes) > CLIMB * grip or max(slopes) - min(slopes) > KINK)

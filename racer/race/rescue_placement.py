"""Finds a clear place to put a car back on the road, behind the point that it has fairly reached."""

from itertools import pairwise
from math import cos, sin

from racer.race.collision_space import CollisionSpace
from racer.race.route_progress import RouteProgress
from racer.track.road import Road
from racer.vehicle.vehicle import Vehicle

RESCUE_BACK_M = 4.0
"""Minimum distance by which a rescue moves a car back along the route, in metres."""
SEARCH_M = 80.0
"""Maximum distance to search backwards for a rescue position, beyond `RESCUE_BACK_M`, in metres."""
SEARCH_STEP_M = 2.0
ACROSS = (0.0, 0.35, -0.35, 0.7, -0.7)
"""The sideways positions on the road at which to try placing a rescued car.

Each is a fraction of the way from the centre line to the left (+) or right (-) edge.
"""
CLEAR_AHEAD_M = 12.0
"""Length of road ahead of a rescue position that must be free of obstacles, in metres."""
SIDE_MARGIN_M = 0.3
MAX_CLIMB = 0.5
"""Limits the uphill slope that a rescued car may be placed on.

The steepest slope allowed, as rise over run, is this number times the car's grip in g.
"""
MAX_SLOPE_CHANGE = 0.07
"""Maximum variation in slope under a rescued car. More than this indicates the foot or the lip of a ramp."""

# The ratings of a rescue position, from best to worst.
GOOD = 0
BAD_GROUND = 1
FACING_OBSTACLE = 2
TOUCHING_OBSTACLE = 3


def place_rescued_car(vehicle: Vehicle, progress: RouteProgress, space: CollisionSpace) -> None:
    """Put a car back on the road at rest, at the nearest good place behind it.

    A good place is clear of obstacles, on ground that is even and not too steep. If there is none, the least
    bad place is used.
    """
    best: tuple[int, float, float] | None = None
    for step in range(round(SEARCH_M / SEARCH_STEP_M)):
        back = RESCUE_BACK_M + step * SEARCH_STEP_M
        _, branch, s = progress.place_behind(back)
        road = branch.road if branch else progress.route.road
        index = road.index_at(s)
        for share in ACROSS:
            offset = share * (road.lefts if share > 0 else road.rights)[index]
            rating = _rate_position(vehicle, space, road, s, offset)
            if best is None or rating < best[0]:
                best = rating, back, offset
        if best and best[0] == GOOD:
            break
    assert best is not None
    _, back, offset = best
    distance, branch, s = progress.place_behind(back)
    road = branch.road if branch else progress.route.road
    vehicle.place(*road.pose(s, offset), rescue=True)
    progress.restart(distance, vehicle.x, vehicle.y, branch)


def _rate_position(vehicle: Vehicle, space: CollisionSpace, road: Road, s: float, offset: float) -> int:
    """Rate a place on `road` for putting a rescued car. A lower rating is better.

    The place is `s` metres along the road, and `offset` metres left of its centre line.
    """
    body = vehicle.spec.body
    x, y, heading = road.pose(s, offset)
    east, north = cos(heading), sin(heading)
    radius = body.width_m / 2 + SIDE_MARGIN_M
    to_tail = vehicle.center_x - body.length_m / 2
    to_nose = vehicle.center_x + body.length_m / 2
    tail = (x + to_tail * east, y + to_tail * north)
    nose = (x + to_nose * east, y + to_nose * north)
    if not space.is_open(tail, nose, radius):
        return TOUCHING_OBSTACLE
    path = [road.pose(s + CLEAR_AHEAD_M * part / 3, offset)[:2] for part in range(4)]
    if not all(space.is_open(start, end, radius) for start, end in pairwise(path)):
        return FACING_OBSTACLE
    under = [vehicle.ground.at(*place) for place in (tail, (x, y), nose, path[1])]
    slopes = [to_east * east + to_north * north for _, to_east, to_north, _ in under]
    grip = min(vehicle.grip_on(surface) for *_, surface in under)
    if max(slopes) > MAX_CLIMB * grip or max(slopes) - min(slopes) > MAX_SLOPE_CHANGE:
        return BAD_GROUND
    return GOOD

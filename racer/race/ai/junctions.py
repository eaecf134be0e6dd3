"""Finds where a route's roads cross or merge, and makes the AI car that arrives second give way."""

from dataclasses import dataclass
from math import hypot, inf, sqrt
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from racer.race.competitor import Competitor
from racer.track.road import Road
from racer.track.route import Route

SIGHT_S = 3.5
"""A driver starts to watch a junction when it is `SIGHT_M` plus this many seconds of travel away."""
SIGHT_M = 25.0
"""Minimum distance before a junction at which a driver starts to watch it, in metres."""
CAR_REACH_M = 1.5
"""A car is in a crossing while its centre is within this many metres of the other road."""
MERGE_REACH_M = 4.0
SPARE_S = 0.1
CREEP = 2.0
"""Speed below which a car is assumed to be waiting or stuck, and has no right of way, in m/s."""
_MIN_CROSSING_SINE = 0.5
"""Lower limit on the sine of the angle between two roads, when a crossing's length is computed.

Without it, roads that cross at a shallow angle would give a very long junction.
"""


@dataclass(frozen=True)
class Approach:
    """The stretch of one road that lies inside a junction.

    It is centred `s` metres along `road`, and extends `reach` metres before and after that point.
    """

    road: Road
    s: float
    reach: float


Junction = tuple[Approach, Approach]
_found: WeakKeyDictionary[Route, list[Junction]] = WeakKeyDictionary()


def junctions_of(route: Route) -> list[Junction]:
    """Return every place where two of the route's roads cross or merge.

    A junction is a pair of `Approach` objects, one for each road. Each junction is listed twice, once in each
    order.
    """
    if route not in _found:
        pairs = _crossings(route)
        for branch in route.branches:
            x, y, _ = branch.road.pose(branch.meets_m)
            _, s, _ = route.road.locate(x, y, route.road.index_at(branch.main_s(branch.meets_m)))
            pairs.append(
                (Approach(branch.road, branch.meets_m, MERGE_REACH_M), Approach(route.road, s, MERGE_REACH_M))
            )
        _found[route] = pairs + [(second, first) for first, second in pairs]
    return _found[route]


def _crossings(route: Route) -> list[Junction]:
    """Return a junction for each place where the route's roads cross themselves or each other."""
    main = route.road
    segment_count = main.count if route.closed else main.count - 1
    spans = [(main, np.arange(segment_count))]
    for branch in route.branches:
        is_separate = (branch.road.s > branch.parts_m) & (branch.road.s < branch.meets_m)
        spans.append((branch.road, np.flatnonzero(is_separate)))
    owners = [(road, i) for road, index in spans for i in index.tolist()]
    ends = [
        np.column_stack([road.x, road.y])[np.column_stack([index, (index + 1) % road.count])]
        for road, index in spans
    ]
    pieces = np.asarray(shapely.linestrings(np.concatenate(ends)))
    first, second = shapely.STRtree(pieces).query(pieces, "intersects")
    found = []
    # Neighbouring segments always touch, and each other pair is reported in both orders.
    apart = second > first + 1
    for one, other in zip(first[apart].tolist(), second[apart].tolist(), strict=True):
        a, i = owners[one]
        b, j = owners[other]
        if a is not b or abs(a.gap(a.s[i], a.s[j])) > SIGHT_M:
            sine = max(_MIN_CROSSING_SINE, abs(float(np.sin(a.heading[i] - b.heading[j]))))
            reach_a = ((b.lefts[j] + b.rights[j]) / 2 + CAR_REACH_M) / sine
            reach_b = ((a.lefts[i] + a.rights[i]) / 2 + CAR_REACH_M) / sine
            found.append((Approach(a, float(a.s[i]), reach_a), Approach(b, float(b.s[j]), reach_b)))
    return found


def give_way(
    competitor: Competitor, competitors: list[Competitor], junctions: list[Junction], braking: float
) -> float:
    """Return the speed limit, in m/s, that makes `competitor` give way at the junctions ahead.

    It gives way to cars that will reach a junction before it does. The result is infinite if there are none.
    `braking` is the deceleration that the car can rely on, in m/s².
    """
    own = competitor.progress
    limit = inf
    if own is None:
        return limit
    speed = max(competitor.vehicle.speed, CREEP)
    for mine, theirs in junctions:
        if mine.road is not own.road:
            continue
        to_go = own.road.gap(own.s, mine.s) - mine.reach
        if not 0 < to_go < SIGHT_M + SIGHT_S * speed:
            continue
        leaves = (to_go + 2 * mine.reach) / speed
        for other in competitors:
            there = other.progress
            if (
                there is None
                or there.road is not theirs.road
                or other is competitor
                or other.finish_time is not None
            ):
                continue
            away = there.road.gap(there.s, theirs.s)
            their_speed = hypot(other.vehicle.vx, other.vehicle.vy)
            if away < -theirs.reach or their_speed < CREEP:
                continue
            arrives = (away - theirs.reach) / their_speed
            clears = (away + theirs.reach) / their_speed + SPARE_S
            if arrives < min(to_go / speed, leaves) and clears < SIGHT_S + 1:
                # Either arrive just as the other car leaves, or be able to stop before the junction.
                limit = min(limit, max(to_go / clears, sqrt(braking * max(0.0, to_go - 2.0))))
    return limit

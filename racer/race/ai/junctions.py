"""Crossings and merges, and the rule for giving way: whoever would get there second does."""

from dataclasses import dataclass
from math import hypot, inf, sqrt
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from racer.race.competitor import Competitor
from racer.track.road import Road
from racer.track.route import Route

SIGHT_S, SIGHT_M = 3.5, 25.0
"""A driver watches a junction from this long and this far before it."""
CAR_REACH_M = 1.5
"""A car is in a crossing while its middle is this near the other road."""
MERGE_REACH_M = 4.0
SPARE_S = 0.1
CREEP = 2.0
"""m/s. A car slower than this is waiting, or stuck, and has no right of way."""
_SHALLOWEST = 0.5
"""The sine of the angle below which a crossing counts as no longer."""


@dataclass(frozen=True)
class Approach:
    """One road's way into a junction, which covers `reach` on each side of `s`."""

    road: Road
    s: float
    reach: float


Junction = tuple[Approach, Approach]
_found: WeakKeyDictionary[Route, list[Junction]] = WeakKeyDictionary()


def junctions_of(route: Route) -> list[Junction]:
    """Each junction twice, once as seen from each of its roads."""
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
    spans = [(route.road, np.arange(route.road.count - (not route.closed)))]
    for branch in route.branches:
        spans.append(
            (branch.road, np.flatnonzero((branch.road.s > branch.parts_m) & (branch.road.s < branch.meets_m)))
        )
    owners = [(road, i) for road, index in spans for i in index.tolist()]
    ends = [
        np.column_stack([road.x, road.y])[np.column_stack([index, (index + 1) % road.count])]
        for road, index in spans
    ]
    pieces = np.asarray(shapely.linestrings(np.concatenate(ends)))
    first, second = shapely.STRtree(pieces).query(pieces, "intersects")
    found = []
    for one, other in zip(*(side[second > first + 1].tolist() for side in (first, second)), strict=True):
        (a, i), (b, j) = owners[one], owners[other]
        if a is not b or abs(a.gap(a.s[i], a.s[j])) > SIGHT_M:
            sine = max(_SHALLOWEST, abs(float(np.sin(a.heading[i] - b.heading[j]))))
            reach_a, reach_b = (
                ((road.lefts[k] + road.rights[k]) / 2 + CAR_REACH_M) / sine for road, k in ((b, j), (a, i))
            )
            found.append((Approach(a, float(a.s[i]), reach_a), Approach(b, float(b.s[j]), reach_b)))
    return found


def give_way(
    competitor: Competitor, competitors: list[Competitor], junctions: list[Junction], braking: float
) -> float:
    """The highest speed that lets every earlier car through first. `braking` is in m/s²."""
    own, limit = competitor.progress, inf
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
            away, their_speed = there.road.gap(there.s, theirs.s), hypot(other.vehicle.vx, other.vehicle.vy)
            if away < -theirs.reach or their_speed < CREEP:
                continue
            arrives, clears = (
                (away - theirs.reach) / their_speed,
                (away + theirs.reach) / their_speed + SPARE_S,
            )
            if arrives < min(to_go / speed, leaves) and clears < SIGHT_S + 1:
                # Either arrive as it clears, or be able to stop short.
                limit = min(limit, max(to_go / clears, sqrt(braking * max(0.0, to_go - 2.0))))
    return limit

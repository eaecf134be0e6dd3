"""Searches a graph of roads for its circuits, and for its longest road."""

import cmath
import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from math import exp
from typing import NamedTuple, TypeAlias

from racer.track.importing.road_graph import GraphRoad

Drive: TypeAlias = tuple[GraphRoad, ...]
"""A sequence of roads, in the order in which they are driven."""

BEAM_WIDTH = 120
"""Number of unfinished circuits that the search follows at once."""
MAX_STEPS = 200_000
"""Limit on the work done by the search for circuits, as the total number of roads that it tries."""
MAX_CIRCUITS = 1500
"""Maximum number of circuits that the search returns."""
TURN_COST = 0.06
"""Penalty per radian of turn at a junction, which makes the search prefer straighter circuits.

A circuit's score is its length times exp(-total penalty), so a small penalty acts as a fraction of the
length.
"""
SHARP_TURN = 1.7
"""Angle beyond which a turn at a junction counts as sharp, in radians."""
SHARP_COST = 0.6
"""Extra penalty for a sharp turn at a junction, per radian beyond `SHARP_TURN`.

It is added to the penalty from `TURN_COST`. A circuit's score is its length times exp(-total penalty).
"""


class _PartialCircuit(NamedTuple):
    """A path that the search is extending, in order to close it into a circuit."""

    cost: float
    length: float
    used: int
    """The set of roads already in the path, as a bit mask: the OR of each road's `bit` value."""
    drive: Drive


def turn_angle(before: GraphRoad, after: GraphRoad) -> float:
    """Return the size of the turn at the junction from road `before` onto road `after`, in radians."""
    return abs(cmath.phase(after.headings[0] * before.headings[1].conjugate()))


def turn_cost(before: GraphRoad, after: GraphRoad) -> float:
    """Return the penalty for the turn at the junction from road `before` onto road `after`.

    Sharper turns cost more. A circuit's score is its length times exp(-total penalty).
    """
    turn = turn_angle(before, after)
    return TURN_COST * turn + SHARP_COST * max(0.0, turn - SHARP_TURN)


def _exits(roads: Iterable[GraphRoad]) -> dict[int, list[GraphRoad]]:
    """Return the roads that leave each junction."""
    exits = defaultdict(list)
    for road in roads:
        exits[road.start].append(road)
        exits[road.end].append(road.reverse)
    return exits


def _without_spurs(roads: list[GraphRoad]) -> list[GraphRoad]:
    """Return `roads` without any that lead only to dead ends."""
    while True:
        exits = _exits(roads)
        kept = [road for road in roads if len(exits[road.start]) > 1 and len(exits[road.end]) > 1]
        if len(kept) == len(roads):
            return kept
        roads = kept


def _circuits(roads: list[GraphRoad]) -> Iterator[_PartialCircuit]:
    """Yield the closed loops that a beam search finds in the network `roads`.

    The search starts from each road in turn, beginning with the longest road.
    """
    remaining = sorted(roads, key=lambda road: -road.length)
    steps = 0
    while steps < MAX_STEPS:
        remaining = _without_spurs(remaining)
        if not remaining:
            return
        first, *remaining = remaining
        exits = _exits(remaining)
        steps += len(remaining)
        beam = [_PartialCircuit(0.0, first.length, 0, (first,))]
        while beam and steps < MAX_STEPS:
            yield from (each for each in beam if each.drive[-1].end == first.start)
            longer = []
            for cost, length, used, drive in beam:
                for road in exits[drive[-1].end]:
                    if not used & road.bit:
                        new_cost = cost + turn_cost(drive[-1], road)
                        longer.append(
                            _PartialCircuit(new_cost, length + road.length, used | road.bit, (*drive, road))
                        )
            steps += len(longer)
            beam = heapq.nsmallest(BEAM_WIDTH, longer, key=lambda each: each.cost)


def circuits(roads: list[GraphRoad]) -> list[Drive]:
    """Return the closed loops in the network `roads` that use no road twice.

    In a large network, only the longest and straightest loops are returned.
    """
    best = heapq.nlargest(MAX_CIRCUITS, _circuits(roads), key=lambda each: each.length * exp(-each.cost))
    return [each.drive for each in best]


def longest_road(roads: list[GraphRoad]) -> Drive:
    """Return the shortest path between the two junctions or dead ends that are furthest apart by road."""
    exits = _exits(roads)
    order = count(1)

    def furthest(start: int) -> Drive:
        reached: dict[int, Drive] = {}
        queue: list[tuple[float, int, int, Drive]] = [(0.0, 0, start, ())]
        while queue:
            length, _, junction, drive = heapq.heappop(queue)
            if junction not in reached:
                reached[junction] = drive
                for road in exits[junction]:
                    heapq.heappush(queue, (length + road.length, next(order), road.end, (*drive, road)))
        return list(reached.values())[-1]

    there = furthest(max(roads, key=lambda road: road.length).start)
    return furthest(there[-1].end) if there else ()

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
"""Roads in the order in which they are driven."""

BEAM, MAX_STEPS, MAX_CIRCUITS = 120, 200_000, 1500
"""How many unfinished circuits are followed at once, roads are tried in all, and circuits are kept."""
TURN_COST, SHARP_TURN, SHARP_COST = 0.06, 1.7, 0.6
"""A turn at a junction costs this share of a circuit's length for each rad, and more beyond a right angle."""


class _PartialCircuit(NamedTuple):
    """A circuit as far as it has been followed."""

    cost: float
    length: float
    used: int
    drive: Drive


def turn_cost(before: GraphRoad, after: GraphRoad) -> float:
    """The cost of going from one road on to the next."""
    turn = abs(cmath.phase(after.headings[0] * before.headings[1].conjugate()))
    return TURN_COST * turn + SHARP_COST * max(0.0, turn - SHARP_TURN)


def _exits(roads: Iterable[GraphRoad]) -> dict[int, list[GraphRoad]]:
    exits = defaultdict(list)
    for road in roads:
        exits[road.start].append(road)
        exits[road.end].append(road.reverse)
    return exits


def _without_spurs(roads: list[GraphRoad]) -> list[GraphRoad]:
    while True:
        exits = _exits(roads)
        kept = [road for road in roads if len(exits[road.start]) > 1 and len(exits[road.end]) > 1]
        if len(kept) == len(roads):
            return kept
        roads = kept


def _circuits(roads: list[GraphRoad]) -> Iterator[_PartialCircuit]:
    left, steps = sorted(roads, key=lambda road: -road.length), 0
    while steps < MAX_STEPS and (left := _without_spurs(left)):
        first, *left = left
        exits, steps = _exits(left), steps + len(left)
        beam = [_PartialCircuit(0.0, first.length, 0, (first,))]
        while beam and steps < MAX_STEPS:
            yield from (each for each in beam if each.drive[-1].end == first.start)
            longer = [
                _PartialCircuit(
                    cost + turn_cost(drive[-1], road), length + road.length, used | road.bit, (*drive, road)
                )
                for cost, length, used, drive in beam
                for road in exits[drive[-1].end]
                if not used & road.bit
            ]
            steps += len(longer)
            beam = heapq.nsmallest(BEAM, longer, key=lambda each: each.cost)


def circuits(roads: list[GraphRoad]) -> list[Drive]:
    """The circuits that use no road twice. Of a large network, only the longer and straighter ones."""
    best = heapq.nlargest(MAX_CIRCUITS, _circuits(roads), key=lambda each: each.length * exp(-each.cost))
    return [each.drive for each in best]


def longest_road(roads: list[GraphRoad]) -> Drive:
    """The direct way between the two places that are furthest apart by road."""
    exits, order = _exits(roads), count(1)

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

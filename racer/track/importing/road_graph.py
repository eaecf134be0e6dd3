"""Joins ways into a graph of roads between junctions, at shared points and across small gaps."""

from cmath import phase
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import dist
from typing import NamedTuple

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.spline import Floats

JOIN_M, FACING_M = 30.0, 100.0
"""The widest gap that is closed, and the widest between two loose ends that point at each other."""
SAME_PLACE_M = 0.05
TOUCHING_M = 1.0
AHEAD = 0.8
"""The widest angle, in rad, at which one loose end lies ahead of another."""
HEADING_M = 12.0
"""A road's heading at a junction is taken over this far."""


class Step(NamedTuple):
    """A straight piece of a road. `ways` has each way along it, with 1 if that runs the same way, else -1."""

    length: float
    ways: dict[int, int]


@dataclass(eq=False)
class GraphRoad:
    """A road from one junction or dead end to the next. A step that is on no way closes a gap."""

    start: int
    end: int
    points: Floats
    steps: list[Step]
    bit: int
    """Its flag in a set of roads, which it shares with its reverse."""

    @cached_property
    def length(self) -> float:
        """Its length in metres."""
        return sum(step.length for step in self.steps)

    @cached_property
    def headings(self) -> tuple[complex, complex]:
        """The direction in which it leaves its start, and that in which it reaches its end."""
        reach = min(HEADING_M, self.length)
        at = np.array([0, reach, self.length - reach, self.length])
        spots = polyline.read_at(self.points[:, :2], False, at) @ np.array([1, 1j])
        return complex(spots[1] - spots[0]), complex(spots[3] - spots[2])

    @cached_property
    def reverse(self) -> "GraphRoad":
        """The same road, driven the other way."""
        steps = [
            Step(length, {way: -sign for way, sign in ways.items()}) for length, ways in self.steps[::-1]
        ]
        return GraphRoad(self.end, self.start, self.points[::-1], steps, self.bit)


class _Joiner:
    """Ways as points and the links between them. Rows are x and y in metres, and then any other values."""

    def __init__(self, lines: Sequence[Floats]) -> None:
        self.rows: list[list[float]] = []
        self.links: dict[int, dict[int, dict[int, int]]] = defaultdict(dict)
        numbers: dict[tuple[int, int], int] = {}
        for way, line in enumerate(lines):
            chain = []
            for row in line.tolist():
                place = round(row[0] / SAME_PLACE_M), round(row[1] / SAME_PLACE_M)
                chain.append(numbers.setdefault(place, len(self.rows)))
                self.rows += [row] * (chain[-1] == len(self.rows))
            for first, second in pairwise(chain):
                self.link(first, second, {way: 1})

    def link(self, first: int, second: int, ways: dict[int, int]) -> None:
        if first != second:
            self.links[first].setdefault(second, {}).update(ways)
            self.links[second].setdefault(first, {}).update({way: -sign for way, sign in ways.items()})

    def apart(self, first: int, second: int) -> float:
        return dist(self.rows[first][:2], self.rows[second][:2])

    def _loose_ends(self) -> list[int]:
        return [point for point, others in self.links.items() if len(others) == 1]

    def _behind(self, end: int) -> set[int]:
        """The points that are a short drive from a loose end. A link to those would close no gap."""
        found, queue = {end: 0.0}, [end]
        for point in queue:
            for other in self.links[point] if found[point] < 2 * JOIN_M else ():
                if other not in found:
                    found[other] = found[point] + self.apart(point, other)
                    queue.append(other)
        return {point for point, along in found.items() if along < 2 * JOIN_M}

    def close_gaps(self) -> None:
        """Link each loose end to the loose end ahead of it, or else to the nearest point of any road."""
        ends = self._loose_ends()
        if not ends:
            return
        pairs = np.array([(one, other) for one in self.links for other in self.links[one] if one < other])
        rows = np.array(self.rows)
        places, tree = rows[:, :2], shapely.STRtree(np.asarray(shapely.linestrings(rows[pairs, :2])))
        is_end = np.isin(np.arange(len(rows)), ends)
        gaps, splits = [], defaultdict(list)
        for end in ends:
            behind, near = self._behind(end), tree.query(shapely.Point(places[end]), "dwithin", JOIN_M)
            links = pairs[near][~np.isin(pairs[near], list(behind)).any(axis=1)]
            if not len(links):
                continue
            starts, spans = places[links[:, 0]], places[links[:, 1]] - places[links[:, 0]]
            shares = (((places[end] - starts) * spans).sum(axis=1) / (spans**2).sum(axis=1)).clip(0, 1)
            distances = np.hypot(*(starts + shares[:, None] * spans - places[end]).T)
            nearest = int(distances.argmin())
            (first, second), share = links[nearest].tolist(), float(shares[nearest])
            facing = links[is_end[links]].tolist() if distances[nearest] > TOUCHING_M else []
            ahead = [
                (gap, point)
                for point in facing
                if (gap := self.apart(end, point)) <= JOIN_M and self._points_at(end, point)
            ]
            if ahead:
                gaps.append((end, min(ahead)[1]))
            if min(share, 1 - share) * self.apart(first, second) < TOUCHING_M:
                gaps.append((end, second if share > 0.5 else first))
            else:
                gaps.append((end, len(self.rows)))
                splits[first, second].append((share, len(self.rows)))
                self.rows.append((rows[first] + share * (rows[second] - rows[first])).tolist())
        for (first, second), added in splits.items():
            ways = self.links[first].pop(second)
            del self.links[second][first]
            for one, other in pairwise([first, *(point for _, point in sorted(added)), second]):
                self.link(one, other, ways)
        for end, point in gaps:
            self.link(end, point, {})

    def close_wide_gaps(self) -> None:
        """Link the loose ends that point at each other, the nearest first."""
        ends = self._loose_ends()
        spots = np.asarray(shapely.points(np.array([self.rows[end][:2] for end in ends]).reshape(-1, 2)))
        near = shapely.STRtree(spots).query(spots, "dwithin", FACING_M).T.tolist()
        for one, other in sorted(
            ((ends[a], ends[b]) for a, b in near if a < b), key=lambda p: self.apart(*p)
        ):
            if self._points_at(one, other) and self._points_at(other, one):
                self.link(one, other, {})

    def _points_at(self, end: int, point: int) -> bool:
        """Whether a point lies ahead of a loose end."""
        before, here, there = (complex(*self.rows[n][:2]) for n in (next(iter(self.links[end])), end, point))
        return len(self.links[end]) == 1 and abs(phase((there - here) * (here - before).conjugate())) < AHEAD

    def components(self) -> Iterator[list[int]]:
        """The points of each connected part, from the first point of its first way."""
        seen: set[int] = set()
        for first in (point for point in sorted(self.links) if point not in seen):
            seen.add(first)
            points = [first]
            for point in points:
                points += (fresh := [other for other in self.links[point] if other not in seen])
                seen.update(fresh)
            yield points

    def roads(self, points: list[int]) -> list[GraphRoad]:
        junctions = [point for point in points if len(self.links[point]) != 2] or points[:1]
        stops, walked, roads = set(junctions), set(), list[GraphRoad]()
        for path in ([junction, other] for junction in junctions for other in self.links[junction]):
            if (path[0], path[1]) not in walked:
                while path[-1] not in stops:
                    path.append(next(other for other in self.links[path[-1]] if other != path[-2]))
                walked.add((path[-1], path[-2]))
                steps = [
                    Step(self.apart(one, other), self.links[one][other]) for one, other in pairwise(path)
                ]
                rows = np.array([self.rows[point] for point in path])
                roads.append(GraphRoad(path[0], path[-1], rows, steps, 1 << len(roads)))
        return roads


def road_networks(lines: Sequence[Floats]) -> list[list[GraphRoad]]:
    """The roads of each connected part. Lines that cross with no point in common do not meet."""
    joiner = _Joiner(lines)
    joiner.close_gaps()
    joiner.close_wide_gaps()
    return [joiner.roads(points) for points in joiner.components()]

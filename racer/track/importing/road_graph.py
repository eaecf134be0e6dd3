"""Joins map lines (ways) into a graph of roads between junctions, at shared points and across gaps."""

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
from racer.track.importing.plain_runs import needed_points, numbered
from racer.track.spline import Floats, Ints

JOIN_M = 30.0
"""Maximum gap across which the unconnected end of a map line is joined to a road, in metres."""
FACING_M = 100.0
"""Maximum gap between two unconnected map line ends that are joined if they face each other.

It is in metres.
"""
SAME_PLACE_M = 0.05
TOUCHING_M = 1.0
MAX_AHEAD_ANGLE = 0.8
"""Maximum angle at which the unconnected end of a map line counts as aiming at a point.

It is in radians, measured between the line's direction at that end and the direction to the point.
"""
HEADING_M = 12.0
"""Length of road over which its heading at a junction is measured, in metres."""


class Step(NamedTuple):
    """A segment of a road: the straight between two points, or a run of points that nothing joins.

    `ways` has the index of each map line that runs along the segment. The value is 1 if that line was drawn
    in the segment's direction, and -1 if in the opposite direction.
    """

    length: float
    ways: dict[int, int]


@dataclass(eq=False)
class GraphRoad:
    """A road from one junction or dead end to the next.

    `steps` are its segments. A step with empty `ways` lies on no map line: it was added to bridge a
    gap.
    """

    start: int
    end: int
    points: Floats
    steps: list[Step]
    bit: int
    """This road's bit in a mask that represents a set of roads. The reversed road has the same bit."""

    @cached_property
    def length(self) -> float:
        """The road's length in metres."""
        return sum(step.length for step in self.steps)

    @cached_property
    def headings(self) -> tuple[complex, complex]:
        """The road's directions at its start and at its end, as complex numbers x + iy."""
        reach = min(HEADING_M, self.length)
        at = np.array([0, reach, self.length - reach, self.length])
        spots = polyline.read_at(self.points[:, :2], False, at) @ np.array([1, 1j])
        return complex(spots[1] - spots[0]), complex(spots[3] - spots[2])

    @cached_property
    def reverse(self) -> "GraphRoad":
        """The same road in the opposite direction."""
        steps = [
            Step(length, {way: -sign for way, sign in ways.items()}) for length, ways in self.steps[::-1]
        ]
        return GraphRoad(self.end, self.start, self.points[::-1], steps, self.bit)


class _Joiner:
    """Joins map lines into a graph of points, bridges the gaps, and splits the graph into roads.

    Each line in `lines` has one row per point: x and y in metres, followed by any other values.
    """

    def __init__(self, lines: Sequence[Floats]) -> None:
        self._table, chains = numbered(lines, SAME_PLACE_M)
        self.rows: dict[int, list[float]] = {}
        """The row of each point of the graph, by its number."""
        self._next_number = len(self._table)
        self._runs: dict[tuple[int, int], Floats] = {}
        """The rows along each edge that stands for a run of points, including both of its ends."""
        self.links: dict[int, dict[int, dict[int, int]]] = defaultdict(dict)
        """The graph's edges: `links[a][b]` describes the segment from point `a` to its neighbour `b`.

        The value maps the index of each map line along the segment to 1 if it runs from `a` to `b`, or else
        -1.
        """
        for way, needed in enumerate(needed_points(self._table, chains, JOIN_M)):
            self._add_line(way, chains[way], np.flatnonzero(needed).tolist())

    def _add_line(self, way: int, chain: Ints, needed: list[int]) -> None:
        """Add the map line `way`, whose points have the numbers `chain`, by its points at `needed`."""
        points = chain[needed].tolist()
        self.rows.update(zip(points, self._table[points].tolist(), strict=True))
        for (start, stop), (first, second) in zip(pairwise(needed), pairwise(points), strict=True):
            self.link(first, second, {way: 1})
            if stop > start + 1:
                run = self._table[chain[start : stop + 1]]
                self._runs[first, second] = run
                self._runs[second, first] = run[::-1]

    def link(self, first: int, second: int, ways: dict[int, int]) -> None:
        if first != second:
            self.links[first].setdefault(second, {}).update(ways)
            self.links[second].setdefault(first, {}).update({way: -sign for way, sign in ways.items()})

    def distance(self, first: int, second: int) -> float:
        return dist(self.rows[first][:2], self.rows[second][:2])

    def _edge_length(self, first: int, second: int) -> float:
        run = self._runs.get((first, second))
        return self.distance(first, second) if run is None else polyline.length(run, False)

    def _rows_along(self, path: list[int]) -> Floats:
        rows = [self.rows[path[0]]]
        pieces = []
        for edge in pairwise(path):
            if edge in self._runs:
                pieces += [np.array(rows), self._runs[edge][1:-1]]
                rows = []
            rows.append(self.rows[edge[1]])
        return np.vstack([*pieces, rows])

    def _loose_ends(self) -> list[int]:
        return [point for point, others in self.links.items() if len(others) == 1]

    def _behind(self, end: int) -> set[int]:
        """Return the points that are already a short drive from `end`, an unconnected end of a map line.

        Linking `end` to one of them would not close a gap, so the caller skips them.
        """
        found = {end: 0.0}
        queue = [end]
        for point in queue:
            if found[point] >= 2 * JOIN_M:
                continue
            for other in self.links[point]:
                if other not in found:
                    found[other] = found[point] + self._edge_length(point, other)
                    queue.append(other)
        return {point for point, along in found.items() if along < 2 * JOIN_M}

    def close_gaps(self) -> None:
        """Link each unconnected end of a map line to the nearest road within `JOIN_M`.

        If another unconnected end lies ahead of it within that distance, it is linked to that end.
        """
        ends = self._loose_ends()
        if not ends:
            return
        edges = ((one, other) for one in self.links for other in self.links[one] if one < other)
        pairs = np.array([edge for edge in edges if edge not in self._runs])
        rows = self._table
        places = rows[:, :2]
        tree = shapely.STRtree(np.asarray(shapely.linestrings(rows[pairs, :2])))
        is_end = np.isin(np.arange(len(rows)), ends)
        gaps = []
        splits = defaultdict(list)
        for end in ends:
            behind = self._behind(end)
            near = tree.query(shapely.Point(places[end]), "dwithin", JOIN_M)
            links = pairs[near][~np.isin(pairs[near], list(behind)).any(axis=1)]
            if not len(links):
                continue
            starts = places[links[:, 0]]
            spans = places[links[:, 1]] - starts
            shares = (((places[end] - starts) * spans).sum(axis=1) / (spans**2).sum(axis=1)).clip(0, 1)
            distances = np.hypot(*(starts + shares[:, None] * spans - places[end]).T)
            nearest = int(distances.argmin())
            (first, second) = links[nearest].tolist()
            share = float(shares[nearest])
            facing = links[is_end[links]].tolist() if distances[nearest] > TOUCHING_M else []
            ahead = []
            for point in facing:
                gap = self.distance(end, point)
                if gap <= JOIN_M and self._points_at(end, point):
                    ahead.append((gap, point))
            if ahead:
                gaps.append((end, min(ahead)[1]))
            if min(share, 1 - share) * self.distance(first, second) < TOUCHING_M:
                gaps.append((end, second if share > 0.5 else first))
            else:
                added = self._next_number
                self._next_number += 1
                gaps.append((end, added))
                splits[first, second].append((share, added))
                self.rows[added] = (rows[first] + share * (rows[second] - rows[first])).tolist()
        for (first, second), between in splits.items():
            ways = self.links[first].pop(second)
            del self.links[second][first]
            for one, other in pairwise([first, *(point for _, point in sorted(between)), second]):
                self.link(one, other, ways)
        for end, point in gaps:
            self.link(end, point, {})

    def close_wide_gaps(self) -> None:
        """Link unconnected ends of map lines that point at each other, the closest pairs first."""
        ends = self._loose_ends()
        spots = np.asarray(shapely.points(np.array([self.rows[end][:2] for end in ends]).reshape(-1, 2)))
        near = shapely.STRtree(spots).query(spots, "dwithin", FACING_M).T.tolist()
        pairs = [(ends[a], ends[b]) for a, b in near if a < b]
        for one, other in sorted(pairs, key=lambda pair: self.distance(*pair)):
            if self._points_at(one, other) and self._points_at(other, one):
                self.link(one, other, {})

    def _points_at(self, end: int, point: int) -> bool:
        """Return whether the map line that stops at `end` is still unconnected there, and aims at `point`."""
        previous = next(iter(self.links[end]))
        before, here, there = (complex(*self.rows[index][:2]) for index in (previous, end, point))
        return (
            len(self.links[end]) == 1
            and abs(phase((there - here) * (here - before).conjugate())) < MAX_AHEAD_ANGLE
        )

    def components(self) -> Iterator[list[int]]:
        """Yield the point indices of each connected component, in ascending order."""
        seen: set[int] = set()
        for first in sorted(self.links):
            if first in seen:
                continue
            seen.add(first)
            points = [first]
            for point in points:
                unseen = [other for other in self.links[point] if other not in seen]
                points.extend(unseen)
                seen.update(unseen)
            yield sorted(points)

    def roads(self, points: list[int]) -> list[GraphRoad]:
        """Split the points of one connected component into roads from junction to junction."""
        junctions = [point for point in points if len(self.links[point]) != 2] or points[:1]
        stops = set(junctions)
        walked = set()
        roads: list[GraphRoad] = []
        for junction in junctions:
            for neighbour in self.links[junction]:
                if (junction, neighbour) in walked:
                    continue
                path = [junction, neighbour]
                while path[-1] not in stops:
                    path.append(next(other for other in self.links[path[-1]] if other != path[-2]))
                walked.add((path[-1], path[-2]))
                steps = [Step(self._edge_length(a, b), self.links[a][b]) for a, b in pairwise(path)]
                roads.append(GraphRoad(path[0], path[-1], self._rows_along(path), steps, 1 << len(roads)))
        return roads


def road_networks(lines: Sequence[Floats]) -> list[list[GraphRoad]]:
    """Return the roads of each connected network. Lines that cross without sharing a point are not joined."""
    joiner = _Joiner(lines)
    joiner.close_gaps()
    joiner.close_wide_gaps()
    return [joiner.roads(points) for points in joiner.components()]

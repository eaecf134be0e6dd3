"""One circuit or stage through a network of map lines, and the measures by which two are compared."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from math import exp

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.importing.circuit_search import Drive, turn_angle, turn_cost
from racer.track.importing.road_graph import TOUCHING_M, GraphRoad
from racer.track.spline import Floats

GAP_COST_PER_M = 1 / 200
"""Penalty on a candidate circuit's score, per metre of gap between the map lines that it joins.

The score is the circuit's length times about exp(-penalties). The best score picks the main circuit.
"""
WRONG_WAY_COST = 0.4
"""Penalty on a candidate circuit that follows some one-way roads and goes against others.

The circuit's score, which is based on its length, is multiplied by exp(-penalty).
"""
ONE_NAME_BONUS = 0.2
"""Bonus on a candidate circuit's score if its roads have the same name all the way round.

The score, which is based on the circuit's length, is multiplied by exp(bonus). A name that covers part of the
circuit earns that fraction of the bonus.
"""
BESIDE_M = 60.0
"""Maximum distance between two roads that run side by side, as a pit lane and a track do, in metres."""
BESIDE_RATIO = 1.4
"""Maximum ratio between the lengths of two roads that run side by side."""
SMOOTHING_M = 5.0
"""Length of road over which a layout is smoothed before its turning is measured, in metres."""
U_TURN = 2.4
"""Angle beyond which a turn at a junction doubles back, in radians."""
MAX_WRONG_WAY_SHARE = 0.25
"""Maximum fraction of a circuit's one-way roads that it may go against, and be put down to wrong tags."""

RoadMetres = dict[str | int, float]
"""The metres of a road under each name, and with (key 1) or against (key -1) its one-way direction."""


class TrackLayout:
    """A circuit or a stage through a road network.

    Its direction is that of its one-way roads, or else the direction in which most of it was drawn.
    """

    def __init__(self, drive: Drive, closed: bool, metres_of: Callable[[GraphRoad], RoadMetres]) -> None:
        self._drive = drive
        self.closed = closed
        self._metres_of = metres_of
        self.roads = sum(road.bit for road in drive)
        """The set of roads in this layout, as a bit mask: the sum of each road's `GraphRoad.bit`."""
        self.length = sum(road.length for road in drive)
        self.name = ""
        self.doubt = ""
        """Why this layout may not be the track, or an empty string."""
        self.metres: Counter[str | int] = Counter()
        """The distance that this layout covers on the roads of each name, in metres, keyed by name.

        There are two extra keys: 1 for the distance along one-way roads in their direction, and -1 for the
        distance against it.
        """
        for road in drive:
            self.metres.update(metres_of(road))
        following = (*drive[1:], drive[0]) if closed else drive[1:]
        self._turns = list(zip(drive, following, strict=False))
        """The road before and the road after each junction."""
        cost = sum(turn_cost(*turn) + GAP_COST_PER_M * _gap_between(*turn) for turn in self._turns)
        if self.has_opposed_one_ways:
            cost += WRONG_WAY_COST
        self.names = [name for name, _ in self.metres.most_common() if isinstance(name, str)]
        named = self.metres[self.names[0]] / self.length if self.names else 0.0
        self.merit = self.length * exp(ONE_NAME_BONUS * named - cost)

    @property
    def has_opposed_one_ways(self) -> bool:
        """Whether this layout follows some one-way roads and goes against others."""
        return min(self.metres[1], self.metres[-1]) > 0

    @cached_property
    def ways(self) -> Counter[int]:
        """The distance that this layout covers on each way (map line), in metres, by the way's index.

        Driving opposite to the direction in which the way was drawn counts as negative.
        """
        along: dict[int, float] = {}
        for road in self._drive:
            for length, ways in road.steps:
                for way, sign in ways.items():
                    along[way] = along.get(way, 0.0) + sign * length
        return Counter({way: round(metres) for way, metres in along.items()})

    @property
    def gaps(self) -> list[float]:
        """The length of each gap that this layout bridges between map lines that do not meet, in metres."""
        steps = (step for road in self._drive for step in road.steps)
        return [step.length for step in steps if not step.ways and step.length > TOUCHING_M]

    @cached_property
    def points(self) -> Floats:
        """The points along this layout, one per row, in the direction of the race."""
        rows = np.vstack([self._drive[0].points[:1], *(road.points[1:] for road in self._drive)])
        forward = self.metres[1] - self.metres[-1]
        if forward == 0:
            forward = sum(self.ways.values())
        if forward == 0:
            forward = self.ways[min(self.ways)]
        if forward < 0:
            rows = rows[::-1]
        return rows[:-1] if self.closed else rows

    @property
    def doubles_back(self) -> bool:
        """Whether this circuit goes up one road and back down another, as round a pit lane and a straight."""
        with_and_against = (self.metres[1], self.metres[-1])
        is_wrong_way = min(with_and_against) > MAX_WRONG_WAY_SHARE * sum(with_and_against)
        u_turns = [turn for turn in self._turns if turn_angle(*turn) > U_TURN]
        return is_wrong_way or len(u_turns) == len(self._turns) > 1

    @cached_property
    def turning(self) -> float:
        """The total angle through which this circuit turns, to the left and to the right, in radians."""
        even = polyline.evened(self.points[:, :2], True)
        smooth = polyline.smooth_columns(even, SMOOTHING_M, True)
        return float(np.abs(polyline.turns(smooth, True)).sum())

    @property
    def junction_turning(self) -> float:
        """The total angle through which this layout turns at junctions, in radians."""
        return sum(turn_angle(*turn) for turn in self._turns)

    def keeps_to(self, name: str) -> bool:
        """Return whether this layout is on roads called `name` all the way, apart from gaps in the map."""
        return self.metres[name] > 0.99 * (self.length - sum(self.gaps))

    def names_per_metre(self, roads: list[GraphRoad]) -> float:
        """Return the mean number of names that `roads` have along their length, counting relations' names."""
        metres = (self._metres_of(road) for road in roads)
        named_m = sum(length for each in metres for key, length in each.items() if isinstance(key, str))
        return named_m / sum(road.length for road in roads)

    def apart_from(self, other: "TrackLayout") -> list[GraphRoad]:
        """Return the roads of this layout that `other` does not use."""
        return [road for road in self._drive if not road.bit & other.roads]

    def runs_beside(self, other: "TrackLayout") -> bool:
        """Return whether this layout and `other` differ only by roads that run side by side."""
        own = self.apart_from(other)
        others = other.apart_from(self)
        short, long = sorted(sum(road.length for road in roads) for roads in (own, others))
        if not short or long > BESIDE_RATIO * short + BESIDE_M / 2:
            return False
        one, two = (
            shapely.MultiLineString([road.points[:, :2] for road in roads]) for roads in (own, others)
        )
        return bool(shapely.hausdorff_distance(one, two) < BESIDE_M)


def _gap_between(before: GraphRoad, after: GraphRoad) -> float:
    return sum(step.length for step in (before.steps[-1], after.steps[0]) if not step.ways)

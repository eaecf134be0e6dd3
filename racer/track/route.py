"""A level's route from start to finish: a main road and its branches."""

from copy import copy
from dataclasses import dataclass

import numpy as np

from racer.files.toml_document import TomlDocument
from racer.track.level_schema import RouteTable
from racer.track.road import Road, rough_length
from racer.track.surfaces import surfaces

MAX_BRANCHES_M = 50_000.0
STAGE_OVERRUN_M = 90.0
"""Length of straight road that is added at each end of a point-to-point stage, in metres.

It holds the starting grid at one end, and gives room to stop at the other.
"""


@dataclass(frozen=True)
class Branch:
    """An alternative road that leaves the main road `leaves_m` metres along it, and rejoins it later."""

    name: str
    road: Road
    leaves_m: float
    replaces_m: float
    """Length of main road that the branch bypasses, in metres."""
    compulsory: bool
    """Whether the branch is a joker, which each car must take once in a race."""
    parts_m: float
    """Distance along the branch at which its centre line leaves the main road's surface, in metres."""
    meets_m: float
    """Distance along the branch at which its centre line returns to the main road's surface, in metres."""
    side: int
    """1 if the branch forks to the left, -1 if to the right, or 0 if it never leaves the main road."""

    def main_s(self, s: float) -> float:
        """Convert the distance `s` along this branch to the equivalent distance along the main road."""
        return self.leaves_m + s / self.road.length * self.replaces_m

    def share(self, main: Road, main_s: float) -> float:
        """Return what fraction of the main road that this branch bypasses lies before `main_s`.

        `main_s` is a distance along `main`, in metres. The result is 0 at the fork, and 1 where the branch
        rejoins.
        """
        return 0.5 + main.gap(self.leaves_m + self.replaces_m / 2, main_s) / self.replaces_m


class Route:
    """The main road and the branches of a circuit or a point-to-point stage."""

    def __init__(self, table: RouteTable, document: TomlDocument) -> None:
        with document.at("route", "points"):
            self.road = Road(table.points, table.closed, table.surface, table.width_m, STAGE_OVERRUN_M)
        if sum(rough_length(branch.points, False) for branch in table.branches.values()) > MAX_BRANCHES_M:
            problem = f"the branches' total length is over the limit of {MAX_BRANCHES_M / 1000:g} km"
            raise document.error(("route", "branches"), problem)
        self.closed = table.closed
        self.length = self.road.length
        self.branches = [self._read_branch(name, table, document) for name in table.branches]
        self.roads = [self.road, *(branch.road for branch in self.branches)]
        self.main_surface = list(surfaces())[int(np.bincount(self.road.surface).argmax())]

    def reversed(self) -> "Route":
        """Return a copy of this route that runs the other way. A circuit keeps its start line."""
        route = copy(self)
        route.road = self.road.reversed()
        route.branches = []
        for old in self.branches:
            leaves_m = self.length - old.leaves_m - old.replaces_m
            if self.closed:
                leaves_m %= self.length
            route.branches.append(
                _make_branch(
                    route.road, old.name, old.road.reversed(), leaves_m, old.replaces_m, old.compulsory
                )
            )
        route.roads = [route.road, *(branch.road for branch in route.branches)]
        return route

    def branch_named(self, name: str | None) -> Branch | None:
        """Return the branch called `name`, or None if there is none."""
        return next((branch for branch in self.branches if branch.name == name), None)

    def _read_branch(self, name: str, route: RouteTable, document: TomlDocument) -> Branch:
        table = route.branches[name]
        main = self.road
        key = ("route", "branches", name, "points")
        points = list(table.points)
        joins = []
        for end in (0, len(points) - 1):
            point = points[end]
            index, s, offset = main.locate(point.x, point.y, main.nearest(point.x, point.y))
            away = main.outside(index, offset)
            if away > 0:
                problem = f"a branch must start and end on the route, and this point is {away:.1f} m off it"
                raise document.error((*key, end), problem)
            joins.append(s)
            if point.height_m is None:
                points[end] = point.model_copy(update={"height_m": float(main.height[index])})
        replaces = joins[1] - joins[0]
        if main.closed:
            replaces %= main.length
        if replaces <= 0 or (main.closed and replaces > main.length / 2):
            problem = "list a branch's points in the direction of the race; it may replace up to half a lap"
            raise document.error(key, problem)
        with document.at(*key):
            road = Road(points, False, table.surface or route.surface, table.width_m or route.width_m)
        branch = _make_branch(main, name, road, joins[0], replaces, table.compulsory)
        if table.compulsory and not branch.side:
            raise document.error(key, "a compulsory branch must leave the main road")
        return branch


def _make_branch(
    main: Road, name: str, road: Road, leaves_m: float, replaces_m: float, compulsory: bool
) -> Branch:
    """Create a `Branch` for `road`, working out where and on which side it separates from `main`."""
    off_main: list[float] = []
    side = 0
    for s, x, y in zip(road.s.tolist(), road.x.tolist(), road.y.tolist(), strict=True):
        index, _, offset = main.locate(x, y, main.index_at(leaves_m + s / road.length * replaces_m))
        if main.outside(index, offset) > 0:
            off_main.append(s)
            if side == 0:
                side = 1 if offset > 0 else -1
    if off_main:
        parts_m = off_main[0]
        meets_m = off_main[-1]
    else:
        parts_m = road.length / 2
        meets_m = parts_m
    return Branch(name, road, leaves_m, replaces_m, compulsory, parts_m, meets_m, side)

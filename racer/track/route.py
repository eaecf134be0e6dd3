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
"""Road added before a stage for the grid, and after it for stopping."""


@dataclass(frozen=True)
class Branch:
    """A road that leaves the main one at `leaves_m` and saves or adds distance before it rejoins."""

    name: str
    road: Road
    leaves_m: float
    replaces_m: float
    """The length of main road that it stands for."""
    compulsory: bool
    """It is a joker: each car must take it once in a race."""
    parts_m: float
    meets_m: float
    """Between these distances along it, its middle is off the main road."""
    side: int
    """1 if it forks to the left, and -1 to the right."""

    def main_s(self, s: float) -> float:
        """The distance along the main road that `s` along the branch counts as."""
        return self.leaves_m + s / self.road.length * self.replaces_m

    def share(self, main: Road, main_s: float) -> float:
        """How far `main_s` is through the stretch that it replaces: 0 at the mouth, 1 at the exit."""
        return 0.5 + main.gap(self.leaves_m + self.replaces_m / 2, main_s) / self.replaces_m


class Route:
    """A circuit or a stage."""

    def __init__(self, table: RouteTable, document: TomlDocument) -> None:
        with document.at("route", "points"):
            self.road = Road(table.points, table.closed, table.surface, table.width_m, STAGE_OVERRUN_M)
        if sum(rough_length(branch.points, False) for branch in table.branches.values()) > MAX_BRANCHES_M:
            raise document.error(
                ("route", "branches"), f"together over the limit of {MAX_BRANCHES_M / 1000:g} km"
            )
        self.closed = table.closed
        self.length = self.road.length
        self.branches = [self._branch(name, table, document) for name in table.branches]
        self.roads = [self.road, *(branch.road for branch in self.branches)]
        self.main_surface = list(surfaces())[int(np.bincount(self.road.surface).argmax())]

    def reversed(self) -> "Route":
        """The same roads, raced the other way. A circuit keeps its start line."""
        route = copy(self)
        route.road, route.branches = self.road.reversed(), []
        for old in self.branches:
            leaves_m = self.length - old.leaves_m - old.replaces_m
            leaves_m = leaves_m % self.length if self.closed else leaves_m
            route.branches.append(
                _fork(route.road, old.name, old.road.reversed(), leaves_m, old.replaces_m, old.compulsory)
            )
        route.roads = [route.road, *(branch.road for branch in route.branches)]
        return route

    def branch_named(self, name: str | None) -> Branch | None:
        """The branch with this name, if there is one."""
        return next((branch for branch in self.branches if branch.name == name), None)

    def _branch(self, name: str, route: RouteTable, document: TomlDocument) -> Branch:
        table, main = route.branches[name], self.road
        key = ("route", "branches", name, "points")
        points, joins = list(table.points), []
        for end in (0, len(points) - 1):
            point = points[end]
            index, s, offset = main.locate(point.x, point.y, main.nearest(point.x, point.y))
            if (away := main.outside(index, offset)) > 0:
                problem = f"a branch must start and end on the route, and this point is {away:.1f} m off it"
                raise document.error((*key, end), problem)
            joins.append(s)
            if point.height_m is None:
                points[end] = point.model_copy(update={"height_m": float(main.height[index])})
        replaces = (joins[1] - joins[0]) % main.length if main.closed else joins[1] - joins[0]
        if replaces <= 0 or (main.closed and replaces > main.length / 2):
            problem = "list a branch's points in the direction of the race; it may replace up to half a lap"
            raise document.error(key, problem)
        with document.at(*key):
            road = Road(points, False, table.surface or route.surface, table.width_m or route.width_m)
        branch = _fork(main, name, road, joins[0], replaces, table.compulsory)
        if table.compulsory and not branch.side:
            raise document.error(key, "a compulsory branch must leave the main road")
        return branch


def _fork(main: Road, name: str, road: Road, leaves_m: float, replaces_m: float, compulsory: bool) -> Branch:
    """A branch, with where and to which side its road parts from the main one."""
    apart: list[float] = []
    side = 0
    for s, x, y in zip(road.s.tolist(), road.x.tolist(), road.y.tolist(), strict=True):
        index, _, offset = main.locate(x, y, main.index_at(leaves_m + s / road.length * replaces_m))
        if main.outside(index, offset) > 0:
            apart.append(s)
            side = side or (1 if offset > 0 else -1)
    parts, meets = (apart[0], apart[-1]) if apart else (road.length / 2,) * 2
    return Branch(name, road, leaves_m, replaces_m, compulsory, parts, meets, side)

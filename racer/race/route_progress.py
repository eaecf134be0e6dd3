"""A car's distance along the route, with short cuts left out.

A car on the road earns all the route that it passes. Off the road it earns route only while it drives about
as far as the route goes, so running wide costs nothing and a short cut gains nothing.
"""

from math import hypot
from typing import Final

from racer.track.route import Branch, Route
from racer.vehicle.state_saving import Stateful

ROADSIDE_M: Final = 2.5
"""This near the edge counts as on the road."""
FREE_CUT_M: Final = 14.0
CUT_ALLOWANCE: Final = 1.15
"""Off the road, a car may earn this many metres for each that it drives, and `FREE_CUT_M` more."""
LOST_M: Final = 45.0
"""This far from the edge of its own stretch of road, a car has left the route."""
BRANCH_SHARE: Final = 0.8
"""A branch is taken by driving this much of its own part, which forgives a ragged way in or out."""


class RouteProgress(Stateful):
    """One car's position along the route. `distance` counts from the start line, through every lap."""

    STATE = (
        "distance", "cut", "index", "s", "offset", "outside", "checkpoint", "branches_taken",
        "_branch_names", "_branch_m", "_reached", "_driven_off_road", "_slack", "_x", "_y",
    )  # fmt: skip

    def __init__(self, route: Route, distance: float, x: float, y: float) -> None:
        self.route = route
        self.branches_taken: list[str] = []
        self._last_branch: Branch | None = None
        self._branch_m = 0.0
        """How much of the last branch it has driven, on this visit."""
        self.restart(distance, x, y)

    def restart(self, distance: float, x: float, y: float, branch: Branch | None = None) -> None:
        """The car has been set down on the main road, or on `branch`."""
        main, s = self.route.road, distance
        if branch is not None:
            s = branch.share(main, distance) * branch.road.length
            lost = (self._reached - distance) * branch.road.length / branch.replaces_m
            self._branch_m = max(0.0, self._branch_m - (0.0 if self.cut else lost))
        else:
            self._branch_m = 0.0
        self.distance = distance
        self.cut: bool = False
        """It has missed part of the route, and earns nothing until it returns or is rescued."""
        self.branch = self._checkpoint_branch = branch
        self.road = branch.road if branch else main
        self.index, self.s, self.offset = self.road.locate(x, y, self.road.index_at(s))
        self.outside = 0.0
        """How far it is beyond the edge of `road`."""
        self._reached: float = distance
        self.checkpoint = distance
        """The checkpoint is the distance at which it was last on the road."""
        self._driven_off_road = self._slack = 0.0
        self._x, self._y = x, y

    def update(self, x: float, y: float) -> None:
        """Take the car's new place."""
        moved = hypot(x - self._x, y - self._y)
        self._x, self._y, before = x, y, self.s
        self.index, self.s, self.offset = self.road.locate(x, y, self.index)
        self.outside = self.road.outside(self.index, self.offset)
        if self.route.branches:
            self._choose_road(x, y, self.s - before, moved)
        main_s = self.branch.main_s(self.s) if self.branch else self.s
        self._reached += self.route.road.gap(self._reached, main_s)

        gained = self._reached - self.checkpoint
        on_road = self.outside < ROADSIDE_M
        if self.cut:
            if not (on_road and gained < FREE_CUT_M):
                return
            self.cut = False
        self._driven_off_road += moved
        allowed = FREE_CUT_M + self._slack + CUT_ALLOWANCE * self._driven_off_road
        if gained > allowed or self.outside > LOST_M:
            self.cut, self.distance = True, min(self.distance, self.checkpoint)
            return
        self.distance = self._reached
        if on_road:
            self.checkpoint, self._checkpoint_branch = self._reached, self.branch
            self._driven_off_road = self._slack = 0.0

    def _choose_road(self, x: float, y: float, advance: float, moved: float) -> None:
        """Change to another road once the car is on it, and off its own."""
        main, branch = self.route.road, self.branch
        if branch is not None:
            index, s, offset = main.locate(x, y, main.index_at(branch.main_s(self.s)))
            outside, own = main.outside(index, offset), _beyond(branch, self.s, self.outside)
            if branch.parts_m < self.s < branch.meets_m + advance or advance < 0:
                # Ground counts only where the car is nearer the branch, and off it only as far as it drove.
                honest = advance if own < ROADSIDE_M else min(advance, moved)
                earned = honest if own < max(outside, 0.0) and not self.cut else 0.0
                self._branch_m = max(0.0, self._branch_m + min(advance, earned))
            if outside < ROADSIDE_M and own > max(outside, 0.0):
                if self._branch_m >= BRANCH_SHARE * (branch.meets_m - branch.parts_m):
                    self.branches_taken.append(branch.name)
                    self._branch_m = 0.0
                self._switch(None, index, s, offset, outside)
        elif self._last_branch and not 0 < self._last_branch.share(main, self.s) < 1:
            self._last_branch, self._branch_m = None, 0.0
        elif self.outside > 0:
            for branch in self.route.branches:
                if 0 < (share := branch.share(main, self.s)) < 1:
                    road = branch.road
                    index, s, offset = road.locate(x, y, road.index_at(share * road.length))
                    outside = road.outside(index, offset)
                    if _beyond(branch, s, outside) < min(ROADSIDE_M, self.outside):
                        if branch is not self._last_branch:
                            self._last_branch, self._branch_m = branch, 0.0
                        self._switch(branch, index, s, offset, outside)
                        return

    def _switch(self, branch: Branch | None, index: int, s: float, offset: float, outside: float) -> None:
        self.branch, self.road = branch, branch.road if branch else self.route.road
        self.index, self.s, self.offset, self.outside = index, s, offset, outside
        # The two roads measure the same place a little differently, and that is no short cut.
        self._slack = LOST_M

    def place_behind(self, back: float) -> tuple[float, Branch | None, float]:
        """The distance, the branch if any, and `s` on that road, `back` metres behind what it has earned."""
        main, branch = self.route.road, self._checkpoint_branch if self.cut else self.branch
        if branch is not None:
            share = branch.share(main, self.distance)
            s = min(share, 1.0) * branch.road.length - back
            if s > 0:
                return self.distance + main.gap(self.distance, branch.main_s(s)), branch, s
            back = share * branch.replaces_m - s
        distance = self.distance - back
        if not main.closed:
            distance = max(main.first_s, min(distance, main.length))
        return distance, None, distance

    @property
    def _branch_names(self) -> list[str | None]:
        branches = self.branch, self._last_branch, self._checkpoint_branch
        return [branch.name if branch else None for branch in branches]

    @_branch_names.setter
    def _branch_names(self, names: list[str | None]) -> None:
        self.branch, self._last_branch, self._checkpoint_branch = map(self.route.branch_named, names)
        self.road = self.branch.road if self.branch else self.route.road


def _beyond(branch: Branch, s: float, outside: float) -> float:
    """How far a place is from a branch, beside it or past an end."""
    past = max(-s, s - branch.road.length)
    return max(outside, past) if past > 0 else outside

"""Tracks a car's distance along the route, giving no credit for short cuts.

On the road, all of the car's progress counts. Off the road, progress counts only while the car drives about
as far as the route distance that it gains. Running wide therefore costs nothing, and a short cut gains
nothing.
"""

from math import hypot
from typing import Final

from racer.track.route import Branch, Route
from racer.vehicle.state_saving import Stateful

ROADSIDE_M: Final = 2.5
"""A car within this distance beyond the road's edge still counts as on the road, in metres."""
FREE_CUT_M: Final = 14.0
"""Length of short cut that is tolerated, in metres.

While off the road, a car may gain this much route distance beyond what its driving accounts for.
"""
CUT_ALLOWANCE: Final = 1.15
"""Metres of route distance that a car may gain for each metre that it drives off the road.

`FREE_CUT_M` is allowed on top of this. A car that gains more has taken a short cut.
"""
LOST_M: Final = 45.0
"""How far beyond the road's edge a car may stray before it has left the route, in metres.

It is measured from the stretch of road that the car was following.
"""
BRANCH_SHARE: Final = 0.8
"""The fraction of a branch, between its fork and its merge, that a car must drive for the branch to count as
taken. It is below 1 to forgive an untidy entry or exit."""


class RouteProgress(Stateful):
    """One car's position along the route. `distance` is in metres from the start line, over all laps."""

    STATE = (
        "distance", "cut", "index", "s", "offset", "outside", "checkpoint", "branches_taken",
        "_branch_names", "_branch_m", "_reached", "_driven_off_road", "_slack", "_x", "_y",
    )  # fmt: skip

    def __init__(self, route: Route, distance: float, x: float, y: float) -> None:
        self.route = route
        self.branches_taken: list[str] = []
        self._last_branch: Branch | None = None
        self._branch_m = 0.0
        """Distance that the car has driven along `_last_branch` on this visit, in metres."""
        self.restart(distance, x, y)

    def restart(self, distance: float, x: float, y: float, branch: Branch | None = None) -> None:
        """Restart tracking for a car that has been placed at (x, y), `distance` metres into the race.

        The car is on `branch`, or on the main road if `branch` is None.
        """
        main = self.route.road
        s = distance
        if branch is not None:
            s = branch.share(main, distance) * branch.road.length
            lost = (self._reached - distance) * branch.road.length / branch.replaces_m
            self._branch_m = max(0.0, self._branch_m - (0.0 if self.cut else lost))
        else:
            self._branch_m = 0.0
        self.distance = distance
        self.cut: bool = False
        """Whether the car has skipped part of the route. If so, it gains no distance until it returns or is
        rescued."""
        self.branch = branch
        self._checkpoint_branch = branch
        self.road = branch.road if branch else main
        self.index, self.s, self.offset = self.road.locate(x, y, self.road.index_at(s))
        self.outside = 0.0
        """Distance by which the car is beyond the edge of `road`, in metres. It is negative on the road."""
        self._reached: float = distance
        self.checkpoint = distance
        """The value that `distance` had when the car was last on the road, in metres."""
        self._driven_off_road = 0.0
        self._slack = 0.0
        self._x, self._y = x, y

    def update(self, x: float, y: float) -> None:
        """Update the car's progress from its new world position."""
        moved = hypot(x - self._x, y - self._y)
        self._x, self._y = x, y
        before = self.s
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
            self.cut = True
            self.distance = min(self.distance, self.checkpoint)
            return
        self.distance = self._reached
        if on_road:
            self.checkpoint = self._reached
            self._checkpoint_branch = self.branch
            self._driven_off_road = 0.0
            self._slack = 0.0

    def _choose_road(self, x: float, y: float, advance: float, moved: float) -> None:
        """Decide whether the car is on the main road or on a branch, and switch to tracking that road.

        The switch happens once the car has left one road and is on the other. `advance` is the metres gained
        along the current road since the last update, and `moved` is the metres driven in that time.
        """
        main = self.route.road
        branch = self.branch
        if branch is not None:
            index, s, offset = main.locate(x, y, main.index_at(branch.main_s(self.s)))
            outside = main.outside(index, offset)
            off_branch = _distance_from_branch(branch, self.s, self.outside)
            if branch.parts_m < self.s < branch.meets_m + advance or advance < 0:
                # Progress counts only while the car is nearer the branch than the main road. Off the branch,
                # it counts only as far as the car really drove.
                driven = advance if off_branch < ROADSIDE_M else min(advance, moved)
                earned = driven if off_branch < max(outside, 0.0) and not self.cut else 0.0
                self._branch_m = max(0.0, self._branch_m + min(advance, earned))
            if outside < ROADSIDE_M and off_branch > max(outside, 0.0):
                if self._branch_m >= BRANCH_SHARE * (branch.meets_m - branch.parts_m):
                    self.branches_taken.append(branch.name)
                    self._branch_m = 0.0
                self._switch(None, index, s, offset, outside)
        elif self._last_branch and not 0 < self._last_branch.share(main, self.s) < 1:
            self._last_branch = None
            self._branch_m = 0.0
        elif self.outside > 0:
            for branch in self.route.branches:
                share = branch.share(main, self.s)
                if 0 < share < 1:
                    road = branch.road
                    index, s, offset = road.locate(x, y, road.index_at(share * road.length))
                    outside = road.outside(index, offset)
                    if _distance_from_branch(branch, s, outside) < min(ROADSIDE_M, self.outside):
                        if branch is not self._last_branch:
                            self._last_branch = branch
                            self._branch_m = 0.0
                        self._switch(branch, index, s, offset, outside)
                        return

    def _switch(self, branch: Branch | None, index: int, s: float, offset: float, outside: float) -> None:
        self.branch = branch
        self.road = branch.road if branch else self.route.road
        self.index = index
        self.s = s
        self.offset = offset
        self.outside = outside
        # The two roads measure the same place a little differently, and that is no short cut.
        self._slack = LOST_M

    def place_behind(self, back: float) -> tuple[float, Branch | None, float]:
        """Return the place on the route that is `back` metres behind the car's counted `distance`.

        The result is (race distance, branch or None for the main road, distance along that road).
        """
        main = self.route.road
        branch = self._checkpoint_branch if self.cut else self.branch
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


def _distance_from_branch(branch: Branch, s: float, outside: float) -> float:
    """Return how far a point is off a branch road, in metres. It is negative on the branch.

    The point is `s` metres along the branch, and `outside` metres beyond its edge. For a point past either
    end of the branch, the distance past that end is used if it is greater.
    """
    past = max(-s, s - branch.road.length)
    return max(outside, past) if past > 0 else outside

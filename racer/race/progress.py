"""How far round the route a car has honestly come.

A car on the road earns all the route that it passes. Off the road it earns route only while it drives about
as far as the route goes, so running wide costs nothing and a short cut gains nothing.
"""

from math import hypot

from racer.track.route import Branch, Route

ROADSIDE_M = 2.5
"""This near the edge counts as on the road."""
FREE_CUT_M = 14.0
CUT_ALLOWANCE = 1.15
"""Off the road, a car may earn this many metres for each that it drives, and `FREE_CUT_M` more."""
LOST_M = 45.0
"""This far from the edge of its own stretch of road, a car has left the route."""


class Progress:
    """Follows one car. `distance` counts from the start line, through every lap."""

    def __init__(self, route: Route, distance: float, x: float, y: float) -> None:
        self.route = route
        self.branches_taken: list[str] = []
        self.restart(distance, x, y)

    def restart(self, distance: float, x: float, y: float) -> None:
        """The car has been set down on the main road."""
        self.distance = distance
        self.cut = False
        """It has missed part of the route, and earns nothing until it returns or is rescued."""
        self.branch: Branch | None = None
        self.road = self.route.road
        self.index, self.s, self.offset = self.road.locate(x, y, self.road.index_at(distance))
        self.outside = 0.0
        """How far it is beyond the edge of `road`."""
        self._reached = self.checkpoint = distance
        """The checkpoint is the distance at which it was last on the road."""
        self._driven_off_road = 0.0
        self._x, self._y = x, y

    def update(self, x: float, y: float) -> None:
        """Take the car's new place."""
        moved = hypot(x - self._x, y - self._y)
        self._x, self._y = x, y
        self.index, self.s, self.offset = self.road.locate(x, y, self.index)
        self.outside = self.road.outside(self.index, self.offset)
        if self.route.branches:
            self._choose_road(x, y)
        branch = self.branch
        main_s = branch.leaves_m + self.s / branch.road.length * branch.replaces_m if branch else self.s
        self._reached += self.route.road.gap(self._reached, main_s)

        gained = self._reached - self.checkpoint
        on_road = self.outside < ROADSIDE_M
        if self.cut:
            if not (on_road and gained < FREE_CUT_M):
                return
            self.cut = False
        self._driven_off_road += moved
        if gained > FREE_CUT_M + CUT_ALLOWANCE * self._driven_off_road or self.outside > LOST_M:
            self.cut, self.distance = True, min(self.distance, self.checkpoint)
            return
        self.distance = self._reached
        if on_road:
            self.checkpoint, self._driven_off_road = self._reached, 0.0

    def _choose_road(self, x: float, y: float) -> None:
        """Change between the main road and a branch, near where they meet."""
        main, branch = self.route.road, self.branch
        if branch is not None:
            rejoins = self.s > branch.road.length / 2
            index, s, offset = main.locate(x, y, main.index_at(branch.leaves_m + rejoins * branch.replaces_m))
            outside = main.outside(index, offset)
            if outside < 0 and (self.outside > 0 or not 0 < self.s < branch.road.length):
                if rejoins:
                    self.branches_taken.append(branch.name)
                self._switch(None, index, s, offset, outside)
        elif self.outside > 0:
            for branch in self.route.branches:
                if -FREE_CUT_M < main.gap(branch.leaves_m, self.s) < branch.replaces_m / 2:
                    index, s, offset = branch.road.locate(x, y, 0)
                    outside = branch.road.outside(index, offset)
                    if outside < 0 < s < branch.road.length / 2:
                        self._switch(branch, index, s, offset, outside)
                        return

    def _switch(self, branch: Branch | None, index: int, s: float, offset: float, outside: float) -> None:
        self.branch, self.road = branch, branch.road if branch else self.route.road
        self.index, self.s, self.offset, self.outside = index, s, offset, outside
        # The two roads measure the same place a little differently, and that is no short cut.
        self._driven_off_road += LOST_M

    def rescue_distance(self) -> float:
        """Where on the main road it may be set down without gaining anything."""
        return self.distance - (self.s / self.road.length * self.branch.replaces_m if self.branch else 0.0)

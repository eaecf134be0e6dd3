"""An AI driver's choice between the main road and its branches, and its position on that road.

This includes the lap on which it takes a joker, a branch that each car must take once in a race.
"""

from math import floor
from random import Random
from typing import Final

from racer.race.ai.road_model import LEAD_M, way_through
from racer.race.ai.speed_profile import plan_lanes
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.route_progress import RouteProgress
from racer.track.route import Branch
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.state_saving import Stateful

DECIDE_M: Final = 110.0
"""Distance before a joker branch at which the driver decides whether to take it, in metres."""
MISSED_M: Final = 25.0
"""Distance past a joker's fork at which a driver still on the main road gives up on it, in metres.

A joker is a branch that each car must take once. The driver does not give up within this same distance of the
place where the branch rejoins.
"""
REJOINED_M: Final = 40.0
"""Distance past the end of a branch at which the driver returns to the main road's plan, in metres."""
HELD_UP_S: Final = 3.0
"""A driver that has been stuck behind a car for this many seconds takes its joker branch early.

It does so to find clear road.
"""


class Navigator(Stateful):
    """Chooses between the main road and its branches for one AI driver, and locates the car.

    `road` is the chosen road, and `lanes` is its speed plan. The car is at sample `index`, `s` metres along
    that road and `offset` metres left of its centre line.
    """

    STATE = ("_branch_name", "_mouth", "_judged")

    def __init__(self, seed: int | str, max_slide: float) -> None:
        self._seed = seed
        self._max_slide = max_slide
        self._branch_name: str | None = None
        self._mouth = 0.0
        """The race distance at which the chosen branch leaves the main road, in metres."""
        self._judged: dict[str, int] = {}
        self._planned_for: CarSpec | None = None
        self.index = 0
        self.s = 0.0
        self.offset = 0.0

    def plan(self, competitor: Competitor, progress: RouteProgress, race: Race) -> None:
        """Plan the speeds for every road that the car may take.

        The plans are reused until the car's spec changes.
        """
        vehicle = competitor.vehicle
        main = progress.route.road
        if vehicle.spec is not self._planned_for:
            self._competitor = competitor
            self._progress = progress
            self._main = main
            roads = [main, *(way_through(main, branch) for branch in progress.route.branches)]
            self._plans = {road: plan_lanes(race.level, road, vehicle, self._max_slide) for road in roads}
            self._planned_for = vehicle.spec
            self.mean_speed = self._plans[main].mean_speed
        name = self._branch_name
        self._set_branch(None if name is None else progress.route.branch_named(name))

    def _set_branch(self, branch: Branch | None) -> None:
        self.branch = branch
        """The branch that the driver is approaching, is on or has just left, or None for the main road."""
        self._branch_name = branch.name if branch else None
        self.road = way_through(self._main, branch) if branch else self._main
        self.lanes = self._plans[self.road]

    def update(self, race: Race, held_up_s: float) -> None:
        """Choose the road to follow, and locate the car on it. Call `plan` first.

        `held_up_s` is the time for which the driver has been following another car.
        """
        vehicle = self._competitor.vehicle
        progress = self._progress
        if progress.route.branches:
            self._choose(race, held_up_s)
        hint = self.road.index_at(self._expected_s())
        self.index, self.s, self.offset = self.road.locate(vehicle.x, vehicle.y, hint)

    @property
    def fork_side(self) -> int:
        """The side of the branch that the driver is about to take: 1 for left, -1 for right, or 0.

        It is 0 unless the driver is approaching a fork that it has chosen to take.
        """
        branch = self.branch
        return branch.side if branch and self.s < LEAD_M + branch.parts_m else 0

    def _expected_s(self) -> float:
        """Estimate the car's distance along `road` from its race distance, in metres."""
        distance = self._progress.distance
        branch = self.branch
        if branch is None:
            return distance
        past = distance - self._mouth
        inside = min(max(past, 0.0), branch.replaces_m)
        return LEAD_M + past + inside * (branch.road.length / branch.replaces_m - 1)

    def _choose(self, race: Race, held_up_s: float) -> None:
        progress = self._progress
        branch = self.branch
        if branch is not None:
            past = progress.distance - self._mouth
            if progress.branch is branch:
                return
            merge = branch.replaces_m - (branch.road.length - branch.meets_m)
            missed = branch.parts_m + MISSED_M < past < merge - MISSED_M
            if missed or not -LEAD_M < past < branch.replaces_m + REJOINED_M:
                self._commit_to(None)
            elif past < branch.replaces_m:
                return
        if progress.branch is not None:
            # The car has been pushed into a branch. Once past the fork, it can only continue.
            if progress.branch.parts_m < progress.s < progress.branch.meets_m:
                self._commit_to(progress.branch)
            return
        if self._competitor.finish_time is not None:
            return
        for due in race.referee.jokers_due(self._competitor):
            ahead = self._main.gap(progress.distance, due.leaves_m)
            if -due.parts_m < ahead < DECIDE_M and self._should_take(due, ahead, race, held_up_s):
                self._commit_to(due)
                return

    def _should_take(self, branch: Branch, ahead: float, race: Race, held_up_s: float) -> bool:
        """Return whether to take the joker `branch`, which is `ahead` metres away, on this lap."""
        length = self._main.length
        # Laps count from 0.
        lap = round((self._progress.distance + ahead - branch.leaves_m) / length)
        last = max(0, floor((race.rules.laps or 1) - (branch.leaves_m + branch.replaces_m) / length))
        if lap >= Random(f"{self._seed} {branch.name}").randint(0, last):
            return True
        first_look = self._judged.get(branch.name) != lap
        self._judged[branch.name] = lap
        return first_look and lap > 0 and held_up_s > HELD_UP_S

    def _commit_to(self, branch: Branch | None) -> None:
        if branch is not None:
            distance = self._progress.distance
            self._mouth = distance - branch.share(self._main, distance) * branch.replaces_m
        self._set_branch(branch)

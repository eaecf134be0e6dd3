"""Which road an AI driver is following and where it is on it, and the lap on which it takes a joker."""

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
"""It makes up its mind this far before a joker."""
MISSED_M: Final = 25.0
"""It gives a joker up if it is on the main road, this far from both the fork and the merge."""
REJOINED_M: Final = 40.0
HELD_UP_S: Final = 3.0
"""After following another car for this long it takes its joker early, to find clear road."""


class Navigator(Stateful):
    """A driver's choice of road. It follows `road` and `lanes`, and is at `index`, `s` and `offset`."""

    STATE = ("_branch_name", "_mouth", "_judged")

    def __init__(self, seed: int | str, max_slide: float) -> None:
        self._seed, self._max_slide = seed, max_slide
        self._branch_name: str | None = None
        self._mouth = 0.0
        """The race distance at which the chosen branch leaves."""
        self._judged: dict[str, int] = {}
        self._planned_for: CarSpec | None = None
        self.index, self.s, self.offset = 0, 0.0, 0.0

    def plan(self, competitor: Competitor, progress: RouteProgress, race: Race) -> None:
        """Plan for every road that it may take, unless that has been done for this car as it is now."""
        vehicle, main = competitor.vehicle, progress.route.road
        if vehicle.spec is not self._planned_for:
            self._competitor, self._progress, self._main = competitor, progress, main
            roads = [main, *(way_through(main, branch) for branch in progress.route.branches)]
            self._plans = {road: plan_lanes(race.level, road, vehicle, self._max_slide) for road in roads}
            self._planned_for, self.mean_speed = vehicle.spec, self._plans[main].mean_speed
        self._take(progress.route.branch_named(self._branch_name) if self._branch_name is not None else None)

    def _take(self, branch: Branch | None) -> None:
        self.branch, self._branch_name = branch, branch.name if branch else None
        """The one that it is heading for, in, or just out of."""
        self.road = way_through(self._main, branch) if branch else self._main
        self.lanes = self._plans[self.road]

    def update(self, race: Race, held_up_s: float) -> None:
        """Choose the road, and find the car on it. Call `plan` first."""
        vehicle, progress = self._competitor.vehicle, self._progress
        if progress.route.branches:
            self._choose(race, held_up_s)
        hint = self.road.index_at(self._expected_s())
        self.index, self.s, self.offset = self.road.locate(vehicle.x, vehicle.y, hint)

    @property
    def fork_side(self) -> int:
        """1 or -1 while it is coming up to a branch that it will take on the left or the right, else 0."""
        branch = self.branch
        return branch.side if branch and self.s < LEAD_M + branch.parts_m else 0

    def _expected_s(self) -> float:
        distance, branch = self._progress.distance, self.branch
        if branch is None:
            return distance
        past = distance - self._mouth
        inside = min(max(past, 0.0), branch.replaces_m)
        return LEAD_M + past + inside * (branch.road.length / branch.replaces_m - 1)

    def _choose(self, race: Race, held_up_s: float) -> None:
        progress, branch = self._progress, self.branch
        if branch is not None:
            past = progress.distance - self._mouth
            if progress.branch is branch:
                return
            merge = branch.replaces_m - (branch.road.length - branch.meets_m)
            missed = branch.parts_m + MISSED_M < past < merge - MISSED_M
            if missed or not -LEAD_M < past < branch.replaces_m + REJOINED_M:
                self._follow(None)
            elif past < branch.replaces_m:
                return
        if progress.branch is not None:
            # It has been pushed in, and once past the fork the only way is on.
            if progress.branch.parts_m < progress.s < progress.branch.meets_m:
                self._follow(progress.branch)
            return
        for due in race.referee.jokers_due(self._competitor) if self._competitor.finish_time is None else ():
            ahead = self._main.gap(progress.distance, due.leaves_m)
            if -due.parts_m < ahead < DECIDE_M and self._is_time(due, ahead, race, held_up_s):
                self._follow(due)
                return

    def _is_time(self, branch: Branch, ahead: float, race: Race, held_up_s: float) -> bool:
        """Whether to take a joker that is `ahead`. Laps count from 0."""
        length = self._main.length
        lap = round((self._progress.distance + ahead - branch.leaves_m) / length)
        last = max(0, floor((race.rules.laps or 1) - (branch.leaves_m + branch.replaces_m) / length))
        if lap >= Random(f"{self._seed} {branch.name}").randint(0, last):
            return True
        first_look, self._judged[branch.name] = self._judged.get(branch.name) != lap, lap
        return first_look and lap > 0 and held_up_s > HELD_UP_S

    def _follow(self, branch: Branch | None) -> None:
        if branch is not None:
            distance = self._progress.distance
            self._mouth = distance - branch.share(self._main, distance) * branch.replaces_m
        self._take(branch)

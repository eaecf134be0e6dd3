"""Which road an AI driver is following and where it is on it, and the lap on which it takes a joker."""

from math import floor
from random import Random

from racer.race.ai.road_model import LEAD_M, way_through
from racer.race.ai.speed_profile import plan_lanes
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.race.route_progress import RouteProgress
from racer.track.road import Road
from racer.track.route import Branch

DECIDE_M = 110.0
"""It makes up its mind this far before a joker."""
MISSED_M = 25.0
"""It gives a joker up if it is on the main road, this far from both the fork and the merge."""
REJOINED_M = 40.0
HELD_UP_S = 3.0
"""After following another car for this long it takes its joker early, to find clear road."""


class Navigator:
    """After `update`, `road` and `lanes` are what to follow, and `index`, `s` and `offset` its place."""

    def __init__(self, competitor: Competitor, progress: RouteProgress, race: Race, random: Random) -> None:
        self.racer, self._progress, self._random = competitor, progress, random
        self._main = self.road = progress.route.road
        self.branch: Branch | None = None
        """The one that it is heading for, in, or just out of."""
        self._mouth = 0.0
        """The race distance at which that branch leaves."""
        self._chosen_lap: dict[str, int] = {}
        self._judged: dict[str, int] = {}
        self.index, self.s, self.offset = progress.index, progress.s, progress.offset
        self._plan(race)

    def _plan(self, race: Race) -> None:
        """Plan for every road that it may take, so that nothing is planned in mid race."""
        vehicle, main = self.racer.vehicle, self._main
        roads = [main, *(way_through(main, branch) for branch in self._progress.route.branches)]
        self._plans = {road: plan_lanes(race.level, road, vehicle) for road in roads}
        self._planned_for, self.lanes = vehicle.spec, self._plans[self.road]
        self.mean_speed = self._plans[main].mean_speed

    def update(self, race: Race, held_up_s: float) -> None:
        """Choose the road, and find the car on it."""
        vehicle, progress = self.racer.vehicle, self._progress
        if vehicle.spec is not self._planned_for:
            self._plan(race)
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
        for due in race.referee.jokers_due(self.racer) if self.racer.finish_time is None else ():
            ahead = self._main.gap(progress.distance, due.leaves_m)
            if -due.parts_m < ahead < DECIDE_M and self._is_time(due, ahead, race, held_up_s):
                self._follow(due)
                return

    def _is_time(self, branch: Branch, ahead: float, race: Race, held_up_s: float) -> bool:
        """Whether to take a joker that is `ahead`. Laps count from 0."""
        length = self._main.length
        lap = round((self._progress.distance + ahead - branch.leaves_m) / length)
        last = max(0, floor((race.rules.laps or 1) - (branch.leaves_m + branch.replaces_m) / length))
        if branch.name not in self._chosen_lap:
            self._chosen_lap[branch.name] = self._random.randint(0, last)
        if lap >= self._chosen_lap[branch.name]:
            return True
        first_look, self._judged[branch.name] = self._judged.get(branch.name) != lap, lap
        return first_look and lap > 0 and held_up_s > HELD_UP_S

    def _follow(self, branch: Branch | None) -> None:
        road: Road = self._main
        if branch is not None:
            distance, road = self._progress.distance, way_through(self._main, branch)
            self._mouth = distance - branch.share(self._main, distance) * branch.replaces_m
        self.branch, self.road, self.lanes = branch, road, self._plans[road]

"""Works out where a player's car must brake, from the AI's speed plan for that car."""

from enum import IntEnum
from math import atan2, ceil, hypot, sqrt
from typing import NamedTuple

import numpy as np

from racer.race.ai.road_model import LEAD_M, way_through
from racer.race.ai.speed_profile import plan_lanes
from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.replay.race_source import Pose
from racer.track.road import Road
from racer.track.route import Branch
from racer.track.spline import rate
from racer.vehicle.car_spec import CarSpec

GRIP_SHARE = 0.8
"""The fraction of the AI's grip that the line expects a person to use."""
REACTION_S = 0.45
"""Time allowed between reaching the first red mark and the brakes biting, in seconds."""
AMBER_SHARE = 0.9
"""A mark is amber when the car's speed is above this fraction of the safe speed there."""
GREEN_SHARE = 0.65
"""A mark is hidden when the car's speed is below this fraction of the safe speed there."""
SAMPLES_PER_MARK = 2
SHOWN_S = 3.0
"""Length of the line, in seconds of travel."""
EXIT_SHOWN_S = 0.8
"""Past a corner's slowest point, only marks this near to the car are shown, in seconds of travel."""
MIN_SPEED = 4.0
"""Speed along the road below which there is no line, in m/s."""
OFF_ROAD_M = 12.0
"""Distance beyond the road's edge at which a car loses its line, in metres."""
REJOINED_M = 20.0
"""Distance past the end of a branch at which the line returns to the main road's plan, in metres."""
REPLAN_AFTER_S = 0.3
"""Real time for which a changed car must stay the same before it is measured again, in seconds.

Measuring takes several frames, so it waits for the end of a drag on a garage slider.
"""


class Advice(IntEnum):
    """What a mark tells the driver, in order of urgency."""

    GO = 0
    LIFT = 1
    BRAKE = 2


class LineMark(NamedTuple):
    """One mark of the braking line. `ahead_m` is its distance along the road from the car."""

    x: float
    y: float
    heading: float
    ahead_m: float
    advice: Advice


class _Way:
    """The racing line of one road, with the safe speed in m/s at each of the road's samples."""

    def __init__(self, race: Race, player: Competitor, road: Road) -> None:
        plan = plan_lanes(race.level, road, player.vehicle).line
        offset = np.array(plan.offset)
        x, y = road.x - offset * road.tangent_y, road.y + offset * road.tangent_x
        self.road = road
        self.speeds = [sqrt(GRIP_SHARE) * speed for speed in plan.speed]
        self._places = np.column_stack([x, y, rate(x, road.closed), rate(y, road.closed)])

    def marks(self, s: float, speed: float, from_m: float = 0.0) -> list[LineMark]:
        """Return the marks for a car `s` metres along the road, starting `from_m` ahead of it."""
        road = self.road
        first = ceil((s + from_m - road.first_s) / road.step)
        last = ceil((s + SHOWN_S * speed - road.first_s) / road.step)
        reaction = max(1, round(REACTION_S * speed / road.step))
        if not road.closed:
            first = max(first, 0)
            last = min(last, road.index_at(road.length))
        speeds = [self.speeds[road.wrap(index)] for index in range(first, last + reaction)]
        marks = []
        for step, index in enumerate(range(first, last)):
            if road.wrap(index) % SAMPLES_PER_MARK:
                continue
            safe = min(speeds[step : step + reaction + 1])
            ahead_m = road.first_s + index * road.step - s
            is_slowing = safe < speeds[step]
            if not is_slowing and ahead_m > EXIT_SHOWN_S * speed:
                continue
            if speed > safe:
                advice = Advice.BRAKE
            elif speed > AMBER_SHARE * safe:
                advice = Advice.LIFT
            elif speed > GREEN_SHARE * safe and is_slowing:
                advice = Advice.GO
            else:
                continue
            x, y, east, north = self._places[road.wrap(index)].tolist()
            marks.append(LineMark(x, y, atan2(north, east), ahead_m, advice))
        return marks


class BrakingPlan:
    """Gives the marks of one player's braking line. It keeps no history, so a rewind needs nothing of it."""

    def __init__(self, race: Race, player: Competitor) -> None:
        self._race = race
        self._player = player
        self._ways: dict[str | None, _Way] = {}
        """The way through each branch by the branch's name, and the main road under None."""
        self._planned_for: CarSpec | None = None
        self._latest_spec = player.vehicle.spec
        self._changed_at_s = 0.0

    def marks(self, pose: Pose, clock_s: float) -> list[LineMark]:
        """Return the marks ahead of the player's car at `pose`. `clock_s` is the real time in seconds."""
        route = self._race.level.route
        if route is None or self._player.finish_time is not None:
            return []
        self._update_plan(route.road, route.branches, clock_s)
        main = self._ways[None]
        s, outside = _locate(main.road, pose, pose.distance)
        due = self._race.referee.jokers_due(self._player)
        for branch in route.branches:
            past = branch.share(main.road, pose.distance) * branch.replaces_m
            if not -LEAD_M < past < branch.replaces_m + REJOINED_M:
                continue
            way = self._ways[branch.name]
            longer = branch.road.length - branch.replaces_m
            guess = LEAD_M + past + longer * min(max(past / branch.replaces_m, 0.0), 1.0)
            way_s, way_outside = _locate(way.road, pose, guess)
            if past > 0 and outside > 0 and way_outside < outside:
                return _marks_on(way, pose, way_s, way_outside)
            if branch in due and past < branch.parts_m:
                # The player may take the joker or leave it for another lap, so the line forks.
                to_fork = max(0.0, -past)
                joker = _marks_on(way, pose, way_s, way_outside)
                return joker + _marks_on(main, pose, s, outside, to_fork)
        return _marks_on(main, pose, s, outside)

    def _update_plan(self, main: Road, branches: list[Branch], clock_s: float) -> None:
        spec = self._player.vehicle.spec
        if spec is not self._latest_spec:
            self._latest_spec = spec
            self._changed_at_s = clock_s
        if spec is self._planned_for or (self._ways and clock_s - self._changed_at_s < REPLAN_AFTER_S):
            return
        self._planned_for = spec
        main_way = _Way(self._race, self._player, main)
        self._ways = {None: main_way}
        for branch in branches:
            way = _Way(self._race, self._player, way_through(main, branch))
            # Up to the fork, the speed must suit both roads.
            for index in range(way.road.index_at(LEAD_M)):
                s = branch.leaves_m - LEAD_M + index * way.road.step
                way.speeds[index] = min(way.speeds[index], main.read(main_way.speeds, s))
            self._ways[branch.name] = way


def _locate(road: Road, pose: Pose, guess_m: float) -> tuple[float, float]:
    """Return how far a car is along `road`, and how far beyond its edge, in metres."""
    index, s, offset = road.locate(pose.x, pose.y, road.index_at(guess_m))
    return s, road.outside(index, offset)


def _marks_on(way: _Way, pose: Pose, s: float, outside: float, from_m: float = 0.0) -> list[LineMark]:
    along, _ = way.road.resolve(way.road.index_at(s), pose.vx, pose.vy)
    if along < MIN_SPEED or outside > OFF_ROAD_M:
        return []
    return way.marks(s, hypot(pose.vx, pose.vy), from_m)

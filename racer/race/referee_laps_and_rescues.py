"""The referee: laps, finishes, positions, penalties, hits, stuck cars and rescues."""

from collections.abc import Sequence
from math import cos, hypot, sin

from racer.api import RaceEvent
from racer.race.competitor import Competitor
from racer.race.physics_world import Hit, PhysicsWorld, distance_between
from racer.race.rescue_placement import set_down
from racer.race.route_progress_and_short_cuts import FREE_CUT_M, RouteProgress
from racer.race.rules import JOKER_PENALTY_S, REFEREE_TICKS, Rules
from racer.race.wrong_way import is_wrong_way
from racer.track.level import Level
from racer.track.route import Branch
from racer.vehicle.constants import DT
from racer.vehicle.state_saving import Stateful

HIT_SPEED = 1.5
"""m/s. A gentler touch is not a hit."""
HIT_PAUSE_S = 0.5
STALL_SPEED, STALL_RATE, MAX_STALL_S = 6.0, 0.14, 1.5
"""Closing on a wall faster than this many m/s cuts forward drive for this long for each m/s more, up to a
limit. Without it, a wall would be the best brake for a hairpin."""
CUT_RESCUE_S = 4.0
NO_COLLIDE_S = 2.0
NO_COLLIDE_CLEARANCE_M = 5.0
_PERIOD_S = REFEREE_TICKS * DT


class Referee(Stateful):
    """Applies the rules to the cars of one race, and queues an event for each thing that happens."""

    STATE = ("time", "updated_at", "over")

    def __init__(
        self, level: Level, rules: Rules, world: PhysicsWorld, competitors: Sequence[Competitor], time: float
    ) -> None:
        self._level, self._rules, self._world, self._competitors = level, rules, world, competitors
        self._time_limit = rules.time_limit(level.route.length) if level.route else None
        self.time = time
        """The race's clock. The race sets it after each tick."""
        self.updated_at = time
        """When progress and positions were last brought up to date."""
        self.over = False
        self._events: list[RaceEvent] = []

    @property
    def standings(self) -> list[Competitor]:
        """The cars, from the leader."""
        return sorted(self._competitors, key=lambda competitor: competitor.position)

    def emit(self, kind: str, competitor: Competitor | None = None, value: float = 0.0) -> None:
        """Queue an event."""
        car, player = (competitor.index, competitor.entry.player) if competitor else (None, False)
        self._events.append(RaceEvent(kind=kind, time=self.time, car=car, player=player, value=value))

    def take_events(self) -> list[RaceEvent]:
        """The queued events, which are then forgotten."""
        events, self._events = self._events, []
        return events

    def count_hit(self, hit: Hit) -> None:
        """Count a contact, unless it is gentle or follows closely on another with a wall."""
        competitor = self._competitors[hit.car]
        if hit.speed < HIT_SPEED:
            return
        if hit.wall and hit.speed > STALL_SPEED:
            stall_s = min(MAX_STALL_S, STALL_RATE * (hit.speed - STALL_SPEED))
            competitor.stalled_until = max(competitor.stalled_until, self.time + stall_s)
        if not hit.wall:
            self.emit("car_hit", competitor, hit.speed)
        elif self.time - competitor.last_wall_hit > HIT_PAUSE_S:
            competitor.last_wall_hit = self.time
            competitor.wall_hits += competitor.finish_time is None
            self.emit("wall_hit", competitor, hit.speed)

    def update(self) -> None:
        """Bring progress, laps and positions up to date. Call it every `REFEREE_TICKS`."""
        self.updated_at = self.time
        for competitor in self._competitors:
            if competitor.progress is not None:
                self._update_laps(competitor, competitor.progress)
            if self.time < 0 or self.over or competitor.finish_time is not None:
                competitor.stuck_detector.reset()
            else:
                competitor.stuck_detector.update(competitor.vehicle, _PERIOD_S)
            until = competitor.no_collide_until
            if until is not None and self.time > until and self._is_clear(competitor):
                competitor.no_collide_until = None
                self._world.set_no_collide(competitor.index, competitor.finish_time is not None)
        order = sorted(self._competitors, key=_rank)
        for position, competitor in enumerate(order, 1):
            competitor.position = position
        late = self._time_limit is not None and self.time > self._time_limit
        if not self.over and (late or order[-1].finish_time is not None):
            self.over = True
            self.emit("end")

    def _is_clear(self, competitor: Competitor) -> bool:
        others = (other.vehicle for other in self._competitors if other is not competitor)
        return all(distance_between(competitor.vehicle, other) > NO_COLLIDE_CLEARANCE_M for other in others)

    def _update_laps(self, competitor: Competitor, progress: RouteProgress) -> None:
        vehicle, before = competitor.vehicle, progress.distance
        progress.update(vehicle.x, vehicle.y)
        if competitor.finish_time is not None or self.over:
            return
        gained = progress.distance - before
        backwards = is_wrong_way(vehicle, gained, _PERIOD_S)
        competitor.wrong_way_s = competitor.wrong_way_s + _PERIOD_S if backwards else 0.0
        competitor.cut_s = competitor.cut_s + _PERIOD_S if progress.cut else 0.0
        if competitor.cut_s > CUT_RESCUE_S and self._rules.laps is not None:
            self.rescue(competitor)
        route = progress.route
        if self._rules.laps is None and route.closed:
            self._restart_lost_lap(competitor, progress, gained)
        line = (len(competitor.laps) + 1) * route.length
        if progress.distance >= line and gained > 0 and (route.closed or not competitor.laps):
            late_s = _PERIOD_S * min(1.0, (progress.distance - line) / gained)
            self._complete_lap(competitor, self.time - late_s)

    def _restart_lost_lap(self, competitor: Competitor, progress: RouteProgress, gained: float) -> None:
        """In free driving, a car that has wandered off is timed afresh when it next crosses the line."""
        vehicle, road = competitor.vehicle, progress.route.road
        line = len(competitor.laps) * progress.route.length
        if progress.cut or progress.distance < line - road.length / 2:
            x, y, heading = road.pose(0.0)
            along = (vehicle.x - x) * cos(heading) + (vehicle.y - y) * sin(heading)
            reach = max(road.lefts[0], road.rights[0]) + FREE_CUT_M / 2
            if along < 0 and hypot(vehicle.x - x, vehicle.y - y) < reach:
                progress.restart(line + along, vehicle.x, vehicle.y)
        elif progress.distance - gained < line <= progress.distance:
            competitor.lap_started = self.time - _PERIOD_S * (progress.distance - line) / gained

    def _complete_lap(self, competitor: Competitor, time: float) -> None:
        competitor.laps.append(time - competitor.lap_started)
        competitor.lap_started = time
        self.emit("lap", competitor, competitor.laps[-1])
        if len(competitor.laps) == self._rules.laps:
            competitor.finish_time = time
            # A joker may run across the finish line, and a car that finishes in it has not skipped it.
            inside = competitor.progress.branch if competitor.progress else None
            missed = sum(due is not inside for due in self.jokers_due(competitor))
            competitor.penalty_s = JOKER_PENALTY_S * missed
            competitor.wrong_way_s = competitor.cut_s = 0.0
            self._world.set_no_collide(competitor.index, True)
            self.emit("finish", competitor, time)

    def jokers_due(self, competitor: Competitor) -> list[Branch]:
        """The compulsory branches that a car has yet to take."""
        progress = competitor.progress
        if progress is None or not self._rules.jokers:
            return []
        return [b for b in progress.route.branches if b.compulsory and b.name not in progress.branches_taken]

    def rescue(self, competitor: Competitor) -> None:
        """Put a car on the road at rest, a little behind the last distance that it earned."""
        if self.time < 0:
            return
        progress, vehicle = competitor.progress, competitor.vehicle
        if progress is None:
            vehicle.place(*self._level.grid_pose(competitor.index, len(self._competitors)), rescue=True)
        else:
            set_down(vehicle, progress, self._world)
        competitor.rescues += competitor.finish_time is None
        competitor.wrong_way_s = competitor.cut_s = 0.0
        competitor.stuck_detector.reset()
        competitor.no_collide_until = self.time + NO_COLLIDE_S
        self._world.set_no_collide(competitor.index, True)
        self.emit("rescue", competitor)


def _rank(competitor: Competitor) -> tuple[int, float, int]:
    """Finishers by time, then the rest by distance. A tie keeps its order."""
    if competitor.race_time is None:
        return 1, -competitor.distance, competitor.position
    return 0, competitor.race_time, competitor.position

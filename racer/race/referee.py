"""The referee: laps, finishes, positions, penalties, hits, stuck cars and rescues."""

from math import cos, hypot, sin
from typing import Final

from racer.api import ModeRules, RaceEvent
from racer.race.competitor import Competitor
from racer.race.physics_world import Hit, PhysicsWorld, distance_between
from racer.race.rescue_placement import set_down
from racer.race.route_progress import FREE_CUT_M, RouteProgress
from racer.race.rules import JOKER_PENALTY_S, REFEREE_TICKS, Rules
from racer.race.wrong_way import is_wrong_way
from racer.track.level import Level
from racer.track.route import Branch
from racer.vehicle.constants import DT
from racer.vehicle.state_saving import Stateful

HIT_SPEED: Final = 1.5
"""m/s. A gentler touch is not a hit."""
HIT_PAUSE_S: Final = 0.5
STALL_SPEED: Final = 6.0
"""m/s. Closing on a wall any faster cuts forward drive, or a wall would be the best brake for a hairpin."""
STALL_RATE: Final = 0.14
"""s of that for each m/s more."""
MAX_STALL_S: Final = 1.5
CUT_RESCUE_S: Final = 4.0
NO_COLLIDE_S: Final = 2.0
NO_COLLIDE_CLEARANCE_M: Final = 5.0
_PERIOD_S: Final = REFEREE_TICKS * DT


class Referee(Stateful):
    """Applies the rules to the cars of one race, and queues an event for each thing that happens."""

    STATE = ("time", "updated_at", "over")

    def __init__(
        self,
        level: Level,
        rules: Rules,
        mode: ModeRules | None,
        world: PhysicsWorld,
        competitors: list[Competitor],
        grid_slots: list[tuple[int, int]],
        time: float,
    ) -> None:
        self._grid_slots = grid_slots
        self._level, self._world, self._competitors = level, world, competitors
        self.set_rules(rules, mode)
        self.time = time
        """The race's clock. The race sets it after each tick."""
        self.updated_at = time
        """When progress and positions were last brought up to date."""
        self.over = False
        self._events: list[RaceEvent] = []

    def set_rules(self, rules: Rules, mode: ModeRules | None) -> None:
        """Judge by these rules from now on."""
        self._rules, self._mode, route = rules, mode, self._level.route
        self._time_limit = (
            rules.time_limit(route.length) if route and not (mode and mode.time_limit_s) else None
        )
        for competitor in self._competitors:
            self._update_collisions(competitor)

    def passes_through(self, competitor: Competitor) -> bool:
        """Whether a car passes through the others."""
        is_out = competitor.finish_time is not None or competitor.no_collide_until is not None
        return is_out or not (self._mode is None or self._mode.collisions)

    def _update_collisions(self, competitor: Competitor) -> None:
        self._world.collisions.set_no_collide(competitor.index, self.passes_through(competitor))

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
        if hit.wall:
            competitor.last_wall_touch = self.time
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
            if self.time < competitor.start_time or self.over or competitor.finish_time is not None:
                competitor.stuck_detector.reset()
            else:
                competitor.stuck_detector.update(competitor.vehicle, _PERIOD_S)
            until = competitor.no_collide_until
            if until is not None and self.time > until and self._is_clear(competitor):
                competitor.no_collide_until = None
                self._update_collisions(competitor)
        if self._mode is None:
            self.classify()
        else:
            # The mode has its say before the race can end, and its runner then calls `classify`.
            self._apply_time_limit(self._mode)
            self._update_positions()

    def classify(self) -> None:
        """Put the cars in order, and end the race if none is left in it or time is up."""
        cars = self._competitors
        late = self._time_limit is not None and self.time > self._time_limit + cars[-1].start_time
        if not self.over and (late or all(car.finish_time is not None for car in cars)):
            self.over = True
            self.emit("end")
        self._update_positions()

    def _update_positions(self) -> None:
        if len(self._competitors) == 1:
            return
        for position, competitor in enumerate(sorted(self._competitors, key=self._rank), 1):
            competitor.position = position

    def _rank(self, competitor: Competitor) -> tuple[float, ...]:
        """By any score; then finishers by time, the rest by distance, and the retired by how long they ran.

        At the end, a car that has not finished is behind all that have. A tie keeps its order.
        """
        time, ranking = competitor.race_time, self._mode.ranking if self._mode else "time"
        if competitor.retired:
            return 2, competitor.start_time - (competitor.finish_time or 0.0), competitor.position
        score = 0.0 if ranking == "time" else -competitor.score if ranking == "high" else competitor.score
        if time is None:
            return self.over, score, 1, -competitor.distance, competitor.position
        return 0, score, 0, time, competitor.position

    def _apply_time_limit(self, mode: ModeRules) -> None:
        if mode.time_limit_s is None or self.over:
            return
        for competitor in self._competitors:
            deadline = competitor.start_time + mode.time_limit_s
            if competitor.finish_time is None and self.time > deadline - DT / 2:
                if mode.laps is None:
                    self.finish(competitor, deadline)
                else:
                    self.retire(competitor, "out of time")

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
        if self._rules.laps is not None and len(competitor.laps) >= self._rules.laps:
            # A joker may run across the finish line, and a car that finishes in it has not skipped it.
            inside = competitor.progress.branch if competitor.progress else None
            missed = len([due for due in self.jokers_due(competitor) if due is not inside])
            competitor.penalty_s += JOKER_PENALTY_S * missed
            if missed and competitor.penalty_reason:
                competitor.penalty_reason += ", no joker"
            self.finish(competitor, time)

    def _stop_racing(self, competitor: Competitor, time: float, reason: str) -> None:
        competitor.finish_time, competitor.reason = time, reason
        competitor.wrong_way_s = competitor.cut_s = 0.0
        self._update_collisions(competitor)

    def finish(self, competitor: Competitor, time: float, reason: str = "") -> None:
        """Classify a car as finished at `time` on the race's clock."""
        self._stop_racing(competitor, time, reason)
        self.emit("finish", competitor, time - competitor.start_time)

    def retire(self, competitor: Competitor, reason: str) -> None:
        """Take a car out of the race, unless it is out already."""
        if not competitor.retired:
            competitor.retired = True
            self._stop_racing(competitor, competitor.finish_time or self.time, reason)
            self.emit("retire", competitor)

    def add_penalty(self, competitor: Competitor, seconds: float, reason: str) -> None:
        """Add to a car's time."""
        if seconds:
            competitor.penalty_s, competitor.penalty_reason = competitor.penalty_s + seconds, reason
            self.emit("penalty", competitor, seconds)

    def jokers_due(self, competitor: Competitor) -> list[Branch]:
        """The compulsory branches that a car has yet to take."""
        progress = competitor.progress
        if progress is None or not self._rules.jokers:
            return []
        return [b for b in progress.route.branches if b.compulsory and b.name not in progress.branches_taken]

    def rescue(self, competitor: Competitor) -> None:
        """Put a car on the road at rest, a little behind the last distance that it earned."""
        if self.time < competitor.start_time:
            return
        progress, vehicle = competitor.progress, competitor.vehicle
        if progress is None:
            vehicle.place(*self._level.grid_pose(*self._grid_slots[competitor.index]), rescue=True)
        else:
            set_down(vehicle, progress, self._world.collisions)
        competitor.rescues += competitor.finish_time is None
        competitor.wrong_way_s = competitor.cut_s = 0.0
        competitor.stuck_detector.reset()
        competitor.no_collide_until = self.time + NO_COLLIDE_S
        self._update_collisions(competitor)
        self.emit("rescue", competitor)

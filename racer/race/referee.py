"""The referee: laps, finishes, positions, penalties, hits, stuck cars and rescues."""

from math import cos, hypot, sin
from typing import Final

from racer.api import ModeRules, RaceEvent
from racer.race.competitor import Competitor
from racer.race.physics_world import Hit, PhysicsWorld, distance_between
from racer.race.rescue_placement import place_rescued_car
from racer.race.route_progress import FREE_CUT_M, RouteProgress
from racer.race.rules import JOKER_PENALTY_S, REFEREE_TICKS, Rules
from racer.race.wrong_way import is_wrong_way
from racer.track.level import Level
from racer.track.route import Branch
from racer.vehicle.constants import DT
from racer.vehicle.state_saving import Stateful

HIT_SPEED: Final = 1.5
"""Minimum closing speed for a contact to count as a hit, in m/s."""
HIT_PAUSE_S: Final = 0.5
"""Minimum time between two wall hits that are counted separately, in seconds."""
STALL_SPEED: Final = 6.0
"""Hitting a wall faster than this, in m/s, briefly cuts a car's forward drive. Otherwise a wall would be the
best brake for a hairpin."""
STALL_RATE: Final = 0.14
"""How long a hard wall hit cuts a car's drive, in seconds per m/s of impact above `STALL_SPEED`."""
MAX_STALL_S: Final = 1.5
CUT_RESCUE_S: Final = 4.0
"""Seconds after which a car that has skipped part of the route is put back on the road automatically."""
NO_COLLIDE_S: Final = 2.0
NO_COLLIDE_CLEARANCE_M: Final = 5.0
_PERIOD_S: Final = REFEREE_TICKS * DT


class Referee(Stateful):
    """Applies the rules to the cars of one race, and queues an event for each lap, hit, finish and so on."""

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
        self._level = level
        self._world = world
        self._competitors = competitors
        self.set_rules(rules, mode)
        self.time = time
        """The race time in seconds. `Race` sets this after each tick."""
        self.updated_at = time
        """The race time at which progress and positions were last updated, in seconds."""
        self.over = False
        self._events: list[RaceEvent] = []

    def set_rules(self, rules: Rules, mode: ModeRules | None) -> None:
        """Set the rules to apply from now on. `mode` is the rules of a plugin's mode, or None."""
        self._rules = rules
        self._mode = mode
        route = self._level.route
        mode_has_time_limit = mode is not None and bool(mode.time_limit_s)
        self._time_limit = rules.time_limit(route.length) if route and not mode_has_time_limit else None
        for competitor in self._competitors:
            self._update_collisions(competitor)

    def passes_through(self, competitor: Competitor) -> bool:
        """Return whether `competitor` currently passes through other cars instead of colliding."""
        is_out = competitor.finish_time is not None or competitor.no_collide_until is not None
        return is_out or not (self._mode is None or self._mode.collisions)

    def _update_collisions(self, competitor: Competitor) -> None:
        self._world.collisions.set_no_collide(competitor.index, self.passes_through(competitor))

    @property
    def standings(self) -> list[Competitor]:
        """The cars in order of position, with the leader first."""
        return sorted(self._competitors, key=lambda competitor: competitor.position)

    def emit(self, kind: str, competitor: Competitor | None = None, value: float = 0.0) -> None:
        """Queue a race event of type `kind`, stamped with the current race time.

        The event is about `competitor`, or about the whole race if that is None. The meaning of `value`
        depends on `kind`: for example, it is the lap time of a "lap" event.
        """
        car = competitor.index if competitor else None
        player = competitor.entry.player if competitor else False
        self._events.append(RaceEvent(kind=kind, time=self.time, car=car, player=player, value=value))

    def take_events(self) -> list[RaceEvent]:
        """Return the queued events, and empty the queue."""
        events = self._events
        self._events = []
        return events

    def count_hit(self, hit: Hit) -> None:
        """Handle a car's collision with a wall or another car, by queueing a hit event.

        A hard wall hit also cuts the car's drive briefly. There is no event for a gentle contact, or for a
        wall hit that closely follows another.
        """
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
            if competitor.finish_time is None:
                competitor.wall_hits += 1
            self.emit("wall_hit", competitor, hit.speed)

    def update(self) -> None:
        """Update every car's progress, laps and position. Call this once every `REFEREE_TICKS` ticks."""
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
            # The mode must be updated before the race can end, so the mode's runner calls `classify`.
            self._apply_time_limit(self._mode)
            self._update_positions()

    def classify(self) -> None:
        """Update the cars' positions, and end the race if no car is still racing or time is up."""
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
        """Return the sort key that orders the cars by position, with the leader lowest.

        Cars are ordered by score if the mode ranks by score. Then finishers are ordered by time, and the rest
        by distance. Retired cars come last, ordered by how long they ran. Once the race is over, an
        unfinished car is behind every finisher whatever its score. Tied cars keep their order.
        """
        if competitor.retired:
            return 2, competitor.start_time - (competitor.finish_time or 0.0), competitor.position
        ranking = self._mode.ranking if self._mode else "time"
        if ranking == "time":
            score = 0.0
        elif ranking == "high":
            score = -competitor.score
        else:
            score = competitor.score
        time = competitor.race_time
        if time is None:
            group = 1 if self.over else 0
            return group, score, 1, -competitor.distance, competitor.position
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
        vehicle = competitor.vehicle
        before = progress.distance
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
        """In free driving, restart the lap of a car that has left the route.

        The lap timer starts again when the car next crosses the start line. `gained` is the route distance
        that the car has gained since the last update, in metres.
        """
        vehicle = competitor.vehicle
        road = progress.route.road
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
        competitor.finish_time = time
        competitor.reason = reason
        competitor.wrong_way_s = 0.0
        competitor.cut_s = 0.0
        self._update_collisions(competitor)

    def finish(self, competitor: Competitor, time: float, reason: str = "") -> None:
        """Mark a car as finished at race time `time`, and queue the finish event."""
        self._stop_racing(competitor, time, reason)
        self.emit("finish", competitor, time - competitor.start_time)

    def retire(self, competitor: Competitor, reason: str) -> None:
        """Retire a car from the race, unless it has already retired."""
        if not competitor.retired:
            competitor.retired = True
            self._stop_racing(competitor, competitor.finish_time or self.time, reason)
            self.emit("retire", competitor)

    def add_penalty(self, competitor: Competitor, seconds: float, reason: str) -> None:
        """Add a time penalty of `seconds` to a car, and queue the penalty event.

        A penalty of 0 is ignored.
        """
        if seconds:
            competitor.penalty_s += seconds
            competitor.penalty_reason = reason
            self.emit("penalty", competitor, seconds)

    def jokers_due(self, competitor: Competitor) -> list[Branch]:
        """Return the compulsory branches (joker laps) that a car has not yet taken."""
        progress = competitor.progress
        if progress is None or not self._rules.jokers:
            return []
        return [b for b in progress.route.branches if b.compulsory and b.name not in progress.branches_taken]

    def rescue(self, competitor: Competitor) -> None:
        """Put a car back on the road at rest, a little behind the point that it has fairly reached.

        Distance gained by a short cut does not count. On a level with no route, the car returns to its place
        on the grid.
        """
        if self.time < competitor.start_time:
            return
        progress = competitor.progress
        vehicle = competitor.vehicle
        if progress is None:
            vehicle.place(*self._level.grid_pose(*self._grid_slots[competitor.index]), rescue=True)
        else:
            place_rescued_car(vehicle, progress, self._world.collisions)
        if competitor.finish_time is None:
            competitor.rescues += 1
        competitor.wrong_way_s = 0.0
        competitor.cut_s = 0.0
        competitor.stuck_detector.reset()
        competitor.no_collide_until = self.time + NO_COLLIDE_S
        self._update_collisions(competitor)
        self.emit("rescue", competitor)

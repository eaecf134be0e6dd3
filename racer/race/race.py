"""Runs a race one tick at a time."""

import hashlib
import struct
from collections.abc import Callable, Sequence
from dataclasses import replace
from math import cos, hypot, sin

from racer.api import Frame, RaceEvent
from racer.files.faults import Fault
from racer.race.competitor import Competitor, Entry
from racer.race.physics_world import Hit, PhysicsWorld, distance_between
from racer.race.rescue import set_down
from racer.race.route_progress import FREE_CUT_M, RouteProgress
from racer.race.rules import JOKER_PENALTY_S, REFEREE_TICKS, Rules
from racer.track.level import Level
from racer.track.route import Branch
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.factory import make_vehicle
from racer.vehicle.vehicle import DT, TICK_HZ

HIT_SPEED = 1.5
"""m/s. A gentler touch is not a hit."""
HIT_PAUSE_S = 0.5
WRONG_WAY_NOTICE_S = 1.0
CUT_RESCUE_S = 4.0
NO_COLLIDE_S = 2.0
NO_COLLIDE_CLEARANCE_M = 5.0


class Race:
    """Any number of drivers on one level. The entries are in grid order.

    `time` is 0 at the start, and negative during the countdown.
    """

    def __init__(self, level: Level, entries: Sequence[Entry], rules: Rules, seed: int = 0) -> None:
        route = level.route
        if route is None or (rules.laps is not None and not route.closed):
            rules = replace(rules, laps=1 if route else None)
        self.level, self.rules, self.seed = level, rules, seed
        self.world = PhysicsWorld(level)
        self.faults: list[Fault] = []
        self.open_faults: list[Fault] = []
        """Those since the last reload."""
        self.listeners: list[Callable[[RaceEvent], None]] = []
        self.ticks = 0
        self.over = False
        self._start_tick = round(rules.countdown_s * TICK_HZ)
        self._time_limit = rules.time_limit(route.length) if route else None
        self.time = self.refereed_at = -self._start_tick * DT
        self.competitors = [self._enter(index, entry, len(entries)) for index, entry in enumerate(entries)]
        self.standings = list(self.competitors)

    def _enter(self, index: int, entry: Entry, cars: int) -> Competitor:
        level = self.level
        vehicle = make_vehicle(entry.spec, level.ground, self.report)
        self.world.add(vehicle)
        vehicle.place(*level.grid_pose(index, cars))
        along = level.grid_place(index, cars)[0]
        progress = RouteProgress(level.route, along, vehicle.x, vehicle.y) if level.route else None
        return Competitor(index, entry, entry.driver, vehicle, progress, position=index + 1)

    def report(self, fault: Fault) -> None:
        """Note a plugin's fault, once however many cars it strikes."""
        for faults in (self.faults, self.open_faults):
            if fault not in faults:
                faults.append(fault)

    def refit(self, competitor: Competitor, spec: CarSpec) -> list[str]:
        """Change a car as it runs. Returns what must wait for a restart."""
        waiting = competitor.vehicle.refit(spec)
        self.world.reshape(competitor.index, competitor.vehicle)
        return waiting

    def tick(self) -> None:
        """Advance by `DT`."""
        held = self.ticks < self._start_tick
        if self.ticks == self._start_tick:
            self._announce("start")
        competitors = self.competitors
        for competitor in competitors:
            controls = competitor.driver.drive(competitor, self)
            if held:
                controls = replace(controls, brake=1.0, clutch=1.0, reverse=False)
            competitor.vehicle.step(controls, DT)
        hits = self.world.step(DT)
        for competitor in competitors:
            competitor.vehicle.sync()
        self.ticks += 1
        self.time = (self.ticks - self._start_tick) * DT
        for hit in hits:
            self._count_hit(hit)
        if self.ticks % REFEREE_TICKS == 0:
            self._marshal()

    def _announce(self, kind: str, competitor: Competitor | None = None, value: float = 0.0) -> None:
        car, player = (competitor.index, competitor.entry.player) if competitor else (None, False)
        event = RaceEvent(kind=kind, time=self.time, car=car, player=player, value=value)
        for listener in self.listeners:
            listener(event)

    def _count_hit(self, hit: Hit) -> None:
        competitor = self.competitors[hit.car]
        if hit.speed < HIT_SPEED:
            return
        if not hit.wall:
            self._announce("car_hit", competitor, hit.speed)
        elif self.time - competitor.last_wall_hit > HIT_PAUSE_S:
            competitor.last_wall_hit = self.time
            competitor.wall_hits += competitor.finish_time is None
            self._announce("wall_hit", competitor, hit.speed)

    def _marshal(self) -> None:
        self.refereed_at = self.time
        for competitor in self.competitors:
            if competitor.progress is not None:
                self._judge(competitor, competitor.progress)
            if (
                competitor.no_collide_until is not None
                and self.time > competitor.no_collide_until
                and self._is_clear(competitor)
            ):
                competitor.no_collide_until = None
                self.world.set_no_collide(competitor.index, competitor.finish_time is not None)
        self.standings.sort(key=lambda r: (1, -r.distance) if r.race_time is None else (0, r.race_time))
        for position, competitor in enumerate(self.standings, 1):
            competitor.position = position
        late = self._time_limit is not None and self.time > self._time_limit
        if not self.over and (late or self.standings[-1].finish_time is not None):
            self.over = True
            self._announce("end")

    def _is_clear(self, competitor: Competitor) -> bool:
        others = (other for other in self.competitors if other is not competitor)
        return all(
            distance_between(competitor.vehicle, other.vehicle) > NO_COLLIDE_CLEARANCE_M for other in others
        )

    def _judge(self, competitor: Competitor, progress: RouteProgress) -> None:
        vehicle, before, period = competitor.vehicle, progress.distance, REFEREE_TICKS * DT
        progress.update(vehicle.x, vehicle.y)
        if competitor.finish_time is not None or self.over:
            return
        gained = progress.distance - before
        backwards = gained < -0.5 * period * hypot(vehicle.vx, vehicle.vy) and vehicle.speed > 2.0
        competitor.wrong_way_s = competitor.wrong_way_s + period if backwards else 0.0
        competitor.cut_s = competitor.cut_s + period if progress.cut else 0.0
        if competitor.cut_s > CUT_RESCUE_S and self.rules.laps is not None:
            self.rescue(competitor)
        route = progress.route
        if self.rules.laps is None and route.closed:
            self._restart_lost_lap(competitor, progress, gained)
        line = (len(competitor.laps) + 1) * route.length
        if progress.distance >= line and gained > 0 and (route.closed or not competitor.laps):
            self._complete_lap(competitor, self.time - period * min(1.0, (progress.distance - line) / gained))

    def _restart_lost_lap(self, competitor: Competitor, progress: RouteProgress, gained: float) -> None:
        """In free driving, a car that has wandered off is timed afresh when it next crosses the line."""
        vehicle, road, line = (
            competitor.vehicle,
            progress.route.road,
            len(competitor.laps) * progress.route.length,
        )
        if progress.cut or progress.distance < line - road.length / 2:
            x, y, heading = road.pose(0.0)
            along = (vehicle.x - x) * cos(heading) + (vehicle.y - y) * sin(heading)
            if (
                along < 0
                and hypot(vehicle.x - x, vehicle.y - y) < max(road.lefts[0], road.rights[0]) + FREE_CUT_M / 2
            ):
                progress.restart(line + along, vehicle.x, vehicle.y)
        elif progress.distance - gained < line <= progress.distance:
            competitor.lap_started = self.time - REFEREE_TICKS * DT * (progress.distance - line) / gained

    def _complete_lap(self, competitor: Competitor, time: float) -> None:
        competitor.laps.append(time - competitor.lap_started)
        competitor.lap_started = time
        self._announce("lap", competitor, competitor.laps[-1])
        if len(competitor.laps) == self.rules.laps:
            competitor.finish_time = time
            # A joker may run across the finish line, and a car that finishes in it has not skipped it.
            inside = competitor.progress.branch if competitor.progress else None
            competitor.penalty_s = JOKER_PENALTY_S * sum(
                due is not inside for due in self.jokers_due(competitor)
            )
            competitor.wrong_way_s = competitor.cut_s = 0.0
            self.world.set_no_collide(competitor.index, True)
            self._announce("finish", competitor, time)

    def jokers_due(self, competitor: Competitor) -> list[Branch]:
        """The compulsory branches that a car has yet to take."""
        progress = competitor.progress
        if progress is None or not self.rules.jokers:
            return []
        return [b for b in progress.route.branches if b.compulsory and b.name not in progress.branches_taken]

    def rescue(self, competitor: Competitor) -> None:
        """Set a car on the road at rest, a little behind the last place that it earned."""
        if self.time < 0:
            return
        progress, vehicle = competitor.progress, competitor.vehicle
        if progress is None:
            vehicle.place(*self.level.grid_pose(competitor.index, len(self.competitors)))
        else:
            set_down(vehicle, progress, self.world)
        competitor.rescues += competitor.finish_time is None
        competitor.wrong_way_s = competitor.cut_s = 0.0
        competitor.no_collide_until = self.time + NO_COLLIDE_S
        self.world.set_no_collide(competitor.index, True)
        self._announce("rescue", competitor)

    def frame(self, competitor: Competitor) -> Frame:
        """A car's channels, with those of its race."""
        done = competitor.finish_time is not None
        return competitor.vehicle.frame(
            {
                "time": self.time,
                "lap": float(len(competitor.laps) + (not done)),
                "lap_time": competitor.laps[-1] if done else max(0.0, self.time - competitor.lap_started),
                "last_lap": competitor.laps[-1] if competitor.laps else 0.0,
                "best_lap": min(competitor.laps, default=0.0),
                "finished": float(done),
                "distance": competitor.distance,
                "position": float(competitor.position),
                "wrong_way": float(competitor.wrong_way_s > WRONG_WAY_NOTICE_S),
                "off_route": float(bool(competitor.progress and competitor.progress.cut)),
                "jokers_due": float(len(self.jokers_due(competitor))),
            }
        )

    def state_hash(self) -> str:
        """A digest of every car's exact state. Equal runs on one machine give equal digests."""
        digest = hashlib.sha256(str(self.ticks).encode())
        for competitor in self.competitors:
            v = competitor.vehicle
            state = (
                v.x,
                v.y,
                v.z,
                v.heading,
                v.vx,
                v.vy,
                v.yaw_rate,
                competitor.distance,
                *v.state(),
                *competitor.laps,
            )
            digest.update(struct.pack(f"<{len(state)}d", *state))
        return digest.hexdigest()[:16]

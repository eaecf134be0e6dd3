"""A race: cars on a level under rules, advanced one tick at a time."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Final

from racer.api import Controls, Frame, ModeRules, RaceEvent
from racer.files.faults import Fault
from racer.race.competitor import Competitor, Entry
from racer.race.physics_world import PhysicsWorld
from racer.race.race_part_host import RacePartHost
from racer.race.referee import Referee
from racer.race.route_progress import RouteProgress
from racer.race.rules import REFEREE_TICKS, UNLIMITED_LAPS, Rules
from racer.race.wrong_way import WRONG_WAY_NOTICE_S
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, TICK_HZ
from racer.vehicle.factory import make_vehicle
from racer.vehicle.state_saving import Stateful

WAKE_S: Final = 1.0
"""After interval starts a rival is not simulated until this long before its own, which saves the time."""


class Race(Stateful):
    """The simulated part of a race: vehicles, collisions and the referee. A `RaceSession` steps it.

    The entries are in grid order. `time` is 0 at the start, and negative during the countdown.
    """

    STATE = ("ticks", "time", "referee", "world")

    def __init__(
        self,
        level: Level,
        entries: Sequence[Entry],
        rules: Rules,
        seed: int = 0,
        mode_rules: ModeRules | None = None,
        grid_slot: tuple[int, int] | None = None,
    ) -> None:
        """`grid_slot` starts a lone car as one of a larger field: its index, and the number of cars."""
        self.level, self.rules, self.seed = level, _fitted_to(level, rules), seed
        self.mode_rules, self.mode_title = mode_rules, ""
        """Those of a plugin's mode, while one is running."""
        self.hosts: dict[str, RacePartHost] = {}
        """The hosts of a plugin's driver and mode, by slot."""
        self.start_interval_s = mode_rules.start_interval_s if mode_rules else 0.0
        self.world = PhysicsWorld(level)
        self.faults: list[Fault] = []
        self.open_faults: list[Fault] = []
        """Those since the last reload."""
        self.ticks = 0
        self._start_tick = round(rules.countdown_s * TICK_HZ)
        self.time = -self._start_tick * DT
        slots = [grid_slot or (index, len(entries)) for index in range(len(entries))]
        self.competitors = [self._enter(index, entry, slots[index]) for index, entry in enumerate(entries)]
        self.players = [competitor for competitor in reversed(self.competitors) if competitor.entry.player]
        """The players' cars. The first player starts last."""
        self.player = (self.players or self.competitors[::-1])[0]
        """The first player's car, or with no players the last on the grid."""
        self.referee = Referee(level, self.rules, mode_rules, self.world, self.competitors, slots, self.time)

    def _enter(self, index: int, entry: Entry, slot: tuple[int, int]) -> Competitor:
        level = self.level
        vehicle = make_vehicle(entry.spec, level.ground, self.report, f"{self.seed} {entry.name}")
        self.world.add(vehicle)
        if self.start_interval_s:
            slot = (0, 1)
        vehicle.place(*level.grid_pose(*slot))
        along = level.grid_position(*slot)[0]
        progress = RouteProgress(level.route, along, vehicle.x, vehicle.y) if level.route else None
        competitor = Competitor(index, entry, vehicle, progress)
        if self.start_interval_s:
            start = round(index * self.start_interval_s * TICK_HZ) * DT
            competitor.start_time = competitor.lap_started = competitor.no_collide_until = start
        return competitor

    def change_rules(self, rules: Rules, mode_rules: ModeRules | None) -> None:
        """Go on under other rules. The countdown and the start times stay as they were."""
        self.rules = replace(_fitted_to(self.level, rules), countdown_s=self.rules.countdown_s)
        self.mode_rules = mode_rules
        self.referee.set_rules(self.rules, mode_rules)

    @property
    def scored(self) -> bool:
        """Whether the cars are ranked by a mode's score."""
        return self.mode_rules is not None and self.mode_rules.ranking != "time"

    @property
    def is_endless(self) -> bool:
        """Whether it has neither a last lap nor a time limit, so that only a mode can end it."""
        limited = self.mode_rules is not None and self.mode_rules.time_limit_s is not None
        return self.rules.laps in (None, UNLIMITED_LAPS) and not limited

    def report(self, fault: Fault) -> None:
        """Note a plugin's fault, once however many cars it strikes."""
        for faults in (self.faults, self.open_faults):
            if fault not in faults:
                faults.append(fault)

    def set_clock(self, ticks: int) -> None:
        """Put the clock where it is after `ticks`, for a car that starts in the middle of a race."""
        self.ticks = ticks
        self.time = self.referee.time = self.referee.updated_at = (ticks - self._start_tick) * DT

    def refit(self, competitor: Competitor, spec: CarSpec) -> list[str]:
        """Change a car as it runs. Returns what must wait for a restart."""
        waiting = competitor.vehicle.refit(spec)
        self.world.reshape(competitor.index)
        return waiting

    @property
    def over(self) -> bool:
        """Whether every car has finished, or time is up."""
        return self.referee.over

    @property
    def standings(self) -> list[Competitor]:
        """The cars, from the leader."""
        return self.referee.standings

    @property
    def traffic(self) -> list[Competitor]:
        """The cars that a driver must heed: not those waiting to start, and none if cars cannot collide."""
        if self.mode_rules and not self.mode_rules.collisions:
            return []
        if self.start_interval_s:
            return [car for car in self.competitors if self.time >= car.start_time]
        return self.competitors

    def tick(self, inputs: list[Controls]) -> list[RaceEvent]:
        """Advance by `DT` on each car's `plain_controls`, in grid order, and return what happened."""
        referee, competitors = self.referee, self.competitors
        if self.ticks == self._start_tick:
            referee.emit("start")
        time = self.time
        for competitor in competitors:
            if (
                self.start_interval_s
                and time < competitor.start_time - WAKE_S
                and not competitor.entry.player
            ):
                continue
            vehicle, controls = competitor.vehicle, inputs[competitor.index]
            if held := time < competitor.start_time:
                controls = replace(controls, brake=1.0, clutch=1.0, reverse=False)
            elif controls.rescue and not vehicle.controls.rescue:
                referee.rescue(competitor)
            vehicle.held, vehicle.stalled = held, time < competitor.stalled_until and not controls.reverse
            vehicle.step(replace(controls, throttle=0.0) if vehicle.stalled else controls, DT)
        hits = self.world.step(DT)
        for competitor in competitors:
            competitor.vehicle.sync()
        self.ticks += 1
        self.time = referee.time = (self.ticks - self._start_tick) * DT
        for hit in hits:
            referee.count_hit(hit)
        if self.ticks % REFEREE_TICKS == 0:
            referee.update()
        return referee.take_events()

    def frame(self, competitor: Competitor) -> Frame:
        """A car's channels, with those of its race."""
        done = competitor.finish_time is not None
        return self.frame_with(
            competitor,
            {
                "time": self.time,
                "lap": float(len(competitor.laps) + (competitor.finish_time != competitor.lap_started)),
                "lap_time": self._lap_time(competitor),
                "last_lap": competitor.laps[-1] if competitor.laps else 0.0,
                "best_lap": min(competitor.laps, default=0.0),
                "finished": float(done),
                "distance": competitor.distance,
                "position": float(competitor.position),
                "wrong_way": float(competitor.wrong_way_s > WRONG_WAY_NOTICE_S),
                "stalled": float(self.time < competitor.stalled_until),
                "off_route": float(bool(competitor.progress and competitor.progress.cut)),
                "jokers_due": float(len(self.referee.jokers_due(competitor))),
                "stuck": float(competitor.stuck_detector.stuck),
            },
        )

    def _lap_time(self, competitor: Competitor) -> float:
        if competitor.finish_time == competitor.lap_started and competitor.laps:
            return competitor.laps[-1]
        return max(0.0, (competitor.finish_time or self.time) - competitor.lap_started)

    def frame_with(self, competitor: Competitor, extra: Mapping[str, float]) -> Frame:
        """A car's own channels, after the `extra` ones and those of the race's driver and mode."""
        if not self.hosts:
            return competitor.vehicle.frame(extra)
        hosts = {s: host for s, host in self.hosts.items() if s == "mode" or competitor is self.player}
        channels, labels = dict(extra), {f"{slot}.mode": host.mode for slot, host in hosts.items()}
        if rules := self.mode_rules:
            channels["retired"] = float(competitor.retired)
            channels["start_in"] = max(0.0, competitor.start_time - self.time)
            if self.start_interval_s:
                channels["start_interval"] = self.start_interval_s
            labels |= {"mode_title": self.mode_title, "reason": competitor.reason}
            if rules.time_limit_s:
                used = max(0.0, (competitor.finish_time or self.time) - competitor.start_time)
                channels["time_left"] = max(0.0, rules.time_limit_s - used)
            if self.scored:
                channels["score"], labels["score_label"] = competitor.score, rules.score_label
        for slot, host in hosts.items():
            for name in (*host.wanted.spec.channels, *host.configured.spec.channels):
                channels[f"{slot}.{name}"] = float(host.part.published.get(name, 0.0))
        frame = competitor.vehicle.frame(channels)
        frame.labels = MappingProxyType({**frame.labels, **labels})
        frame.parts = MappingProxyType(
            {**frame.parts, **{s: host.configured.spec for s, host in hosts.items()}}
        )
        published = (f"{slot}.{name}" for slot, host in hosts.items() for name in host.part.published)
        frame.published = {*frame.published, *published}
        return frame

    def state_children(self) -> Sequence[Stateful]:
        return self.competitors


def _fitted_to(level: Level, rules: Rules) -> Rules:
    """The rules with the laps that a level allows: one on a stage, and none with no route."""
    route = level.route
    if route is None or (rules.laps is not None and not route.closed):
        return replace(rules, laps=1 if route else None)
    return rules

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
"""How long before its own start an opponent begins to be simulated, in seconds.

This applies to races in which the cars start one at a time. Skipping the waiting cars saves processor time.
"""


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
        """Create the race, with a car on the starting grid for each of `entries`.

        `grid_slot` is for a race of one car. Given as (index, number of cars), it starts the car where it
        would stand on a grid of that many cars.
        """
        self.level = level
        self.rules = _fitted_to(level, rules)
        self.seed = seed
        self.mode_rules = mode_rules
        """The rules set by the game mode that a plugin supplies, or None if no such mode is running."""
        self.mode_title = ""
        """The title of the game mode that a plugin supplies, or "" if no such mode is running."""
        self.hosts: dict[str, RacePartHost] = {}
        """The objects that run a plugin's driver (key `driver`) and a plugin's game mode (key `mode`)."""
        self.start_interval_s = mode_rules.start_interval_s if mode_rules else 0.0
        self.world = PhysicsWorld(level)
        self.faults: list[Fault] = []
        self.open_faults: list[Fault] = []
        """The plugin faults that have been reported since plugins were last reloaded."""
        self.ticks = 0
        self._start_tick = round(rules.countdown_s * TICK_HZ)
        self.time = -self._start_tick * DT
        slots = [grid_slot or (index, len(entries)) for index in range(len(entries))]
        self.competitors = [self._enter(index, entry, slots[index]) for index, entry in enumerate(entries)]
        self.players = [competitor for competitor in reversed(self.competitors) if competitor.entry.player]
        """The human players' cars, in player order. The first player starts furthest back on the grid."""
        self.player = self.players[0] if self.players else self.competitors[-1]
        """The first player's car, or the last car on the grid if there are no players."""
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
            competitor.start_time = start
            competitor.lap_started = start
            competitor.no_collide_until = start
        return competitor

    def change_rules(self, rules: Rules, mode_rules: ModeRules | None) -> None:
        """Continue the race under new rules. The countdown and the cars' start times do not change."""
        self.rules = replace(_fitted_to(self.level, rules), countdown_s=self.rules.countdown_s)
        self.mode_rules = mode_rules
        self.referee.set_rules(self.rules, mode_rules)

    @property
    def scored(self) -> bool:
        """Whether the cars are ranked by a mode's score."""
        return self.mode_rules is not None and self.mode_rules.ranking != "time"

    @property
    def is_endless(self) -> bool:
        """Whether the race has neither a last lap nor a time limit, so that only a mode can end it."""
        limited = self.mode_rules is not None and self.mode_rules.time_limit_s is not None
        return self.rules.laps in (None, UNLIMITED_LAPS) and not limited

    def report(self, fault: Fault) -> None:
        """Record a plugin's fault. The same fault is recorded only once, however many cars it affects."""
        for faults in (self.faults, self.open_faults):
            if fault not in faults:
                faults.append(fault)

    def set_clock(self, ticks: int) -> None:
        """Set the race clock as if `ticks` ticks had already run, without simulating them.

        This is for a car that starts in the middle of a race.
        """
        self.ticks = ticks
        self.time = (ticks - self._start_tick) * DT
        self.referee.time = self.time
        self.referee.updated_at = self.time

    def refit(self, competitor: Competitor, spec: CarSpec) -> list[str]:
        """Switch a running car to `spec`. Return the names of the changes that must wait for a restart."""
        waiting = competitor.vehicle.refit(spec)
        self.world.reshape(competitor.index)
        return waiting

    @property
    def over(self) -> bool:
        """Whether every car has finished, or time is up."""
        return self.referee.over

    @property
    def standings(self) -> list[Competitor]:
        """The cars in order of position, with the leader first."""
        return self.referee.standings

    @property
    def traffic(self) -> list[Competitor]:
        """The cars that a driver must avoid.

        Cars that are waiting to start are left out, and the list is empty if cars cannot collide.
        """
        if self.mode_rules and not self.mode_rules.collisions:
            return []
        if self.start_interval_s:
            return [car for car in self.competitors if self.time >= car.start_time]
        return self.competitors

    def tick(self, inputs: list[Controls]) -> list[RaceEvent]:
        """Advance the race by one tick, and return the events that occurred.

        `inputs` has each car's controls, in grid order. The caller must first pass each through
        `plain_controls`, which clamps the values and converts them to built-in types.
        """
        referee = self.referee
        competitors = self.competitors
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
            vehicle = competitor.vehicle
            controls = inputs[competitor.index]
            held = time < competitor.start_time
            if held:
                controls = replace(controls, brake=1.0, clutch=1.0, reverse=False)
            elif controls.rescue and not vehicle.controls.rescue:
                referee.rescue(competitor)
            vehicle.held = held
            vehicle.stalled = time < competitor.stalled_until and not controls.reverse
            vehicle.step(replace(controls, throttle=0.0) if vehicle.stalled else controls, DT)
        hits = self.world.step(DT)
        for competitor in competitors:
            competitor.vehicle.sync()
        self.ticks += 1
        self.time = (self.ticks - self._start_tick) * DT
        referee.time = self.time
        for hit in hits:
            referee.count_hit(hit)
        if self.ticks % REFEREE_TICKS == 0:
            referee.update()
        return referee.take_events()

    def frame(self, competitor: Competitor) -> Frame:
        """Return a frame of a car's channels, including the race channels such as lap and position."""
        done = competitor.finish_time is not None
        lap = len(competitor.laps)
        # A car that finished by crossing the line has not begun another lap.
        if competitor.finish_time != competitor.lap_started:
            lap += 1
        return self.frame_with(
            competitor,
            {
                "time": self.time,
                "lap": float(lap),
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
        """Return a car's frame, with the channels in `extra` added to the car's own channels.

        The frame also has the channels of a plugin's game mode, if one is running. The player's frame also
        has those of a plugin's driver.
        """
        if not self.hosts:
            return competitor.vehicle.frame(extra)
        hosts = {
            slot: host for slot, host in self.hosts.items() if slot == "mode" or competitor is self.player
        }
        channels = dict(extra)
        labels = {host.mode_label: host.mode for host in hosts.values()}
        rules = self.mode_rules
        if rules:
            channels["retired"] = float(competitor.retired)
            channels["start_in"] = max(0.0, competitor.start_time - self.time)
            if self.start_interval_s:
                channels["start_interval"] = self.start_interval_s
            labels |= {"mode_title": self.mode_title, "reason": competitor.reason}
            if rules.time_limit_s:
                used = max(0.0, (competitor.finish_time or self.time) - competitor.start_time)
                channels["time_left"] = max(0.0, rules.time_limit_s - used)
            if self.scored:
                channels["score"] = competitor.score
                labels["score_label"] = rules.score_label
        for host in hosts.values():
            host.add_channels(channels)
        frame = competitor.vehicle.frame(channels)
        frame.labels = MappingProxyType({**frame.labels, **labels})
        specs = {slot: host.configured.spec for slot, host in hosts.items()}
        frame.parts = MappingProxyType({**frame.parts, **specs})
        published = (f"{slot}.{name}" for slot, host in hosts.items() for name in host.part.published)
        frame.published = {*frame.published, *published}
        return frame

    def state_children(self) -> Sequence[Stateful]:
        return self.competitors


def _fitted_to(level: Level, rules: Rules) -> Rules:
    """Return `rules` with the number of laps adjusted to suit `level`.

    A point-to-point stage has one lap, and a level with no route has None. If `laps` is already None, it
    stays None.
    """
    if level.route is None:
        return replace(rules, laps=None)
    if rules.laps is not None and not level.route.closed:
        return replace(rules, laps=1)
    return rules

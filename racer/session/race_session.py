"""`RaceSession`, whose `step` method advances a race by one tick.

The game window, the command line, the lab and `racer.sim` all run their races through it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from time import perf_counter

from racer.api import Controls, RaceEvent
from racer.catalog.plugins.hook_runner import HookRunner
from racer.race.competitor import Entry
from racer.race.driver_interface import Driver, ScriptedDriver, next_controls
from racer.race.mode_runner import ModeRunner
from racer.race.plugin_driver import PluginDriver
from racer.race.race import Race
from racer.race.rules import FREE_DRIVE, Rules
from racer.replay.live_source import LiveSource
from racer.replay.race_source import Pose
from racer.replay.recorder import Recorder
from racer.session.observer import Observer
from racer.session.outputs import NO_OUTPUTS, RaceOutputs
from racer.session.rewind_history import SNAPSHOT_TICKS, RaceHistory, Snapshot
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.parts.part_state import large_attributes_skipped
from racer.vehicle.state_saving import Stateful, state_hash


class RaceSession(Stateful):
    """A race with its drivers, recorder, outputs and observers. It needs no screen.

    The recorder, outputs and observers are optional, and are attached before the first step. They are not
    part of a saved state, which holds the race, the drivers and a plugin's mode.
    """

    STATE = ("race",)

    # CPython is slow to read other attributes of a class whose base is compiled.
    __slots__ = (
        "_faults_warned", "drivers", "history", "hooks", "mode_runner", "observers", "outputs", "race",
        "recorder", "sample", "source", "wall_seconds",
    )  # fmt: skip

    def __init__(self, race: Race, drivers: Sequence[Driver]) -> None:
        self.race = race
        self.drivers = list(drivers)
        """One driver for each car, in grid order."""
        self.mode_runner: ModeRunner | None = None
        self.hooks: HookRunner | None = None
        self.source: LiveSource | None = None
        self.recorder: Recorder | None = None
        self.history: RaceHistory | None = None
        self.outputs = NO_OUTPUTS
        self.observers: list[Observer] = []
        self.sample: list[Pose] | None = None
        """Every car's pose after the last tick, or None if poses were not sampled in that tick.

        Poses are sampled once every `SAMPLE_TICKS` ticks, and only after `watch` has been called.
        """
        self.wall_seconds = 0.0
        """Real (wall-clock) time spent so far on running the drivers and simulating the race, in seconds."""
        self._faults_warned = 0

    @classmethod
    def of(
        cls,
        level: Level,
        entries: Sequence[Entry],
        drivers: Sequence[Driver],
        rules: Rules,
        seed: int,
        parts: Mapping[str, ConfiguredPart],
    ) -> "RaceSession":
        """Create a race and its session, with any driver and game mode that plugins supply.

        `parts` may have the keys `driver` and `mode`. A plugin's driver replaces the player's entry in
        `drivers`.
        """
        if "mode" in parts:
            runner = ModeRunner(parts["mode"], level, rules, len(entries), entries[-1].spec, seed)
            session = cls(Race(level, entries, runner.rules, seed, runner.mode_rules), drivers)
            runner.attach(session.race)
            session.mode_runner = runner
        else:
            session = cls(Race(level, entries, rules, seed), drivers)
        if "driver" in parts:
            session.drivers[session.race.player.index] = PluginDriver(parts["driver"], session.race)
        return session

    def refit_race_parts(self, parts: Mapping[str, ConfiguredPart]) -> list[str]:
        """Apply new parameter values to the plugin driver and game mode that are running.

        `parts` has them under the keys `driver` and `mode`. Return the names of the changes that must wait
        for a restart.
        """
        car = self.race.player.vehicle.spec
        hosts = self.race.hosts
        running = replace(car, parts={slot: host.wanted for slot, host in hosts.items()})
        live, waiting = replace(car, parts=parts).live_version(running)
        for slot, host in hosts.items():
            host.retune(live.parts[slot])
        if self.mode_runner:
            self.mode_runner.follow_part()
            if self.mode_runner.start_changed:
                waiting.append("the start interval")
        return waiting

    @classmethod
    def solo(
        cls,
        level: Level,
        spec: CarSpec,
        driver: Driver | None = None,
        rules: Rules = FREE_DRIVE,
        seed: int = 0,
    ) -> "RaceSession":
        """Create a session with one car. With no `driver`, the car uses the controls passed to `step`."""
        return cls(Race(level, [Entry("Test", spec, player=True)], rules, seed), [driver or ScriptedDriver()])

    def watch(self) -> LiveSource:
        """Return the `LiveSource` that supplies the poses and frames of this race.

        The first call creates it.
        """
        self.source = self.source or LiveSource(self.race)
        return self.source

    def record(self) -> Recorder:
        """Attach a recorder, if there is none yet, and return it."""
        self.recorder = self.recorder or Recorder(self.watch())
        return self.recorder

    def send_to(self, outputs: RaceOutputs) -> None:
        """Attach the files and streams that the race is written to."""
        self.outputs = outputs
        if outputs.replay:
            outputs.replay.attach(self.record())
        if outputs.debugger:
            outputs.debugger.attach(self.race)
            self.observers.append(outputs.debugger)

    def keep_history(self) -> RaceHistory:
        """Start keeping the race's recent history, which `rewind_to` needs, and return that history.

        Call this after attaching the recorder and outputs.
        """
        self.history = RaceHistory(self._snapshot(), self.watch().sample())
        return self.history

    def _snapshot(self) -> Snapshot:
        recorder = self.recorder
        csv = self.outputs.csv
        marks = recorder.mark() if recorder else None, csv.mark() if csv else None
        with large_attributes_skipped():
            return Snapshot(self.race.ticks, self.save_state(), self.race.player.vehicle.spec, *marks)

    def rewind_to(self, snapshot: Snapshot) -> None:
        """Rewind the race to `snapshot`, which must come from this session's history.

        Everything after that moment is removed from the recording and from the telemetry file.
        """
        assert self.history and self.source
        self.load_state(snapshot.state)
        self.history.cut_back_to(snapshot)
        self.source.resync()
        self.sample = None
        if self.recorder and snapshot.recorded:
            self.recorder.truncate(snapshot.recorded)
        if self.outputs.csv and snapshot.telemetry is not None:
            self.outputs.csv.truncate(snapshot.telemetry)
        for observer in self.observers:
            observer.after_rewind(self.race)

    def step(self, controls: Mapping[int, Controls] | None = None) -> list[RaceEvent]:
        """Run one tick, and return its events.

        `controls` maps a car's index to controls that are used instead of those from that car's driver.
        """
        race = self.race
        began = perf_counter()
        events = race.tick(next_controls(race, self.drivers, controls))
        if self.mode_runner:
            events += self.mode_runner.after_tick(events)
        self.wall_seconds += perf_counter() - began
        if self.hooks:
            for event in events:
                self.hooks.notify("racer_race_event", race.report, event=event)
        if self.source:
            self.sample = self.source.after_tick()
        if self.recorder:
            self.recorder.after_tick(self.sample, events)
        for observer in self.observers:
            observer.after_step(race, events)
        if self.outputs is not NO_OUTPUTS:
            self._write_outputs(events)
        if self.history:
            self.history.after_step(race, self.sample)
            if race.ticks % SNAPSHOT_TICKS == 0:
                self.history.snapshots.append(self._snapshot())
        return events

    def run_to_end(self) -> list[RaceEvent]:
        """Step until the race is over, and return the events on the way."""
        events: list[RaceEvent] = []
        while not self.race.over:
            events += self.step()
        return events

    def state_children(self) -> Sequence[Stateful]:
        return [*self.drivers, self.mode_runner] if self.mode_runner else self.drivers

    def state_hash(self) -> str:
        """Return a digest of the whole state. Equal runs on one machine give equal digests."""
        return state_hash(self.save_state())

    def _write_outputs(self, events: list[RaceEvent]) -> None:
        race = self.race
        csv = self.outputs.csv
        sinks = self.outputs.sinks
        if csv or (sinks and sinks.opened):
            frame = race.frame(race.player)
            if sinks:
                sinks.write(frame, race.report)
            if csv:
                csv.write(frame)
        if self.outputs.replay:
            self.outputs.replay.after_tick()
        if self.outputs.sound:
            self.outputs.sound(self.watch(), self.sample, events)
        if self.outputs.warn and len(race.faults) > self._faults_warned:
            self.outputs.warn(race.faults[self._faults_warned :])
            self._faults_warned = len(race.faults)

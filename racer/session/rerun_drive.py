"""Drives one car of a replay alone, using its recorded inputs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from racer.api import Controls
from racer.race.competitor import Entry
from racer.race.driver_interface import ScriptedDriver
from racer.race.race import Race
from racer.replay.keyframe import Keyframer, load_keyframe
from racer.replay.part_keyframe import load_part_keyframe
from racer.replay.race_source import SAMPLE_TICKS
from racer.replay.raced_car import RacedCar
from racer.replay.replay import INPUTS, Replay
from racer.replay.rerun_log import TickEntry
from racer.session.debugger import Debugger
from racer.session.race_session import RaceSession
from racer.session.rerun_car import ReplayError, RerunCars, read_raced_car
from racer.session.rerun_difference import is_as_recorded
from racer.session.signal_tape import SignalTape
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT, TICK_HZ

WARM_UP_S = 30
"""Seconds of the recording before a rerun's start on which a newly fitted part is warmed up."""
MAX_INPUT = 1e6
"""Recorded inputs are clamped to this absolute value, in case the replay is damaged."""
_INPUT_TYPES = [type(getattr(Controls(), name)) for name in INPUTS]
_DATA_ERRORS = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class RerunDrive:
    """Drives car `index` of a replay again, alone, using its recorded inputs.

    Ticks are counted from the replay's start. If there is a `tape`, the unchanged car's parts add their
    signals to it.
    """

    session: RaceSession

    def __init__(self, replay: Replay, index: int, cars: RerunCars, tape: SignalTape | None = None) -> None:
        self._replay = replay
        self._index = index
        self._cars = cars
        self._log = replay.rerun_logs[index]
        inputs = np.concatenate([self._log.lead_in, replay.inputs[index]])
        self._inputs = inputs.clip(-MAX_INPUT, MAX_INPUT)
        self._refits = {tick: read_raced_car(text) for tick, text in self._log.cars}
        self._tick = 0
        self._keyframe_tick = 0
        self._tape = tape
        self._reset_by_refit: set[str] = set()

    def _as_raced(self, raced: RacedCar) -> CarSpec:
        spec = self._cars.as_raced(raced)
        return self._tape.fitted_to(spec) if self._tape else spec

    def _raced_before(self, tick: int) -> RacedCar:
        """Return the recorded car that was in use just before `tick`."""
        earlier = [refit_tick for refit_tick in self._refits if refit_tick < tick]
        return self._refits[max(earlier, default=min(self._refits))]

    def _begin(self, spec: CarSpec) -> Race:
        replay = self._replay
        rules = replace(replay.rules, countdown_s=self._log.countdown_s)
        entry = Entry(replay.entrants[self._index].name, spec, player=True)
        race = Race(replay.level, [entry], rules, replay.seed, grid_slot=(self._index, len(replay.entrants)))
        self.session = RaceSession(race, [ScriptedDriver()])
        return race

    @contextmanager
    def _keyframe_errors(self) -> Iterator[None]:
        """Turn errors that bad keyframe data causes inside the `with` block into `ReplayError`.

        Some bad values load without error, and fail only when the car is driven.
        """
        try:
            yield
        except _DATA_ERRORS as error:
            time = self._replay.begins + self._keyframe_tick * DT
            problem = f"the replay is damaged: the keyframe at {time:.2f} s cannot be used: {error}"
            raise ReplayError(problem[:200]) from error

    def _load(self, spec: CarSpec, text: str) -> None:
        race = self._begin(spec)
        with self._keyframe_errors():
            load_keyframe(race, text)

    def _load_at(self, spec: CarSpec, keyframe: TickEntry) -> None:
        self._tick = keyframe.tick
        self._keyframe_tick = keyframe.tick
        self._load(spec, keyframe.text)

    def start_at(self, tick: int, keyframe: TickEntry) -> list[str]:
        """Drive the unchanged car from `keyframe` to `tick`, and then apply the user's changes.

        Return the names of the changes that could not be made to a running car.
        """
        self._reset_by_refit = set()
        changed = self._cars.changed(self._raced_before(tick))
        if keyframe.tick == tick:
            self._load_at(changed, keyframe)
            return []
        self._load_at(self._as_raced(self._raced_before(keyframe.tick)), keyframe)
        self._drive(tick, with_changes=False)
        race = self.session.race
        if changed == race.player.vehicle.spec:
            return []
        captured = Keyframer(race, race.player).capture()
        if captured and (text := captured.text()):
            self._load(changed, text)
            return []
        hosts = race.player.vehicle.hosts
        running = {position: host.part for position, host in hosts.items()}
        waiting = race.refit(race.player, changed)
        self._reset_by_refit = {each for each in hosts if hosts[each].part is not running.get(each)}
        return waiting

    def warm_up(self) -> dict[str, float]:
        """Run each part that `start_at` left in its reset state on the signals recorded before the start.

        Return the seconds for which each part ran, by position.
        """
        vehicle = self.session.race.player.vehicle
        raced = self._raced_before(self._tick).parts
        fresh = [
            position
            for position, part in vehicle.spec.parts.items()
            if position in self._reset_by_refit
            or position not in raced
            or raced[position].part != part.spec.id
        ]
        tape = SignalTape(fresh)
        if not tape.rows:
            return {}
        RerunDrive(self._replay, self._index, self._cars, tape)._drive_up_to(self._tick)
        seconds = {position: tape.warm_up(vehicle.hosts[position]) for position in fresh}
        return {position: each for position, each in seconds.items() if each}

    def _drive_up_to(self, end: int) -> None:
        """Drive the unchanged car through the `WARM_UP_S` before the tick `end`.

        If the car has left the recording, as after a contact with a rival, the next keyframe puts it back.
        """
        keyframes = sorted(each for each in self._log.keyframes if each.tick < end)
        too_early = [each for each in keyframes if each.tick <= end - WARM_UP_S * TICK_HZ][:-1]
        keyframes = keyframes[len(too_early) :]
        for number, keyframe in enumerate(keyframes):
            is_running = number > 0 and keyframe.tick > 0
            if not (
                is_running and is_as_recorded(self.session.race.player.vehicle, self._log, keyframe.tick)
            ):
                self._load_at(self._as_raced(self._raced_before(keyframe.tick)), keyframe)
            is_last = keyframe is keyframes[-1]
            self._drive(end if is_last else keyframes[number + 1].tick, with_changes=False)

    def record_to(self, tick: int, until_stop: Debugger | None = None) -> Replay:
        """Drive on to `tick` with the user's changes to the car, and return a replay of that drive.

        Times in the new replay match those of the original replay. The drive ends early at the first sample
        after the debugger `until_stop` has reached a breakpoint.
        """
        begins = self._replay.begins + self._tick * DT
        with self._keyframe_errors():
            recorder = self.session.record()
            while self._tick < tick and not (until_stop and until_stop.first_stop):
                self._drive(min(tick, self._tick + SAMPLE_TICKS), with_changes=True)
            new = recorder.replay()
        events = [replace(event, time=event.time + begins - new.begins) for event in new.events]
        return replace(new, begins=begins, events=events, rules=self._replay.rules, level=self._replay.level)

    def _drive(self, end: int, with_changes: bool) -> None:
        with self._keyframe_errors():
            for tick in range(self._tick, end):
                if raced := self._refits.get(tick):
                    self._refit(raced, self._raced_before(tick), with_changes)
                row = self._inputs[tick + len(self._log.lead_in)].tolist()
                values = {name: kind(v) for name, kind, v in zip(INPUTS, _INPUT_TYPES, row, strict=True)}
                self.session.step({0: Controls(**values)})
        self._tick = end

    def _refit(self, raced: RacedCar, before: RacedCar, with_changes: bool) -> None:
        race = self.session.race
        hosts = race.player.vehicle.hosts
        running = {position: host.part for position, host in hosts.items()}
        race.refit(race.player, self._cars.changed(raced) if with_changes else self._as_raced(raced))
        # A hot reload resets a part even if its values are unchanged, so repeat any such recorded reset.
        for position in hosts.keys() & raced.restarted:
            same = raced.parts.get(position) == before.parts.get(position)
            if same and hosts[position].part is running[position]:
                hosts[position].reset()
        for position in hosts.keys() & raced.warmed.keys():
            load_part_keyframe(hosts[position], raced.warmed[position])

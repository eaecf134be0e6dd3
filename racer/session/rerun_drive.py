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
from racer.replay.raced_car import RacedCar
from racer.replay.replay import INPUTS, Replay
from racer.replay.rerun_log import TickEntry
from racer.session.race_session import RaceSession
from racer.session.rerun_car import ReplayError, RerunCars, read_raced_car
from racer.vehicle.car_spec import CarSpec
from racer.vehicle.constants import DT

MAX_INPUT = 1e6
"""Recorded inputs are clamped to this absolute value, in case the replay is damaged."""
_INPUT_TYPES = [type(getattr(Controls(), name)) for name in INPUTS]
_DATA_ERRORS = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class RerunDrive:
    """Drives car `index` of a replay again, alone, using its recorded inputs.

    Ticks are counted from the replay's start.
    """

    session: RaceSession

    def __init__(self, replay: Replay, index: int, cars: RerunCars) -> None:
        self._replay = replay
        self._index = index
        self._cars = cars
        self._log = replay.rerun_logs[index]
        inputs = np.concatenate([self._log.lead_in, replay.inputs[index]])
        self._inputs = inputs.clip(-MAX_INPUT, MAX_INPUT)
        self._refits = {tick: read_raced_car(text) for tick, text in self._log.cars}
        self._tick = 0
        self._keyframe_tick = 0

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

    def start_at(self, tick: int, keyframe: TickEntry) -> list[str]:
        """Drive the unchanged car from `keyframe` to `tick`, and then apply the user's changes.

        Return the names of the changes that could not be made to a running car.
        """
        self._tick = keyframe.tick
        self._keyframe_tick = keyframe.tick
        changed = self._cars.changed(self._raced_before(tick))
        if keyframe.tick == tick:
            self._load(changed, keyframe.text)
            return []
        self._load(self._cars.as_raced(self._raced_before(keyframe.tick)), keyframe.text)
        self._drive(tick, with_changes=False)
        race = self.session.race
        if changed == race.player.vehicle.spec:
            return []
        if text := Keyframer(race, race.player).capture():
            self._load(changed, text)
            return []
        return race.refit(race.player, changed)

    def record_to(self, tick: int) -> Replay:
        """Drive on to `tick` with the user's changes to the car, and return a replay of that drive.

        Times in the new replay match those of the original replay.
        """
        begins = self._replay.begins + self._tick * DT
        with self._keyframe_errors():
            recorder = self.session.record()
            self._drive(tick, with_changes=True)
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
        race.refit(race.player, self._cars.changed(raced) if with_changes else self._cars.as_raced(raced))
        # A hot reload resets a part even if its values are unchanged, so repeat any such recorded reset.
        for position in hosts.keys() & raced.restarted:
            same = raced.parts.get(position) == before.parts.get(position)
            if same and hosts[position].part is running[position]:
                hosts[position].reset()

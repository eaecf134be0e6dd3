"""Records one player's `RerunLog` as a race runs."""

from array import array
from typing import NamedTuple

import numpy as np

from racer.race.competitor import Competitor
from racer.race.race import Race
from racer.replay.keyframe import Keyframer
from racer.replay.raced_car import raced_car_text
from racer.replay.replay import INPUTS
from racer.replay.rerun_log import RerunLog, TickEntry
from racer.replay.tick_channels import read_tick_channels, tick_channel_names
from racer.vehicle.car_spec import CarSpec, ConfiguredPart
from racer.vehicle.constants import TICK_HZ


class RerunMark(NamedTuple):
    """The length of a `RerunRecorder`'s data, and the car that it last saw."""

    ticks: int
    cars: int
    keyframes: int
    text_bytes: int
    spec: CarSpec
    parts: dict[str, ConfiguredPart]


class RerunRecorder:
    """Collects a car's exact channels at each tick, its refits, and a keyframe at each whole second."""

    def __init__(self, race: Race, competitor: Competitor) -> None:
        self._race, self._vehicle = race, competitor.vehicle
        self._keyframer = Keyframer(race, competitor)
        self._channels = tick_channel_names(self._vehicle.spec.is_hover)
        self._values = array("d")
        self._cars: list[TickEntry] = []
        self._keyframes: list[TickEntry] = []
        self._ticks = self.text_bytes = 0
        self._parts = self._fitted()
        self._add_car()
        self._add(self._keyframes, self._keyframer.capture())

    def _fitted(self) -> dict[str, ConfiguredPart]:
        return {position: host.wanted for position, host in self._vehicle.hosts.items()}

    def _add(self, entries: list[TickEntry], text: str | None) -> None:
        if text:
            entries.append(TickEntry(self._ticks, text))
            self.text_bytes += len(text)

    def _add_car(self) -> None:
        before, self._parts, self._spec = self._parts, self._fitted(), self._vehicle.spec
        restarted = [position for position, part in self._parts.items() if part is not before[position]]
        self._add(self._cars, raced_car_text(self._spec, restarted))

    def after_tick(self) -> None:
        """Take a tick. A car is refitted between ticks, so a new spec held for all of this one."""
        if self._vehicle.spec is not self._spec:
            self._add_car()
        self._values.extend(read_tick_channels(self._vehicle))
        self._ticks += 1
        if round(self._race.time * TICK_HZ) % TICK_HZ == 0:
            self._add(self._keyframes, self._keyframer.capture())

    def mark(self) -> RerunMark:
        """See `Recorder.mark`."""
        lengths = self._ticks, len(self._cars), len(self._keyframes), self.text_bytes
        return RerunMark(*lengths, self._spec, self._parts)

    def truncate(self, mark: RerunMark) -> None:
        """See `Recorder.truncate`. A refit since the mark is recorded again at the next tick."""
        self._ticks, cars, keyframes, self.text_bytes, self._spec, self._parts = mark
        del self._values[self._ticks * len(self._channels) :]
        del self._cars[cars:]
        del self._keyframes[keyframes:]

    def log(self) -> RerunLog:
        """All that it has so far."""
        width = len(self._channels)
        return RerunLog(
            self._race.rules.countdown_s,
            list(self._cars),
            list(self._keyframes),
            self._channels,
            np.array(self._values[: self._ticks * width]).reshape(-1, width),
            np.zeros((0, len(INPUTS))),
        )

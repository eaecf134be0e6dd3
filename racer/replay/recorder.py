"""Records a race as it runs."""

from array import array
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from racer.api import RaceEvent
from racer.race.results import results
from racer.replay.channel_log import ChannelLog
from racer.replay.live_source import LiveSource
from racer.replay.race_source import Pose, PropPose
from racer.replay.replay import INPUTS, Replay
from racer.replay.rerun_recorder import RerunMark, RerunRecorder

MAX_BYTES = 64_000_000
"""About 15 minutes of 12 cars, or 30 of one. The exact channels are extra, and smaller than the rest."""
_read_inputs = attrgetter(*INPUTS)


class RecorderMark(NamedTuple):
    """The length of a recording after some tick, for `Recorder.truncate`."""

    ticks: int
    samples: int
    moves: int
    events: int
    loose: list[PropPose]
    full: bool
    stopped: bool
    reruns: list[RerunMark]


class Recorder:
    """Collects a race's poses, frames, inputs and events for a replay. Make it before the first tick."""

    def __init__(self, live: LiveSource) -> None:
        self._live, race = live, live.race
        self._begins = race.time
        self._ticks = self._samples = 0
        self._poses, self._moves = array("f"), array("f")
        self._channel_logs = {
            competitor.index: ChannelLog() for competitor in race.competitors if competitor.entry.player
        }
        self._inputs = {car: array("d") for car in self._channel_logs}
        self._reruns = {car: RerunRecorder(race, race.competitors[car]) for car in self._channel_logs}
        self._loose: list[PropPose] = []
        self._events: list[RaceEvent] = []
        self.full = False
        """It has reached `MAX_BYTES`, and the rest of the race is left out."""
        self.stopped = False
        self._sample(live.sample())

    def after_tick(self, poses: list[Pose] | None, events: list[RaceEvent]) -> None:
        """Take a tick, and its sample if `LiveSource.after_tick` gave one."""
        if self.full or self.stopped:
            return
        self._ticks += 1
        self._events += events
        for car, inputs in self._inputs.items():
            inputs.extend(_read_inputs(self._live.race.competitors[car].vehicle.controls))
            self._reruns[car].after_tick()
        if poses:
            self._sample(poses)

    def _sample(self, poses: list[Pose]) -> None:
        self._poses.extend(chain.from_iterable(poses))
        for car, log in self._channel_logs.items():
            log.add(self._live.frame(car))
        before, self._loose = self._loose, self._live.loose()
        for prop, now in enumerate(self._loose if before != self._loose else ()):
            if not before or now != before[prop]:
                self._moves.extend((self._samples, prop, now.x, now.y, now.angle))
        self._samples += 1
        kept = (
            self._poses,
            self._moves,
            *self._inputs.values(),
            *(t.values for t in self._channel_logs.values()),
        )
        text_bytes = sum(rerun.text_bytes for rerun in self._reruns.values())
        self.full = text_bytes + sum(len(values) * values.itemsize for values in kept) > MAX_BYTES

    def mark(self) -> RecorderMark:
        """The recording's present length. It copies nothing, so it can be taken at every tick."""
        lengths = self._ticks, self._samples, len(self._moves), len(self._events)
        reruns = [rerun.mark() for rerun in self._reruns.values()]
        return RecorderMark(*lengths, self._loose, self.full, self.stopped, reruns)

    def truncate(self, mark: RecorderMark) -> None:
        """Cut the recording back to a mark, once the race has been put back to the same tick.

        The mark and earlier ones can be used again. Later ones cannot.
        """
        self._ticks, self._samples, self._loose = mark.ticks, mark.samples, mark.loose
        self.full, self.stopped = mark.full, mark.stopped
        del self._poses[mark.samples * len(self._live.entrants) * len(Pose._fields) :]
        del self._moves[mark.moves :]
        del self._events[mark.events :]
        for car, log in self._channel_logs.items():
            log.truncate(mark.samples)
            del self._inputs[car][mark.ticks * len(INPUTS) :]
        for rerun, rerun_mark in zip(self._reruns.values(), mark.reruns, strict=True):
            rerun.truncate(rerun_mark)
        self._live.resync()

    def replay(self) -> Replay:
        """All that it has so far. A sample that Ctrl+C cut short is left out."""
        live, cars = self._live, len(self._live.entrants)
        return Replay(
            live.level,
            live.rules,
            live.race.seed,
            self._begins,
            list(live.entrants),
            np.array(self._poses[: self._samples * cars * len(Pose._fields)]).reshape(
                self._samples, cars, -1
            ),
            {car: log.copy() for car, log in self._channel_logs.items()},
            {car: np.array(inputs).reshape(-1, len(INPUTS)) for car, inputs in self._inputs.items()},
            [prop.kind for prop in self._loose],
            np.array(self._moves).reshape(-1, 5),
            list(self._events),
            results(live.race),
            {car: rerun.log() for car, rerun in self._reruns.items()},
        )

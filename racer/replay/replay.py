"""A recorded race. It holds what happened, so it plays the same whatever becomes of the physics."""

from dataclasses import dataclass, fields, replace
from math import ceil, floor

import numpy as np

from racer.api import Controls, RaceEvent, clamp
from racer.race.results import Result
from racer.race.rules import Rules
from racer.replay.channel_log import ChannelLog
from racer.replay.race_source import SAMPLE_S, SAMPLE_TICKS, Entrant, Pose
from racer.replay.rerun_log import RerunLog
from racer.track.level import Level
from racer.track.spline import Floats

INPUTS = [control.name for control in fields(Controls)]


@dataclass(frozen=True)
class Replay:
    """A recorded race. Sample `i` is the race at `begins + i * SAMPLE_S`."""

    level: Level
    rules: Rules
    seed: int
    begins: float
    entrants: list[Entrant]
    poses: Floats
    """`[sample, car, field of Pose]`."""
    channel_logs: dict[int, ChannelLog]
    """Each player's frame at each sample, by car."""
    inputs: dict[int, Floats]
    """Each player's `[tick, one of INPUTS]`, exact, by car."""
    loose_kinds: list[str]
    loose_moves: Floats
    """Rows of sample, prop, x, y and angle: each prop at the first sample, and then whenever it moves."""
    events: list[RaceEvent]
    results: list[Result]
    """The standings when the recording ended."""
    rerun_logs: dict[int, RerunLog]
    """Each player's data for reruns, by car index."""

    @property
    def ends(self) -> float:
        """The race's time at the last sample."""
        return self.begins + (len(self.poses) - 1) * SAMPLE_S

    def place(self, time: float) -> float:
        """A time as a number of samples, held within the recording."""
        return clamp((time - self.begins) / SAMPLE_S, 0, len(self.poses) - 1)

    def sample(self, index: int) -> list[Pose]:
        """Every car's pose at a sample."""
        return [Pose(*row) for row in self.poses[index].tolist()]

    def poses_at(self, time: float) -> list[Pose]:
        """Every car's pose at any time."""
        place = self.place(time)
        pairs = zip(self.sample(floor(place)), self.sample(ceil(place)), strict=True)
        return [before.toward(after, place % 1) for before, after in pairs]

    def lap(self, car: int, started: float, ended: float) -> "Replay":
        """One player alone, between two times, with the clock at 0 at the first. This is a ghost."""
        first, end = floor(self.place(started)), ceil(self.place(ended)) + 1
        whole = self.channel_logs[car]
        log = ChannelLog.of(
            whole.frame(index, time=self.begins + index * SAMPLE_S - started) for index in range(first, end)
        )
        first_tick = first * SAMPLE_TICKS
        end_tick = (end - 1) * SAMPLE_TICKS
        return replace(
            self,
            rules=replace(self.rules, countdown_s=0.0),
            begins=self.begins + first * SAMPLE_S - started,
            entrants=[self.entrants[car]],
            poses=self.poses[first:end, car : car + 1].copy(),
            channel_logs={0: log},
            inputs={0: self.inputs[car][first_tick:end_tick].copy()},
            loose_kinds=[],
            loose_moves=np.zeros((0, 5), np.float32),
            events=[],
            results=[],
            rerun_logs={0: self.rerun_logs[car].cut(first_tick, end_tick, self.inputs[car])},
        )

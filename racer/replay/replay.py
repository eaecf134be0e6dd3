"""A recorded race. A replay stores what happened, so changes to the physics do not affect playback."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from math import ceil, floor

import numpy as np

from racer.api import Controls, Frame, RaceEvent, clamp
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
    """A recorded race. Sample `i` is the state of the race at the time `begins + i * SAMPLE_S`."""

    level: Level
    rules: Rules
    seed: int
    begins: float
    entrants: list[Entrant]
    poses: Floats
    """Every car's pose at each sample, indexed by `[sample, car, field of Pose]`."""
    channel_logs: dict[int, ChannelLog]
    """Each player's frames, one for each sample, by car index."""
    inputs: dict[int, Floats]
    """Each player's exact controls, by car index. An array is indexed by `[tick, name in INPUTS]`."""
    loose_kinds: list[str]
    loose_moves: Floats
    """The movements of cones and bales, as rows of (sample number, prop index, x, y, angle).

    Each prop has a row at the first sample, and another whenever it moves.
    """
    events: list[RaceEvent]
    results: list[Result]
    """The standings when the recording ended."""
    rerun_logs: dict[int, RerunLog]
    """The data needed to drive each player's recorded inputs again, by car index."""

    @property
    def ends(self) -> float:
        """The race time at the last sample, in seconds."""
        return self.begins + (len(self.poses) - 1) * SAMPLE_S

    def sample_index(self, time: float) -> float:
        """Convert a race time in seconds to a fractional sample index, clamped to the recording."""
        return clamp((time - self.begins) / SAMPLE_S, 0, len(self.poses) - 1)

    def sample(self, index: int) -> list[Pose]:
        """Return every car's pose at the sample `index`."""
        return [Pose(*row) for row in self.poses[index].tolist()]

    def poses_at(self, time: float) -> list[Pose]:
        """Return every car's pose at a race time in seconds, interpolated between samples."""
        place = self.sample_index(time)
        pairs = zip(self.sample(floor(place)), self.sample(ceil(place)), strict=True)
        return [before.toward(after, place % 1) for before, after in pairs]

    def samples_over(self, started: float, ended: float) -> range:
        """Return the numbers of the fewest samples that cover the time between two race times."""
        return range(floor(self.sample_index(started)), ceil(self.sample_index(ended)) + 1)

    def lap(self, car: int, started: float, ended: float, added: Mapping[str, Floats] = {}) -> "Replay":
        """Cut out one lap of a player's car as a new replay, for use as a ghost.

        `car` is the car's index. `started` and `ended` are race times in seconds. In the result, time 0 is
        `started`. `added` gives extra channels by name, with a value for each sample of the lap.
        """
        samples = self.samples_over(started, ended)
        first, end = samples.start, samples.stop

        def frame(index: int) -> Frame:
            extra = {name: float(values[index - first]) for name, values in added.items()}
            return self.channel_logs[car].frame(index, time=self.begins + index * SAMPLE_S - started, **extra)

        log = ChannelLog.of(map(frame, samples))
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

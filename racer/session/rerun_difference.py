"""The search for the first difference between a recording and its rerun."""

from dataclasses import dataclass
from math import ceil, hypot

import numpy as np

from racer.replay.race_source import SAMPLE_TICKS
from racer.replay.replay import Replay
from racer.replay.rerun_log import RerunLog
from racer.replay.tick_channels import MOTION, read_tick_channels, tick_channel_names
from racer.track.spline import Floats
from racer.vehicle.constants import DT
from racer.vehicle.vehicle import Vehicle

EXACT_TOLERANCE, SAMPLED_TOLERANCE = 1e-9, 1e-6
"""Relative and absolute. Smaller differences are the rounding of a float64, or of a float32."""
SEPARATE_M = 0.05
CONTACT_MARGIN_M = 1.0
"""Allows for the corners of a body, and for its movement until the next sample."""


@dataclass(frozen=True)
class Divergence:
    """The first tick in which a rerun differs from its recording."""

    time: float
    """The replay's clock at the end of that tick."""
    channel: str
    """The channel that differs. Of several, it is the one nearest to the pedals."""
    recorded: float
    """Its value in the recording."""
    rerun: float
    """Its value in the rerun."""
    contact: str | None
    """The name of a rival that the recorded car touched then. Rivals are not driven again."""


def is_as_recorded(vehicle: Vehicle, log: RerunLog, ticks: int) -> bool:
    """Whether a vehicle's exact channels are those that were recorded after `ticks`."""
    recorded = dict(zip(log.channels, log.values[ticks - 1].tolist(), strict=True))
    now = zip(tick_channel_names(vehicle.spec.is_hover), read_tick_channels(vehicle), strict=True)
    return all(np.isclose(v, recorded.get(name, v), EXACT_TOLERANCE, EXACT_TOLERANCE) for name, v in now)


class ChannelDifference:
    """The channels of car `index` of `old` from the tick `first`, beside those of `new`, its rerun."""

    def __init__(self, old: Replay, index: int, new: Replay, first: int) -> None:
        self._old, self._index, self._first = old, index, first
        self._names = tick_channel_names(old.entrants[index].hovers)
        if log := old.rerun_logs.get(index):
            self._step, self._tolerance, again = 1, EXACT_TOLERANCE, new.rerun_logs[0]
            self._names = [name for name in self._names if name in log.channels]
            self._after = again.values[:, [again.channels.index(name) for name in self._names]]
            rows = log.values[first : first + len(self._after)]
            self._before = rows[:, [log.channels.index(name) for name in self._names]]
        else:
            self._step, self._tolerance, samples = SAMPLE_TICKS, SAMPLED_TOLERANCE, len(new.poses)
            self._after = self._sampled(new, 0, range(1, samples))
            start = first // SAMPLE_TICKS
            self._before = self._sampled(old, index, range(start + 1, start + samples))
        x, y = self._names.index("x"), self._names.index("y")
        self.apart: Floats = np.hypot(*(self._after - self._before)[:, [x, y]].T)
        """Metres between the two cars, after each tick that can be compared."""
        self.times: Floats = old.begins + (first + self._step * np.arange(1, len(self.apart) + 1)) * DT

    def _sampled(self, replay: Replay, index: int, samples: range) -> Floats:
        frames = map(replay.channel_logs[index].frame, samples)
        return np.array([[frame.get(name, 0.0) for name in self._names] for frame in frames])

    @property
    def separates(self) -> float | None:
        """The first time at which the cars are more than `SEPARATE_M` apart."""
        rows = np.flatnonzero(self.apart > SEPARATE_M)
        return round(float(self.times[rows[0]]), 4) if len(rows) else None

    def divergence(self) -> Divergence | None:
        """The first difference, if there is one."""
        same = np.isclose(self._after, self._before, self._tolerance, self._tolerance)
        if same.all():
            return None
        row, column = divmod(int(same.argmin()), len(self._names))
        channel, sample = self._names[column], ceil((self._first + (row + 1) * self._step) / SAMPLE_TICKS)
        # In the tick of a contact only the motion differs. Between samples, it reaches the drivetrain too.
        contact = self._rival_touched(sample) if channel in MOTION or self._step > 1 else None
        values = float(self._before[row, column]), float(self._after[row, column])
        return Divergence(round(float(self.times[row]), 4), channel, *values, contact)

    def _rival_touched(self, sample: int) -> str | None:
        poses, entrants = self._old.sample(sample), self._old.entrants
        own, length = poses[self._index], entrants[self._index].body.length_m
        touching = [
            (gap, entrant.name)
            for car, (pose, entrant) in enumerate(zip(poses, entrants, strict=True))
            if car != self._index and own.scrape and pose.scrape
            if (gap := hypot(pose.x - own.x, pose.y - own.y))
            < (length + entrant.body.length_m) / 2 + CONTACT_MARGIN_M
        ]
        return min(touching)[1] if touching else None

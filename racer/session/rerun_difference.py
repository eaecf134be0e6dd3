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
    row = log.values[ticks // log.ticks_per_row - 1]
    recorded = dict(zip(log.channels, row.tolist(), strict=True))
    current = zip(tick_channel_names(vehicle.spec.is_hover), read_tick_channels(vehicle), strict=True)
    return all(
        np.isclose(value, recorded.get(name, value), log.tolerance, log.tolerance) for name, value in current
    )


class ChannelDifference:
    """The channels of car `index` of `old` from the tick `first`, beside those of `new`, its rerun."""

    def __init__(self, old: Replay, index: int, new: Replay, first: int) -> None:
        self._old = old
        self._index = index
        self._first = first
        log = old.rerun_logs[index]
        new_log = new.rerun_logs[0]
        self._step = log.ticks_per_row
        self._tolerance = log.tolerance
        self._names = [
            name for name in tick_channel_names(old.entrants[index].hovers) if name in log.channels
        ]
        # The rerun is reduced to the recording's rate and precision.
        new_rows = new_log.values[self._step - 1 :: self._step].astype(log.values.dtype, copy=False)
        first_row = first // self._step
        old_rows = log.values[first_row : first_row + len(new_rows)]
        self._after = self._columns(new_rows, new_log.channels)
        self._before = self._columns(old_rows, log.channels)
        x, y = self._names.index("x"), self._names.index("y")
        self.apart: Floats = np.hypot(*(self._after - self._before)[:, [x, y]].T)
        """Metres between the two cars, after each tick that can be compared."""
        self.times: Floats = old.begins + (first + self._step * np.arange(1, len(self.apart) + 1)) * DT

    def _columns(self, rows: Floats, channels: list[str]) -> Floats:
        """Return the compared columns of `rows` as float64. `channels` names every column of `rows`."""
        return rows[:, [channels.index(name) for name in self._names]].astype(float, copy=False)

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

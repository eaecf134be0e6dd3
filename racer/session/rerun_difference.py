"""Finds the first difference between a recording and its rerun."""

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
"""Distance at which the recorded car and the rerun car count as having separated, in metres."""
CONTACT_MARGIN_M = 1.0
"""Margin added to the distance within which two cars count as touching, in metres.

The margin allows for the corners of a body, and for movement until the next pose sample.
"""


@dataclass(frozen=True)
class Divergence:
    """The first tick in which a rerun differs from its recording."""

    time: float
    """The replay time at the end of the first tick that differs, in seconds."""
    channel: str
    """The name of the channel that differs between the recording and the rerun.

    If several differ, this is the earliest in the chain of cause and effect from the pedals to the car's
    motion.
    """
    recorded: float
    """The channel's value in the recording."""
    rerun: float
    """The channel's value in the rerun."""
    contact: str | None
    """The name of a rival that the recorded car was touching at the first difference, or None.

    A rerun has no rivals, so such a contact can explain the difference.
    """


def is_as_recorded(vehicle: Vehicle, log: RerunLog, ticks: int) -> bool:
    """Return whether a vehicle's channels match the values that were recorded after `ticks` ticks."""
    row = log.values[ticks // log.ticks_per_row - 1]
    recorded = dict(zip(log.channels, row.tolist(), strict=True))
    current = zip(tick_channel_names(vehicle.spec.is_hover), read_tick_channels(vehicle), strict=True)
    return all(
        np.isclose(value, recorded.get(name, value), log.tolerance, log.tolerance) for name, value in current
    )


class ChannelDifference:
    """Compares car `index` of the replay `old` with its rerun `new`, which starts at the tick `first`."""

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
        """The distance between the two cars at each compared tick, in metres."""
        self.times: Floats = old.begins + (first + self._step * np.arange(1, len(self.apart) + 1)) * DT

    def _columns(self, rows: Floats, channels: list[str]) -> Floats:
        """Return the columns of `rows` for the channels that are being compared, as float64.

        `channels` has the name of every column of `rows`.
        """
        return rows[:, [channels.index(name) for name in self._names]].astype(float, copy=False)

    @property
    def separates(self) -> float | None:
        """The first time at which the cars are more than `SEPARATE_M` apart, in seconds, or None."""
        rows = np.flatnonzero(self.apart > SEPARATE_M)
        return round(float(self.times[rows[0]]), 4) if len(rows) else None

    def divergence(self) -> Divergence | None:
        """Return the first difference, or None if the rerun matches the recording."""
        same = np.isclose(self._after, self._before, self._tolerance, self._tolerance)
        if same.all():
            return None
        row, column = divmod(int(same.argmin()), len(self._names))
        channel = self._names[column]
        sample = ceil((self._first + (row + 1) * self._step) / SAMPLE_TICKS)
        # In the tick of a contact only the motion differs. Several ticks later, the drivetrain differs too.
        may_be_contact = channel in MOTION or self._step > 1
        return Divergence(
            time=round(float(self.times[row]), 4),
            channel=channel,
            recorded=float(self._before[row, column]),
            rerun=float(self._after[row, column]),
            contact=self._rival_touched(sample) if may_be_contact else None,
        )

    def _rival_touched(self, sample: int) -> str | None:
        """Return the name of the nearest rival that the recorded car was touching at `sample`, or None."""
        poses = self._old.sample(sample)
        entrants = self._old.entrants
        own = poses[self._index]
        own_length = entrants[self._index].body.length_m
        touching = []
        for car, (pose, entrant) in enumerate(zip(poses, entrants, strict=True)):
            if car != self._index and own.scrape and pose.scrape:
                gap = hypot(pose.x - own.x, pose.y - own.y)
                if gap < (own_length + entrant.body.length_m) / 2 + CONTACT_MARGIN_M:
                    touching.append((gap, entrant.name))
        return min(touching)[1] if touching else None

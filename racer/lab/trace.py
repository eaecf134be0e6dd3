"""Columns of channels against time, from a manoeuvre or from a file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from racer.api import POSITIONS, Frame
from racer.track.spline import Floats

LOCKS = ("center.lock", "rear.lock", "front.lock", "chassis.lock")
PLOTTED = (
    "time",
    "distance",
    "x",
    "y",
    "speed",
    "ground_speed",
    "yaw_rate",
    "slip_angle",
    "throttle",
    "brake",
    *LOCKS,
)


@dataclass(frozen=True)
class Trace:
    """A run's channels as arrays. `time` and `distance` count from its start."""

    columns: Mapping[str, Floats]

    @classmethod
    def of(
        cls, frames: Sequence[Frame], names: Iterable[str] = PLOTTED, chosen: Iterable[str] = ()
    ) -> "Trace":
        """A trace of those channels in `names` that the frames have.

        The `chosen` ones are added, with NaN wherever no part gave them a value.
        """
        columns = {name: np.array([frame[name] for frame in frames]) for name in names if name in frames[0]}
        for name in chosen:
            values = np.array([frame[name] if _has_value(frame, name) else nan for frame in frames])
            if not np.isnan(values).all():
                columns[name] = values
        return cls(columns)

    def __getitem__(self, name: str) -> Floats:
        return self.columns[name]

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def when(self, name: str, value: float) -> float | None:
        """The time at which a channel first rose to `value`, between rows, or None if it never did."""
        return first_time(self["time"], self[name], value)

    def at(self, name: str, time: float | None) -> float | None:
        """A channel at a time."""
        return None if time is None else float(np.interp(time, self["time"], self[name]))

    def time_by_distance(self) -> tuple[Floats, Floats]:
        """Each distance that was further than any before, and when it was reached."""
        furthest = np.maximum.accumulate(self["distance"])
        fresh = np.append(True, np.diff(furthest) > 0)
        return furthest[fresh], self["time"][fresh]

    def gain_over(self, other: "Trace") -> tuple[Floats, Floats]:
        """Distances that both reached, and the seconds by which this one was ahead at each."""
        own, theirs = self.time_by_distance(), other.time_by_distance()
        distances = np.linspace(max(own[0][0], theirs[0][0]), min(own[0][-1], theirs[0][-1]), 600)
        return distances, np.interp(distances, *theirs) - np.interp(distances, *own)


def has_part_for(frame: Frame, name: str) -> bool:
    """Whether a channel is of the car as a whole, or of a position that has a part in it."""
    position, dot, _ = name.partition(".")
    return not dot or position not in POSITIONS or position in frame.parts


def _has_value(frame: Frame, name: str) -> bool:
    position, _, short = name.partition(".")
    if position in frame.parts and short in frame.parts[position].channels:
        return name in frame.published
    return name in frame and has_part_for(frame, name)


def first_time(times: Floats, values: Floats, value: float) -> float | None:
    """When `values` first rose to `value`."""
    reached = np.flatnonzero(values >= value)
    if not len(reached):
        return None
    after = int(reached[0])
    return (
        float(np.interp(value, values[after - 1 : after + 1], times[after - 1 : after + 1]))
        if after
        else float(times[0])
    )


def lock_channel(traces: Sequence[Trace]) -> str | None:
    """The lock to compare them by: the centre's, unless none of them ever locks a centre."""
    return next((name for name in LOCKS if any(name in t and t[name].any() for t in traces)), None)

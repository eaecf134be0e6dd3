"""`Trace`: the telemetry channels of a manoeuvre or a file, as arrays of values over time."""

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
    """A run's channels as arrays, by name. `time` and `distance` are measured from the start of the run."""

    columns: Mapping[str, Floats]

    @classmethod
    def of(
        cls, frames: Sequence[Frame], names: Iterable[str] = PLOTTED, chosen: Iterable[str] = ()
    ) -> "Trace":
        """Create a trace from telemetry frames, with an array for each channel in `names`.

        A channel that the frames lack is left out. `chosen` names extra channels, which have NaN for each
        frame in which no part gave them a value.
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

    @property
    def ground_speed(self) -> Floats:
        """The speed over the ground in m/s, or the forward speed's size if the trace has only that."""
        return self["ground_speed"] if "ground_speed" in self else np.abs(self["speed"])

    def moved(self, metres: float) -> "Trace":
        """Return a copy with `metres` added to every distance."""
        return Trace({**self.columns, "distance": self["distance"] + metres})

    def when(self, name: str, value: float) -> float | None:
        """Return the interpolated time at which channel `name` first reached `value`, or None."""
        return first_time(self["time"], self[name], value)

    def at(self, name: str, time: float | None) -> float | None:
        """Return the interpolated value of channel `name` at `time`, or None if `time` is None."""
        return None if time is None else float(np.interp(time, self["time"], self[name]))

    def time_by_distance(self) -> tuple[Floats, Floats]:
        """Return (distances, times) for the samples at which the car was further on than ever before.

        The distances always increase, so they can be used to look up the time at a distance.
        """
        furthest = np.maximum.accumulate(self["distance"])
        is_further = np.append(True, np.diff(furthest) > 0)
        return furthest[is_further], self["time"][is_further]

    def loss_to(self, other: "Trace") -> tuple[Floats, Floats]:
        """Return distances that both runs covered, and the seconds lost to `other` by each."""
        distances, times = self.time_by_distance()
        other_distances, other_times = other.time_by_distance()
        start = max(distances[0], other_distances[0])
        end = min(distances[-1], other_distances[-1])
        shared = np.linspace(start, end, 600)
        return shared, np.interp(shared, distances, times) - np.interp(shared, other_distances, other_times)


def has_part_for(frame: Frame, name: str) -> bool:
    """Return False if channel `name` belongs to a position with no part fitted, and otherwise True.

    For example, `center.lock` gives False for a car with no centre differential.
    """
    position, dot, _ = name.partition(".")
    return not dot or position not in POSITIONS or position in frame.parts


def _has_value(frame: Frame, name: str) -> bool:
    position, _, short = name.partition(".")
    if position in frame.parts and short in frame.parts[position].channels:
        return name in frame.published
    return name in frame and has_part_for(frame, name)


def first_time(times: Floats, values: Floats, value: float) -> float | None:
    """Return the interpolated time at which `values` first reached `value`, or None if they never did."""
    reached = np.flatnonzero(values >= value)
    if not len(reached):
        return None
    after = int(reached[0])
    if after == 0:
        return float(times[0])
    return float(np.interp(value, values[after - 1 : after + 1], times[after - 1 : after + 1]))


def lock_channel(traces: Sequence[Trace]) -> str | None:
    """Return the name of the first channel in `LOCKS` that is ever non-zero in `traces`, or None.

    The order is the centre, rear and front differential's lock, and then the chassis's lock.
    """
    for name in LOCKS:
        if any(name in trace and trace[name].any() for trace in traces):
            return name
    return None

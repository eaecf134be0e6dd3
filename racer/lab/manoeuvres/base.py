"""The types for a manoeuvre, its metrics and its result."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple, Protocol

from racer.api import Frame
from racer.files.errors import InputError, look_up
from racer.files.faults import Fault
from racer.files.schema import validate
from racer.lab.manoeuvres.conditions import Conditions
from racer.lab.trace import LOCKS
from racer.race.race import Race
from racer.track.level import Level
from racer.vehicle.car_spec import CarSpec

MetricValues = dict[str, float | None]
"""Metric values by name.

A value is None if it could not be measured, as when the car never reached the speed being timed, or lacks the
part being measured.
"""


class Metric(NamedTuple):
    """One quantity that a manoeuvre reports. `name` ends in the unit, as in `time_s`."""

    name: str
    label: str
    unit: str
    better: Literal["less", "more", ""] = ""
    channel: str = ""
    """The name of the channel that the metric summarises, or "" for one of a manoeuvre's own metrics."""
    statistic: str = ""


class FinishedDrive(Protocol):
    """The race and the recorded frames of a completed drive."""

    race: Race
    frames: list[Frame]


@dataclass(frozen=True)
class Run:
    """The result of a manoeuvre."""

    metrics: MetricValues
    """Metric values by name.

    A value is None if it could not be measured, as when the car never reached the speed being timed, or lacks
    the part being measured.
    """
    frames: Sequence[Frame]
    """The car's telemetry: a frame for each tick, or for every fourth tick in the lap manoeuvre.

    The `time` and `distance` channels start from 0.
    """
    faults: Sequence[Fault]
    """The errors that the car's parts raised. A fallback part took over from each part that failed."""


@dataclass(frozen=True)
class Manoeuvre:
    """A test procedure, such as a launch or a skidpad, with the function that drives it.

    `metrics` are the quantities that it reports, with the main one first. `takes` has the default value of
    each test condition that the manoeuvre accepts.
    """

    name: str
    description: str
    drive: Callable[[CarSpec, Level, Conditions], tuple[FinishedDrive, MetricValues]]
    takes: Mapping[str, object]
    metrics: Sequence[Metric]

    def conditions(self, given: Mapping[str, object]) -> Conditions:
        """Return the manoeuvre's default conditions, overridden by the `given` values that are not None."""
        takes = {"surface": "tarmac", "seed": 0, **self.takes}
        given = {name: value for name, value in given.items() if value is not None}
        for name in given:
            if name not in takes and name in Conditions.model_fields:
                raise InputError(f"{self.name} does not take it; it takes {', '.join(takes)}", key=name)
        return validate(Conditions, takes | given)

    def metric(self, name: str | None) -> Metric:
        """Return the manoeuvre's metric called `name`, or its main metric if `name` is None."""
        return self.metrics[0] if name is None else look_up("metric", name, {m.name: m for m in self.metrics})


def mean_lock(frames: Sequence[Frame]) -> float | None:
    """Return the mean of one part's `lock` channel over `frames`, in per cent.

    The part is the first that the car has of: the centre, rear or front differential, or a hover chassis.
    Return None if the car has none of them.
    """
    name = next((name for name in LOCKS if name.partition(".")[0] in frames[0].parts), None)
    return 100 * fmean(frame[name] for frame in frames) if name else None

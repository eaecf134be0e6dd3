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
"""Values by metric name. None is for one that the car never reached, or that it has no part for."""


class Metric(NamedTuple):
    """One quantity that a manoeuvre reports. Its name ends in its unit."""

    name: str
    label: str
    unit: str
    better: Literal["less", "more", ""] = ""
    channel: str = ""
    """The channel that it summarises, if it is not one of the manoeuvre's own."""
    statistic: str = ""


class FinishedDrive(Protocol):
    """The race and the recorded frames of a completed drive."""

    race: Race
    frames: list[Frame]


@dataclass(frozen=True)
class Run:
    """The result of a manoeuvre."""

    metrics: MetricValues
    """Each metric by name. None is for one that the car never reached, or that it has no part for."""
    frames: Sequence[Frame]
    """One for each tick, or for every fourth on a lap. `time` and `distance` count from its start."""
    faults: Sequence[Fault]
    """The errors that its parts raised. A fallback part took over from each."""


@dataclass(frozen=True)
class Manoeuvre:
    """A test procedure: how to drive it, and which metrics it reports. The first is the main one.

    `takes` holds the conditions that it accepts, with their defaults.
    """

    name: str
    description: str
    drive: Callable[[CarSpec, Level, Conditions], tuple[FinishedDrive, MetricValues]]
    takes: Mapping[str, object]
    metrics: Sequence[Metric]

    def conditions(self, given: Mapping[str, object]) -> Conditions:
        """Its defaults, with what was `given` over them."""
        takes = {"surface": "tarmac", "seed": 0, **self.takes}
        given = {name: value for name, value in given.items() if value is not None}
        if unused := next(
            (name for name in given if name not in takes and name in Conditions.model_fields), None
        ):
            raise InputError(f"{self.name} does not take it; it takes {', '.join(takes)}", key=unused)
        return validate(Conditions, takes | given)

    def metric(self, name: str | None) -> Metric:
        """A metric by name, or by default the main one."""
        return self.metrics[0] if name is None else look_up("metric", name, {m.name: m for m in self.metrics})


def mean_lock(frames: Sequence[Frame]) -> float | None:
    """The mean lock in per cent: of the centre, or else of the car's one differential or chassis."""
    name = next((name for name in LOCKS if name.partition(".")[0] in frames[0].parts), None)
    return 100 * fmean(frame[name] for frame in frames) if name else None

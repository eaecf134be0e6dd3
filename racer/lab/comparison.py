"""Side-by-side comparison of several cars, or of several people's laps."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from racer.files.faults import Fault
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Metric, MetricValues
from racer.lab.stats import SampleStats
from racer.lab.trace import Trace
from racer.lab.workers import Workers
from racer.replay.lap_comparison import LapComparison
from racer.replay.lap_profile import LapProfile
from racer.track.level import Level


@dataclass(frozen=True)
class Column:
    """The results of one car or lap in a comparison."""

    label: str
    runs: Sequence[MetricValues]
    """The metric values of each run, one run for each seed."""
    trace: Trace
    """The channels recorded in the run with the first seed."""
    faults: Sequence[Fault] = ()

    def values(self, metric: Metric) -> list[float | None]:
        """Return a metric's value in each run, one run for each seed."""
        return [run.get(metric.name) for run in self.runs]

    def lap_profile(self, length_m: float) -> LapProfile | None:
        """Return the traced run as a lap of a route of this length, or None if it was not completed."""
        time = self.runs[0].get("lap_time_s")
        trace = self.trace
        return (
            LapProfile(time, length_m, trace["time"], trace["distance"], trace.ground_speed) if time else None
        )


@dataclass(frozen=True)
class Comparison:
    """A table of results, in which each column is measured against the first."""

    title: str
    metrics: Sequence[Metric]
    columns: Sequence[Column]
    level: Level | None = None
    """The level, if the columns are laps of a known one. Their traces' distances are then from its line."""
    seed: int | None = None
    """The seed of the runs whose traces the columns hold, if there were several seeds."""

    def against_first(self, column: Column) -> LapComparison | None:
        """Compare a column's traced lap, as A, with the first column's. None unless both are whole laps."""
        if self.level is None or self.level.route is None:
            return None
        length = self.level.route.length
        a = column.lap_profile(length)
        b = self.columns[0].lap_profile(length)
        return LapComparison(self.level, a, b) if a and b else None

    def change(self, column: Column, metric: Metric) -> SampleStats | None:
        """Return statistics of the change in a metric from the first column to `column`, paired by seed."""
        return SampleStats.between(self.columns[0].values(metric), column.values(metric))


def seeds_from(first: int, count: int) -> list[int]:
    """Return a list of `count` random seeds for repeated runs.

    If `count` is 1, the list is `[first]`. Otherwise it starts at `first + 1`. This keeps seed 0, the only
    seed with no random variation, out of a statistical sample.
    """
    return [first] if count == 1 else list(range(first + 1, first + 1 + count))


def compare(experiments: Sequence[Experiment], seeds: Sequence[int], workers: Workers) -> Comparison:
    """Run each experiment on each of the seeds, and return the results with a column for each experiment."""
    jobs = [
        replace(experiment.seeded(seed), traced=seed == seeds[0])
        for experiment in experiments
        for seed in seeds
    ]
    outcomes = workers.run(jobs)
    columns = []
    for number, experiment in enumerate(experiments):
        own = outcomes[number * len(seeds) : (number + 1) * len(seeds)]
        assert own[0].trace
        faults = list(dict.fromkeys(fault for outcome in own for fault in outcome.faults))
        columns.append(
            Column(experiment.test_car.label, [outcome.metrics for outcome in own], own[0].trace, faults)
        )
    first = experiments[0]
    level = first.ground() if first.name == "lap" else None
    return Comparison(first.title, first.metrics, columns, level, seeds[0] if len(seeds) > 1 else None)

"""Several cars, or several people's laps, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from racer.files.faults import Fault
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Figures, Metric
from racer.lab.stats import SampleStats
from racer.lab.trace import Trace
from racer.lab.workers import Workers


@dataclass(frozen=True)
class Column:
    """One of the things compared."""

    label: str
    runs: Sequence[Figures]
    """One for each seed."""
    trace: Trace
    """Of the first."""
    faults: Sequence[Fault] = ()

    def values(self, metric: Metric) -> list[float | None]:
        """A metric on each seed."""
        return [run.get(metric.name) for run in self.runs]


@dataclass(frozen=True)
class Comparison:
    """Each column is measured against the first."""

    title: str
    metrics: Sequence[Metric]
    columns: Sequence[Column]

    def change(self, column: Column, metric: Metric) -> SampleStats | None:
        """From the first column."""
        return SampleStats.between(self.columns[0].values(metric), column.values(metric))


def seeds_from(first: int, count: int) -> list[int]:
    """Seed 0 is the exact conditions. Several seeds leave it out, so that they are all of one kind."""
    return [first] if count == 1 else list(range(first + 1, first + 1 + count))


def compare(trials: Sequence[Experiment], seeds: Sequence[int], workers: Workers) -> Comparison:
    """Run each trial on the same seeds."""
    jobs = [replace(trial.seeded(seed), traced=seed == seeds[0]) for trial in trials for seed in seeds]
    outcomes, columns = workers.run(jobs), []
    for number, trial in enumerate(trials):
        own = outcomes[number * len(seeds) : (number + 1) * len(seeds)]
        assert own[0].trace
        faults = list(dict.fromkeys(fault for outcome in own for fault in outcome.faults))
        columns.append(
            Column(trial.subject.label, [outcome.metrics for outcome in own], own[0].trace, faults)
        )
    return Comparison(trials[0].title, trials[0].manoeuvre.metrics, columns)

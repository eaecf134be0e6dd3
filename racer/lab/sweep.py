"""Parameter sweeps, which run a manoeuvre over a grid of values for one or two car settings."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Metric, MetricValues
from racer.lab.stats import SampleStats
from racer.lab.tunables import Tunable, setup_for
from racer.lab.workers import Workers

MAX_RUNS = 20_000


class Sweep:
    """A grid of experiments and their results. Finished runs are kept even if `run` is interrupted."""

    def __init__(
        self, experiment: Experiment, tunables: Sequence[Tunable], steps: int, seeds: Sequence[int]
    ) -> None:
        self.experiment = experiment
        self.tunables = tunables
        self.seeds = seeds
        self.axes = [tunable.steps(steps) for tunable in tunables]
        runs = prod(map(len, self.axes)) * len(seeds)
        if runs > MAX_RUNS:
            raise InputError(f"that is {runs} runs, over the limit of {MAX_RUNS}; use fewer steps or seeds")
        self.points = list(product(*self.axes))
        self.faults: list[Fault] = []
        self._spec = experiment.resolve_spec()
        self._runs: defaultdict[int, dict[int, MetricValues]] = defaultdict(dict)
        # Validate every value on every axis before the first run.
        for axis, values in enumerate(self.axes):
            point = list(self.points[0])
            for value in values:
                point[axis] = value
                self._experiment_at(point).resolve_spec()

    def _experiment_at(self, point: Sequence[Any]) -> Experiment:
        values = {tunable.name: value for tunable, value in zip(self.tunables, point, strict=True)}
        return self.experiment.with_setup(setup_for(self._spec, self.tunables, values))

    def run(self, workers: Workers) -> None:
        """Run the experiment at every grid point on every seed.

        A run in which a part fails gives no metrics.
        """
        experiments = [
            self._experiment_at(point).seeded(seed) for point in self.points for seed in self.seeds
        ]
        for index, outcome in workers.as_done(experiments):
            point, seed = divmod(index, len(self.seeds))
            self._runs[point][seed] = {} if outcome.faults else outcome.metrics
            self.faults += [fault for fault in outcome.faults if fault not in self.faults]

    def done(self) -> list[int]:
        """Return the indices of the grid points that have been run on every seed."""
        return sorted(point for point, runs in self._runs.items() if len(runs) == len(self.seeds))

    def stats(self, point: int, metric: Metric) -> SampleStats | None:
        """Return a metric's statistics at grid point number `point`, or None if a run has no value."""
        runs = self._runs.get(point, {})
        return SampleStats.of([runs.get(seed, {}).get(metric.name) for seed in range(len(self.seeds))])

    def best(self, metric: Metric) -> int | None:
        """Return the index of the finished grid point with the best mean value of `metric`.

        Return None if no point has a value, or if the metric does not say whether more or less is better.
        """
        means = {}
        for point in self.done():
            if stats := self.stats(point, metric):
                means[point] = stats.mean
        if not means or not metric.better:
            return None
        pick = min if metric.better == "less" else max
        return pick(means, key=lambda point: means[point])

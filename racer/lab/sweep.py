"""Parameter sweeps: a manoeuvre at every step of one or two tunables."""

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
        self.experiment, self.tunables, self.seeds = experiment, tunables, seeds
        self.axes = [tunable.steps(steps) for tunable in tunables]
        if (runs := prod(map(len, self.axes)) * len(seeds)) > MAX_RUNS:
            raise InputError(f"that is {runs} runs, over the limit of {MAX_RUNS}; use fewer steps or seeds")
        self.points = list(product(*self.axes))
        self.faults: list[Fault] = []
        self._spec = experiment.resolve_spec()
        self._runs: defaultdict[int, dict[int, MetricValues]] = defaultdict(dict)
        for axis, values in enumerate(self.axes):
            for value in values:
                self._experiment_at(
                    (*self.points[0][:axis], value, *self.points[0][axis + 1 :])
                ).resolve_spec()

    def _experiment_at(self, point: Sequence[Any]) -> Experiment:
        values = {tunable.name: value for tunable, value in zip(self.tunables, point, strict=True)}
        return self.experiment.with_setup(setup_for(self._spec, self.tunables, values))

    def run(self, workers: Workers) -> None:
        """Run every point on every seed. One on which a part failed has no metrics."""
        experiments = [
            self._experiment_at(point).seeded(seed) for point in self.points for seed in self.seeds
        ]
        for index, outcome in workers.as_done(experiments):
            point, seed = divmod(index, len(self.seeds))
            self._runs[point][seed] = {} if outcome.faults else outcome.metrics
            self.faults += [fault for fault in outcome.faults if fault not in self.faults]

    def done(self) -> list[int]:
        """The points that have been run on every seed."""
        return sorted(point for point, runs in self._runs.items() if len(runs) == len(self.seeds))

    def stats(self, point: int, metric: Metric) -> SampleStats | None:
        """A metric's statistics at a point, if that point is done."""
        runs = self._runs.get(point, {})
        return SampleStats.of([runs.get(seed, {}).get(metric.name) for seed in range(len(self.seeds))])

    def best(self, metric: Metric) -> int | None:
        """The point that does best, if the metric has a better and a worse."""
        means = {point: stats.mean for point in self.done() if (stats := self.stats(point, metric))}
        pick = min if metric.better == "less" else max
        return pick(means, key=means.__getitem__) if means and metric.better else None

"""A manoeuvre at every step of one or two knobs."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any

from racer.files.errors import InputError
from racer.files.faults import Fault
from racer.lab.experiment import Experiment
from racer.lab.manoeuvres.base import Figures, Metric
from racer.lab.stats import SampleStats
from racer.lab.tunables import Tunable, turned
from racer.lab.workers import Workers

MAX_RUNS = 20_000


class Sweep:
    """What has been run stays in it, even if `run` is interrupted."""

    def __init__(self, trial: Experiment, knobs: Sequence[Tunable], steps: int, seeds: Sequence[int]) -> None:
        self.trial, self.knobs, self.seeds = trial, knobs, seeds
        self.axes = [knob.steps(steps) for knob in knobs]
        if (runs := prod(map(len, self.axes)) * len(seeds)) > MAX_RUNS:
            raise InputError(f"that is {runs} runs, over the limit of {MAX_RUNS}; use fewer steps or seeds")
        self.points = list(product(*self.axes))
        self.faults: list[Fault] = []
        self._spec = trial.build()
        self._runs: defaultdict[int, dict[int, Figures]] = defaultdict(dict)
        for axis, values in enumerate(self.axes):
            for value in values:
                self._trial_at((*self.points[0][:axis], value, *self.points[0][axis + 1 :])).build()

    def _trial_at(self, point: Sequence[Any]) -> Experiment:
        values = {knob.name: value for knob, value in zip(self.knobs, point, strict=True)}
        return self.trial.with_setup(turned(self._spec, self.knobs, values))

    def run(self, workers: Workers) -> None:
        """Run every point on every seed. One on which a part failed has no figures."""
        trials = [self._trial_at(point).seeded(seed) for point in self.points for seed in self.seeds]
        for index, outcome in workers.as_done(trials):
            point, seed = divmod(index, len(self.seeds))
            self._runs[point][seed] = {} if outcome.faults else outcome.metrics
            self.faults += [fault for fault in outcome.faults if fault not in self.faults]

    def done(self) -> list[int]:
        """The points that have been run on every seed."""
        return sorted(point for point, runs in self._runs.items() if len(runs) == len(self.seeds))

    def spread(self, point: int, metric: Metric) -> SampleStats | None:
        """A metric at a point, if that is done."""
        runs = self._runs.get(point, {})
        return SampleStats.of([runs.get(seed, {}).get(metric.name) for seed in range(len(self.seeds))])

    def best(self, metric: Metric) -> int | None:
        """The point that does best, if the metric has a better and a worse."""
        means = {point: spread.mean for point in self.done() if (spread := self.spread(point, metric))}
        pick = min if metric.better == "less" else max
        return pick(means, key=means.__getitem__) if means and metric.better else None

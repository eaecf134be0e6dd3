"""Searches some knobs for the best figure, and then tests what it found on seeds that it never saw."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, inf
from statistics import fmean
from time import monotonic
from typing import Any

import optuna

from racer.files.faults import Fault
from racer.lab.experiment import Experiment, Outcome
from racer.lab.manoeuvres.base import Metric
from racer.lab.stats import SampleStats
from racer.lab.tunables import Tunable, turned
from racer.lab.workers import Workers

BATCH = 8
"""Candidates are asked for this many at a time, so that the search does not depend on which ends first."""
SEARCH_SEEDS, FINAL_SEEDS, FRESH_SEEDS = 2, 4, 10
FINALISTS = 5
"""The best few are run again on more seeds, since the very best of hundreds is partly lucky."""
CLOSING_RUNS = FINALISTS * FINAL_SEEDS + 2 * FRESH_SEEDS
SEEDS_APART = 1000


@dataclass
class Candidate:
    """One setting of the knobs, and its score on each seed so far. Less is better, and `inf` is a failure."""

    values: Mapping[str, Any]
    scores: list[float] = field(default_factory=list)

    @property
    def score(self) -> float:
        """The mean."""
        return fmean(self.scores)


@dataclass(frozen=True)
class Validation:
    """The start and the winner on the same fresh seeds. The gain is positive if the winner is better."""

    seeds: Sequence[int]
    before: SampleStats | None
    after: SampleStats | None
    gain: SampleStats | None
    wins: int


class Tuner:
    """What has been tried stays in `tried`, even if it is interrupted."""

    def __init__(self, trial: Experiment, knobs: Sequence[Tunable], metric: Metric, minimize: bool) -> None:
        self.trial, self.knobs, self.metric = trial, knobs, metric
        self.sign = 1.0 if minimize else -1.0
        self.tried: list[Candidate] = []
        self.faults: list[Fault] = []
        self._winner: Candidate | None = None
        self._spec = trial.build()
        first = trial.conditions.seed * SEEDS_APART + 1
        self.search_seeds = range(first, first + SEARCH_SEEDS)
        self.final_seeds = range(self.search_seeds.stop, self.search_seeds.stop + FINAL_SEEDS)
        self.fresh_seeds = range(first + 100, first + 100 + FRESH_SEEDS)
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        with warnings.catch_warnings(action="ignore"):
            sampler = optuna.samplers.TPESampler(
                seed=trial.conditions.seed % 2**32,
                multivariate=True,
                constant_liar=True,
                n_startup_trials=2 * BATCH,
            )
        self._study = optuna.create_study(sampler=sampler)
        now = {knob.name: knob.now for knob in knobs}
        self._start = Candidate(now)
        if all(
            knob.now in knob.choices if knob.choices else knob.low <= knob.now <= knob.high for knob in knobs
        ):
            self._study.enqueue_trial(now)

    def trial_of(self, candidate: Candidate) -> Experiment:
        """The car with a candidate's setup on top."""
        return self.trial.with_setup(turned(self._spec, self.knobs, candidate.values))

    @property
    def best(self) -> Candidate | None:
        """The winner of the final, or until then the best so far."""
        return self._winner or min(
            (c for c in self.tried if c.score < inf), key=lambda c: c.score, default=None
        )

    def _suggest(self, asked: optuna.Trial, knob: Tunable) -> Any:
        if knob.choices:
            return asked.suggest_categorical(knob.name, knob.choices)
        if knob.whole:
            return asked.suggest_int(knob.name, ceil(knob.low), int(knob.high))
        return knob.tidy(asked.suggest_float(knob.name, knob.low, knob.high))

    def _figure(self, outcome: Outcome) -> float | None:
        """A run with a failed part counts for nothing."""
        self.faults += [fault for fault in outcome.faults if fault not in self.faults]
        return None if outcome.faults else outcome.metrics[self.metric.name]

    def _figures(
        self, candidates: Sequence[Candidate], seeds: range, workers: Workers
    ) -> list[list[float | None]]:
        trials = [self.trial_of(candidate).seeded(seed) for candidate in candidates for seed in seeds]
        figures = [self._figure(outcome) for outcome in workers.run(trials)]
        return [figures[first : first + len(seeds)] for first in range(0, len(figures), len(seeds))]

    def _score(self, candidates: Sequence[Candidate], seeds: range, workers: Workers) -> None:
        for candidate, figures in zip(candidates, self._figures(candidates, seeds, workers), strict=True):
            candidate.scores += [inf if figure is None else self.sign * figure for figure in figures]

    def explore(self, workers: Workers, most: int | None, deadline: float | None) -> None:
        """Try up to `most` candidates, stopping in time for the closing runs to end by `deadline`."""
        batch = BATCH * ceil(workers.jobs / (BATCH * SEARCH_SEEDS))
        began = monotonic()
        while most is None or len(self.tried) < most:
            asks = [
                self._study.ask()
                for _ in range(batch if most is None else min(batch, most - len(self.tried)))
            ]
            candidates = [Candidate({k.name: self._suggest(asked, k) for k in self.knobs}) for asked in asks]
            self._score(candidates, self.search_seeds, workers)
            self.tried += candidates
            for asked, candidate in zip(asks, candidates, strict=True):
                self._study.tell(asked, candidate.score)
            each_s = (monotonic() - began) / (len(self.tried) * SEARCH_SEEDS)
            if (
                deadline
                and monotonic() + each_s * (1.2 * (CLOSING_RUNS + len(self.knobs)) + batch * SEARCH_SEEDS)
                > deadline
            ):
                return

    def hold_final(self, workers: Workers) -> None:
        """Choose the winner among the best few."""
        ranked = sorted((c for c in self.tried if c.score < inf), key=lambda c: c.score)
        finalists = [Candidate(candidate.values, list(candidate.scores)) for candidate in ranked[:FINALISTS]]
        self._score(finalists, self.final_seeds, workers)
        self._winner = min(finalists, key=lambda candidate: candidate.score, default=None)

    def drop_idle_knobs(self, workers: Workers) -> None:
        """Put back each knob that changes nothing in the winner's run, since its value is random."""
        if (winner := self._winner) is None:
            return
        moved = [knob for knob in self.knobs if winner.values[knob.name] != knob.now]

        def with_back(knobs: Sequence[Tunable]) -> Candidate:
            return Candidate({**winner.values, **{knob.name: knob.now for knob in knobs}})

        seed = self.search_seeds[:1]
        singly = [with_back([knob]) for knob in moved]
        self._score(singly, seed, workers)
        idle = with_back(
            [knob for knob, back in zip(moved, singly, strict=True) if back.scores == winner.scores[:1]]
        )
        self._score([idle], seed, workers)
        if idle.scores == winner.scores[:1]:
            self._winner = Candidate(idle.values, winner.scores)

    def verify(self, winner: Candidate, workers: Workers) -> Validation:
        """Run the start and the winner on the fresh seeds."""
        before, after = self._figures([self._start, winner], self.fresh_seeds, workers)
        gain = SampleStats.between(*((after, before) if self.sign > 0 else (before, after)))
        wins = sum(
            b is not None and (a is None or self.sign * b < self.sign * a)
            for a, b in zip(before, after, strict=True)
        )
        return Validation(self.fresh_seeds, SampleStats.of(before), SampleStats.of(after), gain, wins)

"""Searches tunables for the best value of a metric, and validates the result on unseen seeds."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, inf
from statistics import fmean
from time import monotonic
from typing import TYPE_CHECKING, Any

import optuna
from optuna.trial import FrozenTrial, create_trial

from racer.files.faults import Fault
from racer.lab.experiment import Experiment, Outcome
from racer.lab.manoeuvres.base import Metric
from racer.lab.stats import SampleStats
from racer.lab.tunables import Tunable, setup_for
from racer.lab.workers import Workers

if TYPE_CHECKING:
    from racer.lab.stored_search import StoredSearch

BATCH = 8
"""Candidates are asked for this many at a time, so that the search does not depend on which ends first."""
SEARCH_SEEDS, FINAL_SEEDS, FRESH_SEEDS = 2, 4, 10
FINALISTS = 5
"""The best few are run again on more seeds, since the very best of hundreds is partly lucky."""
CLOSING_RUNS = FINALISTS * FINAL_SEEDS + 2 * FRESH_SEEDS
CLOSING_MARGIN = 1.2
"""The closing runs are allowed this much longer than the search's runs took."""
SEEDS_APART = 1000
FRESH_SEEDS_OFFSET = 100


@dataclass
class Candidate:
    """One set of tunable values, and its score on each seed so far. Less is better; `inf` is a failure."""

    values: Mapping[str, Any]
    scores: list[float] = field(default_factory=list)

    @property
    def score(self) -> float:
        """The mean score."""
        return fmean(self.scores)


@dataclass(frozen=True)
class Validation:
    """A comparison of the start and the winner on fresh seeds. A positive gain means the winner is better."""

    seeds: Sequence[int]
    before: SampleStats | None
    after: SampleStats | None
    gain: SampleStats | None
    wins: int

    @property
    def improved(self) -> bool:
        """Whether the winner is better, or gives a value where the start gives none."""
        return self.gain.mean > 0 if self.gain else self.wins > 0 and self.after is not None


def _finished_trial(like: FrozenTrial, candidate: Candidate, value: float) -> FrozenTrial:
    """A trial with the ranges of `like`, and the candidate's rounded values."""
    return create_trial(params=dict(candidate.values), distributions=like.distributions, value=value)


class Tuner:
    """A search for the best setup, by Optuna's TPE. Candidates stay in `tried` even if it is interrupted.

    With `stored`, it exchanges finished trials with the storage after each batch, and `tried` has them all.
    """

    def __init__(
        self,
        experiment: Experiment,
        tunables: Sequence[Tunable],
        metric: Metric,
        stored: "StoredSearch | None" = None,
    ) -> None:
        self.experiment, self.tunables, self.metric = experiment, tunables, metric
        self.sign = 1.0 if metric.better == "less" else -1.0
        self.tried: list[Candidate] = []
        self.tried_here = 0
        """How many of `tried` this process ran."""
        self.faults: list[Fault] = []
        self._stored = stored
        self._winner: Candidate | None = None
        self._spec = experiment.resolve_spec()
        first = experiment.conditions.seed * SEEDS_APART + 1
        self.search_seeds = range(first, first + SEARCH_SEEDS)
        self.final_seeds = range(self.search_seeds.stop, self.search_seeds.stop + FINAL_SEEDS)
        self.fresh_seeds = range(first + FRESH_SEEDS_OFFSET, first + FRESH_SEEDS_OFFSET + FRESH_SEEDS)
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        # A process that joins a search samples at random, or it would repeat the first one's candidates.
        joins = stored is not None and not stored.is_new
        with warnings.catch_warnings(action="ignore"):
            sampler = optuna.samplers.TPESampler(
                seed=None if joins else experiment.conditions.seed % 2**32,
                multivariate=True,
                constant_liar=True,
                n_startup_trials=2 * BATCH,
            )
        self._study = optuna.create_study(sampler=sampler)
        current = {tunable.name: tunable.current for tunable in tunables}
        self._start = Candidate(current)
        self._start_in_range = all(
            tunable.current in tunable.choices
            if tunable.choices
            else tunable.low <= tunable.current <= tunable.high
            for tunable in tunables
        )
        if self._start_in_range and not joins:
            self._study.enqueue_trial(current)
        self._read_stored()

    def experiment_of(self, candidate: Candidate) -> Experiment:
        """The car with a candidate's setup on top."""
        return self.experiment.with_setup(setup_for(self._spec, self.tunables, candidate.values))

    @property
    def best(self) -> Candidate | None:
        """The chosen winner, or until there is one the best so far."""
        return self._winner or min(
            (c for c in self.tried if c.score < inf), key=lambda c: c.score, default=None
        )

    def _suggest(self, asked: optuna.Trial, tunable: Tunable) -> Any:
        if tunable.choices:
            return asked.suggest_categorical(tunable.name, tunable.choices)
        if tunable.integer:
            return asked.suggest_int(tunable.name, ceil(tunable.low), int(tunable.high))
        return tunable.rounded(asked.suggest_float(tunable.name, tunable.low, tunable.high))

    def _metric_value(self, outcome: Outcome) -> float | None:
        """The run's value of the metric, or None if a part failed."""
        self.faults += [fault for fault in outcome.faults if fault not in self.faults]
        return None if outcome.faults else outcome.metrics[self.metric.name]

    def _metric_values(
        self, candidates: Sequence[Candidate], seeds: range, workers: Workers
    ) -> list[list[float | None]]:
        experiments = [
            self.experiment_of(candidate).seeded(seed) for candidate in candidates for seed in seeds
        ]
        results = [self._metric_value(outcome) for outcome in workers.run(experiments)]
        return [results[first : first + len(seeds)] for first in range(0, len(results), len(seeds))]

    def _score(self, candidates: Sequence[Candidate], seeds: range, workers: Workers) -> None:
        for candidate, results in zip(
            candidates, self._metric_values(candidates, seeds, workers), strict=True
        ):
            candidate.scores += [inf if result is None else self.sign * result for result in results]

    def _read_stored(self) -> None:
        """Add the trials that other processes have finished to `tried`, and to what the sampler knows."""
        for trial, results in self._stored.read_new() if self._stored else ():
            values = {tunable.name: trial.params[tunable.name] for tunable in self.tunables}
            candidate = Candidate(values, [self.sign * result for result in results])
            self.tried.append(candidate)
            self._study.add_trial(_finished_trial(trial, candidate, candidate.score))

    def _try_batch(self, count: int, workers: Workers) -> None:
        asks = [self._study.ask() for _ in range(count)]
        candidates = [Candidate({k.name: self._suggest(asked, k) for k in self.tunables}) for asked in asks]
        self._score(candidates, self.search_seeds, workers)
        self.tried += candidates
        self.tried_here += count
        for asked, candidate in zip(asks, candidates, strict=True):
            trial = self._study.tell(asked, candidate.score)
            if self._stored:
                results = [self.sign * score for score in candidate.scores]
                self._stored.add(_finished_trial(trial, candidate, fmean(results)), results)
        self._read_stored()

    def explore(self, workers: Workers, max_candidates: int | None, deadline: float | None) -> None:
        """Try up to `max_candidates` more, stopping in time for the closing runs to end by `deadline`."""
        batch = BATCH * ceil(workers.jobs / (BATCH * SEARCH_SEEDS))
        runs_to_allow = CLOSING_MARGIN * (CLOSING_RUNS + len(self.tunables)) + batch * SEARCH_SEEDS
        began = monotonic()
        while count := batch if max_candidates is None else min(batch, max_candidates - self.tried_here):
            self._try_batch(count, workers)
            run_s = (monotonic() - began) / (self.tried_here * SEARCH_SEEDS)
            if deadline and monotonic() + run_s * runs_to_allow > deadline:
                return

    def choose_winner(self, workers: Workers) -> None:
        """Choose the winner among the best few."""
        candidates = list(self.tried)
        start = (
            {tunable.name: tunable.rounded(tunable.current) for tunable in self.tunables}
            if self._start_in_range
            else {}
        )
        if start and all(candidate.values != start for candidate in candidates):
            # The process that began a stored search was stopped before it had tried the start.
            candidates.append(Candidate(start))
            self._score(candidates[-1:], self.search_seeds, workers)
        ranked = sorted((c for c in candidates if c.score < inf), key=lambda c: c.score)
        finalists = [Candidate(candidate.values, list(candidate.scores)) for candidate in ranked[:FINALISTS]]
        self._score(finalists, self.final_seeds, workers)
        self._winner = min(finalists, key=lambda candidate: candidate.score, default=None)

    def reset_ineffective(self, workers: Workers) -> None:
        """Reset each tunable that changes nothing in the winner's run, since its value is random."""
        if (winner := self._winner) is None:
            return
        moved = [tunable for tunable in self.tunables if winner.values[tunable.name] != tunable.current]

        def with_back(tunables: Sequence[Tunable]) -> Candidate:
            return Candidate({**winner.values, **{tunable.name: tunable.current for tunable in tunables}})

        seed = self.search_seeds[:1]
        singly = [with_back([tunable]) for tunable in moved]
        self._score(singly, seed, workers)
        idle = with_back(
            [tunable for tunable, back in zip(moved, singly, strict=True) if back.scores == winner.scores[:1]]
        )
        self._score([idle], seed, workers)
        if idle.scores == winner.scores[:1]:
            self._winner = Candidate(idle.values, winner.scores)

    def validate(self, winner: Candidate, workers: Workers) -> Validation:
        """Run the start and the winner on the fresh seeds."""
        before, after = self._metric_values([self._start, winner], self.fresh_seeds, workers)
        gain = SampleStats.between(*((after, before) if self.sign > 0 else (before, after)))
        wins = sum(
            b is not None and (a is None or self.sign * b < self.sign * a)
            for a, b in zip(before, after, strict=True)
        )
        return Validation(self.fresh_seeds, SampleStats.of(before), SampleStats.of(after), gain, wins)

"""Searches for the car settings that give the best value of a metric, and checks them on new seeds."""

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
"""Number of candidate setups that the search proposes before it looks at their results.

Working in batches keeps the search independent of which parallel run ends first.
"""
SEARCH_SEEDS = 2
"""Number of random seeds on which every candidate setup is run during the search."""
FINAL_SEEDS = 4
"""Number of extra seeds on which each of the best `FINALISTS` candidate setups is run again."""
FRESH_SEEDS = 10
"""Number of seeds, unused by the search, on which the winning setup is compared with the original."""
FINALISTS = 5
"""Number of top candidate setups that are run again on more seeds before a winner is chosen.

The best result among hundreds of candidates is partly luck.
"""
CLOSING_RUNS = FINALISTS * FINAL_SEEDS + 2 * FRESH_SEEDS
"""Number of runs that are needed after the search, to choose the winning setup and validate it."""
CLOSING_MARGIN = 1.2
"""Safety factor on the time that is reserved for choosing and validating the winning setup."""
SEEDS_APART = 1000
FRESH_SEEDS_OFFSET = 100


@dataclass
class Candidate:
    """One setup that the search tries: a value for each tunable, and its score on each seed so far.

    A lower score is better, and `inf` marks a run that failed.
    """

    values: Mapping[str, Any]
    scores: list[float] = field(default_factory=list)

    @property
    def score(self) -> float:
        """The mean of the candidate's scores."""
        return fmean(self.scores)


@dataclass(frozen=True)
class Validation:
    """A comparison of the original car with the winning setup, on seeds that the search did not use.

    A positive `gain` is an improvement. `wins` is the number of seeds on which the winning setup did better.
    """

    seeds: Sequence[int]
    before: SampleStats | None
    after: SampleStats | None
    gain: SampleStats | None
    wins: int

    @property
    def improved(self) -> bool:
        """Whether the winning setup beats the original car on average.

        It also counts as an improvement if the winner has a result where the original car has none.
        """
        if self.gain:
            return self.gain.mean > 0
        return self.wins > 0 and self.after is not None


def _finished_trial(like: FrozenTrial, candidate: Candidate, value: float) -> FrozenTrial:
    """Return a finished Optuna trial with the candidate's values, and `value` as its result.

    The ranges of the parameters are copied from the trial `like`.
    """
    return create_trial(params=dict(candidate.values), distributions=like.distributions, value=value)


def _ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Return the candidates that did not fail, best first."""
    working = [candidate for candidate in candidates if candidate.score < inf]
    return sorted(working, key=lambda candidate: candidate.score)


class Tuner:
    """A search for the setup that gives the best value of a metric, using Optuna's TPE sampler.

    `tried` lists the candidates that have been run, and is kept if the search is interrupted. If `stored` is
    given, finished trials are exchanged with that storage after each batch, so `tried` also has the
    candidates of other processes.
    """

    def __init__(
        self,
        experiment: Experiment,
        tunables: Sequence[Tunable],
        metric: Metric,
        stored: "StoredSearch | None" = None,
    ) -> None:
        self.experiment = experiment
        self.tunables = tunables
        self.metric = metric
        self.sign = 1.0 if metric.better == "less" else -1.0
        """The factor, 1 or -1, that turns the metric's value into a score for which lower is better."""
        self.tried: list[Candidate] = []
        self.tried_here = 0
        """Number of the candidates in `tried` that this process ran."""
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
        self._start_in_range = all(tunable.allows(tunable.current) for tunable in tunables)
        if self._start_in_range and not joins:
            self._study.enqueue_trial(current)
        self._read_stored()

    def experiment_of(self, candidate: Candidate) -> Experiment:
        """Return the experiment with a candidate's values applied to the car."""
        return self.experiment.with_setup(setup_for(self._spec, self.tunables, candidate.values))

    @property
    def best(self) -> Candidate | None:
        """The winning candidate, or the best so far if no winner has been chosen yet.

        It is None if every run failed.
        """
        if self._winner:
            return self._winner
        ranked = _ranked(self.tried)
        return ranked[0] if ranked else None

    def _suggest(self, asked: optuna.Trial, tunable: Tunable) -> Any:
        if tunable.choices:
            return asked.suggest_categorical(tunable.name, tunable.choices)
        if tunable.integer:
            return asked.suggest_int(tunable.name, ceil(tunable.low), int(tunable.high))
        return tunable.rounded(asked.suggest_float(tunable.name, tunable.low, tunable.high))

    def _metric_value(self, outcome: Outcome) -> float | None:
        """Return a run's value of the metric, or None if a part failed. New faults are added to `faults`."""
        self.faults += [fault for fault in outcome.faults if fault not in self.faults]
        return None if outcome.faults else outcome.metrics[self.metric.name]

    def _metric_values(
        self, candidates: Sequence[Candidate], seeds: range, workers: Workers
    ) -> list[list[float | None]]:
        """Run each candidate on each seed, and return a list of the metric's values for each candidate."""
        experiments = [
            self.experiment_of(candidate).seeded(seed) for candidate in candidates for seed in seeds
        ]
        results = [self._metric_value(outcome) for outcome in workers.run(experiments)]
        return [results[first : first + len(seeds)] for first in range(0, len(results), len(seeds))]

    def _score(self, candidates: Sequence[Candidate], seeds: range, workers: Workers) -> None:
        """Run each candidate on each seed, and append the results to the candidate's scores."""
        all_results = self._metric_values(candidates, seeds, workers)
        for candidate, results in zip(candidates, all_results, strict=True):
            candidate.scores += [inf if result is None else self.sign * result for result in results]

    def _read_stored(self) -> None:
        """Add the trials that other processes have finished to `tried` and to the sampler's history."""
        if not self._stored:
            return
        for trial, results in self._stored.read_new():
            values = {tunable.name: trial.params[tunable.name] for tunable in self.tunables}
            candidate = Candidate(values, [self.sign * result for result in results])
            self.tried.append(candidate)
            self._study.add_trial(_finished_trial(trial, candidate, candidate.score))

    def _try_batch(self, count: int, workers: Workers) -> None:
        asks = [self._study.ask() for _ in range(count)]
        candidates = []
        for asked in asks:
            values = {tunable.name: self._suggest(asked, tunable) for tunable in self.tunables}
            candidates.append(Candidate(values))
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
        """Try candidates until this process has tried `max_candidates`, or until time runs short.

        `deadline` is the `time.monotonic` time by which the winner must also have been chosen and validated.
        """
        batch = BATCH * ceil(workers.jobs / (BATCH * SEARCH_SEEDS))
        runs_to_allow = CLOSING_MARGIN * (CLOSING_RUNS + len(self.tunables)) + batch * SEARCH_SEEDS
        began = monotonic()
        while max_candidates is None or self.tried_here < max_candidates:
            count = batch if max_candidates is None else min(batch, max_candidates - self.tried_here)
            self._try_batch(count, workers)
            run_s = (monotonic() - began) / (self.tried_here * SEARCH_SEEDS)
            if deadline and monotonic() + run_s * runs_to_allow > deadline:
                return

    def choose_winner(self, workers: Workers) -> None:
        """Run the best few candidates on more seeds, and make the best of them the winner."""
        candidates = list(self.tried)
        if self._start_in_range:
            start = {tunable.name: tunable.rounded(tunable.current) for tunable in self.tunables}
            if start and all(candidate.values != start for candidate in candidates):
                # The process that began a stored search was stopped before it had tried the starting values.
                candidates.append(Candidate(start))
                self._score(candidates[-1:], self.search_seeds, workers)
        ranked = _ranked(candidates)
        finalists = [Candidate(candidate.values, list(candidate.scores)) for candidate in ranked[:FINALISTS]]
        self._score(finalists, self.final_seeds, workers)
        self._winner = min(finalists, key=lambda candidate: candidate.score, default=None)

    def reset_ineffective(self, workers: Workers) -> None:
        """In the winner, reset each tunable that has no effect on the score to its starting value.

        The search leaves such a tunable at a random value.
        """
        winner = self._winner
        if winner is None:
            return

        def winner_with_reset(tunables: Sequence[Tunable]) -> Candidate:
            return Candidate({**winner.values, **{tunable.name: tunable.current for tunable in tunables}})

        first_seed = self.search_seeds[:1]
        first_score = winner.scores[:1]
        changed = [tunable for tunable in self.tunables if winner.values[tunable.name] != tunable.current]
        each_reset = [winner_with_reset([tunable]) for tunable in changed]
        self._score(each_reset, first_seed, workers)
        pairs = zip(changed, each_reset, strict=True)
        ineffective = [tunable for tunable, candidate in pairs if candidate.scores == first_score]
        all_reset = winner_with_reset(ineffective)
        self._score([all_reset], first_seed, workers)
        if all_reset.scores == first_score:
            self._winner = Candidate(all_reset.values, winner.scores)

    def validate(self, winner: Candidate, workers: Workers) -> Validation:
        """Run the starting car and the `winner` on seeds that the search did not use, and compare them."""
        before, after = self._metric_values([self._start, winner], self.fresh_seeds, workers)
        gain = SampleStats.between(after, before) if self.sign > 0 else SampleStats.between(before, after)
        wins = 0
        for old, new in zip(before, after, strict=True):
            if new is not None and (old is None or self.sign * new < self.sign * old):
                wins += 1
        return Validation(self.fresh_seeds, SampleStats.of(before), SampleStats.of(after), gain, wins)

"""Searches for a part that takes silver in a challenge knowing only the time or the distance.

It tries constant commands, then a coarse sample of timetables with one or two switch points, and then refines
the best. The exit status is 1 if one takes silver.
"""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import permutations, product
from math import inf
from pathlib import Path
from random import Random

import click

from racer.api import clamp
from racer.catalog.catalog import Catalog
from racer.challenges.attempt import Attempt, metrics_now, run_result
from racer.challenges.challenge import Challenge, all_challenges
from racer.files.errors import InputError, match_name
from racer.files.toml_document import TomlDocument
from tools.timetable_parts import LEVELS, Step, Timetable, free_outputs, timetable_attempt

EXEMPT = ("thin_ice",)
"""Challenges whose intended answer is a constant part."""
FAILED = 1000.0
"""The least score of a timetable that fails a run."""
KEPT = 4
"""The number of best timetables that are refined."""
GRID_SWITCHES = 7
"""The number of switch points, evenly spread along the longest run, that the coarse grid tries."""
CHECK_TICKS = 12
"""The number of ticks between checks of whether a run is already hopeless."""
SLOWEST_M_S = 7.0
"""The average speed that converts a level's length into the range of switch times, in m/s."""


@dataclass(frozen=True)
class Scored:
    """A timetable and its score: the largest ratio of a metric to its limit. At 1 or less it takes silver."""

    score: float
    timetable: Timetable


def _with_output(step: Step, position: str, name: str, value: float) -> Step:
    return {**step, position: {**step[position], name: value}}


class TimetableSearch:
    """The search in one challenge. `best` holds the best timetables so far, in order."""

    def __init__(self, challenge: Challenge, seed: int) -> None:
        self.challenge = challenge
        self.best: list[Scored] = []
        self.tried: set[str] = set()
        self._random = Random(seed)
        self._outputs = free_outputs(challenge)
        self._limits = [*challenge.limits["bronze"].items(), *challenge.limits["silver"].items()]
        self._runs = list(range(len(challenge.file.runs)))
        """The order in which runs are tried. The last one to rule out a timetable comes first."""
        routes = [challenge.config(run).level.route for run in self._runs]
        length_m = max(route.road.length for route in routes if route)
        self._spans = {"m": length_m, "s": length_m / SLOWEST_M_S}

    def _ratio(self, metrics: Mapping[str, float]) -> float:
        return max(metrics[name] / limit for name, limit in self._limits)

    def _score_run(self, attempt: Attempt, run: int, bound: float) -> float:
        """Return one run's score. Metrics only rise, so the run stops once its score is above `bound`."""
        session = self.challenge.config(run, [TomlDocument(attempt.entry)]).start()
        ticks = 0
        while (result := run_result(self.challenge, session.race)) is None:
            if ticks % CHECK_TICKS == 0 and self._ratio(metrics_now(self.challenge, session.race)) > bound:
                return inf
            session.step()
            ticks += 1
        if result.failure:
            return FAILED + FAILED / (1 + result.distance_m)
        return self._ratio(result.metrics)

    def consider(self, timetable: Timetable) -> None:
        """Score a timetable, and keep it if it is among the best."""
        if str(timetable) in self.tried:
            return
        self.tried.add(str(timetable))
        bound = self.best[-1].score if len(self.best) == KEPT else inf
        attempt = timetable_attempt(self.challenge, timetable)
        score = 0.0
        for run in list(self._runs):
            score = max(score, self._score_run(attempt, run, bound))
            if score >= min(bound, FAILED):
                self._runs.remove(run)
                self._runs.insert(0, run)
                break
        # An equal score nearly always means the same behaviour, which would crowd out the others.
        if score < bound and all(score != each.score for each in self.best):
            self.best = sorted([*self.best, Scored(score, timetable)], key=lambda each: each.score)[:KEPT]

    def _constants(self) -> Iterator[Timetable]:
        """Yield a constant part for each level of each output, and for a centre at each split as well."""
        idle: Step = {position: {} for position in self._outputs}
        for position, names in self._outputs.items():
            for name in names:
                for value in LEVELS[name]:
                    yield Timetable("s", (), (_with_output(idle, position, name, value),))
            if "split" in names:
                for split, capacity in product(LEVELS["split"], LEVELS["capacity_nm"]):
                    yield Timetable("s", (), ({**idle, position: {"split": split, "capacity_nm": capacity}},))

    def _grid(self, constant: Step) -> Iterator[Timetable]:
        """Yield timetables that switch a position's main output once: among its ends, and `constant`."""
        for (position, names), clock in product(self._outputs.items(), "ms"):
            levels = LEVELS[names[0]]
            ends = [_with_output(constant, position, names[0], value) for value in (levels[0], levels[-1])]
            offset = self._random.random()
            for steps, index in product(permutations([*ends, constant], 2), range(GRID_SWITCHES)):
                yield Timetable(clock, (self._spans[clock] * (index + offset) / GRID_SWITCHES,), steps)

    def _random_step(self) -> Step:
        """Return a step that sets each position's main output, and now and then another."""
        random = self._random
        return {
            position: {
                name: random.choice(LEVELS[name])
                for name in names
                if name == names[0] or random.random() < 1 / (len(names) + 1)
            }
            for position, names in self._outputs.items()
        }

    def _random_timetable(self) -> Timetable:
        clock = self._random.choice("ms")
        count = self._random.choice((1, 2))
        switches = sorted(self._random.uniform(0, self._spans[clock]) for _ in range(count))
        return Timetable(clock, tuple(switches), tuple(self._random_step() for _ in range(count + 1)))

    def _changed_step(self, step: Step) -> Step:
        """Return `step` with one output set to another level, or moved a little.

        A position's main output is chosen most often, and so are its first and last levels.
        """
        random = self._random
        position = random.choice(list(step))
        names = self._outputs[position]
        name = names[0] if random.random() < 0.5 else random.choice([*names, *step[position]])
        levels = LEVELS[name]
        value = random.choice(levels if random.random() < 0.6 else (levels[0], levels[-1]))
        if step[position].get(name) and random.random() < 0.5:
            value = clamp(step[position][name] * random.lognormvariate(0, 0.2), min(levels), max(levels))
        return _with_output(step, position, name, value)

    def _neighbour(self, timetable: Timetable) -> Timetable:
        """Return `timetable` with a switch point added or moved, or with one output changed."""
        random = self._random
        switches = list(timetable.switches)
        steps = list(timetable.steps)
        clock = timetable.clock if switches else random.choice("ms")
        choice = random.random()
        if choice < 0.3 and len(switches) < 2:
            switch = random.uniform(0, self._spans[clock])
            switches = sorted([*switches, switch])
            index = switches.index(switch)
            steps.insert(index + random.choice((0, 1)), self._changed_step(steps[index]))
        elif choice < 0.6 and switches:
            spread = self._spans[clock] * random.choice((0.02, 0.08))
            switches[random.randrange(len(switches))] += random.gauss(0, spread)
        else:
            index = random.randrange(len(steps))
            steps[index] = self._changed_step(steps[index])
        return replace(timetable, clock=clock, switches=tuple(sorted(switches)), steps=tuple(steps))

    def run(self, trials: int) -> Timetable:
        """Try the constants and the grid, and then `trials` more timetables. Return the best one."""
        for timetable in self._constants():
            self.consider(timetable)
        for timetable in self._grid(self.best[0].timetable.steps[0]):
            self.consider(timetable)
        samples = trials // 4
        for _ in range(samples):
            self.consider(self._random_timetable())
        for _ in range(trials - samples):
            self.consider(self._neighbour(self._random.choice(self.best).timetable))
        return self.best[0].timetable


def _report(challenge: Challenge, attempt: Attempt) -> str:
    """Return an attempt's medal, and its metrics beside their limits for silver."""
    if not attempt.passed:
        return f"no medal. {attempt.verdict}"
    figures = [
        f"{name} {attempt.metrics[name]:g} (silver {limit:g})"
        for name, limit in challenge.limits["silver"].items()
    ]
    return f"{attempt.medal or 'no medal'}, {', '.join(figures)}"


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--trials", default=300, show_default=True, help="Timetables to try after the grid.")
@click.option("--seed", default=0, show_default=True, help="The seed of the search.")
@click.option("--plugins", multiple=True, type=Path, help="A plugin with more challenges.")
def main(names: tuple[str, ...], trials: int, seed: int, plugins: tuple[Path, ...]) -> None:
    """Print the best timetable for each named challenge, or for each one that allows any part."""
    found = all_challenges(Catalog(plugins, shipped_only=True))[0]
    challenges = {each.id: each for each in found if free_outputs(each)}
    try:
        chosen = [match_name("challenge with a free position", name, challenges) for name in names]
    except InputError as error:
        raise click.UsageError(str(error)) from error
    medals = set()
    for name in chosen or [name for name in challenges if name not in EXEMPT]:
        challenge = challenges[name]
        search = TimetableSearch(challenge, seed)
        timetable = search.run(trials)
        attempt = timetable_attempt(challenge, timetable).finish()
        medals.add(attempt.medal)
        click.echo(f"{name}: {_report(challenge, attempt)}\n  best of {len(search.tried)}: {timetable}")
    if medals & {"silver", "gold"}:
        sys.exit(1)


if __name__ == "__main__":
    main()

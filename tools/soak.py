"""Drives, presses and kills at random, looking for anything that breaks. See docs/contributing.md."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from math import ceil
from multiprocessing import get_context
from time import perf_counter
from typing import NamedTuple

from racer.cli.process_setup import make_output_safe
from racer.compiled import is_compiled
from tools.soaking import driving, kill_while_saving, monkey, screen_names
from tools.soaking.rounds import Round, Tally


class SoakPhase(NamedTuple):
    """One phase of the soak test, whose work is divided into rounds."""

    play: Callable[[Round, Tally], None]
    """Runs one round."""
    coverage_goals: Callable[[], dict[str, set[str]]]
    """Returns the names that a long run should cover, by kind, such as "levels"."""
    flag: str
    """Name of the command-line option that gives the phase's total amount of work."""
    max_length: int
    """Maximum length of a round, in the phase's unit: seconds, actions or kills."""
    units: int = 1
    """Units of round length in one unit of the command-line option, such as 3600 seconds in an hour."""


PROGRESS_LINES = 20
"""Approximate number of progress lines that a long phase prints."""
PHASES = {
    "drive": SoakPhase(driving.drive, driving.coverage_goals, "hours", 120, 3600),
    "monkey": SoakPhase(monkey.run_round, screen_names.coverage_goals, "antics", 2500),
    "saves": SoakPhase(kill_while_saving.kill, kill_while_saving.coverage_goals, "kills", 20),
}


def play_rounds(rounds: list[Round], jobs: int) -> Iterator[Tally]:
    """Play the rounds in `jobs` processes, and yield each round's tally in order."""
    if jobs == 1:
        yield from map(Round.run, rounds)
        return
    # Windows allows at most 61 worker processes.
    pool = ProcessPoolExecutor(min(jobs, 61), get_context("spawn"))
    try:
        yield from pool.map(Round.run, rounds)
    finally:
        pool.shutdown(cancel_futures=True)


def plan_rounds(phase: SoakPhase, options: argparse.Namespace) -> list[Round]:
    """Return the rounds of a phase that the command-line options ask for."""
    max_length = options.length or phase.max_length
    if options.round is not None:
        return [Round(phase.play, options.seed, options.round, max_length)]
    amount = round(getattr(options, phase.flag) * phase.units)
    return [
        Round(phase.play, options.seed, number, min(max_length, amount - number * max_length))
        for number in range(ceil(amount / max_length))
    ]


def soak(name: str, options: argparse.Namespace) -> int:
    """Run the phase called `name`, print its progress and coverage, and return its number of findings."""
    phase = PHASES[name]
    rounds = plan_rounds(phase, options)
    total = Tally()
    findings = 0
    began = perf_counter()
    command = f"python tools/soak.py {name} --seed {options.seed}"
    for done, (played, tally) in enumerate(zip(rounds, play_rounds(rounds, options.jobs), strict=True), 1):
        total.add(tally)
        if tally.finding:
            findings += 1
            print(f"FINDING: {tally.finding.strip()}")
            print(f"  {command} --round {played.number} --length {played.length}")
        if done % ceil(len(rounds) / PROGRESS_LINES) == 0 or done == len(rounds):
            print(f"{name}: round {done} of {len(rounds)}, {perf_counter() - began:.0f} s", flush=True)
    print(f"{name}: {total.summary()}")
    for kind, wanted in phase.coverage_goals().items():
        missed = sorted(wanted - total.seen.get(kind, set()))
        print(f"{name}: {len(wanted) - len(missed)} of {len(wanted)} {kind}", *missed, sep="; not ")
        # A short drive cannot try everything, but each round of the monkey goes to every screen.
        if name == "monkey" and rounds:
            print(f"{name}: reached {', '.join(sorted(wanted.difference(missed), key=str.lower))}")
            if missed and not findings:
                findings += 1
                print(f"FINDING: a screen was never reached\n  {command} --round 0 --length 1")
    return findings


def main() -> int:
    """Run the phases that were asked for. Return 1 if there was any finding, or else 0."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(PHASES)}; by default, all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hours", type=float, default=1.0, help="hours of simulated racing")
    parser.add_argument(
        "--antics", type=int, default=2500, help="number of random presses, drags and the like"
    )
    parser.add_argument("--kills", type=int, default=20, help="number of times to kill a saving process")
    parser.add_argument("--jobs", type=int, default=1, help="processes to use")
    parser.add_argument("--round", type=int, help="play only this round")
    parser.add_argument("--length", type=int, help="length of each round, in seconds, antics or kills")
    options = parser.parse_args()
    if unknown := set(options.only) - set(PHASES):
        parser.error(f"there is no part '{min(unknown)}'; choose from {', '.join(PHASES)}")
    if min(options.hours, options.antics, options.kills, options.jobs, options.length or 1) <= 0:
        parser.error("amounts must be above 0")
    make_output_safe()
    print(f"The tick is {'compiled' if is_compiled() else 'interpreted'}.")
    findings = sum(soak(name, options) for name in PHASES if name in (options.only or PHASES))
    print("1 finding" if findings == 1 else f"{findings} findings")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())

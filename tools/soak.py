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
    """One phase of the soak test.

    Its work is cut into rounds of up to `max_length`. `units` of a round's length make one of its `flag`.
    """

    play: Callable[[Round, Tally], None]
    everything: Callable[[], dict[str, set[str]]]
    flag: str
    max_length: int
    units: int = 1


PHASES = {
    "drive": SoakPhase(driving.drive, driving.everything, "hours", 120, 3600),
    "monkey": SoakPhase(monkey.run_round, screen_names.everything, "antics", 2500),
    "saves": SoakPhase(kill_while_saving.kill, kill_while_saving.everything, "kills", 20),
}


def play(rounds: list[Round], jobs: int) -> Iterator[Tally]:
    """Each round's tally, in order."""
    if jobs == 1:
        yield from map(Round.run, rounds)
        return
    # Windows allows 61.
    pool = ProcessPoolExecutor(min(jobs, 61), get_context("spawn"))
    try:
        yield from pool.map(Round.run, rounds)
    finally:
        pool.shutdown(cancel_futures=True)


def soak(name: str, options: argparse.Namespace) -> int:
    """Run one phase, and return its number of findings."""
    phase, total, findings, began = PHASES[name], Tally(), 0, perf_counter()
    amount = round(getattr(options, phase.flag) * phase.units)
    max_length = options.length or phase.max_length
    numbers = range(ceil(amount / max_length)) if options.round is None else [options.round]
    lengths = [
        min(max_length, amount - n * max_length) if options.round is None else max_length for n in numbers
    ]
    rounds = [Round(phase.play, options.seed, *pair) for pair in zip(numbers, lengths, strict=True)]
    again = f"python tools/soak.py {name} --seed {options.seed}"
    for done, (one, tally) in enumerate(zip(rounds, play(rounds, options.jobs), strict=True), 1):
        total.add(tally)
        if tally.finding:
            findings += 1
            print(f"FINDING: {tally.finding.strip()}\n  {again} --round {one.number} --length {one.length}")
        if done % ceil(len(rounds) / 20) == 0 or done == len(rounds):
            print(f"{name}: round {done} of {len(rounds)}, {perf_counter() - began:.0f} s", flush=True)
    totals = [f"{count:,} {what}" for what, count in sorted(total.counts.items())]
    totals += [f"at most {value:.2f} {what}" for what, value in sorted(total.peaks.items())]
    totals += [f"state digest {total.digest:016x}"] * bool(total.digest)
    print(f"{name}: {', '.join(totals)}")
    for kind, wanted in phase.everything().items():
        missed = sorted(wanted - total.seen.get(kind, set()))
        print(f"{name}: {len(wanted) - len(missed)} of {len(wanted)} {kind}", *missed, sep="; not ")
        # A short drive cannot try everything, but each round of the monkey goes to every screen.
        if name == "monkey" and rounds:
            print(f"{name}: reached {', '.join(sorted(wanted.difference(missed), key=str.lower))}")
            if missed and not findings:
                findings += 1
                print(f"FINDING: a screen was never reached\n  {again} --round 0 --length 1")
    return findings


def main() -> int:
    """Run the phases that were asked for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help=f"any of {', '.join(PHASES)}; by default, all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--hours", type=float, default=1.0, help="of simulated racing")
    parser.add_argument("--antics", type=int, default=2500, help="presses, drags and the like")
    parser.add_argument("--kills", type=int, default=20, help="of a process that is saving")
    parser.add_argument("--jobs", type=int, default=1, help="processes to use")
    parser.add_argument("--round", type=int, help="play only this round")
    parser.add_argument("--length", type=int, help="of each round, in seconds, antics or kills")
    options = parser.parse_args()
    if unknown := set(options.only) - set(PHASES):
        parser.error(f"there is no part '{min(unknown)}'; choose from {', '.join(PHASES)}")
    if min(options.hours, options.antics, options.kills, options.jobs, options.length or 1) <= 0:
        parser.error("amounts must be above 0")
    make_output_safe()
    print(f"The tick is {'compiled' if is_compiled() else 'interpreted'}.")
    findings = sum(soak(name, options) for name in PHASES if name in (options.only or PHASES))
    print(f"{findings} finding{'s' * (findings != 1)}")
    return int(findings > 0)


if __name__ == "__main__":
    sys.exit(main())

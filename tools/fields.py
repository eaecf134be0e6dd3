"""Races full grids of AI cars and reports their results. See docs/contributing.md."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from multiprocessing import get_context
from random import Random
from statistics import mean

from racer.api import RaceEvent
from racer.catalog.catalog import Catalog, defaults
from racer.catalog.resolve_car import resolve_car
from racer.race.ai.difficulty_levels import SKILLS, skill_of
from racer.race.ai.driver import AiDriver
from racer.race.competitor import Entry
from racer.race.race import Race
from racer.race.rules import Rules
from racer.session.race_session import RaceSession
from racer.track.level import Level
from racer.vehicle.constants import TICK_HZ

CLEAN_SHARE = 0.95
"""Minimum share of the cars that must finish with no rescue."""
CLEAR_ORDER = 1.03
"""Minimum ratio of each skill level's lap time to that of the next faster level."""
PASSED_M = 5.0
"""Lead in metres at which an overtake is counted, so that running side by side counts as none."""
CRASH_SPEED = 5.0
"""Closing speed in m/s above which a contact between two cars counts as a crash."""


@dataclass(frozen=True)
class RaceJob:
    """The settings of one race. `grid` is the number of cars, and `laps` is None for the level's own."""

    level: str
    cars: Sequence[str]
    skill: str
    seed: int
    grid: int
    laps: int | None


@dataclass(frozen=True)
class FieldCounts:
    """Totals over all the cars of one race. `clean` is the number that finished with no rescue."""

    cars: int
    finished: int
    clean: int
    jokers_missed: int
    passes: int
    crashes: int
    wall_hits: int


@cache
def catalog() -> Catalog:
    """Return the catalog, which is loaded once in each process."""
    return Catalog()


@cache
def level_of(name: str) -> Level:
    """Return a level by its id. The level is cached, together with the ground that it has baked."""
    return catalog().level(name)


def start(job: RaceJob) -> RaceSession:
    """Start a race whose drivers are in shuffled order of skill. A lone driver gets the average skill."""
    level = level_of(job.level)
    entries = []
    drivers = []
    for slot, rank in enumerate(Random(job.seed).sample(range(job.grid), job.grid)):
        skill = skill_of(job.skill, rank, job.grid) if job.grid > 1 else mean(SKILLS[job.skill])
        spec = resolve_car(catalog(), job.cars[slot % len(job.cars)], level.main_surface)
        entries.append(Entry(str(slot), spec))
        drivers.append(AiDriver(skill, f"{job.seed} {slot}", rival=job.grid > 1))
    return RaceSession(Race(level, entries, Rules(job.laps or level.file.laps, 1.0), job.seed), drivers)


def run(job: RaceJob) -> FieldCounts:
    """Run a race to its end, and return its totals."""
    session = start(job)
    race = session.race
    events: list[RaceEvent] = []
    first_is_ahead = dict.fromkeys(combinations(race.competitors, 2), True)
    passes = 0
    while not race.over:
        events += session.step()
        if race.ticks % TICK_HZ != 0:
            continue
        for (one, other), was_ahead in first_is_ahead.items():
            lead = one.distance - other.distance
            both_racing = not (one.finish_time or other.finish_time)
            if abs(lead) > PASSED_M and (lead > 0) != was_ahead and both_racing:
                first_is_ahead[one, other] = not was_ahead
                passes += 1
    finishers = [car for car in race.competitors if car.finish_time is not None]
    crash_times = {event.time for event in events if event.kind == "car_hit" and event.value > CRASH_SPEED}
    return FieldCounts(
        cars=len(race.competitors),
        finished=len(finishers),
        clean=len([car for car in finishers if not car.rescues]),
        jokers_missed=len([car for car in race.competitors if car.penalty_s > 0]),
        passes=passes,
        crashes=len(crash_times),
        wall_hits=sum(car.wall_hits for car in race.competitors),
    )


def lap_time(job: RaceJob) -> float:
    """Run a race, and return the player's finishing time in seconds, or infinity for no finish."""
    session = start(job)
    session.run_to_end()
    return session.race.player.finish_time or float("inf")


def report(level: str, outcomes: Sequence[FieldCounts], laps: Sequence[float]) -> bool:
    """Print a level's row, and return whether the level passes. `laps` has a lap time for each skill."""

    def total(field: str) -> int:
        return sum(getattr(outcome, field) for outcome in outcomes)

    cars = total("cars")
    cells = [
        f"`{level}`",
        f"{total('finished')}/{cars}",
        f"{total('clean') / cars:.0%}",
        str(total("jokers_missed")),
    ]
    cells += [f"{total(field) / len(outcomes):.1f}" for field in ("passes", "crashes", "wall_hits")]
    print_row([*cells, *(f"{lap:.1f}" for lap in laps)])
    ordered = all(slower > CLEAR_ORDER * quicker for slower, quicker in pairwise(laps))
    clean = total("finished") == cars and total("clean") >= CLEAN_SHARE * cars
    return ordered and clean and not total("jokers_missed")


def print_row(cells: Iterable[str]) -> None:
    """Print a row of a Markdown table."""
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    """Race on each level and print a table. Exit with status 1 if any level fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", help="default: every level with a route")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--laps", type=int, help="default: the level's own")
    parser.add_argument("--grid", type=int, default=12, help="cars in each race")
    parser.add_argument("--car", nargs="+", default=[defaults().car], help="several make a mixed field")
    parser.add_argument(
        "--skill",
        nargs="+",
        choices=SKILLS,
        default=["hard", "medium", "easy", "pro"],
        help="each seed takes the next of these in turn",
    )
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    if min(options.seeds, options.grid, options.processes, options.laps or 1) < 1:
        parser.error("counts must be at least 1")
    routes = [name for name in catalog().levels if level_of(name).route]
    for kind, asked, known in (("level", options.levels, routes), ("car", options.car, list(catalog().cars))):
        for name in set(asked) - set(known):
            parser.error(f"no {kind} {name!r} to race; choose from {', '.join(known)}")
    columns = ["Level", "Finished", "No rescue", "Jokers missed", "Passes", "Crashes", "Wall hits"]
    print_row([*columns, *(f"Lap, {skill}" for skill in SKILLS)])
    print("|---" * (len(columns) + len(SKILLS)) + "|")
    failed = []
    with get_context("spawn").Pool(options.processes) as pool:
        for level in options.levels or routes:
            jobs = [
                RaceJob(
                    level,
                    options.car,
                    options.skill[seed % len(options.skill)],
                    seed,
                    options.grid,
                    options.laps,
                )
                for seed in range(options.seeds)
            ]
            outcomes = pool.map_async(run, jobs, 1)
            laps = pool.map(lap_time, [RaceJob(level, options.car[:1], skill, 0, 1, 1) for skill in SKILLS])
            if not report(level, outcomes.get(), laps):
                failed.append(level)
    if failed:
        raise SystemExit(f"these levels fail: {', '.join(failed)}")


if __name__ == "__main__":
    main()

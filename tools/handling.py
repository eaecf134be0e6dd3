"""Checks that good driving wins: cheats lose, slides pay and drivetrains differ. See docs/contributing.md."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from multiprocessing import get_context
from multiprocessing.pool import Pool
from statistics import fmean

from racer.career.medals import PAR_RATIOS
from racer.catalog.catalog import defaults
from racer.race.ai.driver import AiDriver
from racer.race.assists import presets
from tools.fields import print_row
from tools.handling_checks.cheats import CHEATS, WALL_PENALTY, search, try_cheat
from tools.handling_checks.drivetrains import DRIVETRAINS, corner_gaps, laps_by_drivetrain
from tools.handling_checks.first_race import BEGINNER, PLAYERS, PRACTISED, THROTTLE_ONLY, drive_first_race
from tools.handling_checks.laps import (
    LapReport,
    drive_lap,
    is_loose,
    is_paved,
    level_named,
    own_car,
    par_lap,
    routes,
)
from tools.handling_checks.line_follower import follow_line
from tools.handling_checks.sight import CornerSight, corner_sights

SLIDE_SHARE = 0.25
"""Minimum mean share of a lap that the rally driver must spend sliding on loose levels."""
TARMAC_SLIDE_SHARE = 0.12
"""The rally driver must slide for less than this share of a lap on every paved level."""
SLIDE_GAIN = 1.03
"""Minimum mean ratio of the tidy driver's lap time to the rally driver's on loose levels."""
DRIVETRAIN_SPREAD = 1.05
"""Ratio of the worst drivetrain's lap time to the best one's that counts as a clear difference."""
DRIVETRAIN_LEVELS = 6
"""Minimum number of levels on which the drivetrains must clearly differ."""
CORNER_GAP_M = 3.0
"""Minimum distance between any two drivetrains after the same keys through one corner, in metres."""
BEGINNER_PLACES = (2.0, 4.0)
"""The (best, worst) mean place that the beginner may take in the first race."""
FIRST_RACES = 10
"""The number of seeds on which the first race is driven."""


def _header(columns: Sequence[str]) -> None:
    print_row(columns)
    print("|---" * len(columns) + "|")


def _pairs(levels: Iterable[str]) -> list[tuple[str, str]]:
    """Return (level, car) pairs: each level with the default car, and with the car it is made for."""
    return [(name, car) for name in levels for car in dict.fromkeys((defaults().car, own_car(name)))]


def _ratio(value: float) -> str:
    return "-" if value == inf else f"{value:.2f}"


def _all_cheats(pair: tuple[str, str]) -> list[LapReport]:
    return [try_cheat(*pair, cheat) for cheat in CHEATS.values()]


def check_cheats(pool: Pool, levels: list[str], options: argparse.Namespace) -> bool:
    """Print each cheat's lap time as a multiple of par, and return whether every cheat loses.

    A dash marks a lap that did not finish in time, and brackets mark a lap that touched no wall.
    """
    _header(["Level", "Car", *(name[:1].upper() + name[1:] for name in CHEATS)])
    passed = True
    pairs = _pairs(levels)
    for (name, car), laps in zip(pairs, pool.imap(_all_cheats, pairs), strict=True):
        cells = (_ratio(lap.time) if lap.touched_wall else f"({_ratio(lap.time)})" for lap in laps)
        print_row([f"`{name}`", f"`{car}`", *cells])
        throttle_alone_wins_medal = laps[0].time <= max(PAR_RATIOS.values())
        if throttle_alone_wins_medal or any(lap.touched_wall and lap.time < WALL_PENALTY for lap in laps):
            passed = False
    return passed


def _search(tries: int, pair: tuple[str, str]) -> tuple[object, float, float]:
    return search(*pair, tries)


def check_search(pool: Pool, levels: list[str], options: argparse.Namespace) -> bool:
    """Print the quickest cheating laps that a search finds. Return False if any hits a wall and beats par."""
    _header(["Level", "Car", "Touching a wall", "Touching none", "How"])
    passed = True
    pairs = [(name, own_car(name)) for name in levels]
    found = pool.imap(partial(_search, options.tries), pairs)
    for (name, car), (cheat, touching, clean) in zip(pairs, found, strict=True):
        print_row([f"`{name}`", f"`{car}`", _ratio(touching), _ratio(clean), str(cheat)])
        if touching <= 1.0:
            passed = False
    return passed


def _styles(name: str) -> tuple[LapReport, LapReport]:
    return par_lap(name, defaults().car), drive_lap(level_named(name), defaults().car, AiDriver(slides=False))


def check_slides(pool: Pool, levels: list[str], options: argparse.Namespace) -> bool:
    """Compare the laps of the sliding rally driver and the tidy driver. Return whether sliding pays."""
    _header(["Level", "Surface", "Rally, s", "Sliding", "Tidy, s", "Sliding", "Tidy over rally"])
    laps = dict(zip(levels, pool.map(_styles, levels, 1), strict=True))
    for name, (rally, tidy) in laps.items():
        cells = (cell for lap in (rally, tidy) for cell in (f"{lap.time:.1f}", f"{lap.sliding:.0%}"))
        print_row([f"`{name}`", level_named(name).main_surface, *cells, f"{tidy.time / rally.time:.3f}"])
    passed = all(rally.sliding < TARMAC_SLIDE_SHARE for name, (rally, _) in laps.items() if is_paved(name))
    if loose := [pair for name, pair in laps.items() if is_loose(name)]:
        sliding = fmean(rally.sliding for rally, _ in loose)
        gain = fmean(tidy.time / rally.time for rally, tidy in loose)
        print(
            f"\nOn loose levels: sliding for {sliding:.1%} of a lap, and tidy takes {gain:.3f} times as long."
        )
        if sliding < SLIDE_SHARE or gain < SLIDE_GAIN:
            passed = False
    return passed and not any(rally.touched_wall for rally, _ in laps.values())


def check_drivetrains(pool: Pool, levels: list[str], options: argparse.Namespace) -> bool:
    """Compare the drivetrains over laps and through one corner, and return whether they differ enough.

    A star marks a lap that touched a wall.
    """
    _header(["Level", *(label.capitalize() for label in DRIVETRAINS), "Worst over best"])
    winners = set()
    differing_levels = 0
    for name, laps in zip(levels, pool.imap(laps_by_drivetrain, levels), strict=True):
        times = {label: lap.time for label, lap in laps.items()}
        spread = max(times.values()) / min(times.values())
        cells = [f"{lap.time:.1f}{'*' if lap.touched_wall else ''}" for lap in laps.values()]
        print_row([f"`{name}`", *cells, f"{spread:.3f}"])
        winners.add(min(times, key=times.__getitem__))
        if spread >= DRIVETRAIN_SPREAD:
            differing_levels += 1
    print()
    gaps = {assists: corner_gaps(assists) for assists in presets()}
    for assists, pairs in gaps.items():
        print(f"{assists}:", "; ".join(f"{a} to {b} {metres:.1f} m" for (a, b), metres in pairs.items()))
    # Assists react to a slide, so the same keys give the same controls only with no assists.
    apart = min(gaps["sim"].values()) >= CORNER_GAP_M
    return apart and len(winners) > 1 and differing_levels >= min(DRIVETRAIN_LEVELS, len(levels))


def check_first_race(pool: Pool, levels: list[str], options: argparse.Namespace) -> bool:
    """Print each key driver's places in a new player's first race, and return whether it is a fair one."""
    _header(["Player", "Places", "Mean place", "Mean time, s", "Wall hits", "Punted"])
    seeds = range(options.seed, options.seed + FIRST_RACES)
    places = {}
    for player in PLAYERS:
        races = pool.map(partial(drive_first_race, player), seeds, 1)
        places[player] = [race.place for race in races]
        print_row(
            [
                player.capitalize(),
                " ".join(map(str, places[player])),
                f"{fmean(places[player]):.1f}",
                _ratio(fmean(race.time for race in races)),
                str(sum(race.wall_hits for race in races)),
                str(sum(race.punts for race in races)),
            ]
        )
    best, worst = BEGINNER_PLACES
    is_fair = best <= fmean(places[BEGINNER]) <= worst
    return (
        is_fair and set(places[PRACTISED]) == {1} and set(places[THROTTLE_ONLY]) == {defaults().opponents + 1}
    )


def _sight_row(label: str, corners: Sequence[CornerSight]) -> None:
    braked = [corner for corner in corners if corner.needs_braking]
    seen = [corner for corner in corners if corner.turn_in_seen]
    by_line = [corner for corner in corners if corner.line_seen and not corner.turn_in_seen]
    shares = (f"{len(part) / max(1, len(corners)):.0%}" for part in (seen, by_line))
    neither = len(corners) - len(seen) - len(by_line)
    print_row([label, str(len(corners)), str(len(braked)), *shares, str(neither)])


def check_sight(pool: Pool, levels: list[str], options: argparse.Namespace) -> bool:
    """Print the share of corners that are seen in time. Return whether the braking line shows the rest."""
    _header(["Level", "Corners", "Braked for", "Turn-in seen", "Only the line seen", "Neither"])
    every = []
    for name, corners in zip(levels, pool.imap(corner_sights, levels), strict=True):
        _sight_row(f"`{name}`", corners)
        every += corners
    _sight_row("All", every)
    return all(corner.turn_in_seen or corner.line_seen for corner in every)


def _line_and_par(name: str) -> tuple[LapReport, LapReport]:
    return follow_line(name), par_lap(name, own_car(name))


def check_line(pool: Pool, levels: list[str], options: argparse.Namespace) -> bool:
    """Print the laps of a driver who brakes late on the line's red. Return whether all are clean."""
    _header(["Level", "Over par", "Touched a wall"])
    passed = True
    for name, (lap, par) in zip(levels, pool.imap(_line_and_par, levels), strict=True):
        print_row([f"`{name}`", _ratio(lap.time / par.time), "yes" if lap.touched_wall else "no"])
        if lap.touched_wall or lap.rescues or lap.time == inf:
            passed = False
    return passed


CHECKS = {
    "first-race": check_first_race,
    "cheats": check_cheats,
    "search": check_search,
    "slides": check_slides,
    "drivetrains": check_drivetrains,
    "sight": check_sight,
    "line": check_line,
}


def main() -> None:
    """Run the check that was asked for. Exit with status 1 if it fails."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=CHECKS)
    parser.add_argument("levels", nargs="*", help="default: every level with a route")
    parser.add_argument(
        "--tries", type=int, default=30, help="number of cheats that the search tries on each level"
    )
    parser.add_argument("--seed", type=int, default=200, help="the first of the first race's ten seeds")
    parser.add_argument("--processes", type=int, default=1)
    options = parser.parse_args()
    if min(options.tries, options.processes) < 1:
        parser.error("counts must be at least 1")
    for name in set(options.levels) - set(routes()):
        parser.error(f"no level {name!r} to race; choose from {', '.join(routes())}")
    with get_context("spawn").Pool(options.processes) as pool:
        if not CHECKS[options.check](pool, options.levels or routes(), options):
            raise SystemExit(f"{options.check}: the check failed")


if __name__ == "__main__":
    main()

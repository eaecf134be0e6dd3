"""Generates a whole level from a seed."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby
from math import pi
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from racer.files.errors import InputError, look_up, match_name
from racer.files.schema import Schema
from racer.files.toml_document import TomlDocument
from racer.track.generation import line_to_route, polyline, rough_line
from racer.track.generation.polyline import STEP_M, Flags
from racer.track.generation.relax_corners import crossings, eased
from racer.track.spline import Floats
from racer.track.surfaces import SurfaceName
from racer.track.terrain.heights import waves

CIRCUIT_LENGTHS_M = (500.0, 10_000.0)
"""Minimum and maximum length of a generated circuit, in metres."""
STAGE_LENGTHS_M = (500.0, 100_000.0)
"""Minimum and maximum length of a generated stage, in metres."""
DEFAULT_CIRCUIT_M = 1200.0
DEFAULT_STAGE_M = 2500.0
MIN_RADIUS_M = 17.0
ISLAND_M = 6.0
"""Minimum gap between the verges of two stretches of road, in metres."""
STRAIGHT_RADIUS_M = 220.0
GRID_M = 70.0
"""Length of straight road wanted for the starting grid, in metres."""
JUMP_RUN_M = 35.0
"""Length of straight road needed before a jump, in metres."""
JUMP_LANDING_M = 95.0
"""Length of straight road needed after a jump, in metres."""
SEEDS = 100_000
CANDIDATES = 12
MAX_BALE_ROWS = 5


class Theme(Schema):
    """The generator's settings for one landscape. themes.toml explains the values."""

    made_for: str = ""
    surfaces: list[SurfaceName]
    width_m: float
    verge_m: float
    openness: float
    climb_m: float
    bank_deg: float
    jumps: float
    first_words: list[str]
    last_words: list[str]


class _ThemesFile(Schema):
    themes: dict[str, Theme]


@cache
def themes() -> dict[str, Theme]:
    """Return all themes, keyed by landscape id."""
    return TomlDocument.read(Path(__file__).with_name("themes.toml")).parse(_ThemesFile).themes


def _runs(flags: Flags) -> Iterator[tuple[float, float]]:
    """Yield the (start, end) distance in metres of each stretch of road where `flags` is true.

    `flags` has one value for each point of the road, and the points are `STEP_M` apart.
    """
    at = 0
    for flagged, run in groupby(flags.tolist()):
        count = len(list(run))
        if flagged:
            yield at * STEP_M, (at + count) * STEP_M
        at += count


def _circuit(random: Random, length_m: float, theme: Theme) -> Floats:
    """Return a random centre line for a circuit that is about `length_m` metres long.

    Several candidates are generated. The choice favours one that is twisty, and that has a straight for the
    start.
    """

    def mean_turn(line: Floats) -> Floats:
        return polyline.smoothed(np.abs(polyline.turns(line, True)), GRID_M / 2, True)

    def merit(line: Floats) -> float:
        turning = float(np.abs(polyline.turns(line, True)).sum()) / (2 * pi)
        return (
            min(turning, 1.6 + length_m / 1200)
            - 100 * float(mean_turn(line).min())
            - 0.02 * float((polyline.radii(line, True) < 12).sum())
        )

    gap = theme.width_m + 2 * theme.verge_m + ISLAND_M
    candidates = [rough_line.circuit(random, length_m, theme.openness) for _ in range(CANDIDATES)]
    for line in sorted(candidates, key=merit, reverse=True):
        line = polyline.evened(eased(line, True, MIN_RADIUS_M * theme.openness, gap), True)
        if not len(crossings(line, True)[0]):
            break
    return np.roll(line, -int(mean_turn(line).argmin()) - round(GRID_M / 3 / STEP_M), axis=0)


def generate(
    seed: int, landscape: str | None = None, closed: bool = True, length_m: float | None = None
) -> dict[str, Any]:
    """Return the data of a random level. If `landscape` is None, the seed chooses the landscape."""
    if length_m is None:
        length_m = DEFAULT_CIRCUIT_M if closed else DEFAULT_STAGE_M
    minimum, maximum = CIRCUIT_LENGTHS_M if closed else STAGE_LENGTHS_M
    kind = "circuit" if closed else "stage"
    if not minimum <= length_m <= maximum:
        raise InputError(f"a {kind} can be from {minimum:g} to {maximum:g} m long, not {length_m:g}")
    landscape = match_name("landscape", landscape or Random(seed).choice(list(themes())), themes())
    theme = look_up("landscape", landscape, themes())
    random = Random(f"{seed} {landscape} {kind}")
    name = f"{random.choice(theme.first_words)} {random.choice(theme.last_words)}"
    if closed:
        positions = _circuit(random, length_m, theme)
    else:
        positions = rough_line.stage(random, length_m, theme.openness)
    positions = polyline.smooth_columns(positions - positions[0], 5.0, closed)

    bend = polyline.smoothed(polyline.turns(positions, closed) / STEP_M, 12.0, closed)
    half_width = theme.width_m / 2 * (1 + 0.2 * (np.abs(bend) * 25).clip(0, 1))
    hills = theme.climb_m * waves(positions[:, 0], positions[:, 1], 2.6, random.uniform(0, 6))
    line = line_to_route.graded(np.column_stack([positions, half_width, half_width, hills]), closed)
    at = line_to_route.point_distances(line, closed)
    route: dict[str, Any] = line_to_route.route_table(line, closed, at) | {
        "surface": theme.surfaces[0],
        "verge_m": theme.verge_m,
    }
    point_bends = np.interp(at, STEP_M * np.arange(len(bend)), bend)
    banks = theme.bank_deg * (point_bends * 45 * theme.openness).clip(-1, 1)
    for point, bank in zip(route["points"], banks.round().tolist(), strict=True):
        if abs(bank) >= 2:
            point["bank_deg"] = bank
    _resurface(route["points"], at, theme, random)
    total_m = polyline.length(line, closed)
    data: dict[str, Any] = {
        "name": name,
        "description": f"A generated {landscape} {kind}, from seed {seed}.",
        "landscape": landscape,
    }
    if theme.made_for:
        data["made_for"] = theme.made_for
    data["laps"] = line_to_route.usual_laps(total_m, closed)
    data["route"] = route
    data["heights"] = list(_jumps(bend, total_m, theme, random))
    data["props"] = list(_bales(bend, total_m, theme))
    return data


def _resurface(points: list[dict[str, Any]], at: Floats, theme: Theme, random: Random) -> None:
    """Give some stretches of the road another of the theme's surfaces, by editing `points` in place.

    `points` are the route's points, and `at` is each one's distance along the road, in metres. The start and
    the finish keep the main surface.
    """
    next_change_m = random.uniform(200, 400)
    on_main = True
    other_surfaces = theme.surfaces[1:]
    if not other_surfaces:
        return
    for point, distance in zip(points, at.tolist(), strict=True):
        if distance > next_change_m and (not on_main or distance < at[-1] - 200):
            on_main = not on_main
            if on_main:
                point["surface"] = theme.surfaces[0]
                stretch_m = random.uniform(300, 600)
            else:
                point["surface"] = random.choice(other_surfaces)
                stretch_m = random.uniform(150, 320)
            next_change_m = min(distance + stretch_m, float(at[-1]) - 90)


def _jumps(bend: Floats, total_m: float, theme: Theme, random: Random) -> Iterator[dict[str, Any]]:
    """Yield the level data for jump ramps, on a random selection of the straights long enough to land on.

    `bend` is the road's curvature at each point, in 1/m. `total_m` is the road's length.
    """
    for start, end in _runs(np.abs(bend) * STRAIGHT_RADIUS_M < 1):
        fits = (
            end - start > JUMP_RUN_M + JUMP_LANDING_M
            and start > GRID_M
            and start + JUMP_RUN_M + JUMP_LANDING_M < total_m - GRID_M
        )
        if fits and random.random() < theme.jumps:
            height = round(random.uniform(0.7, 1.2) * theme.openness**0.5, 1)
            yield {
                "shape": "ramp",
                "at_m": round(start + JUMP_RUN_M),
                "length_m": 13,
                "height_m": height,
                "back_m": 8,
            }


def _bales(bend: Floats, total_m: float, theme: Theme) -> Iterator[dict[str, Any]]:
    """Yield the level data for a row of bales outside the exit of each of the first few tight corners.

    `bend` is the road's curvature at each point, in 1/m. `total_m` is the road's length.
    """
    if theme.made_for:
        return
    corners = [(start, end) for start, end in _runs(np.abs(bend) * 30 > 1) if end + 12 < total_m]
    for start, end in corners[:MAX_BALE_ROWS]:
        middle = round((start + end) / 2 / STEP_M) - 1
        offset = -np.sign(bend[middle]) * (0.6 * theme.width_m + theme.verge_m - 1.6)
        yield {
            "kind": "bale",
            "at_m": round(end),
            "to_m": round(end + 8),
            "count": 4,
            "offset_m": round(float(offset), 1),
        }

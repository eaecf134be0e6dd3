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

LENGTHS_M = {True: (500.0, 10_000.0), False: (500.0, 100_000.0)}
"""The minimum and maximum length of a circuit (True) and of a stage (False)."""
USUAL_M = {True: 1200.0, False: 2500.0}
MIN_RADIUS_M = 17.0
ISLAND_M = 6.0
STRAIGHT_RADIUS_M = 220.0
GRID_M, JUMP_RUN_M, JUMP_LANDING_M = 70.0, 35.0, 95.0
"""The straight road that is wanted behind the line, before a jump, and after one."""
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
    """Every theme, by landscape."""
    return TomlDocument.read(Path(__file__).with_name("themes.toml")).parse(_ThemesFile).themes


def _runs(flags: Flags) -> Iterator[tuple[float, float]]:
    """The start and end, along the road, of each stretch that is flagged."""
    at = 0
    for flagged, run in groupby(flags.tolist()):
        count = len(list(run))
        if flagged:
            yield at * STEP_M, (at + count) * STEP_M
        at += count


def _circuit(random: Random, length_m: float, theme: Theme) -> Floats:
    """Of a few candidates, the one with the most turning that still has a straight to start on."""

    def straightness(line: Floats) -> Floats:
        return polyline.smoothed(np.abs(polyline.turns(line, True)), GRID_M / 2, True)

    def merit(line: Floats) -> float:
        turning = float(np.abs(polyline.turns(line, True)).sum()) / (2 * pi)
        return (
            min(turning, 1.6 + length_m / 1200)
            - 100 * float(straightness(line).min())
            - 0.02 * float((polyline.radii(line, True) < 12).sum())
        )

    gap = theme.width_m + 2 * theme.verge_m + ISLAND_M
    for line in sorted(
        (rough_line.circuit(random, length_m, theme.openness) for _ in range(CANDIDATES)),
        key=merit,
        reverse=True,
    ):
        line = polyline.evened(eased(line, True, MIN_RADIUS_M * theme.openness, gap), True)
        if not len(crossings(line, True)[0]):
            break
    return np.roll(line, -int(straightness(line).argmin()) - round(GRID_M / 3 / STEP_M), axis=0)


def generate(
    seed: int, landscape: str | None = None, closed: bool = True, length_m: float | None = None
) -> dict[str, Any]:
    """A level's data. With no `landscape`, the seed chooses one."""
    length_m, (minimum, maximum) = USUAL_M[closed] if length_m is None else length_m, LENGTHS_M[closed]
    kind = "circuit" if closed else "stage"
    if not minimum <= length_m <= maximum:
        raise InputError(f"a {kind} can be from {minimum:g} to {maximum:g} m long, not {length_m:g}")
    landscape = match_name("landscape", landscape or Random(seed).choice(list(themes())), themes())
    theme, random = look_up("landscape", landscape, themes()), Random(f"{seed} {landscape} {kind}")
    name = f"{random.choice(theme.first_words)} {random.choice(theme.last_words)}"
    positions = (
        _circuit(random, length_m, theme) if closed else rough_line.stage(random, length_m, theme.openness)
    )
    positions = np.column_stack(
        [polyline.smoothed(column - column[0], 5.0, closed) for column in positions.T]
    )

    bend = polyline.smoothed(polyline.turns(positions, closed) / STEP_M, 12.0, closed)
    half = theme.width_m / 2 * (1 + 0.2 * (np.abs(bend) * 25).clip(0, 1))
    hills = theme.climb_m * waves(positions[:, 0], positions[:, 1], 2.6, random.uniform(0, 6))
    line = line_to_route.graded(np.column_stack([positions, half, half, hills]), closed)
    at = line_to_route.point_distances(line, closed)
    route: dict[str, Any] = line_to_route.route_table(line, closed, at) | {
        "surface": theme.surfaces[0],
        "verge_m": theme.verge_m,
    }
    banks = theme.bank_deg * (np.interp(at, STEP_M * np.arange(len(bend)), bend) * 45 * theme.openness).clip(
        -1, 1
    )
    for point, bank in zip(route["points"], banks.round().tolist(), strict=True):
        point |= {"bank_deg": bank} if abs(bank) >= 2 else {}
    _resurface(route["points"], at, theme, random)
    whole = polyline.length(line, closed)
    return {
        "name": name,
        "description": f"A generated {landscape} {kind}, from seed {seed}.",
        "landscape": landscape,
        **({"made_for": theme.made_for} if theme.made_for else {}),
        "laps": line_to_route.usual_laps(whole, closed),
        "route": route,
        "heights": list(_jumps(bend, whole, theme, random)),
        "props": list(_bales(bend, whole, theme)),
    }


def _resurface(points: list[dict[str, Any]], at: Floats, theme: Theme, random: Random) -> None:
    """Add stretches of the theme's other surfaces, clear of the start."""
    change, main = random.uniform(200, 400), True
    for point, distance in zip(points, at.tolist(), strict=True) if theme.surfaces[1:] else ():
        if distance > change and (not main or distance < at[-1] - 200):
            main = not main
            point["surface"] = theme.surfaces[0] if main else random.choice(theme.surfaces[1:])
            change = min(distance + random.uniform(*((300, 600) if main else (150, 320))), float(at[-1]) - 90)


def _jumps(bend: Floats, whole: float, theme: Theme, random: Random) -> Iterator[dict[str, Any]]:
    for start, end in _runs(np.abs(bend) * STRAIGHT_RADIUS_M < 1):
        fits = (
            end - start > JUMP_RUN_M + JUMP_LANDING_M
            and start > GRID_M
            and start + JUMP_RUN_M + JUMP_LANDING_M < whole - GRID_M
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


def _bales(bend: Floats, whole: float, theme: Theme) -> Iterator[dict[str, Any]]:
    """Rows of bales outside the exits of the first few tight corners."""
    corners = [(a, b) for a, b in _runs(np.abs(bend) * 30 > 1) if b + 12 < whole and not theme.made_for]
    for start, end in corners[:MAX_BALE_ROWS]:
        offset = -np.sign(bend[round((start + end) / 2 / STEP_M) - 1]) * (
            0.6 * theme.width_m + theme.verge_m - 1.6
        )
        yield {
            "kind": "bale",
            "at_m": round(end),
            "to_m": round(end + 8),
            "count": 4,
            "offset_m": round(float(offset), 1),
        }

"""What is wrong with a draft, and where."""

from math import pi, tau
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.api import Point
from racer.files.errors import InputError
from racer.files.schema import key_name
from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import KeyPath
from racer.game.editor.model.draft import POINTS, Data, get, is_closed
from racer.game.editor.model.geometry import DraftGeometry, DraftRoad
from racer.track.level import Level
from racer.track.spline import Floats

TIGHTEST_M = 5.0
"""A car's turning circle has about this radius."""
STEEPEST = 0.35
MAX_OF_A_KIND = 20
_SAME_SPOT = 8
"""Samples this near to each other share one warning."""
_NOUNS = {"props": "Prop", "patches": "Patch", "areas": "Area", "heights": "Jump", "route": "Branch"}


class Problem(NamedTuple):
    """A `fatal` one stops the level from being raced. `path` is what to select in order to mend it."""

    words: str
    fatal: bool = False
    at: Point | None = None
    path: KeyPath = ()
    tag: str = "Mend this"
    """What is written on the map."""


def build(data: Data, path: Path | None = None) -> Level:
    """The level as the game would load it."""
    return Level(TomlDocument(data, path))


def find_problems(sketch: DraftGeometry, thorough: bool = True) -> list[Problem]:
    """The worst first. Only a `thorough` search loads the level."""
    fatal = fatal_problem(sketch) if thorough else None
    return [*([fatal] if fatal else []), *(found for strip in sketch.strips for found in _hazards(strip))]


def fatal_problem(sketch: DraftGeometry) -> Problem | None:
    """Why it cannot be raced."""
    data = sketch.data
    missing = 2 + is_closed(data) - len(get(data, POINTS, []))
    if "route" in data and missing > 0:
        kind = "circuit" if is_closed(data) else "stage"
        return Problem(f"A {kind} needs {missing} more point{'s' * (missing > 1)}", True)
    try:
        build(data)
    except InputError as error:
        return _located(error, sketch)
    return None


def _located(error: InputError, sketch: DraftGeometry) -> Problem:
    words = error.problem.removesuffix("; points are in metres")
    for path in sketch.handles[0] if error.key else ():
        name = key_name(path)
        if f"{error.key}.".startswith(f"{name}.") or name.startswith((f"{error.key}[", f"{error.key}.")):
            if error.key.endswith("_m"):
                words = f"{_NOUNS.get(str(path[0]), 'It')} is past the end of the road: {words}"
            return Problem(words[:1].upper() + words[1:], True, sketch.place(path), path)
    return Problem(f"{error.key}: {words}".lstrip(": "), True)


def _hazards(strip: DraftRoad) -> list[Problem]:
    road = strip.road
    if road is None:
        return []
    # The change of heading finds a road that doubles straight back, where the curvature is 0.
    headings = np.append(road.heading, road.heading[0 if road.closed else -1])
    bend = np.abs((np.diff(headings) + pi) % tau - pi) / road.step
    found = []
    for values, limit, tag in (
        (bend, 1 / TIGHTEST_M, "Too tight"),
        (np.abs(road.grade), STEEPEST, "Too steep"),
    ):
        for index in _peaks(values, limit):
            at = float(road.x[index]), float(road.y[index])
            nearest = int(np.argmin(np.hypot(*(strip.places - at).T)))
            words = (
                f"A corner is too tight to drive: its radius is under {TIGHTEST_M:g} m"
                if values is bend
                else f"A slope of {values[index]:.0%} is too steep to drive"
            )
            found.append(Problem(words, False, at, (*strip.path, nearest), tag))
    return found


def _peaks(values: Floats, limit: float) -> list[int]:
    over = np.flatnonzero(values > limit)
    runs = np.split(over, np.flatnonzero(np.diff(over) > _SAME_SPOT) + 1)[:MAX_OF_A_KIND]
    return [int(run[np.argmax(values[run])]) for run in runs if len(run)]

"""Validation of a draft: its problems, and where each problem is on the map."""

from math import pi, tau
from pathlib import Path
from typing import NamedTuple

import numpy as np

from racer.api import Point
from racer.files.errors import InputError
from racer.files.schema import key_name
from racer.files.toml_document import TomlDocument
from racer.files.toml_lines import KeyPath
from racer.game.editor.model.geometry import DraftGeometry, DraftRoad
from racer.game.editor.model.level_data import POINTS, Data, get, is_closed
from racer.track.level import Level
from racer.track.spline import Floats

MIN_RADIUS_M = 5.0
"""Corner radius below which the editor warns, in metres. It is about a car's tightest turn."""
MAX_GRADE = 0.35
MAX_WARNINGS_PER_KIND = 20
_SAME_SPOT = 8
"""Places on a road that are too tight or too steep share a warning if within this many road samples."""
_NOUNS = {"props": "Prop", "patches": "Patch", "areas": "Area", "heights": "Jump", "route": "Branch"}


class Problem(NamedTuple):
    """An error or a warning. A `fatal` problem prevents racing. `path` is the item to select to fix it."""

    message: str
    fatal: bool = False
    at: Point | None = None
    path: KeyPath = ()
    tag: str = "Fix this"
    """The problem's label on the map."""


def load_level(data: Data, path: Path | None = None) -> Level:
    """Return the `Level` that the game would load from `data`, or raise `InputError`."""
    return Level(TomlDocument(data, path))


def find_problems(geometry: DraftGeometry, thorough: bool = True) -> list[Problem]:
    """Return a draft's problems, worst first. Fatal problems are looked for only if `thorough`."""
    problems = []
    if thorough and (fatal := fatal_problem(geometry)):
        problems.append(fatal)
    for draft_road in geometry.roads:
        problems += _hazards(draft_road)
    return problems


def fatal_problem(geometry: DraftGeometry) -> Problem | None:
    """Return the problem that stops the draft from being raced, or None if there is no such problem."""
    data = geometry.data
    needed = 3 if is_closed(data) else 2
    missing = needed - len(get(data, POINTS, []))
    if "route" in data and missing > 0:
        kind = "circuit" if is_closed(data) else "stage"
        noun = "points" if missing > 1 else "point"
        return Problem(f"A {kind} needs {missing} more {noun}", True)
    try:
        load_level(data)
    except InputError as error:
        return _located(error, geometry)
    return None


def _located(error: InputError, geometry: DraftGeometry) -> Problem:
    """Convert an error from loading the level to a fatal `Problem`.

    The problem is placed on the map at the item that the error's key refers to, if there is one.
    """
    message = error.problem.removesuffix("; points are in metres")
    paths = geometry.handles[0] if error.key else []
    for path in paths:
        name = key_name(path)
        error_is_in_handle = f"{error.key}.".startswith(f"{name}.")
        handle_is_in_error = name.startswith((f"{error.key}[", f"{error.key}."))
        if error_is_in_handle or handle_is_in_error:
            if error.key.endswith("_m"):
                message = f"{_NOUNS.get(str(path[0]), 'It')} is past the end of the road: {message}"
            return Problem(message[:1].upper() + message[1:], True, geometry.handle_position(path), path)
    return Problem(f"{error.key}: {message}".lstrip(": "), True)


def _hazards(draft_road: DraftRoad) -> list[Problem]:
    """Return warnings for the places where a road is too tight or too steep."""
    road = draft_road.road
    if road is None:
        return []
    # The change of heading is used, because the curvature is 0 where a road doubles straight back.
    headings = np.append(road.heading, road.heading[0 if road.closed else -1])
    bend = np.abs((np.diff(headings) + pi) % tau - pi) / road.step
    found = []
    for values, limit, tag in (
        (bend, 1 / MIN_RADIUS_M, "Too tight"),
        (np.abs(road.grade), MAX_GRADE, "Too steep"),
    ):
        for index in _peaks(values, limit):
            at = float(road.x[index]), float(road.y[index])
            nearest = int(np.argmin(np.hypot(*(draft_road.positions - at).T)))
            if values is bend:
                message = f"A corner is too tight to drive: its radius is under {MIN_RADIUS_M:g} m"
            else:
                message = f"A slope of {values[index]:.0%} is too steep to drive"
            found.append(Problem(message, False, at, (*draft_road.path, nearest), tag))
    return found


def _peaks(values: Floats, limit: float) -> list[int]:
    """Return the index of the highest value in each stretch of `values` that exceeds `limit`."""
    over = np.flatnonzero(values > limit)
    runs = np.split(over, np.flatnonzero(np.diff(over) > _SAME_SPOT) + 1)[:MAX_WARNINGS_PER_KIND]
    return [int(run[np.argmax(values[run])]) for run in runs if len(run)]

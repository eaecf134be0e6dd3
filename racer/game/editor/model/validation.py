"""Validation of a draft: its problems, and where on the map they are."""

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
"""A car's turning circle has about this radius."""
MAX_GRADE = 0.35
MAX_WARNINGS_PER_KIND = 20
_SAME_SPOT = 8
"""Samples this near to each other share one warning."""
_NOUNS = {"props": "Prop", "patches": "Patch", "areas": "Area", "heights": "Jump", "route": "Branch"}


class Problem(NamedTuple):
    """An error or a warning. A `fatal` one prevents racing. `path` is what to select in order to fix it."""

    message: str
    fatal: bool = False
    at: Point | None = None
    path: KeyPath = ()
    tag: str = "Mend this"
    """Its label on the map."""


def load_level(data: Data, path: Path | None = None) -> Level:
    """The level as the game would load it."""
    return Level(TomlDocument(data, path))


def find_problems(geometry: DraftGeometry, thorough: bool = True) -> list[Problem]:
    """A draft's problems, worst first. Only a `thorough` search loads the level."""
    fatal = fatal_problem(geometry) if thorough else None
    return [
        *([fatal] if fatal else []),
        *(found for draft_road in geometry.roads for found in _hazards(draft_road)),
    ]


def fatal_problem(geometry: DraftGeometry) -> Problem | None:
    """The problem that stops the draft from being raced, if there is one."""
    data = geometry.data
    missing = 2 + is_closed(data) - len(get(data, POINTS, []))
    if "route" in data and missing > 0:
        kind = "circuit" if is_closed(data) else "stage"
        return Problem(f"A {kind} needs {missing} more point{'s' * (missing > 1)}", True)
    try:
        load_level(data)
    except InputError as error:
        return _located(error, geometry)
    return None


def _located(error: InputError, geometry: DraftGeometry) -> Problem:
    message = error.problem.removesuffix("; points are in metres")
    for path in geometry.handles[0] if error.key else ():
        name = key_name(path)
        if f"{error.key}.".startswith(f"{name}.") or name.startswith((f"{error.key}[", f"{error.key}.")):
            if error.key.endswith("_m"):
                message = f"{_NOUNS.get(str(path[0]), 'It')} is past the end of the road: {message}"
            return Problem(message[:1].upper() + message[1:], True, geometry.handle_position(path), path)
    return Problem(f"{error.key}: {message}".lstrip(": "), True)


def _hazards(draft_road: DraftRoad) -> list[Problem]:
    road = draft_road.road
    if road is None:
        return []
    # The change of heading finds a road that doubles straight back, where the curvature is 0.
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
            message = (
                f"A corner is too tight to drive: its radius is under {MIN_RADIUS_M:g} m"
                if values is bend
                else f"A slope of {values[index]:.0%} is too steep to drive"
            )
            found.append(Problem(message, False, at, (*draft_road.path, nearest), tag))
    return found


def _peaks(values: Floats, limit: float) -> list[int]:
    over = np.flatnonzero(values > limit)
    runs = np.split(over, np.flatnonzero(np.diff(over) > _SAME_SPOT) + 1)[:MAX_WARNINGS_PER_KIND]
    return [int(run[np.argmax(values[run])]) for run in runs if len(run)]

"""Pace notes: a co-driver's calls, derived from the shape of the road."""

from collections.abc import Iterator
from itertools import groupby
from math import radians
from typing import NamedTuple

import numpy as np

from racer.track.level import Level
from racer.track.road import Road
from racer.track.spline import Floats, Ints, smooth
from racer.track.surfaces import surfaces

STRAIGHT_RADIUS_M = 190.0
MIN_TURN = radians(18)
GRADE_RADII_M = (17.0, 27.0, 41.0, 62.0, 100.0)
"""A corner tighter than the first is a 1, and one wider than the last is a 6."""
HAIRPIN_TURN, HAIRPIN_RADIUS_M = radians(135), 30.0
LONG_TURN = radians(105)
CHANGE = 1.6
"""It tightens or opens if one half bends this much more than the other."""
EASED = 0.45
"""Two bends are two calls if the road between them bends less than this share of either."""
CREST_M = 0.4


class Note(NamedTuple):
    """One call, which applies from `start_m` to `end_m` along the route."""

    start_m: float
    end_m: float
    kind: str
    """`corner`, `hairpin`, `jump`, `crest`, `bumps`, `surface` or `joker`."""
    words: str
    detail: str = ""
    side: int = 0
    """1 for left, -1 for right."""
    grade: int = 0
    """Of a corner: 1 is the slowest, and 6 is nearly flat out."""


def pace_notes(level: Level) -> list[Note]:
    """Every call of the main road, in order."""
    if level.route is None:
        return []
    road = level.route.road
    notes = [*_corners(road), *_humps(level, road), *_surfaces(road)]
    for branch in level.route.branches:
        if branch.compulsory:
            x, y, _ = branch.road.pose(branch.road.length / 3)
            side = 1 if road.locate(x, y, road.index_at(branch.leaves_m))[2] > 0 else -1
            notes.append(
                Note(branch.leaves_m, branch.leaves_m + 10, "joker", "Joker", f"keep {_side(side)}", side)
            )
    return sorted(note for note in notes if road.closed or 0 < note.start_m < road.length)


def _side(side: int) -> str:
    return "left" if side > 0 else "right"


def _corners(road: Road) -> Iterator[Note]:
    bend = smooth(road.curvature, 2, road.closed)
    sides = (np.sign(bend) * (np.abs(bend) * STRAIGHT_RADIUS_M > 1)).astype(int)
    # On a circuit, begin at the straightest point, so that no corner is cut in two.
    order = np.roll(np.arange(road.count), -int(np.abs(bend).argmin()) * road.closed)
    for side, run in groupby(order.tolist(), key=lambda index: int(sides[index])):
        for indexes in _apart(np.array(list(run)), np.abs(bend)) if side else ():
            if np.abs(bend[indexes]).sum() * road.step > MIN_TURN:
                yield _corner(np.abs(bend[indexes]), float(road.s[indexes[0]]), road, side)


def _apart(indexes: Ints, bend: Floats) -> list[Ints]:
    """Split a run that turns one way wherever it all but straightens between two bends."""
    own = bend[indexes]
    lower_peak = np.minimum(np.maximum.accumulate(own), np.maximum.accumulate(own[::-1])[::-1])
    valley = int((own / lower_peak).argmin())
    if own[valley] > EASED * lower_peak[valley]:
        return [indexes]
    return [*_apart(indexes[:valley], bend), *_apart(indexes[valley:], bend)]


def _corner(bend: Floats, s: float, road: Road, side: int) -> Note:
    turn, radius = float(bend.sum()) * road.step, 1 / float(bend.max())
    # The call is for where it really begins to turn, not for the first hint of a bend.
    firm = np.flatnonzero(bend > 0.35 * bend.max())
    start = s + int(firm[0]) * road.step
    start, length = start % road.length if road.closed else start, int(firm[-1] - firm[0]) * road.step
    if turn > HAIRPIN_TURN and radius < HAIRPIN_RADIUS_M:
        return Note(start, start + length, "hairpin", f"Hairpin {_side(side)}", "", side, 1)
    grade = 1 + int(np.searchsorted(GRADE_RADII_M, radius))
    first, second = (float(half.max(initial=0)) for half in np.array_split(bend[firm[0] : firm[-1] + 1], 2))
    change = "tightens" if second > CHANGE * first else "opens" if first > CHANGE * second else ""
    detail = ", ".join(filter(None, ("long" * (turn > LONG_TURN), change)))
    return Note(start, start + length, "corner", f"{_side(side).capitalize()} {grade}", detail, side, grade)


def _humps(level: Level, road: Road) -> Iterator[Note]:
    for height_shape in level.height_shapes:
        patch, near = (
            height_shape.patch,
            np.flatnonzero(np.hypot(road.x - height_shape.x, road.y - height_shape.y) < height_shape.reach),
        )
        height = height_shape.height(road.x[near], road.y[near])
        minimum = CREST_M if patch.shape == "hill" else 0.1
        if (
            len(near)
            and height.max() > minimum
            and (patch.shape != "hill" or patch.length_m < 50 * height.max())
        ):
            s = float(road.s[near[height.argmax()]])
            if patch.shape == "bumps":
                s = float(road.s[near[height > minimum / 2]].min())
                yield Note(s, s + patch.length_m / 2, "bumps", "Bumps")
            elif patch.shape == "hill":
                yield Note(s, s, "crest", "Crest")
            else:
                yield Note(s, s, "jump", "Jump")


def _surfaces(road: Road) -> Iterator[Note]:
    """A call for each change of surface at which the grip falls or rises by enough to matter."""
    kinds = list(surfaces().values())
    for index in np.flatnonzero(road.surface != np.roll(road.surface, 1)).tolist():
        before, after = kinds[road.surface[index - 1]], kinds[road.surface[index]]
        if (index or road.closed) and not 0.8 < after.peak / before.peak < 1.25:
            s = float(road.s[index])
            yield Note(
                s,
                s,
                "surface",
                after.id.capitalize(),
                "less grip" if after.peak < before.peak else "more grip",
            )

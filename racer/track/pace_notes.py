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
"""Road with a larger radius than this, in metres, counts as straight."""
MIN_TURN = radians(18)
"""Minimum total turn of a corner that gets a pace note, in radians."""
GRADE_RADII_M = (17.0, 27.0, 41.0, 62.0, 100.0)
"""The corner radii that separate grades 1 (tightest) to 6 (widest), in metres."""
HAIRPIN_TURN = radians(135)
HAIRPIN_RADIUS_M = 30.0
LONG_TURN = radians(105)
TIGHTENING_RATIO = 1.6
"""The curvature ratio above which a pace note says that a corner "tightens" or "opens".

It compares the peak curvatures of the corner's two halves. The corner tightens if its second half is sharper.
"""
SPLIT_SHARE = 0.45
"""How much the road must straighten between two bends the same way for each to get a pace note.

The curvature between them must fall to this fraction of the gentler bend's peak curvature.
"""
CREST_M = 0.4
"""Minimum height of a hill for the co-driver to announce it as a crest, in metres."""


class Note(NamedTuple):
    """One co-driver's call, which applies from `start_m` to `end_m` along the route."""

    start_m: float
    end_m: float
    kind: str
    """The type of call: `corner`, `hairpin`, `jump`, `crest`, `bumps`, `surface` or `joker`."""
    words: str
    detail: str = ""
    side: int = 0
    """The direction of the turn or fork: 1 for left, -1 for right, or 0 for neither."""
    grade: int = 0
    """A corner's grade, from 1 (slowest) to 6 (nearly flat out). Other notes have 0."""


def pace_notes(level: Level) -> list[Note]:
    """Return the pace notes for the level's main road, in driving order."""
    if level.route is None:
        return []
    road = level.route.road
    notes = [*_corners(road), *_humps(level, road), *_surface_changes(road)]
    for branch in level.route.branches:
        if branch.compulsory:
            x, y, _ = branch.road.pose(branch.road.length / 3)
            _, _, offset = road.locate(x, y, road.index_at(branch.leaves_m))
            side = 1 if offset > 0 else -1
            detail = f"keep {_side_name(side)}"
            notes.append(Note(branch.leaves_m, branch.leaves_m + 10, "joker", "Joker", detail, side))
    return sorted(note for note in notes if road.closed or 0 < note.start_m < road.length)


def _side_name(side: int) -> str:
    return "left" if side > 0 else "right"


def _corners(road: Road) -> Iterator[Note]:
    bend = smooth(road.curvature, 2, road.closed)
    sharpness = np.abs(bend)
    sides = np.where(sharpness * STRAIGHT_RADIUS_M > 1, np.sign(bend), 0).astype(int)
    # On a circuit, begin at the straightest point, so that no corner is cut in two.
    first = int(sharpness.argmin()) if road.closed else 0
    order = np.roll(np.arange(road.count), -first)
    for side, run in groupby(order.tolist(), key=lambda index: int(sides[index])):
        if side == 0:
            continue
        for indexes in _split_bends(np.array(list(run)), sharpness):
            if sharpness[indexes].sum() * road.step > MIN_TURN:
                yield _corner(sharpness[indexes], float(road.s[indexes[0]]), road, side)


def _split_bends(indexes: Ints, bend: Floats) -> list[Ints]:
    """Split a stretch of road that turns one way into separate bends, where it almost straightens.

    `indexes` are the stretch's road samples, and `bend` is the absolute curvature at every sample of the
    road. Return the sample indexes of each bend.
    """
    own = bend[indexes]
    lower_peak = np.minimum(np.maximum.accumulate(own), np.maximum.accumulate(own[::-1])[::-1])
    valley = int((own / lower_peak).argmin())
    if own[valley] > SPLIT_SHARE * lower_peak[valley]:
        return [indexes]
    return [*_split_bends(indexes[:valley], bend), *_split_bends(indexes[valley:], bend)]


def _corner(bend: Floats, s: float, road: Road, side: int) -> Note:
    """Return the pace note for a corner that starts `s` metres along `road`.

    `bend` is the absolute curvature at each of the corner's samples. `side` is 1 for left, or -1 for right.
    """
    turn = float(bend.sum()) * road.step
    radius = 1 / float(bend.max())
    # The note starts where the road really begins to turn, not at the first hint of a bend.
    firm = np.flatnonzero(bend > 0.35 * bend.max())
    start = s + int(firm[0]) * road.step
    if road.closed:
        start %= road.length
    length = int(firm[-1] - firm[0]) * road.step
    if turn > HAIRPIN_TURN and radius < HAIRPIN_RADIUS_M:
        return Note(start, start + length, "hairpin", f"Hairpin {_side_name(side)}", "", side, 1)
    grade = 1 + int(np.searchsorted(GRADE_RADII_M, radius))
    first, second = (float(half.max(initial=0)) for half in np.array_split(bend[firm[0] : firm[-1] + 1], 2))
    details = []
    if turn > LONG_TURN:
        details.append("long")
    if second > TIGHTENING_RATIO * first:
        details.append("tightens")
    elif first > TIGHTENING_RATIO * second:
        details.append("opens")
    detail = ", ".join(details)
    return Note(
        start, start + length, "corner", f"{_side_name(side).capitalize()} {grade}", detail, side, grade
    )


def _humps(level: Level, road: Road) -> Iterator[Note]:
    """Yield a note for each crest, jump and stretch of bumps on the road."""
    for height_shape in level.height_shapes:
        patch = height_shape.patch
        distance = np.hypot(road.x - height_shape.x, road.y - height_shape.y)
        near = np.flatnonzero(distance < height_shape.reach)
        height = height_shape.height(road.x[near], road.y[near])
        minimum = CREST_M if patch.shape == "hill" else 0.1
        if not len(near) or height.max() <= minimum:
            continue
        top_m = float(road.s[near[height.argmax()]])
        if patch.shape == "bumps":
            start_m = float(road.s[near[height > minimum / 2]].min())
            yield Note(start_m, start_m + patch.length_m / 2, "bumps", "Bumps")
        elif patch.shape == "hill":
            is_steep = patch.length_m < 50 * height.max()
            if is_steep:
                yield Note(top_m, top_m, "crest", "Crest")
        else:
            yield Note(top_m, top_m, "jump", "Jump")


def _surface_changes(road: Road) -> Iterator[Note]:
    """Yield a note for each change of surface that raises or lowers the grip noticeably."""
    kinds = list(surfaces().values())
    for index in np.flatnonzero(road.surface != np.roll(road.surface, 1)).tolist():
        before = kinds[road.surface[index - 1]]
        after = kinds[road.surface[index]]
        if (index > 0 or road.closed) and not 0.8 < after.peak / before.peak < 1.25:
            s = float(road.s[index])
            detail = "less grip" if after.peak < before.peak else "more grip"
            yield Note(s, s, "surface", after.id.capitalize(), detail)

"""Places the ring gauges of a hover craft's rays round a top view of its hull."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from math import dist

from racer.api import Point, Vector

GRID_STEPS = 8
"""The number of places that are tried for a displaced ring, from the view's middle to each edge."""


@lru_cache(maxsize=8)
def ring_offsets(origins: tuple[Vector, ...], scale: float, reach: float, spacing: float) -> Sequence[Point]:
    """Return where to draw each ray's ring, as (right, down) from the hull's centre, in panel units.

    `origins` has each ray's `at`, and `scale` is in panel units per metre. A ray that starts further out than
    `reach` is drawn at the edge of the view, in its own direction. A ring within `spacing` of an earlier one
    moves to the nearest free place.
    """
    offsets: list[Point] = []
    for ahead, left, _ in origins:
        right, down = -left * scale, -ahead * scale
        shrink = reach / max(reach, abs(right), abs(down))
        offsets.append(_nearest_free((right * shrink, down * shrink), offsets, reach, spacing))
    return offsets


def _nearest_free(wanted: Point, taken: Sequence[Point], reach: float, spacing: float) -> Point:
    """Return the place nearest to `wanted` that is clear of those `taken`, or `wanted` if there is none."""

    def is_free(place: Point) -> bool:
        return all(dist(place, other) >= spacing for other in taken)

    if is_free(wanted):
        return wanted
    steps = [reach * step / GRID_STEPS for step in range(-GRID_STEPS, GRID_STEPS + 1)]
    places = sorted(product(steps, steps), key=lambda place: dist(place, wanted))
    return next(filter(is_free, places), wanted)

"""Moves the start of an imported circuit to the file's start mark, or to its straightest stretch."""

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.importing.road_size import ZERO_M
from racer.track.spline import Floats

START_CLEAR_M = 120.0
"""Approximate length of straight road that a starting grid needs, in metres."""
MAX_MARK_M = 30.0
"""Maximum distance from a circuit to a mark that counts as its start line, in metres."""


def _started_at(line: Floats, at_m: float) -> Floats:
    """Return a circuit's points, reordered so that the lap starts `at_m` metres along it."""
    after = int(np.searchsorted(polyline.distances(line, True), at_m, "right"))
    rows = np.vstack([polyline.read_at(line, True, np.array([at_m])), line[after:], line[:after]])
    # If the start falls exactly on a point, that point is both first and last, so drop the repeat.
    return np.asarray(rows[np.hypot(*polyline.legs(rows, True).T) > ZERO_M])


def started_on_straight(line: Floats) -> Floats:
    """Return a circuit's points, reordered so that the lap starts on its straightest stretch."""
    even = polyline.evened(line, True)
    bending = polyline.smoothed(np.abs(polyline.turns(even, True)), START_CLEAR_M, True)
    return _started_at(line, polyline.length(line, True) * int(bending.argmin()) / len(even))


def started_at_mark(line: Floats, marks: Floats) -> Floats | None:
    """Return a circuit's points, starting at the first of `marks` that is beside it, or None if none is."""
    ring = shapely.LinearRing(line[:, :2])
    for mark in map(shapely.Point, marks):
        if ring.distance(mark) < MAX_MARK_M:
            return _started_at(line, ring.project(mark))
    return None

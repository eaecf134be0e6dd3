"""Converts a road's centre line to the `[route]` table of a level.

The centre line is an array of evenly spaced points, one per row. Its columns are x, y, left width, right
width and height.
"""

from typing import Any

import numpy as np

from racer.track.generation import polyline
from racer.track.generation.polyline import STEP_M
from racer.track.generation.relax_corners import close_pairs
from racer.track.spline import Floats, Ints

X, Y, LEFT, RIGHT, HEIGHT = range(5)
MAX_SLOPE = 0.16
"""Maximum slope of the road, as rise over run."""
MAX_LEVELLING_ROUNDS = 60
RACE_M = 4000.0
"""Target race distance, from which a circuit's number of laps is chosen, in metres."""
HEIGHT_REACH_M = 24.0
"""Distance along the road over which heights are smoothed, in metres."""
POINT_TURN = 0.4
"""Angle that the road should turn through between two route points, in radians.

It sets the spacing of the points, which are closer together in tighter corners.
"""
POINTS_APART_M = (5.0, 45.0)
"""Minimum and maximum distance between route points, in metres."""
INSIDE_ROOM_M = 2.5
"""Minimum radius of a corner's inside edge, in metres, so that the edge does not fold over itself."""


def narrowed(line: Floats, closed: bool) -> Floats:
    """Return the road `line` with its width reduced on the inside of tight corners.

    This stops the inside edge from folding over itself.
    """
    room = polyline.radii(line, closed) - INSIDE_ROOM_M
    line = line.copy()
    for column, side in ((LEFT, 1), (RIGHT, -1)):
        inside = side * polyline.turns(line, closed) > 0
        widths = np.where(inside, np.minimum(line[:, column], room.clip(1.5)), line[:, column])
        line[:, column] = _limit_slope(widths, 0.15, closed)
    return line


def _limit_slope(values: Floats, slope: float, closed: bool) -> Floats:
    """Return `values`, lowered as little as possible so that they change by at most `slope` per metre.

    `values` has one number, such as a height or a width, for each of a road's points, which are `STEP_M`
    apart.
    """
    rows = np.tile(values, 3) if closed else values
    rise = slope * STEP_M * np.arange(len(rows))
    forwards = np.minimum.accumulate(rows - rise) + rise
    backwards = np.minimum.accumulate((rows + rise)[::-1])[::-1] - rise
    lowest = np.minimum(forwards, backwards)
    return np.asarray(lowest[len(values) : 2 * len(values)] if closed else lowest)


def graded(line: Floats, closed: bool) -> Floats:
    """Return `line` with its heights smoothed, and its slopes limited to `MAX_SLOPE`.

    There are no bridges, so roads that cross or touch are brought to the same height.
    """
    heights = polyline.smoothed(line[:, HEIGHT], HEIGHT_REACH_M, closed)
    first, second = close_pairs(line, closed, float((line[:, LEFT] + line[:, RIGHT]).mean()) + 4, 60.0)
    for _ in range(MAX_LEVELLING_ROUNDS):
        both = np.append(first, second)
        gap = (heights[second] - heights[first]) / 2
        pair_counts = np.maximum(np.bincount(both, None, len(line)), 1)
        pull = np.bincount(both, np.append(gap, -gap), len(line)) / pair_counts
        heights = heights + 1.5 * polyline.smoothed(pull, HEIGHT_REACH_M / 2, closed)
        heights = (_limit_slope(heights, MAX_SLOPE, closed) - _limit_slope(-heights, MAX_SLOPE, closed)) / 2
        if np.abs(gap).max(initial=0) < 0.1:
            break
    return np.column_stack([line[:, :HEIGHT], heights - heights[0]])


def point_distances(line: Floats, closed: bool, close_at: Ints | None = None) -> Floats:
    """Return the distances along `line` at which to put route points, in metres.

    Points are close together in corners and at the row indices `close_at`, and far apart elsewhere.
    """
    spacing = (POINT_TURN * polyline.radii(line, closed)).clip(*POINTS_APART_M)
    if close_at is not None:
        spacing[close_at] = POINTS_APART_M[0]
    spacing = _limit_slope(spacing, 0.45, closed)
    along = polyline.distances(line, closed)
    counted = np.append(0, np.cumsum(np.diff(along) / spacing[: len(along) - 1]))
    marks = polyline.even_stops(counted[-1], max(4, round(counted[-1])), closed)
    return np.asarray(np.interp(marks, counted, along))


def route_table(line: Floats, closed: bool, at: Floats) -> dict[str, Any]:
    """Return a level's `[route]` table, with a point at each of the distances `at` along `line`.

    A point has width keys only if its width differs from the route's.
    """
    rows = polyline.read_at(line, closed, at).round(2)
    width = float(np.clip(round(float(np.median(line[:, LEFT] + line[:, RIGHT])), 1), 3, 60))
    has_heights = rows[:, HEIGHT].any()
    points = []
    for x, y, left, right, height in rows.tolist():
        # Adding 0.0 turns -0.0 into 0.0.
        point = {"x": x + 0.0, "y": y + 0.0}
        if max(abs(left - width / 2), abs(right - width / 2)) > 0.1:
            if abs(left - right) < 0.1:
                point["width_m"] = round(left + right, 1)
            else:
                point["left_m"] = left
                point["right_m"] = right
        if has_heights:
            point["height_m"] = height + 0.0
        points.append(point)
    return {"closed": closed, "width_m": width, "points": points}


def usual_laps(length_m: float, closed: bool) -> int:
    """Return the number of laps that makes a race last a few minutes."""
    return max(1, min(5, round(RACE_M / length_m))) if closed else 1

"""Converts an evenly spaced line to a level's route.

The line's columns are x, y, left width, right width and height.
"""

from typing import Any

import numpy as np

from racer.track.generation import polyline
from racer.track.generation.polyline import STEP_M
from racer.track.generation.relax_corners import close_pairs
from racer.track.spline import Floats, Ints

X, Y, LEFT, RIGHT, HEIGHT = range(5)
STEEPEST = 0.16
LEVELLINGS = 60
RACE_M = 4000.0
HEIGHT_REACH_M = 24.0
POINT_TURN, POINTS_APART_M = 0.4, (5.0, 45.0)
"""Points are about this many rad of bend apart, within these distances."""
INSIDE_ROOM_M = 2.5
"""The inside edge of a corner keeps this radius, so that it does not fold over."""


def narrowed(line: Floats, closed: bool) -> Floats:
    """The line, with the inside of each corner no wider than its radius allows."""
    line, room = line.copy(), polyline.radii(line, closed) - INSIDE_ROOM_M
    for column, side in ((LEFT, 1), (RIGHT, -1)):
        inside = side * polyline.turns(line, closed) > 0
        line[:, column] = _no_steeper(
            np.where(inside, np.minimum(line[:, column], room.clip(1.5)), line[:, column]), 0.15, closed
        )
    return line


def _no_steeper(values: Floats, slope: float, closed: bool) -> Floats:
    """The highest values under these that change by no more than `slope` for each metre."""
    rows = np.tile(values, 3) if closed else values
    rise = slope * STEP_M * np.arange(len(rows))
    lowest = np.minimum(
        np.minimum.accumulate(rows - rise) + rise, np.minimum.accumulate((rows + rise)[::-1])[::-1] - rise
    )
    return np.asarray(lowest[len(values) : 2 * len(values)] if closed else lowest)


def graded(line: Floats, closed: bool) -> Floats:
    """The line, with smooth heights no steeper than `STEEPEST`. Roads meet level: there are no bridges."""
    heights = polyline.smoothed(line[:, HEIGHT], HEIGHT_REACH_M, closed)
    first, second = close_pairs(line, closed, float((line[:, LEFT] + line[:, RIGHT]).mean()) + 4, 60.0)
    for _ in range(LEVELLINGS):
        both, gap = np.append(first, second), (heights[second] - heights[first]) / 2
        pull = np.bincount(both, np.append(gap, -gap), len(line)) / np.maximum(
            np.bincount(both, None, len(line)), 1
        )
        heights = heights + 1.5 * polyline.smoothed(pull, HEIGHT_REACH_M / 2, closed)
        heights = (_no_steeper(heights, STEEPEST, closed) - _no_steeper(-heights, STEEPEST, closed)) / 2
        if np.abs(gap).max(initial=0) < 0.1:
            break
    return np.column_stack([line[:, :HEIGHT], heights - heights[0]])


def point_distances(line: Floats, closed: bool, close_at: Ints | None = None) -> Floats:
    """Where to put a route's points: close in corners and at the rows `close_at`, and else far apart."""
    apart = (POINT_TURN * polyline.radii(line, closed)).clip(*POINTS_APART_M)
    if close_at is not None:
        apart[close_at] = POINTS_APART_M[0]
    apart = _no_steeper(apart, 0.45, closed)
    along = polyline.distances(line, closed)
    counted = np.append(0, np.cumsum(np.diff(along) / apart[: len(along) - 1]))
    marks = np.linspace(0, counted[-1], max(4, round(counted[-1])) + (not closed), endpoint=not closed)
    return np.asarray(np.interp(marks, counted, along))


def route_table(line: Floats, closed: bool, at: Floats) -> dict[str, Any]:
    """A level's `[route]`, with a point at each distance that names only what differs from the route."""
    rows = polyline.read_at(line, closed, at).round(2)
    width = float(np.clip(round(float(np.median(line[:, LEFT] + line[:, RIGHT])), 1), 3, 60))
    points = []
    for x, y, left, right, height in rows.tolist():
        point = {"x": x + 0.0, "y": y + 0.0}
        if max(abs(left - width / 2), abs(right - width / 2)) > 0.1:
            point |= (
                {"width_m": round(left + right, 1)}
                if abs(left - right) < 0.1
                else {"left_m": left, "right_m": right}
            )
        points.append(point | ({"height_m": height + 0.0} if rows[:, HEIGHT].any() else {}))
    return {"closed": closed, "width_m": width, "points": points}


def usual_laps(length_m: float, closed: bool) -> int:
    """The number of laps for a race of a few minutes."""
    return max(1, min(5, round(RACE_M / length_m))) if closed else 1

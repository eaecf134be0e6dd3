"""Geometry on polylines.

A line is an array with one row per point: x and y in metres, then any other values, such as widths.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from racer.track.spline import Floats, smooth

Flags: TypeAlias = NDArray[np.bool_]

STEP_M = 3.0
"""Distance between the points of an evenly spaced line, in metres."""
_ARC_POINTS = 9


def legs(line: Floats, closed: bool) -> Floats:
    """Return the vector from each point of `line` to the next."""
    positions = line[:, :2]
    return np.asarray(np.roll(positions, -1, axis=0) - positions if closed else np.diff(positions, axis=0))


def distances(line: Floats, closed: bool) -> Floats:
    """Return the distance along `line` from its start to each point, in metres.

    For a closed line the result has one more value, which is the length of the full lap.
    """
    return np.append(0.0, np.cumsum(np.hypot(*legs(line, closed).T)))


def length(line: Floats, closed: bool) -> float:
    """Return the total length of `line`."""
    return float(distances(line, closed)[-1])


def turns(line: Floats, closed: bool) -> Floats:
    """Return the angle through which `line` turns at each point, in radians. Left is positive.

    The angle is 0 at both ends of an open line.
    """
    steps = legs(line, closed) @ np.array([1, 1j])
    if closed:
        return np.asarray(np.angle(steps * np.roll(steps, 1).conj()))
    return np.pad(np.angle(steps[1:] * steps[:-1].conj()), 1)


def read_at(line: Floats, closed: bool, at: Floats) -> Floats:
    """Return the rows of `line` interpolated at the distances `at` along it."""
    rows = np.vstack([line, line[:1]]) if closed else line
    along = distances(line, closed)
    return np.column_stack([np.interp(at, along, column) for column in rows.T])


def even_stops(total: float, steps: int, closed: bool) -> Floats:
    """Return evenly spaced values from 0 to `total`, which divide that range into `steps` steps.

    If `closed`, the final value `total` is left out, since on a loop it is the same place as 0.
    """
    if closed:
        return np.linspace(0, total, steps, endpoint=False)
    return np.linspace(0, total, steps + 1)


def evened(line: Floats, closed: bool, step: float = STEP_M) -> Floats:
    """Return `line` resampled with evenly spaced points, about `step` metres apart."""
    total = length(line, closed)
    steps = max(8, round(total / step))
    return read_at(line, closed, even_stops(total, steps, closed))


def mean_step(line: Floats, closed: bool) -> float:
    """Return the mean distance from one point of `line` to the next."""
    leg_count = len(line) if closed else len(line) - 1
    return length(line, closed) / leg_count


def rounded(line: Floats, closed: bool, max_cut_m: Floats | float) -> Floats:
    """Return `line` with each corner replaced by a parabola that passes within `max_cut_m` of the corner.

    A parabola lies inside the corner that it rounds, so even a very sparse line never overshoots.
    """
    before = np.roll(line, 1, axis=0) - line
    after = np.roll(line, -1, axis=0) - line
    back, ahead = (np.maximum(np.hypot(*side[:, :2].T), 1e-9) for side in (before, after))
    # The parabola's middle is reach * sin(turn / 2) / 2 from the corner.
    reach = 2 * max_cut_m / np.maximum(np.sin(np.abs(turns(line, closed)) / 2), 1e-6)
    back_reach = np.minimum(reach, back / 2)
    ahead_reach = np.minimum(reach, ahead / 2)
    # A parabola that is much longer on one side than the other would do all its bending at one end.
    longest = 2 * np.minimum(back_reach, ahead_reach)
    back_reach = np.minimum(back_reach, longest)
    ahead_reach = np.minimum(ahead_reach, longest)
    before = before * (back_reach / back)[:, None]
    after = after * (ahead_reach / ahead)[:, None]
    if not closed:
        before[[0, -1]] = 0
        after[[0, -1]] = 0
    t = np.linspace(0, 1, _ARC_POINTS)[None, :, None]
    arcs = line[:, None] + (1 - t) ** 2 * before[:, None] + t**2 * after[:, None]
    return np.asarray(arcs.reshape(-1, line.shape[1]))


def smoothed(values: Floats, reach_m: float, closed: bool) -> Floats:
    """Return `values` smoothed over about `reach_m` metres of road.

    `values` has one number for each point of a line whose points are `STEP_M` apart. If the line is not
    `closed`, the first and last values do not change.
    """
    reach = min(reach_m / STEP_M, len(values) / 4)
    if closed:
        return smooth(values, reach, True)
    margin = round(3 * reach) + 1
    return smooth(np.pad(values, margin, mode="reflect", reflect_type="odd"), reach, False)[margin:-margin]


def smooth_columns(rows: Floats, reach_m: float, closed: bool) -> Floats:
    """Return the rows of an evenly spaced line, with each column smoothed over about `reach_m` metres."""
    return np.column_stack([smoothed(column, reach_m, closed) for column in rows.T])


def radii(line: Floats, closed: bool) -> Floats:
    """Return the radius of curvature at each point of an evenly spaced line, in metres."""
    return np.asarray(mean_step(line, closed) / np.maximum(np.abs(turns(line, closed)), 1e-6))


def stretches(flagged: Flags, gap_m: float = 30.0) -> int:
    """Count the separate stretches of a line in which `flagged` is true.

    `flagged` has one value for each point, and the points are `STEP_M` apart. Stretches within `gap_m` metres
    of each other count as one.
    """
    positions = np.flatnonzero(flagged)
    if not len(positions):
        return 0
    return 1 + int(np.count_nonzero(np.diff(positions) * STEP_M > gap_m))

"""Geometry on polylines. Each row is a point's x and y, and then any values that are carried with them."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from racer.track.spline import Floats, smooth

Flags: TypeAlias = NDArray[np.bool_]

STEP_M = 3.0
"""The spacing of the points of an even (evenly resampled) line."""
_ARC_POINTS = 9


def legs(line: Floats, closed: bool) -> Floats:
    """The step east and north from each point to the next."""
    positions = line[:, :2]
    return np.asarray(np.roll(positions, -1, axis=0) - positions if closed else np.diff(positions, axis=0))


def distances(line: Floats, closed: bool) -> Floats:
    """The distance along the line to each point. A closed line has one more, back at the first."""
    return np.append(0.0, np.cumsum(np.hypot(*legs(line, closed).T)))


def length(line: Floats, closed: bool) -> float:
    """The line's total length."""
    return float(distances(line, closed)[-1])


def turns(line: Floats, closed: bool) -> Floats:
    """The turn at each point, in rad to the left. It is 0 at the ends of an open line."""
    steps = legs(line, closed) @ np.array([1, 1j])
    if closed:
        return np.asarray(np.angle(steps * np.roll(steps, 1).conj()))
    return np.pad(np.angle(steps[1:] * steps[:-1].conj()), 1)


def read_at(line: Floats, closed: bool, at: Floats) -> Floats:
    """The rows at some distances along it."""
    rows, along = np.vstack([line, line[:1]]) if closed else line, distances(line, closed)
    return np.column_stack([np.interp(at, along, column) for column in rows.T])


def evened(line: Floats, closed: bool, step: float = STEP_M) -> Floats:
    """The same path, with its points evenly spaced."""
    whole = length(line, closed)
    steps = max(8, round(whole / step))
    return read_at(line, closed, np.linspace(0, whole, steps + (not closed), endpoint=not closed))


def rounded(line: Floats, closed: bool, max_cut_m: Floats | float) -> Floats:
    """The line, with each corner replaced by a parabola that passes within `max_cut_m` of it.

    A parabola lies inside the corner that it rounds, so the line never overshoots, however sparse it is.
    """
    before, after = np.roll(line, 1, axis=0) - line, np.roll(line, -1, axis=0) - line
    back, on = (np.maximum(np.hypot(*side[:, :2].T), 1e-9) for side in (before, after))
    # The parabola's middle is reach * sin(turn / 2) / 2 from the corner.
    reach = 2 * max_cut_m / np.maximum(np.sin(np.abs(turns(line, closed)) / 2), 1e-6)
    back_reach, on_reach = np.minimum(reach, back / 2), np.minimum(reach, on / 2)
    # Much longer on one side than the other, it would bend all at one end.
    back_reach, on_reach = np.minimum(back_reach, 2 * on_reach), np.minimum(on_reach, 2 * back_reach)
    before, after = before * (back_reach / back)[:, None], after * (on_reach / on)[:, None]
    if not closed:
        before[[0, -1]] = after[[0, -1]] = 0
    t = np.linspace(0, 1, _ARC_POINTS)[None, :, None]
    arcs = line[:, None] + (1 - t) ** 2 * before[:, None] + t**2 * after[:, None]
    return np.asarray(arcs.reshape(-1, line.shape[1]))


def smoothed(values: Floats, reach_m: float, closed: bool) -> Floats:
    """A column of an even line, averaged over about this far. An open line's ends stay where they are."""
    reach = min(reach_m / STEP_M, len(values) / 4)
    if closed:
        return smooth(values, reach, True)
    margin = round(3 * reach) + 1
    return smooth(np.pad(values, margin, mode="reflect", reflect_type="odd"), reach, False)[margin:-margin]


def radii(line: Floats, closed: bool) -> Floats:
    """The radius of the bend at each point of an even line."""
    step = length(line, closed) / (len(line) - (not closed))
    return np.asarray(step / np.maximum(np.abs(turns(line, closed)), 1e-6))


def stretches(flagged: Flags, gap_m: float = 30.0) -> int:
    """How many separate stretches of an even line are flagged."""
    positions = np.flatnonzero(flagged)
    return int((np.diff(positions) * STEP_M > gap_m).sum()) + bool(len(positions))

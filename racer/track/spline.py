"""Smooth curves through points, and smoothing along them."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]

_FINE_STEP_M = 1.0


def trace(points: Floats, closed: bool) -> tuple[Floats, Floats]:
    """Close-set samples on a curve through `points`, and how far through `points` each is (0, 0.1, ... n).

    Each span is a cubic. The direction at a point is that of the circle through it and its neighbours,
    which leans toward the shorter span, so a long straight stays straight up to a tight corner. Tangents
    are about as long as their own span, so the curve never loops or overshoots far.
    """
    ends = np.vstack([points, points[:1]]) if closed else points
    chords = np.diff(ends, axis=0)
    lengths = np.hypot(*chords.T)
    units = chords / lengths[:, None]
    before, after = np.roll(units, 1, axis=0), units
    # Where the spans differ greatly, a circle would bow the long one out. Lean back toward it.
    ratio = np.roll(lengths, 1) / lengths
    lean = np.where(np.maximum(ratio, 1 / ratio) > 2.5, ratio, 1 / ratio)
    directions = before * lean[:, None] + after
    directions /= np.maximum(np.hypot(*directions.T), 1e-9)[:, None]
    directions = np.vstack([directions, directions[:1] if closed else units[-1:]])
    if not closed:
        directions[0] = units[0]

    counts = np.maximum(np.ceil(lengths / _FINE_STEP_M).astype(int), 2)
    span = np.repeat(np.arange(len(lengths)), counts)
    share = (np.arange(len(span)) - np.repeat(np.cumsum(counts) - counts, counts)) / counts[span]
    t = share[:, None]
    # A cubic follows a circular arc best with tangents 1 / cos²(turn / 4) as long as its chord.
    turn = np.arccos((directions[:-1] * directions[1:]).sum(axis=1).clip(-1, 1))
    reach = lengths / np.cos(turn / 4) ** 2
    bend = t * (1 - t) * ((1 - t) * directions[span] - t * directions[span + 1]) * reach[span, None]
    positions = ends[span] + t * t * (3 - 2 * t) * chords[span] + bend
    return np.vstack([positions, ends[-1:]]), np.append(span + share, len(lengths))


def smooth(values: Floats, reach: float, closed: bool) -> Floats:
    """A Gaussian average of `values`, with a deviation of `reach` samples."""
    half = max(1, round(3 * reach))
    kernel = np.exp(-0.5 * (np.arange(-half, half + 1) / reach) ** 2)
    padded = np.pad(values, half, mode="wrap") if closed else np.pad(values, half, mode="edge")
    return np.convolve(padded, kernel / kernel.sum(), mode="valid")


def rate(values: Floats, closed: bool) -> Floats:
    """The change in `values` for each sample, by central differences."""
    if closed:
        return (np.roll(values, -1) - np.roll(values, 1)) / 2
    return np.asarray(np.gradient(values))


def curvature(x: Floats, y: Floats, closed: bool) -> Floats:
    """The curvature at each point in 1/m, left positive."""
    dx, dy = rate(x, closed), rate(y, closed)
    bend: Floats = (dx * rate(dy, closed) - dy * rate(dx, closed)) / np.maximum(np.hypot(dx, dy), 1e-3) ** 3
    return bend


def smoothstep(low: float, high: float, values: Floats) -> Floats:
    """0 at `low`, easing to 1 at `high`."""
    t: Floats = np.clip((values - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def weights_between(at: Floats, nodes: int) -> Floats:
    """The matrix that reads a row of `nodes` values at the fractional indices `at`."""
    return np.asarray(np.maximum(0, 1 - np.abs(at[:, None] - np.arange(nodes))))


def stretch(grid: Floats, rows: Floats, columns: Floats) -> Floats:
    """`grid`, read between its nodes at fractional `rows` and `columns`."""
    down = weights_between(rows, grid.shape[0]).astype(grid.dtype)
    across = weights_between(columns, grid.shape[1]).astype(grid.dtype)
    stretched: Floats = down @ grid @ across.T
    return stretched

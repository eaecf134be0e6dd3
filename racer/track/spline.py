"""Smooth curves through points, and helpers that smooth, differentiate and interpolate arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]

_FINE_STEP_M = 1.0


def trace(points: Floats, closed: bool) -> tuple[Floats, Floats]:
    """Return closely spaced samples of a smooth curve through `points`, and each sample's fractional index.

    A fractional index of 2.5 is halfway from `points[2]` to `points[3]`.

    Each span is a cubic. The direction at a point is that of the circle through the point and its
    neighbours, which leans toward the shorter span, so a long straight stays straight up to a tight corner.
    Tangents are about as long as their own span, so the curve never loops or overshoots far.
    """
    ends = np.vstack([points, points[:1]]) if closed else points
    chords = np.diff(ends, axis=0)
    lengths = np.hypot(*chords.T)
    units = chords / lengths[:, None]
    before = np.roll(units, 1, axis=0)
    after = units
    # Where two spans differ greatly, a circle would bow the long one out, so lean toward the long one.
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
    """Return `values` smoothed by a Gaussian with a standard deviation of `reach` samples."""
    half = max(1, round(3 * reach))
    kernel = np.exp(-0.5 * (np.arange(-half, half + 1) / reach) ** 2)
    padded = np.pad(values, half, mode="wrap") if closed else np.pad(values, half, mode="edge")
    return np.convolve(padded, kernel / kernel.sum(), mode="valid")


def rate(values: Floats, closed: bool) -> Floats:
    """Return the change in `values` per sample, by central differences."""
    if closed:
        return (np.roll(values, -1) - np.roll(values, 1)) / 2
    return np.asarray(np.gradient(values))


def curvature(x: Floats, y: Floats, closed: bool) -> Floats:
    """Return a curve's curvature at each point, in 1/m. A left turn is positive."""
    dx, dy = rate(x, closed), rate(y, closed)
    bend: Floats = (dx * rate(dy, closed) - dy * rate(dx, closed)) / np.maximum(np.hypot(dx, dy), 1e-3) ** 3
    return bend


def smoothstep(low: float, high: float, values: Floats) -> Floats:
    """Map `values` to a smooth S-curve that is 0 up to `low` and 1 from `high`."""
    t: Floats = np.clip((values - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def weights_between(at: Floats, nodes: int) -> Floats:
    """Return a matrix of linear interpolation weights, with a row for each fractional index in `at`.

    For a vector `values` of length `nodes`, `matrix @ values` gives the values interpolated at those indices.
    """
    return np.asarray(np.maximum(0, 1 - np.abs(at[:, None] - np.arange(nodes))))


def stretch(grid: Floats, rows: Floats, columns: Floats) -> Floats:
    """Return `grid` resampled by bilinear interpolation at the fractional indices `rows` and `columns`."""
    down = weights_between(rows, grid.shape[0]).astype(grid.dtype)
    across = weights_between(columns, grid.shape[1]).astype(grid.dtype)
    stretched: Floats = down @ grid @ across.T
    return stretched

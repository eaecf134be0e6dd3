"""Fits one smooth line to noisy GPS positions, from one lap or from many."""

from functools import partial
from math import pi, sqrt

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.generation.line_to_route import HEIGHT
from racer.track.generation.polyline import STEP_M
from racer.track.spline import Floats, Ints, smooth

CLEAN_M = 0.15
"""Scatter of GPS positions below which a trace is used as it is, without smoothing, in metres."""
MAX_WOBBLE = 1 / 500
"""Maximum curvature that GPS noise may leave on a straight after smoothing, in 1/m."""
REACH_M = (4.0, 45.0)
"""Minimum and maximum distance over which GPS positions are averaged on a straight, in metres."""
REACH_SHARES = (1.0, 0.55, 0.3)
"""The smoothing distances that are tried on a GPS trace, as fractions of the one for straights.

The trace is fitted once with each. The fits with shorter distances preserve the corners.
"""
MIN_DETAIL_NOISES = 1.3
"""How far a lightly smoothed fit of a GPS trace must be from a smoother fit to be preferred.

It is in standard deviations of the GPS noise. A smaller difference is taken to be noise, not a real bend.
"""
MAX_BEND = 0.4
"""Turn angle above which a bend in a GPS trace is fitted with less smoothing, in radians.

The angle is measured over a length of road equal to the current smoothing distance.
"""
MAX_FITTED = 40_000
OFF_LINE_M = 5.0
"""Distance from the fitted road centre line beyond which a GPS position is ignored, in metres.

Such a position may be in a pit lane. For a noisy trace, `OFF_LINE_NOISES` raises the limit.
"""
OFF_LINE_NOISES = 4.0
"""Distance from the fitted road centre line beyond which a GPS position is ignored.

It is in standard deviations of the GPS noise. The limit is never less than `OFF_LINE_M`.
"""


def _normals(line: Floats, closed: bool) -> Floats:
    ahead = np.roll(line, -1, axis=0) - np.roll(line, 1, axis=0) if closed else np.gradient(line, axis=0)
    return np.asarray(ahead[:, ::-1] * [-1, 1] / np.maximum(np.hypot(*ahead.T), 1e-9)[:, None])


def _local_mean(
    nearest: Ints, weights: Floats, count: int, closed: bool, values: Floats, reach_m: float
) -> Floats:
    """Return, for each of a line's `count` points, the weighted mean of the `values` near it.

    `nearest` gives the index of the point that each value belongs to. `reach_m` is the distance along the
    line over which values are averaged. A point with no values near it gets 0.
    """

    def smoothed_sum(terms: Floats) -> Floats:
        sums = np.bincount(nearest, terms, count).astype(float)
        return smooth(sums, min(reach_m / STEP_M, count / 4), closed)

    total = smoothed_sum(weights * values)
    weight = smoothed_sum(weights)
    return np.asarray(total / (weight + 0.02 * np.median(weight) + 1e-9))


def _detail_share(coarse: Floats, fine: Floats, reach_m: float, noise_m: float, closed: bool) -> Floats:
    """Return how much of the `fine` fit to blend into the `coarse` fit at each point, from 0 to 1.

    Both are centre lines fitted to one GPS trace. `coarse` was smoothed over `reach_m` metres, and `fine`
    over less. The share rises in sharp bends, and where the fits differ by more than `noise_m` explains. The
    result is an array with one column.
    """
    differ = np.sqrt(polyline.smoothed(((coarse - fine) ** 2).sum(axis=1), reach_m / 2, closed))
    bend = np.abs(polyline.smoothed(polyline.turns(coarse, closed), reach_m / 2, closed)) * reach_m / STEP_M
    sharp = np.maximum(differ / max(noise_m, 1e-3) - MIN_DETAIL_NOISES, bend / MAX_BEND - 1).clip(0, 1)
    return np.asarray((2 * polyline.smoothed(sharp, reach_m / 2, closed)).clip(0, 1)[:, None])


def fitted(guess: Floats, closed: bool, rows: Floats, noise_m: float) -> tuple[Floats, float]:
    """Fit a smooth road centre line to the GPS positions in `rows`, starting from the line `guess`.

    Return the fitted line, and the scatter of the positions about it in metres.

    The line is smoothed, and then moved sideways by the mean offset of the nearby positions, which restores
    most of what smoothing removes from a bend. This is repeated with shorter smoothing distances. Each finer
    fit is used only in sharp bends, or where it differs by more than the GPS noise.
    """
    rows = rows[:: 1 + len(rows) // MAX_FITTED]
    places = rows[:, :2]
    points = shapely.points(rows[:, :2])
    # Where the car stands still, many positions give no more information than one, so they weigh less.
    span = min(10, len(rows) // 2)
    moved = np.hypot(*(places[span:] - places[:-span]).T)
    moving = np.pad(moved, (span // 2, span - span // 2), "edge") / max(4 * noise_m, 2.0)
    even = polyline.evened(polyline.rounded(guess, closed, 3.0), closed)
    scatter = noise_m
    for attempt in range(3):
        line = even[:, :2]
        count = len(even)
        nearest = np.asarray(shapely.STRtree(np.asarray(shapely.points(line))).nearest(points))
        away = np.hypot(*(places - line[nearest]).T)
        aside = np.abs(((places - line[nearest]) * _normals(line, closed)[nearest]).sum(axis=1))
        near = (away < 3 * OFF_LINE_M + OFF_LINE_NOISES * noise_m) & (moving >= min(1.0, np.median(moving)))
        scatter = max(noise_m / 2, 1.48 * float(np.median(aside[near]))) if near.any() else 0.0
        if attempt == 0 and max(scatter, noise_m) < CLEAN_M:
            return guess, 0.0
        limit = max(OFF_LINE_M, OFF_LINE_NOISES * max(scatter, noise_m))
        weights = (1 - (away / limit) ** 2).clip(0) ** 2 * (moving**2).clip(0, 1)
        # A fast logger's errors persist, so each lap gives only about one independent position per 15 m.
        passes = 1.0
        if near.sum() > span:
            passes = max(1.0, polyline.length(places[near][::span], False) / (count * STEP_M))
        per_m = max(1e-3, min(weights.sum() / (count * STEP_M), passes / 15))
        # Averaged by a Gaussian of deviation h, noise s leaves a curvature of 0.46 s / sqrt(per_m) / h^2.5.
        reach = float(np.clip((0.46 * scatter / sqrt(per_m) / MAX_WOBBLE) ** 0.4, *REACH_M))

        # The quicker passes count for more, since the slower ones may be turning into the pits.
        mean = partial(_local_mean, nearest, weights * moving**2, count, closed)
        fit = line
        coarser_reach_m = 0.0
        for reach_m in (max(STEP_M, share * reach) for share in REACH_SHARES):
            base = polyline.smooth_columns(line, reach_m, closed)
            normals = _normals(base, closed)
            offsets = ((places - base[nearest]) * normals[nearest]).sum(axis=1)
            finer = base + normals * mean(offsets, reach_m)[:, None]
            noise = scatter / sqrt(per_m * 2 * sqrt(pi) * reach_m)
            if coarser_reach_m:
                fit = fit + _detail_share(fit, finer, coarser_reach_m, noise, closed) * (finer - fit)
            else:
                fit = finer
            coarser_reach_m = reach_m
        even[:, HEIGHT] += mean(rows[:, HEIGHT] - even[nearest, HEIGHT], reach)
        even[:, :2] = fit
        even = polyline.evened(even, closed)
    return even, scatter

"""Fits one smooth line to a receiver's noisy positions, from one lap or from many."""

from functools import partial
from math import pi, sqrt

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.generation.line_to_route import HEIGHT
from racer.track.generation.polyline import STEP_M
from racer.track.spline import Floats, Ints, smooth

CLEAN_M = 0.15
"""Positions that scatter less than this about a line need no fitting."""
MAX_WOBBLE = 1 / 500
"""The curvature that noise may leave on a straight, in 1/m."""
REACH_M = (4.0, 45.0)
REACH_SHARES = (1.0, 0.55, 0.3)
"""Tighter corners are averaged over these shares of the distance that a straight is, so as not to be cut."""
MIN_DETAIL_NOISES, MAX_BEND = 1.3, 0.4
"""A finer fit is used where it differs by this many deviations, or the road turns this far in a reach."""
MAX_FITTED = 40_000
OFF_LINE_M, OFF_LINE_NOISES = 5.0, 4.0
"""A position counts for nothing if it is further from the line than both of these, as in a pit lane."""


def _smoothed(rows: Floats, reach_m: float, closed: bool) -> Floats:
    return np.column_stack([polyline.smoothed(column, reach_m, closed) for column in rows.T])


def _normals(line: Floats, closed: bool) -> Floats:
    ahead = np.roll(line, -1, axis=0) - np.roll(line, 1, axis=0) if closed else np.gradient(line, axis=0)
    return np.asarray(ahead[:, ::-1] * [-1, 1] / np.maximum(np.hypot(*ahead.T), 1e-9)[:, None])


def _local_mean(
    nearest: Ints, weights: Floats, count: int, closed: bool, values: Floats, reach_m: float
) -> Floats:
    """At each of a line's `count` points, the mean of the values nearby, or 0 where there are none."""
    total, weight = (
        smooth(
            np.bincount(nearest, each, count).astype(float),
            min(reach_m / STEP_M, count / 4),
            closed,
        )
        for each in (weights * values, weights)
    )
    return np.asarray(total / (weight + 0.02 * np.median(weight) + 1e-9))


def _detail_share(coarse: Floats, fine: Floats, reach_m: float, noise_m: float, closed: bool) -> Floats:
    """A column of how much of the fine fit to take, from 0 to 1. `reach_m` is the coarse one's."""
    differ = np.sqrt(polyline.smoothed(((coarse - fine) ** 2).sum(axis=1), reach_m / 2, closed))
    bend = np.abs(polyline.smoothed(polyline.turns(coarse, closed), reach_m / 2, closed)) * reach_m / STEP_M
    sharp = np.maximum(differ / max(noise_m, 1e-3) - MIN_DETAIL_NOISES, bend / MAX_BEND - 1).clip(0, 1)
    return np.asarray((2 * polyline.smoothed(sharp, reach_m / 2, closed)).clip(0, 1)[:, None])


def fitted(guess: Floats, closed: bool, rows: Floats, noise_m: float) -> tuple[Floats, float]:
    """The line near `guess` through the middle of the positions in `rows`, and their scatter about it.

    The line is smoothed, and then moved sideways by the local mean of the positions' offsets, which gives
    back most of what smoothing takes from a bend. That is done over shorter and shorter reaches, and each is
    used only where it shows more than noise.
    """
    rows = rows[:: 1 + len(rows) // MAX_FITTED]
    places, points = rows[:, :2], shapely.points(rows[:, :2])
    # Where the car stands still, many positions tell no more than one.
    span = min(10, len(rows) // 2)
    moved = np.hypot(*(places[span:] - places[:-span]).T)
    moving = np.pad(moved, (span // 2, span - span // 2), "edge") / max(4 * noise_m, 2.0)
    even = polyline.evened(polyline.rounded(guess, closed, 3.0), closed)
    scatter = noise_m
    for attempt in range(3):
        line, count = even[:, :2], len(even)
        nearest = np.asarray(shapely.STRtree(np.asarray(shapely.points(line))).nearest(points))
        away = np.hypot(*(places - line[nearest]).T)
        aside = np.abs(((places - line[nearest]) * _normals(line, closed)[nearest]).sum(axis=1))
        near = (away < 3 * OFF_LINE_M + OFF_LINE_NOISES * noise_m) & (moving >= min(1.0, np.median(moving)))
        scatter = max(noise_m / 2, 1.48 * float(np.median(aside[near]))) if near.any() else 0.0
        if attempt == 0 and max(scatter, noise_m) < CLEAN_M:
            return guess, 0.0
        limit = max(OFF_LINE_M, OFF_LINE_NOISES * max(scatter, noise_m))
        weights = (1 - (away / limit) ** 2).clip(0) ** 2 * (moving**2).clip(0, 1)
        # A fast logger's errors last for many positions, so each lap gives only about one for every 15 m.
        passes = (
            max(1.0, polyline.length(places[near][::span], False) / (count * STEP_M))
            if near.sum() > span
            else 1.0
        )
        per_m = max(1e-3, min(weights.sum() / (count * STEP_M), passes / 15))
        # Averaged by a Gaussian of deviation h, noise s leaves a curvature of 0.46 s / sqrt(per_m) / h^2.5.
        reach = float(np.clip((0.46 * scatter / sqrt(per_m) / MAX_WOBBLE) ** 0.4, *REACH_M))

        # The quicker passes count for more, since the slower ones may be turning into the pits.
        mean = partial(_local_mean, nearest, weights * moving**2, count, closed)
        fit, coarser = line, 0.0
        for reach_m in (max(STEP_M, share * reach) for share in REACH_SHARES):
            base = _smoothed(line, reach_m, closed)
            normals = _normals(base, closed)
            offsets = ((places - base[nearest]) * normals[nearest]).sum(axis=1)
            finer = base + normals * mean(offsets, reach_m)[:, None]
            noise = scatter / sqrt(per_m * 2 * sqrt(pi) * reach_m)
            fit = (
                fit + _detail_share(fit, finer, coarser, noise, closed) * (finer - fit) if coarser else finer
            )
            coarser = reach_m
        even[:, HEIGHT] += mean(rows[:, HEIGHT] - even[nearest, HEIGHT], reach)
        even[:, :2] = fit
        even = polyline.evened(even, closed)
    return even, scatter

"""Opens corners that are too tight to drive, and moves apart roads that would merge, keeping the length.

The line is treated as a chain. On a circle of radius R, points an arc `a` apart are 2 R sin(a / 2R) apart,
so any pair that is closer than that is in a tighter bend and is pushed apart. That opens a hairpin into a
bulb, where smoothing would cut it short. Points far apart along the road are pushed apart too, except near
a crossing. Meanwhile each link is held to its length.
"""

from math import ceil, pi

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.generation.polyline import STEP_M, Flags
from racer.track.spline import Floats, Ints

ROUNDS, PUSHES = 12, 20
SLACK_M = 0.12
CROSSING_REACH_M = 75.0
"""Roads that cross are left to overlap for this far on each side."""
_KEEP_RIGHT_M = 0.2
"""A road that doubles back exactly is first moved this far right, so that its legs know which way to go."""


def _apart(first: Ints, second: Ints, count: int, closed: bool) -> Floats:
    """The distance along the road between each pair of points."""
    gap = np.abs(first - second)
    return np.asarray(STEP_M * (np.minimum(gap, count - gap) if closed else gap))


def close_pairs(line: Floats, closed: bool, within_m: float, beyond_m: float) -> tuple[Ints, Ints]:
    """The pairs of points `within_m` of each other, and more than `beyond_m` apart along the road."""
    points = np.asarray(shapely.points(line[:, :2]))
    first, second = shapely.STRtree(points).query(points, "dwithin", within_m)
    wanted = (first < second) & (_apart(first, second, len(line), closed) > beyond_m)
    return first[wanted], second[wanted]


def crossings(line: Floats, closed: bool) -> tuple[Ints, Ints]:
    """The pairs of links that cross."""
    starts = line[: len(line) - (not closed), :2]
    links = np.asarray(shapely.linestrings(np.stack([starts, starts + polyline.legs(line, closed)], axis=1)))
    first, second = shapely.STRtree(links).query(links, "intersects")
    wanted = (first < second) & (_apart(first, second, len(line), closed) > 1.5 * STEP_M)
    return first[wanted], second[wanted]


def _near_crossings(line: Floats, closed: bool, gap_m: float) -> Flags:
    """Flag the points near a crossing, or near road that is driven twice the same way, as on a second lap."""
    flags = np.zeros(len(line))
    flags[np.concatenate(crossings(line, closed))] = 1
    first, second = close_pairs(line, closed, 1.5 * STEP_M, 2 * gap_m)
    heading = np.gradient(line[:, :2], axis=0)
    together = (heading[first] * heading[second]).sum(axis=1) > 0
    flags[first[together]] = flags[second[together]] = 1
    reach = min(round(CROSSING_REACH_M / STEP_M), len(line) // 2)
    padded = np.pad(flags, reach, mode="wrap" if closed else "constant")
    return np.convolve(padded, np.ones(2 * reach + 1), "valid") > 0


def _pairs(line: Floats, closed: bool, radius_m: float, gap_m: float) -> tuple[Ints, Ints, Floats]:
    """Each pair that could come too close, and the minimum distance between them."""
    count, half_turn = len(line), pi * radius_m
    tight = np.flatnonzero(
        polyline.smoothed(1 / polyline.radii(line, closed), 4 * radius_m / 3, closed) > 0.08 / radius_m
    )
    tight = np.union1d(tight, np.flatnonzero(polyline.radii(line, closed) < 2 * radius_m))
    spans = np.arange(2, ceil(half_turn / STEP_M) + 1)
    first = (tight[:, None] - spans // 2).ravel()
    second = first + np.tile(spans, len(tight))
    inside = closed | ((first >= 0) & (second < count))
    first, second = first[inside] % count, second[inside] % count

    far_first, far_second = close_pairs(line, closed, gap_m + 2 * STEP_M, half_turn + STEP_M)
    crossing = _near_crossings(line, closed, gap_m)
    parted = ~(crossing[far_first] & crossing[far_second])
    first, second = np.append(first, far_first[parted]), np.append(second, far_second[parted])
    arc = _apart(first, second, count, closed)
    # A chain's links are chords, which makes its circle a little wider than a smooth one.
    bend = 2 * radius_m * np.sin(np.minimum(arc, half_turn) / (2 * radius_m))
    return first, second, np.where(arc > half_turn, np.minimum(gap_m, bend + 0.15 * (arc - half_turn)), bend)


def _push(positions: Floats, first: Ints, second: Ints, minimum: Floats, closed: bool) -> float:
    """Move each pair that is too close toward its minimum distance. Returns the worst shortfall."""
    between = positions[second] - positions[first]
    apart = np.maximum(np.hypot(*between.T), 1e-6)
    short = np.maximum(minimum - apart, 0.0)
    both, count = np.append(first, second), len(positions)
    shares = np.maximum(np.bincount(both, np.tile(short > 0, 2), count), 1.0)
    for axis in (0, 1):
        push = 0.5 * short * between[:, axis] / apart
        positions[:, axis] += polyline.smoothed(
            np.bincount(both, np.append(-push, push), count) / shares, STEP_M, closed
        )
    return float(short.max(initial=0.0))


def _relax(positions: Floats, link_m: float, radius_m: float, closed: bool) -> None:
    """Flatten each kink a little, and bring each link back toward its length."""
    kinked = (1 - polyline.radii(positions, closed) / radius_m).clip(0, 1)
    positions += (
        0.4
        * kinked[:, None]
        * ((np.roll(positions, 1, axis=0) + np.roll(positions, -1, axis=0)) / 2 - positions)
    )
    for _ in range(2):
        links = polyline.legs(positions, closed)
        pull = 0.4 * links * (1 - link_m / np.maximum(np.hypot(*links.T), 1e-6))[:, None]
        pull = pull if closed else np.vstack([pull, np.zeros(2)])
        positions += pull - np.roll(pull, 1, axis=0)


def eased(line: Floats, closed: bool, radius_m: float, gap_m: float) -> Floats:
    """An even line, row for row, with bends of about `radius_m` or more, and `gap_m` between its roads."""
    positions, link_m = line[:, :2].copy(), polyline.length(line, closed) / (len(line) - (not closed))
    heading = np.gradient(positions, axis=0)
    doubled = polyline.smoothed((polyline.radii(line, closed) < 1.5).astype(float), 20.0, closed) > 1e-3
    positions += _KEEP_RIGHT_M / STEP_M * doubled[:, None] * heading[:, ::-1] * [1, -1]
    for _ in range(ROUNDS):
        first, second, minimum = _pairs(positions, closed, radius_m, gap_m)
        for _ in range(PUSHES):
            worst = _push(positions, first, second, minimum, closed)
            _relax(positions, link_m, radius_m, closed)
        if worst < SLACK_M and polyline.radii(positions, closed).min() > 0.9 * radius_m:
            break
    return np.column_stack([positions, line[:, 2:]])

"""Reshapes a road's centre line to widen tight corners and separate stretches that would merge.

The road keeps its length, because the line is treated as a chain of points whose links are pulled back to
their original length.

On a circle of radius R, two points with an arc `a` between them are 2 R sin(a / 2R) apart. Any pair that is
closer than that is in a tighter bend, and is pushed apart. This opens a hairpin into a bulb, whereas
smoothing would cut it short. Points that are close on the ground but far apart along the road are pushed
apart too, except near a crossing.
"""

from math import ceil, pi

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.generation.polyline import STEP_M, Flags
from racer.track.spline import Floats, Ints

ROUNDS = 12
PUSHES = 20
SLACK_M = 0.12
"""Tolerance for pushing a road's points apart, in metres.

The pushing may stop once every pair of points is within this distance of its minimum separation.
"""
CROSSING_REACH_M = 75.0
"""Distance on each side of a crossing within which roads may overlap, in metres."""
_KEEP_RIGHT_M = 0.2
"""Distance by which a road that doubles back exactly on itself is first shifted right, in metres.

Without the shift, the outward and return stretches would have no direction in which to separate.
"""


def _road_distance(first: Ints, second: Ints, count: int, closed: bool) -> Floats:
    """Return the distance along the road from each point in `first` to its partner in `second`, in metres.

    Both hold indices into a line of `count` points. If the line is `closed`, the shorter way round is used.
    """
    gap = np.abs(first - second)
    return np.asarray(STEP_M * (np.minimum(gap, count - gap) if closed else gap))


def close_pairs(line: Floats, closed: bool, within_m: float, beyond_m: float) -> tuple[Ints, Ints]:
    """Find the pairs of points where a road passes close to another part of itself.

    The two points are at most `within_m` metres apart in a straight line, but over `beyond_m` metres apart
    along the road. The result is two arrays of indices into `line`, one for each point of the pairs.
    """
    points = np.asarray(shapely.points(line[:, :2]))
    first, second = shapely.STRtree(points).query(points, "dwithin", within_m)
    wanted = (first < second) & (_road_distance(first, second, len(line), closed) > beyond_m)
    return first[wanted], second[wanted]


def crossings(line: Floats, closed: bool) -> tuple[Ints, Ints]:
    """Return the index pairs of the segments of `line` that cross each other."""
    starts = line[:, :2] if closed else line[:-1, :2]
    links = np.asarray(shapely.linestrings(np.stack([starts, starts + polyline.legs(line, closed)], axis=1)))
    first, second = shapely.STRtree(links).query(links, "intersects")
    wanted = (first < second) & (_road_distance(first, second, len(line), closed) > 1.5 * STEP_M)
    return first[wanted], second[wanted]


def _near_crossings(line: Floats, closed: bool, gap_m: float) -> Flags:
    """Return, for each point of `line`, whether it is near a place where the road may overlap itself.

    Such a place is a crossing, or a stretch that is driven twice in the same direction.
    """
    flags = np.zeros(len(line))
    flags[np.concatenate(crossings(line, closed))] = 1
    first, second = close_pairs(line, closed, 1.5 * STEP_M, 2 * gap_m)
    heading = np.gradient(line[:, :2], axis=0)
    together = (heading[first] * heading[second]).sum(axis=1) > 0
    flags[first[together]] = 1
    flags[second[together]] = 1
    reach = min(round(CROSSING_REACH_M / STEP_M), len(line) // 2)
    padded = np.pad(flags, reach, mode="wrap" if closed else "constant")
    return np.convolve(padded, np.ones(2 * reach + 1), "valid") > 0


def _pairs(line: Floats, closed: bool, radius_m: float, gap_m: float) -> tuple[Ints, Ints, Floats]:
    """Return the pairs of points on `line` that may need pushing apart, and how far apart each must be.

    The result is (first indices, second indices, minimum distances). `radius_m` is the smallest corner radius
    wanted, and `gap_m` is the gap wanted between separate stretches of road.
    """
    count = len(line)
    half_turn = pi * radius_m
    curvature = polyline.smoothed(1 / polyline.radii(line, closed), 4 * radius_m / 3, closed)
    tight = np.flatnonzero(curvature > 0.08 / radius_m)
    tight = np.union1d(tight, np.flatnonzero(polyline.radii(line, closed) < 2 * radius_m))
    spans = np.arange(2, ceil(half_turn / STEP_M) + 1)
    first = (tight[:, None] - spans // 2).ravel()
    second = first + np.tile(spans, len(tight))
    inside = closed | ((first >= 0) & (second < count))
    first = first[inside] % count
    second = second[inside] % count

    far_first, far_second = close_pairs(line, closed, gap_m + 2 * STEP_M, half_turn + STEP_M)
    crossing = _near_crossings(line, closed, gap_m)
    parted = ~(crossing[far_first] & crossing[far_second])
    first = np.append(first, far_first[parted])
    second = np.append(second, far_second[parted])
    arc = _road_distance(first, second, count, closed)
    # A chain's links are chords, which makes its circle a little wider than a smooth one.
    bend = 2 * radius_m * np.sin(np.minimum(arc, half_turn) / (2 * radius_m))
    return first, second, np.where(arc > half_turn, np.minimum(gap_m, bend + 0.15 * (arc - half_turn)), bend)


def _push(positions: Floats, first: Ints, second: Ints, minimum: Floats, closed: bool) -> float:
    """Push apart the pairs of points that are too close together, changing `positions` in place.

    Points `first[i]` and `second[i]` should be at least `minimum[i]` metres apart. Return the most by which
    any pair was too close before the push, in metres.
    """
    between = positions[second] - positions[first]
    apart = np.maximum(np.hypot(*between.T), 1e-6)
    short = np.maximum(minimum - apart, 0.0)
    both = np.append(first, second)
    count = len(positions)
    shares = np.maximum(np.bincount(both, np.tile(short > 0, 2), count), 1.0)
    for axis in (0, 1):
        push = 0.5 * short * between[:, axis] / apart
        positions[:, axis] += polyline.smoothed(
            np.bincount(both, np.append(-push, push), count) / shares, STEP_M, closed
        )
    return float(short.max(initial=0.0))


def _relax(positions: Floats, link_m: float, radius_m: float, closed: bool) -> None:
    """Smooth a road's centre line a little, and even out the spacing of its points, in place.

    Bends tighter than `radius_m` are flattened slightly. The distance between neighbouring points is moved
    back toward `link_m`.
    """
    kinked = (1 - polyline.radii(positions, closed) / radius_m).clip(0, 1)
    midpoints = (np.roll(positions, 1, axis=0) + np.roll(positions, -1, axis=0)) / 2
    positions += 0.4 * kinked[:, None] * (midpoints - positions)
    for _ in range(2):
        links = polyline.legs(positions, closed)
        pull = 0.4 * links * (1 - link_m / np.maximum(np.hypot(*links.T), 1e-6))[:, None]
        if not closed:
            pull = np.vstack([pull, np.zeros(2)])
        positions += pull - np.roll(pull, 1, axis=0)


def eased(line: Floats, closed: bool, radius_m: float, gap_m: float) -> Floats:
    """Return an evenly spaced line with its tight corners widened and its nearby stretches separated.

    Corners get a radius of about `radius_m` or more, and stretches end up `gap_m` apart. Each row of the
    result corresponds to the same row of `line`.
    """
    positions = line[:, :2].copy()
    link_m = polyline.mean_step(line, closed)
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

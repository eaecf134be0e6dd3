"""Removes GPS recording artefacts from a line: repeats, stops, noise, jitter and stray points.

A leg is the segment from one point to the next.
"""

from math import dist, pi, radians, sqrt

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.spline import Floats

SAME_M = 0.75
"""Distance within which a point counts as a repeat of the previous point, in metres."""
JITTER_M = 8.0
"""Maximum length of a step between GPS points that can be removed as jitter, in metres.

The step counts as jitter only if the trace also turns there by more than `JITTER_TURN`.
"""
JITTER_TURN = radians(125)
"""Turn angle above which a GPS point is removed as jitter, in radians.

It applies only if the point is within `JITTER_M` of the previous or the next point.
"""
STRAY_LEGS = 25
"""How far a GPS point must jump away from the trace to be removed as a bad reading.

It is a multiple of the median distance between consecutive points. The points before and after it must also
be close to each other.
"""
JUMP_LEGS = 10
"""A step between two GPS fixes is a jump if it is this many times the 90th percentile of the steps."""
STALE_SHARE = 0.25
"""Maximum size of a group of stale fixes, as a fraction of the jump between it and the rest of the trace."""
MIN_RECORDED = 40
"""Minimum number of points in a GPS recording. A line with fewer is assumed to be drawn by hand."""
MAX_LEG_M = 200.0
"""Longest step between GPS points that is used to estimate the cruising speed, in metres."""
SLOW_SHARE = 0.25
"""Fraction of the cruising speed below which a GPS receiver may be standing still.

Speed is measured as the distance between consecutive points.
"""
STOP_M = 40.0
"""Maximum distance over which GPS positions may wander while the car stands still, in metres."""
NOISE_M = (0.25, 15.0)
"""Minimum and maximum standard deviation of what is treated as GPS noise, in metres."""
ZIGZAG_SHARE = 0.5
"""How much a GPS trace must zigzag to count as noisy.

It is the fraction of the trace's points at which a left turn follows a right turn, or the reverse.
"""
MERGE_NOISES = 4.0
"""Distance within which consecutive GPS points are merged, in standard deviations of the GPS noise."""
CLOSING_M = 60.0
CLOSING_LEGS = 2.5
SKETCH_POINTS = 12
"""Number of points below which an imported line is treated as a rough sketch.

A sketch can count as a circuit even if the gap from its last point to its first is as long as its longest
segment.
"""


def without_repeats(line: Floats) -> Floats:
    """Return `line` without the points that are within `SAME_M` of the previous point kept."""
    if (np.hypot(*polyline.legs(line, False).T) > SAME_M).all():
        return line
    kept = [0]
    points = line[:, :2].tolist()
    for index, point in enumerate(points):
        if dist(point, points[kept[-1]]) > SAME_M:
            kept.append(index)
    return line[kept]


def without_stale_ends(line: Floats) -> Floats:
    """Return a GPS recording without the small groups of fixes, at its ends, that a jump cuts off.

    A receiver reports its last known place, or a rough guess, until it has found enough satellites.
    """
    if len(line) < MIN_RECORDED:
        return line
    legs = np.hypot(*polyline.legs(line, False).T)
    jumps = np.flatnonzero(legs > JUMP_LEGS * np.quantile(legs, 0.9))
    if not len(jumps):
        return line
    pieces = np.split(line, jumps + 1)
    sizes = [float(np.ptp(piece[:, :2], axis=0).max()) for piece in pieces]
    largest = int(np.argmax(sizes))
    first = 0
    while first < largest and sizes[first] < STALE_SHARE * legs[jumps[first]]:
        first += 1
    last = len(jumps)
    while last > largest and sizes[last] < STALE_SHARE * legs[jumps[last - 1]]:
        last -= 1
    return np.vstack(pieces[first : last + 1])


def without_strays(line: Floats) -> Floats:
    """Return `line` without spikes, whether they are small jitter or distant stray points."""
    for _ in range(40):
        if len(line) < 6:
            break
        legs = np.hypot(*polyline.legs(line, False).T)
        far = STRAY_LEGS * float(np.median(legs))
        shorter = np.minimum(legs[1:], legs[:-1])
        across = np.hypot(*(line[2:, :2] - line[:-2, :2]).T)
        jitter = (shorter < JITTER_M) & (np.abs(polyline.turns(line, False))[1:-1] > JITTER_TURN)
        bad = np.pad(jitter | ((shorter > far) & (across < shorter / 10)), 1)
        # A receiver's first or last fix may be on another continent.
        bad[[0, -1]] = legs[[0, -1]] > max(20_000.0, 10 * float(legs[1:-1].sum()))
        bad[1:] &= ~bad[:-1].copy()
        if not bad.any():
            break
        line = without_repeats(line[~bad])
    return line


def without_stops(line: Floats) -> Floats:
    """Return `line` without the points that were recorded while the GPS receiver stood still."""
    legs = np.hypot(*polyline.legs(line, False).T)
    usual = np.sort(legs[legs < MAX_LEG_M])
    if len(usual) < MIN_RECORDED:
        return line
    # Half of the distance is covered in legs longer than this, however long the stops are.
    cruising = usual[np.searchsorted(np.cumsum(usual), usual.sum() / 2)]
    slow = np.convolve(legs < SLOW_SHARE * cruising, np.ones(5), "same") >= 3
    edges = np.flatnonzero(np.diff(np.pad(slow, 1).astype(int))).reshape(-1, 2)
    if not len(edges):
        return line
    turning = np.abs(polyline.turns(line, False))
    kept = np.ones(len(line), bool)
    for first, last in edges.tolist():
        wander = np.flatnonzero(turning[first:last] > pi / 2) + first
        if len(wander) >= 4 and np.ptp(line[wander[0] : wander[-1], :2], axis=0).max() < STOP_M:
            kept[wander[0] : wander[-1] + 1] = False
    return line[kept] if kept.sum() > 2 else line


def _noise_m(line: Floats) -> float:
    """Estimate the standard deviation of the position error in a GPS trace, in metres.

    Return 0 if the trace does not zigzag as a noisy one does.
    """
    if len(line) < MIN_RECORDED:
        return 0.0
    chords = line[2:, :2] - line[:-2, :2]
    legs = polyline.legs(line, False)[:-1]
    aside = (chords[:, 0] * legs[:, 1] - chords[:, 1] * legs[:, 0]) / np.maximum(np.hypot(*chords.T), 1e-9)
    # Where the noise is larger than the legs, a chord may point backwards.
    following = aside[1:] * np.sign((chords[1:] * chords[:-1]).sum(axis=1))
    # Noise n puts a point n1 - (n0 + n2) / 2 beside its chord. The next one's differs by sqrt(5) deviations.
    noise = 1.48 * float(np.median(np.abs(following - aside[:-1]))) / sqrt(5)
    zigzags = np.mean(following * aside[:-1] < 0) > ZIGZAG_SHARE
    return noise if zigzags and NOISE_M[0] < noise < NOISE_M[1] else 0.0


def without_noise(line: Floats) -> tuple[Floats, float]:
    """Merge consecutive points of a GPS trace that differ only by noise, by averaging them.

    Return the new trace, and the estimated standard deviation of the noise in metres.
    """
    noise = 0.0
    merged = line
    # An error that lasts for several fixes shows only once those are merged.
    measured = _noise_m(merged)
    while measured > 1.1 * noise:
        noise = measured
        starts = [0]
        (x, y) = line[0, :2].tolist()
        count = 0
        for index, point in enumerate(line[:, :2].tolist()):
            if dist(point, (x, y)) > MERGE_NOISES * noise:
                starts.append(index)
                count = 0
            count += 1
            x, y = x + (point[0] - x) / count, y + (point[1] - y) / count
        merged = np.add.reduceat(line, starts) / np.diff([*starts, len(line)])[:, None]
        measured = _noise_m(merged)
    return merged, noise


def is_out_of_order(line: Floats) -> bool:
    """Return whether a line doubles back at most of its points, as points in no order do."""
    return len(line) >= MIN_RECORDED and bool(np.median(np.abs(polyline.turns(line, False))) > pi / 2)


def is_loop(line: Floats) -> bool:
    """Return whether a line is a circuit: its ends are close, and joining them needs no U-turn."""
    steps = polyline.legs(line, False)
    legs = np.hypot(*steps.T)
    gap = dist(line[0, :2], line[-1, :2])
    sketch = len(line) < SKETCH_POINTS
    leg = 1.05 * float(legs.max()) if sketch else CLOSING_LEGS * float(np.median(legs))
    near = gap <= max(leg, min(CLOSING_M, 0.03 * float(legs.sum())))
    onward = steps[0] @ steps[-1] > -0.7 * legs[0] * legs[-1] or sketch
    encloses = shapely.LineString(line[:, :2]).convex_hull.area > 1e-3 * legs.sum() ** 2
    return bool(near and onward and encloses and gap < 0.51 * legs.sum() and len(line) > 3)

"""Removes recording artefacts from a line: repeats, stops, noise, jitter and stray fixes."""

from math import dist, pi, radians, sqrt

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.spline import Floats

SAME_M = 0.75
JITTER_M, JITTER_TURN = 8.0, radians(125)
"""A leg this short that turns back this sharply is a receiver's wander, not a road."""
STRAY_LEGS = 25
"""A point this many usual legs away from both of its neighbours, which are close together, is a bad fix."""
MIN_RECORDED = 40
"""A line with fewer points was drawn, not recorded."""
MAX_LEG_M, SLOW_SHARE, STOP_M = 200.0, 0.25, 40.0
"""A stop is a run of legs under this share of the usual one that keep turning back within this reach."""
NOISE_M, ZIGZAG_SHARE = (0.25, 15.0), 0.5
"""Noise is of this size, and turns the line left and right by turns at more than this share of its points."""
MERGE_NOISES = 4.0
CLOSING_M, CLOSING_LEGS = 60.0, 2.5
SKETCH_POINTS = 12
"""A line with fewer points is a sketch of a few corners, and any of its legs may be the closing one."""


def without_repeats(line: Floats) -> Floats:
    """The line without points that are within `SAME_M` of the last one kept."""
    kept, points = [0], line[:, :2].tolist()
    for index, point in enumerate(points):
        if dist(point, points[kept[-1]]) > SAME_M:
            kept.append(index)
    return line[kept]


def without_strays(line: Floats) -> Floats:
    """The line without spikes, long or short."""
    for _ in range(40):
        if len(line) < 6:
            break
        legs = np.hypot(*polyline.legs(line, False).T)
        far = STRAY_LEGS * float(np.median(legs))
        shorter, across = np.minimum(legs[1:], legs[:-1]), np.hypot(*(line[2:, :2] - line[:-2, :2]).T)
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
    """The line without the points at which a receiver wandered at a standstill."""
    legs = np.hypot(*polyline.legs(line, False).T)
    usual = np.sort(legs[legs < MAX_LEG_M])
    if len(usual) < MIN_RECORDED:
        return line
    # Half of the distance is covered in legs longer than this, however long the stops are.
    cruising = usual[np.searchsorted(np.cumsum(usual), usual.sum() / 2)]
    slow = np.convolve(legs < SLOW_SHARE * cruising, np.ones(5), "same") >= 3
    edges = np.flatnonzero(np.diff(np.pad(slow, 1).astype(int))).reshape(-1, 2)
    turning, kept = np.abs(polyline.turns(line, False)), np.ones(len(line), bool)
    for first, last in edges.tolist():
        wander = np.flatnonzero(turning[first:last] > pi / 2) + first
        if len(wander) >= 4 and np.ptp(line[wander[0] : wander[-1], :2], axis=0).max() < STOP_M:
            kept[wander[0] : wander[-1] + 1] = False
    return line[kept] if kept.sum() > 2 else line


def _noise_m(line: Floats) -> float:
    """The deviation of the noise in a line's positions, or 0 if it does not zigzag."""
    if len(line) < MIN_RECORDED:
        return 0.0
    chords, legs = line[2:, :2] - line[:-2, :2], polyline.legs(line, False)[:-1]
    aside = (chords[:, 0] * legs[:, 1] - chords[:, 1] * legs[:, 0]) / np.maximum(np.hypot(*chords.T), 1e-9)
    # Where the noise is larger than the legs, a chord may point backwards.
    following = aside[1:] * np.sign((chords[1:] * chords[:-1]).sum(axis=1))
    # Noise n puts a point n1 - (n0 + n2) / 2 beside its chord. The next one's differs by sqrt(5) deviations.
    noise = 1.48 * float(np.median(np.abs(following - aside[:-1]))) / sqrt(5)
    zigzags = np.mean(following * aside[:-1] < 0) > ZIGZAG_SHARE
    return noise if zigzags and NOISE_M[0] < noise < NOISE_M[1] else 0.0


def without_noise(line: Floats) -> tuple[Floats, float]:
    """The line with each run of points that lie within its noise of one another averaged, and that noise."""
    noise, merged = 0.0, line
    # An error that lasts for several fixes shows only once those are merged.
    while (measured := _noise_m(merged)) > 1.1 * noise:
        noise, starts = measured, [0]
        (x, y), count = line[0, :2].tolist(), 0
        for index, point in enumerate(line[:, :2].tolist()):
            if dist(point, (x, y)) > MERGE_NOISES * noise:
                starts.append(index)
                count = 0
            count += 1
            x, y = x + (point[0] - x) / count, y + (point[1] - y) / count
        merged = np.add.reduceat(line, starts) / np.diff([*starts, len(line)])[:, None]
    return merged, noise


def is_loop(line: Floats) -> bool:
    """Whether its ends are about a leg apart, and joining them needs no turning back."""
    steps = polyline.legs(line, False)
    legs, gap = np.hypot(*steps.T), dist(line[0, :2], line[-1, :2])
    sketch = len(line) < SKETCH_POINTS
    leg = 1.05 * float(legs.max()) if sketch else CLOSING_LEGS * float(np.median(legs))
    near = gap <= max(leg, min(CLOSING_M, 0.03 * float(legs.sum())))
    onward = steps[0] @ steps[-1] > -0.7 * legs[0] * legs[-1] or sketch
    encloses = shapely.LineString(line[:, :2]).convex_hull.area > 1e-3 * legs.sum() ** 2
    return bool(near and onward and encloses and gap < 0.51 * legs.sum() and len(line) > 3)

"""Removes recording artefacts from a line: repeats, jitter, stray fixes, and laps after the first."""

from math import dist, radians

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.spline import Floats

SAME_M = 0.75
JITTER_M, JITTER_TURN = 8.0, radians(125)
"""A leg this short that turns back this sharply is a receiver's wander, not a road."""
STRAY_LEGS = 25
"""A point this many usual legs away from both of its neighbours, which are close together, is a bad fix."""
LAP_M, RETRACED_M = 200.0, 18.0
"""The shortest lap, and how near to the first a later one runs."""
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


def first_lap(line: Floats) -> Floats | None:
    """If it comes back through its start and then only retraces itself, the part before that."""
    even = polyline.evened(line, False)
    along, heading = polyline.distances(even, False), np.gradient(even[:, :2], axis=0)
    away = np.hypot(*(even[:, :2] - even[0, :2]).T)
    back = np.flatnonzero((along > LAP_M) & (away < RETRACED_M) & (heading @ (even[4, :2] - even[0, :2]) > 0))
    if not len(back):
        return None
    passing = back[along[back] < along[back[0]] + 3 * RETRACED_M]
    end = int(passing[away[passing].argmin()])
    if along[-1] - along[end] < 2 * polyline.STEP_M:
        return None
    lap = shapely.LineString(even[: end + 1, :2])
    shapely.prepare(lap)
    retraced = np.mean(shapely.dwithin(lap, shapely.points(even[end:, :2]), RETRACED_M))
    return line[polyline.distances(line, False) < along[end] - SAME_M] if retraced > 0.9 else None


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

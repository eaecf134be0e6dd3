"""Finds the most typical lap in a recorded session, which may start off the track and have pit stops."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.spline import Floats, Ints

MIN_LAP_M, GATE_M, ON_LAP_M = 200.0, 15.0, 18.0
"""The shortest lap; how near a place it must pass again; and how near to it another lap runs."""
GATES, MAX_SAMPLES, STEP_M = 120, 1500, 5.0
SAME_LINE_M = 7.0
SLOW_COST, GATE_COST = 1.0, 0.1
"""A lap through the pit lane is slower than one past it, and a good lap ends where it began."""
MIN_SHARES = ((1.0, 0.75), (1.9, 0.4), (2.8, 0.0))
"""A loop is a circuit if it is driven this many times, for this share of the session."""


class SessionLap(NamedTuple):
    """One lap of a session, from the point nearest to where the session begins."""

    line: Floats
    laps: float
    """How many times it is driven."""
    off_m: float
    """How much of the session is elsewhere."""
    has_start: bool
    """The session begins on it."""


def _spans(even: Floats) -> Ints:
    """The first and last index of each stretch between two passes of one place, in one direction."""
    places, spans = even[:, :2], []
    ahead = np.vstack([places[4:] - places[:-4], np.tile(places[-1] - places[-5], (4, 1))])
    ahead /= np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]
    for gate in np.unique(np.linspace(0, len(even) - 1, GATES).astype(int)):
        away = np.hypot(*(places - places[gate]).T)
        near = np.flatnonzero((away < GATE_M) & (ahead @ ahead[gate] > 0.3))
        visits = (
            np.split(near, np.flatnonzero(np.diff(near) * STEP_M > MIN_LAP_M / 2) + 1) if len(near) else []
        )
        passes = [visit[away[visit].argmin()] for visit in visits]
        spans += [(a, b) for a, b in pairwise(passes) if (b - a) * STEP_M > MIN_LAP_M]
    return np.array(spans).reshape(-1, 2)


def typical_lap(line: Floats, is_circuit: bool) -> SessionLap | None:
    """The lap that the others run closest to, if it laps a circuit, as it does if `is_circuit`.

    The last column of `line` is the time, in any unit.
    """
    even = polyline.evened(line, False, STEP_M)
    if not len(spans := _spans(even)):
        return None
    points, step = np.asarray(shapely.points(even[:, :2])), polyline.length(line, False) / (len(even) - 1)
    sampled = np.arange(0, len(even), max(1, len(even) // MAX_SAMPLES))
    company = np.bincount(shapely.STRtree(points).query(points[sampled], "dwithin", SAME_LINE_M)[0])
    # A pit lane is driven less often than the track, and a lap with a spin or a detour has an unusual length.
    typical = np.log(np.minimum(company, np.median(company)))
    summed = np.append(0, np.cumsum(np.interp(np.arange(len(even)), sampled, typical)))
    lengths = spans[:, 1] - spans[:, 0]
    usual = np.quantile(lengths, 0.5, method="lower")
    closing = np.hypot(*(even[spans[:, 1], :2] - even[spans[:, 0], :2]).T) / GATE_M
    took = np.maximum(even[spans[:, 1], -1] - even[spans[:, 0], -1], 1e-9) / lengths
    merit = (summed[spans[:, 1]] - summed[spans[:, 0]]) / lengths - SLOW_COST * np.log(took)
    merit -= np.abs(lengths / usual - 1) + GATE_COST * closing
    first, last = spans[merit.argmax()]
    if len(even) - 1 - (last - first) < 3:
        return None
    ring = shapely.LinearRing(even[first:last, :2])
    shapely.prepare(ring)
    on_lap = shapely.dwithin(ring, points, ON_LAP_M)
    laps = float(on_lap.sum() / (last - first))
    if not (is_circuit or any(laps >= least and on_lap.mean() >= share for least, share in MIN_SHARES)):
        return None
    along = polyline.distances(line, False)
    inside = line[(along > first * step + 1) & (along < last * step - 1)]
    lap = np.vstack([even[first], inside])
    start = int(np.hypot(*(lap[:, :2] - even[0, :2]).T).argmin())
    return SessionLap(np.roll(lap, -start, axis=0), laps, float((~on_lap).sum() * step), bool(on_lap[0]))

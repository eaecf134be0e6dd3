"""Finds the most typical lap in a recorded session, which may start off the track and have pit stops."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from racer.track.generation import polyline
from racer.track.spline import Floats, Ints

MIN_LAP_M = 200.0
GATE_M = 15.0
"""Distance within which a GPS trace counts as passing a candidate finish line, in metres.

A candidate finish line, or gate, is one point of the trace.
"""
ON_LAP_M = 18.0
"""Maximum distance from the chosen lap at which a point counts as being on the circuit, in metres."""
GATES = 120
"""Number of points along a GPS recording that are tried as the finish line, to split it into laps."""
MAX_SAMPLES = 1500
STEP_M = 5.0
SAME_LINE_M = 7.0
SLOW_COST = 1.0
"""Weight of the penalty for being slow, when the most typical lap of a GPS recording is chosen.

A slow lap may have gone through the pit lane.
"""
GATE_COST = 0.1
"""Weight of the penalty for a gap between a lap's start and its end.

The penalty applies when the most typical lap of a GPS recording is chosen.
"""
MIN_SHARES = ((1.0, 0.75), (1.9, 0.4), (2.8, 0.0))
"""Thresholds for accepting a loop in a GPS recording as a circuit.

Each pair is (minimum number of laps driven on the loop, minimum fraction of the recording that lies on the
loop). Meeting both values of any one pair is enough.
"""


class SessionLap(NamedTuple):
    """One lap of a recorded session, starting at the point nearest to where the session begins."""

    line: Floats
    laps: float
    """Number of laps of this circuit that the session drives, which may be fractional."""
    off_m: float
    """Total distance in the recording that was driven off this circuit, in metres."""
    has_start: bool
    """Whether the session begins on this circuit."""


def _candidate_laps(even: Floats) -> Ints:
    """Return the first and last index of each possible lap in `even`, an evenly spaced GPS trace.

    Points along the trace are tried as the finish line. A possible lap runs from one crossing of such a line
    to the next crossing in the same direction.
    """
    places = even[:, :2]
    spans = []
    ahead = np.vstack([places[4:] - places[:-4], np.tile(places[-1] - places[-5], (4, 1))])
    ahead /= np.maximum(np.hypot(*ahead.T), 1e-9)[:, None]
    for gate in np.unique(np.linspace(0, len(even) - 1, GATES).astype(int)):
        away = np.hypot(*(places - places[gate]).T)
        near = np.flatnonzero((away < GATE_M) & (ahead @ ahead[gate] > 0.3))
        if not len(near):
            continue
        visits = np.split(near, np.flatnonzero(np.diff(near) * STEP_M > MIN_LAP_M / 2) + 1)
        passes = [visit[away[visit].argmin()] for visit in visits]
        spans += [(a, b) for a, b in pairwise(passes) if (b - a) * STEP_M > MIN_LAP_M]
    return np.array(spans).reshape(-1, 2)


def typical_lap(line: Floats, is_circuit: bool) -> SessionLap | None:
    """Return the lap of a recorded session that the other laps follow most closely, or None if it has none.

    The last column of `line` is the time, in any unit. If `is_circuit` is true, a lap is accepted however
    little of the session it covers.
    """
    even = polyline.evened(line, False, STEP_M)
    spans = _candidate_laps(even)
    if not len(spans):
        return None
    points = np.asarray(shapely.points(even[:, :2]))
    step = polyline.length(line, False) / (len(even) - 1)
    sampled = np.arange(0, len(even), max(1, len(even) // MAX_SAMPLES))
    neighbour_counts = np.bincount(shapely.STRtree(points).query(points[sampled], "dwithin", SAME_LINE_M)[0])
    # A pit lane is driven less often than the track, and a lap with a spin or a detour has an unusual length.
    typical = np.log(np.minimum(neighbour_counts, np.median(neighbour_counts)))
    summed = np.append(0, np.cumsum(np.interp(np.arange(len(even)), sampled, typical)))
    lengths = spans[:, 1] - spans[:, 0]
    usual = np.quantile(lengths, 0.5, method="lower")
    closing = np.hypot(*(even[spans[:, 1], :2] - even[spans[:, 0], :2]).T) / GATE_M
    time_per_step = np.maximum(even[spans[:, 1], -1] - even[spans[:, 0], -1], 1e-9) / lengths
    merit = (summed[spans[:, 1]] - summed[spans[:, 0]]) / lengths - SLOW_COST * np.log(time_per_step)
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

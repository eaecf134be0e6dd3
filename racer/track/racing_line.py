"""The racing line: the path of minimum curvature through a road."""

import numpy as np

from racer.track.spline import Floats, smooth

EDGE_MARGIN_M = 2.0
"""Minimum distance from the centre of a car to the edge of the road, in metres."""
_STRIDES = (24, 16, 8, 4, 2)
"""The spacings, from coarse to fine, at which the racing line is smoothed, in road samples.

At each spacing, a sample's curvature is compared with that of the samples this far ahead and behind.
"""
_ROUNDS = 100
_RELAXATION = 0.35
"""Fraction of its computed sideways move that each racing line point makes in one iteration.

All the points move at once, which is stable only if this is below 0.5.
"""


def racing_line(x: Floats, y: Floats, heading: Floats, left: Floats, right: Floats, closed: bool) -> Floats:
    """Return the racing line's offset to the left of the centre line at each sample, in metres.

    Each sample moves sideways until its curvature is the mean of its neighbours' curvatures, using distant
    neighbours first and then nearer ones. Moving a point left by d, when its neighbours are at distances a
    and b, lowers its curvature by 2 d / (a b).
    """
    center = x + 1j * y
    normal = 1j * np.exp(1j * heading)
    middle = (left - right) / 2
    high = np.maximum(left - EDGE_MARGIN_M, middle)
    low = np.minimum(EDGE_MARGIN_M - right, middle)
    offset: Floats = middle
    index = np.arange(len(x))
    for stride in _STRIDES:
        stride = max(1, min(stride, len(x) // 12))
        ahead = (index + stride) % len(x)
        behind = (index - stride) % len(x)
        has_neighbours = (closed | ((index >= stride) & (index < len(x) - stride))).astype(float)
        for _ in range(_ROUNDS):
            line = center + offset * normal
            before = line - line.take(behind)
            after = before.take(ahead)
            a = np.abs(before)
            b = a.take(ahead)
            # The mask keeps the ends of an open road from moving.
            bend = has_neighbours * 2 * np.angle(after * before.conj()) / np.maximum(a + b, 1e-6)
            excess = has_neighbours * (bend - (bend.take(ahead) + bend.take(behind)) / 2)
            offset = np.minimum(np.maximum(offset + _RELAXATION * excess * a * b / 2, low), high)
        offset = smooth(offset, stride / 2, closed)
    return offset

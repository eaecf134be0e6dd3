"""The racing line: the path of minimum curvature through a road."""

import numpy as np

from racer.track.spline import Floats, smooth

EDGE_MARGIN_M = 2.0
"""How far the middle of a car keeps from the edge."""
_STRIDES = (24, 16, 8, 4, 2)
_ROUNDS = 100
_RELAXATION = 0.35
"""Moving every sample at once is stable below 0.5."""


def racing_line(x: Floats, y: Floats, heading: Floats, left: Floats, right: Floats, closed: bool) -> Floats:
    """The line's offset at each sample.

    Each sample moves sideways until its curvature is the mean of its neighbours', far ones first and then
    nearer ones. Moving a point left by d, between neighbours at a and b, lowers its curvature by 2 d / (a b).
    """
    center, normal = x + 1j * y, 1j * np.exp(1j * heading)
    middle = (left - right) / 2
    high, low = np.maximum(left - EDGE_MARGIN_M, middle), np.minimum(EDGE_MARGIN_M - right, middle)
    offset: Floats = middle
    index = np.arange(len(x))
    for stride in _STRIDES:
        stride = max(1, min(stride, len(x) // 12))
        ahead, behind = (index + stride) % len(x), (index - stride) % len(x)
        counts = closed | ((index >= stride) & (index < len(x) - stride))
        for _ in range(_ROUNDS):
            line = center + offset * normal
            before, after = line - line[behind], line[ahead] - line
            a, b = np.abs(before), np.abs(after)
            bend = counts * 2 * np.angle(after * before.conj()) / np.maximum(a + b, 1e-6)
            excess = counts * (bend - (bend[ahead] + bend[behind]) / 2)
            offset = np.clip(offset + _RELAXATION * excess * a * b / 2, low, high)
        offset = smooth(offset, stride / 2, closed)
    return offset

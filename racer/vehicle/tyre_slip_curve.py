"""The tyre model: friction on each surface and at each slip.

Slip is the speed of the tread over the ground, divided by the wheel's own speed. It has a part along the
wheel and a part across it. There are two models. A round tyre treats both directions alike, with one circle
of grip. A directional tyre has a separate peak in each direction, and loses friction as its load grows.
"""

from dataclasses import dataclass
from math import hypot, pow
from typing import Final

FALL_OFF: Final = 0.25
"""How quickly friction falls from its peak to its sliding value as slip grows. At 0.25 the fall is half
complete at three times the peak slip."""
ALIGN_RATE: Final = 0.25
"""How quickly a directional tyre's force turns to oppose the direction of sliding as slip grows. At 0.25 the
turn is half complete at three times the peak slip."""
MIN_LOAD_FACTOR: Final = 0.6


@dataclass(frozen=True)
class Grip:
    """The friction curve of one tyre on one surface.

    `peak` and `slide` are the peak and sliding friction coefficients across the wheel, and `peak_slip` is the
    slip at that peak. The `_along` values apply along the wheel.
    """

    peak: float
    slide: float
    peak_slip: float
    peak_along: float
    peak_slip_along: float
    sharpness: float = 2.0
    """How steeply friction first rises with slip, relative to a straight line from zero to the peak.

    At 2, the curve's slope at zero slip is twice that line's slope.
    """
    load_sensitivity: float = 0.0
    """The fraction of friction that the tyre loses at twice its static load."""
    directional: bool = False

    def slip_for(self, share: float) -> float:
        """Return the slip across the wheel at which friction is `share` (0 to 1) of its peak."""
        return self.peak_slip * (1.0 - pow(1.0 - share, 1.0 / self.sharpness))

    def share_at(self, slip: float) -> float:
        """Return the friction at a `slip` across the wheel as a fraction of the peak, or 1 past the peak."""
        return 1.0 - pow(max(0.0, 1.0 - slip / self.peak_slip), self.sharpness)


def friction_per_slip(grip: Grip, slip: float) -> float:
    """Return a round tyre's friction coefficient divided by `slip`. The result is finite at zero slip.

    The force opposes the sliding. With t = slip / peak_slip, friction is peak * t * (2 - t) up to the peak,
    and then eases down to the sliding value.
    """
    peak = grip.peak
    peak_slip = grip.peak_slip
    t = slip / peak_slip
    if t < 1.0:
        return peak * (2.0 - t) / peak_slip
    t -= 1.0
    return (grip.slide + (peak - grip.slide) / (1.0 + FALL_OFF * t * t)) / slip


def friction_per_slips(grip: Grip, along: float, across: float) -> tuple[float, float]:
    """Return a directional tyre's friction coefficients along and across the wheel, each divided by its slip.

    Each slip is divided by its own peak slip, and t is the length of the resulting vector. Up to t = 1,
    friction is 1 - (1 - t)^sharpness of the peak, and points along that vector. Beyond, friction eases down
    to the sliding value, and turns to oppose the true sliding. Otherwise a locked wheel would steer.
    """
    peak = grip.peak
    peak_slip = grip.peak_slip
    peak_along = grip.peak_along
    peak_slip_along = grip.peak_slip_along
    t = hypot(along / peak_slip_along, across / peak_slip)
    if t < 1.0:
        gain = (1.0 - pow(1.0 - t, grip.sharpness)) / t if t > 1e-6 else grip.sharpness
        return gain * peak_along / peak_slip_along, gain * peak / peak_slip
    past = (t - 1.0) * (t - 1.0)
    bias = 1.0 + (peak_slip / peak_slip_along - 1.0) / (1.0 + ALIGN_RATE * past)
    friction = (grip.slide + (peak - grip.slide) / (1.0 + FALL_OFF * past)) / hypot(bias * along, across)
    return friction * bias * peak_along / peak, friction


def load_factor(grip: Grip, load_ratio: float) -> float:
    """Return the factor by which a tyre's friction changes at `load_ratio` times its static load."""
    factor = 1.0 - grip.load_sensitivity * (load_ratio - 1.0)
    return factor if factor > MIN_LOAD_FACTOR else MIN_LOAD_FACTOR

"""The tyre model: friction on each surface and at each slip.

Slip is the speed of the tread over the ground, divided by the wheel's own speed. It has a part along the
wheel and a part across it. There are two models. In a round tyre they are alike, and share one circle of
grip. A directional tyre has a peak of its own each way, and loses friction as its load grows.
"""

from dataclasses import dataclass
from math import hypot, pow
from typing import Final

FALL_OFF: Final = 0.25
"""How soon friction falls from peak to sliding: half way at three times the peak's slip."""
ALIGN_RATE: Final = 0.25
"""How soon a directional tyre's force turns to oppose the sliding: half way at three times the peak."""
MIN_LOAD_FACTOR: Final = 0.6


@dataclass(frozen=True)
class Grip:
    """One tyre on one surface. The first three values are across the wheel."""

    peak: float
    slide: float
    peak_slip: float
    peak_along: float
    peak_slip_along: float
    sharpness: float = 2.0
    """The slope at no slip, over that of a straight line to the peak."""
    load_sensitivity: float = 0.0
    """The share of friction that is lost at twice the static load."""
    directional: bool = False

    def slip_for(self, share: float) -> float:
        """The slip across the wheel that gives `share` of the peak friction."""
        return self.peak_slip * (1.0 - pow(1.0 - share, 1.0 / self.sharpness))

    def share_at(self, slip: float) -> float:
        """The share of the peak friction that a slip across the wheel gives, or 1 past the peak."""
        return 1.0 - pow(max(0.0, 1.0 - slip / self.peak_slip), self.sharpness)


def friction_per_slip(grip: Grip, slip: float) -> float:
    """A round tyre's friction coefficient divided by `slip`, which stays finite at no slip.

    The force opposes the sliding. With t = slip / peak_slip, friction is peak * t * (2 - t) up to the peak,
    and then eases down to the sliding value.
    """
    peak, peak_slip = grip.peak, grip.peak_slip
    t = slip / peak_slip
    if t < 1.0:
        return peak * (2.0 - t) / peak_slip
    t -= 1.0
    return (grip.slide + (peak - grip.slide) / (1.0 + FALL_OFF * t * t)) / slip


def friction_per_slips(grip: Grip, along: float, across: float) -> tuple[float, float]:
    """A directional tyre's friction coefficient along the wheel and across it, each divided by its slip.

    Each slip is measured against its own peak's, and t is the length of the two together. Up to t = 1,
    friction is 1 - (1 - t)^sharpness of the peak, shared between the two as they make up t. Beyond, it eases
    down to the sliding value, and turns to oppose the true sliding. Otherwise a locked wheel would steer.
    """
    peak, peak_slip = grip.peak, grip.peak_slip
    peak_along, peak_slip_along = grip.peak_along, grip.peak_slip_along
    t = hypot(along / peak_slip_along, across / peak_slip)
    if t < 1.0:
        gain = (1.0 - pow(1.0 - t, grip.sharpness)) / t if t > 1e-6 else grip.sharpness
        return gain * peak_along / peak_slip_along, gain * peak / peak_slip
    past = (t - 1.0) * (t - 1.0)
    bias = 1.0 + (peak_slip / peak_slip_along - 1.0) / (1.0 + ALIGN_RATE * past)
    friction = (grip.slide + (peak - grip.slide) / (1.0 + FALL_OFF * past)) / hypot(bias * along, across)
    return friction * bias * peak_along / peak, friction


def load_factor(grip: Grip, load_ratio: float) -> float:
    """The factor on a tyre's friction, at `load_ratio` times its static load."""
    factor = 1.0 - grip.load_sensitivity * (load_ratio - 1.0)
    return factor if factor > MIN_LOAD_FACTOR else MIN_LOAD_FACTOR

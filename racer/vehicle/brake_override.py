"""The brake override: power fades out under heavy braking, so that full brake stops any vehicle."""

from racer.api import clamp

OVERRIDE_FROM = 0.75
"""The brake pedal's travel from which power fades. Lighter left-foot braking is left alone."""


def power_allowed(brake: float, clutch: float = 0.0) -> float:
    """The share of power that is let through. With the clutch down it is all, so an engine can be revved."""
    return max(clutch, clamp((1.0 - brake) / (1.0 - OVERRIDE_FROM)))

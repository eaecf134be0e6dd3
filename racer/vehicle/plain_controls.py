"""Converts a driver's controls to the built-in floats, ints and bools that the simulation needs."""

from math import isnan
from typing import Any, Final

from racer.api import Controls
from racer.track.scalar_math import clamp
from racer.vehicle.parts.slots import SLOTS

MAX_CLICKS: Final = 1000.0
_is_plain: Final = SLOTS["driver"].check.is_valid


def plain_controls(controls: Controls) -> Controls:
    """Return `controls` if they are valid, or else a copy with only built-in floats, ints and bools.

    Pedals and steering are clamped to their ranges, and NaN becomes 0. Without this conversion numpy's
    numbers would spread through the whole state, and the compiled tick would reject them.
    """
    if _is_plain(controls):
        return controls
    given: Any = controls
    return Controls(
        throttle=_limited(given.throttle, 0.0, 1.0),
        brake=_limited(given.brake, 0.0, 1.0),
        steer=_limited(given.steer, -1.0, 1.0),
        handbrake=_limited(given.handbrake, 0.0, 1.0),
        clutch=_limited(given.clutch, 0.0, 1.0),
        reverse=bool(given.reverse),
        manual=bool(given.manual),
        shift=int(_limited(given.shift or 0, -MAX_CLICKS, MAX_CLICKS)),
        dial=int(_limited(given.dial or 0, -MAX_CLICKS, MAX_CLICKS)),
        dial_index=int(given.dial_index),
        rescue=bool(given.rescue),
    )


def _limited(value: Any, low: float, high: float) -> float:
    number = float(value)
    return 0.0 if isnan(number) else clamp(number, low, high)

"""Conversion of any program's controls to the plain values that the tick works with."""

from math import isnan
from typing import Any, Final

from racer.api import Controls
from racer.track.scalar_math import clamp
from racer.vehicle.parts.slots import SLOTS

MAX_CLICKS: Final = 1000.0
_is_plain: Final = SLOTS["driver"].check.is_valid


def plain_controls(controls: Controls) -> Controls:
    """`controls`, or a copy of them with only Python's own floats, ints and bools.

    A pedal or the wheel goes no further than its stop, and one that is not a number is let go. numpy's
    numbers would spread through the whole state, and the compiled tick would refuse them.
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
    return 0.0 if isnan(number := float(value)) else clamp(number, low, high)

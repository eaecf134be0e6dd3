"""The rev limit of an engine whose torque curve ends well below the car's `max_rpm`."""

from racer.api import Curve
from racer.vehicle.car_schema import BodySpec

SHIFT_SHARE = 0.95
"""The engine speed at which a gearbox is assumed to change up, as a fraction of the rev limit.

An engine must still make enough torque there to reach it.
"""
SPENT_SHARE = 0.15
"""Fraction of its peak torque that an engine must still make at the rpm where it changes up.

With less, the engine is assumed never to reach that rpm, so its torque curve does not suit the car.
"""
SHORT_SHARE = 0.8
"""Fraction of a car's `max_rpm` that the last point of an engine's torque curve must reach.

A curve that ends at a lower rpm is assumed not to have been made for this car.
"""
MIN_IDLES = 2.0
"""Lowest value to which a rev limit may be reduced, as a multiple of the engine's idle speed.

An automatic clutch needs this range of rpm in which to engage.
"""


def curve_end_rpm(torque: Curve, body: BodySpec) -> float | None:
    """Return the rpm at which a torque curve runs out, if that is too low for the car's `max_rpm`.

    The curve runs out where it falls to half of its peak, or else at its last point. Return None if the curve
    suits the car.
    """
    peak_nm, peak_rpm = max(zip(torque.ys, torque.xs, strict=True))
    spent = peak_rpm < body.max_rpm and torque(SHIFT_SHARE * body.max_rpm) < SPENT_SHARE * peak_nm
    short = len(torque.xs) > 1 and torque.xs[-1] < SHORT_SHARE * body.max_rpm
    if not spent and not short:
        return None
    for (rpm, nm), (next_rpm, next_nm) in zip(torque.points, torque.points[1:], strict=False):
        if rpm >= peak_rpm and next_nm < peak_nm / 2:
            return rpm + (next_rpm - rpm) * (nm - peak_nm / 2) / (nm - next_nm)
    return torque.xs[-1]


def rev_limit_rpm(torque: Curve, body: BodySpec) -> float:
    """Return the rev limit in rpm: the car's `max_rpm`, or less if the torque curve runs out early.

    A curve whose last point is its peak is assumed to continue, and does not lower the limit.
    """
    end = curve_end_rpm(torque, body)
    if end is None or torque.ys[-1] == max(torque.ys):
        return body.max_rpm
    return min(body.max_rpm, max(float(round(end)), MIN_IDLES * body.idle_rpm))

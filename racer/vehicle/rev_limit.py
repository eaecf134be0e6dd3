"""The rev limit of an engine whose torque curve ends well below the car's `max_rpm`."""

from racer.api import Curve
from racer.vehicle.car_schema import BodySpec

SHIFT_SHARE, SPENT_SHARE = 0.95, 0.15
"""With under 15% of its peak torque at 95% of the limit, an engine never reaches the revs to change up."""
SHORT_SHARE = 0.8
"""A curve that ends below this share of the limit was not made for this car."""
MIN_IDLES = 2.0
"""The lowest limit, in multiples of the idle speed. An automatic clutch needs the room to close."""


def curve_end_rpm(torque: Curve, body: BodySpec) -> float | None:
    """Where a curve is down to half of its peak, or ends, if that is too early for the car's `max_rpm`."""
    peak_nm, peak_rpm = max(zip(torque.ys, torque.xs, strict=True))
    spent = peak_rpm < body.max_rpm and torque(SHIFT_SHARE * body.max_rpm) < SPENT_SHARE * peak_nm
    if not spent and not (len(torque.xs) > 1 and torque.xs[-1] < SHORT_SHARE * body.max_rpm):
        return None
    for (rpm, nm), (next_rpm, next_nm) in zip(torque.points, torque.points[1:], strict=False):
        if rpm >= peak_rpm and next_nm < peak_nm / 2:
            return rpm + (next_rpm - rpm) * (nm - peak_nm / 2) / (nm - next_nm)
    return torque.xs[-1]


def rev_limit_rpm(torque: Curve, body: BodySpec) -> float:
    """The car's `max_rpm`, or the curve's early end. A curve that ends at its peak is taken to go on."""
    end = curve_end_rpm(torque, body)
    if end is None or torque.ys[-1] == max(torque.ys):
        return body.max_rpm
    return min(body.max_rpm, max(float(round(end)), MIN_IDLES * body.idle_rpm))

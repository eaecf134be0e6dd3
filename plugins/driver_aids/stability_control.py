"""Stability control. It brakes one wheel to turn the car toward where it is steered:

    error = yaw rate - the rate that is steered for - k * slip angle past a limit

Oversteer brakes the outer front wheel, and understeer the inner rear one. Both cut the power.
"""

from math import copysign, radians

from racer.api import Controller, ControllerCommand, Signals, clamp

FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT = range(4)
GRAVITY = 9.81
MIN_SPEED = 5.0
SLIDE_PER_S = 4.0
"""How strongly a slide counts as a yaw rate error: rad/s per radian of slip angle past the limit.

This is the gain k in the formula in the module's docstring.
"""
UNDERSTEER_SHARE = 0.15
"""The share of the `brake_nm` parameter that is used when correcting understeer.

It is small because understeer is corrected by braking a rear wheel, which soon loses its sideways grip.
"""


class StabilityControl(Controller):
    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p = self.params
        speed = signals.speed
        yaw_rate = signals.yaw_rate
        error = 0.0
        if speed > MIN_SPEED and signals.handbrake < 0.5:
            max_rate = GRAVITY * sum(wheel.grip for wheel in signals.wheels) / 4 / speed
            understeer = 1 + (3.6 * speed / p.characteristic_kmh) ** 2
            steered = speed * signals.steer_angle / self.car.wheelbase_m / understeer
            steered = clamp(steered, -max_rate, max_rate)
            slide = _excess(signals.slip_angle, radians(p.slide_deg))
            error = _excess(yaw_rate - steered, radians(p.dead_band_deg_s)) - SLIDE_PER_S * slide

        oversteer = error * yaw_rate > 0 or abs(signals.slip_angle) > radians(p.slide_deg)
        effort = clamp(abs(error) * p.gain)
        # A car that is turning too far to the left is braked on its right.
        brake_nm = [0.0] * 4
        if oversteer:
            brake_nm[FRONT_RIGHT if error > 0 else FRONT_LEFT] = effort * p.brake_nm
        else:
            brake_nm[REAR_RIGHT if error > 0 else REAR_LEFT] = effort * p.brake_nm * UNDERSTEER_SHARE

        if error:
            self.mode = "oversteer" if oversteer else "understeer"
        else:
            self.mode = ""
        self.publish(effort=effort)
        return ControllerCommand(brake_nm=brake_nm, torque_cut=effort * p.torque_cut)


def _excess(value: float, limit: float) -> float:
    """Return how far `value` lies outside the range from `-limit` to `limit`, with the sign of `value`."""
    return copysign(max(0.0, abs(value) - limit), value)

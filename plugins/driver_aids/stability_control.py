"""Stability control. It brakes one wheel to turn the car toward where it is steered:

    error = yaw rate - the rate that is steered for - k * slip angle past a limit

Oversteer brakes the outer front wheel, and understeer the inner rear one. Both cut the power.
"""

from math import copysign, radians

from racer.api import Controller, ControllerCommand, Signals, clamp

GRAVITY = 9.81
MIN_SPEED = 5.0
SLIDE_PER_S = 4.0
"""k above."""
UNDERSTEER_SHARE = 0.15
"""A braked rear wheel soon loses its side grip, so it is braked more gently."""


class StabilityControl(Controller):
    def update(self, signals: Signals, dt: float) -> ControllerCommand:
        p, speed, yaw_rate = self.params, signals.speed, signals.yaw_rate
        error = 0.0
        if speed > MIN_SPEED and signals.handbrake < 0.5:
            most = GRAVITY * sum(wheel.grip for wheel in signals.wheels) / 4 / speed
            understeer = 1 + (3.6 * speed / p.characteristic_kmh) ** 2
            steered = clamp(speed * signals.steer_angle / self.car.wheelbase_m / understeer, -most, most)
            slide = _past(signals.slip_angle, radians(p.slide_deg))
            error = _past(yaw_rate - steered, radians(p.dead_band_deg_s)) - SLIDE_PER_S * slide

        # A car that is turning too far to the left is braked on its right.
        brake_nm, side = [0.0] * 4, int(error > 0)
        oversteer = error * yaw_rate > 0 or abs(signals.slip_angle) > radians(p.slide_deg)
        effort = clamp(abs(error) * p.gain)
        brake_nm[side if oversteer else 2 + side] = (
            effort * p.brake_nm * (1 if oversteer else UNDERSTEER_SHARE)
        )

        self.mode = "" if not error else "oversteer" if oversteer else "understeer"
        self.publish(effort=effort)
        return ControllerCommand(brake_nm=brake_nm, torque_cut=effort * p.torque_cut)


def _past(value: float, limit: float) -> float:
    return copysign(max(0.0, abs(value) - limit), value)

"""A torque-vectoring differential, which helps the car turn by speeding up the outer wheel."""

from math import degrees

from racer.api import DiffCommand, Differential, Signals, clamp

FULL_EFFECT_SPEED = 8.0
"""Speed below which vectoring fades out, in m/s, so that the tyres do not scrub while parking."""


class Vectoring(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        steer = signals.steer
        # Yaw that deepens a slide would spin the car, so it is faded out. Yaw against a slide is kept.
        into_slide = max(0.0, -degrees(signals.slip_angle) * (1 if steer > 0 else -1))
        bias = steer * clamp(signals.speed / FULL_EFFECT_SPEED) * clamp(1 - into_slide / p.slide_limit_deg)
        self.publish(bias=bias)
        if abs(bias) < 0.05:
            self.mode = "straight"
        else:
            self.mode = "yaw left" if bias > 0 else "yaw right"

        # Each wheel's speed is the car's times (1 -/+ spread).
        rolling = self.car.track_m * signals.yaw_rate / (2 * max(signals.speed, FULL_EFFECT_SPEED))
        spread = clamp(rolling * clamp(5 * abs(bias)) + p.overspeed * bias / 2, -0.5, 0.5)
        pedal = p.coast_share + (1 - p.coast_share) * signals.throttle
        lock = max(abs(bias) * pedal, p.straight_lock * signals.throttle)
        speed_ratio = (1 - spread) / (1 + spread)
        return DiffCommand(lock=lock, capacity_nm=lock * p.max_torque_nm, speed_ratio=speed_ratio)

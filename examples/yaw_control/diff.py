"""A centre differential that controls the yaw rate.

If the car turns too fast, it locks and sends torque forward. If too slowly, it opens and sends torque back.
"""

from math import copysign

from racer.api import DiffCommand, Differential, Signals, clamp


class YawControl(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        speed = max(signals.speed, 3.0)
        max_rate = p.grip_g * 9.81 / speed
        wanted = clamp(speed * signals.steer_angle / self.car.wheelbase_m, -max_rate, max_rate)
        error = (signals.yaw_rate - wanted) * copysign(1, signals.yaw_rate)
        self.publish(error=error)
        if error > 0.05:
            self.mode = "oversteer"
        elif error < -0.05:
            self.mode = "understeer"
        else:
            self.mode = "neutral"
        lock = clamp(p.gain * error)
        return DiffCommand(
            lock=lock,
            capacity_nm=lock * p.max_torque_nm,
            split=clamp(p.split + p.gain * error, 0.1, 0.8),
            disconnect=signals.handbrake > 0.5,
        )

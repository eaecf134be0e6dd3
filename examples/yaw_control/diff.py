"""A centre differential that controls the yaw rate.

Feedback on yaw rate: too much sends torque forward and locks, too little sends it back and opens.
"""

from math import copysign

from racer.api import DiffCommand, Differential, Signals, clamp


class YawControl(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p, speed = self.params, max(signals.speed, 3.0)
        most = p.grip_g * 9.81 / speed
        wanted = clamp(speed * signals.steer_angle / self.car.wheelbase_m, -most, most)
        error = (signals.yaw_rate - wanted) * copysign(1, signals.yaw_rate)
        self.publish(error=error)
        self.mode = "oversteer" if error > 0.05 else "understeer" if error < -0.05 else "neutral"
        lock = clamp(p.gain * error)
        return DiffCommand(
            lock=lock,
            capacity_nm=lock * p.max_torque_nm,
            split=clamp(p.split + p.gain * error, 0.1, 0.8),
            disconnect=signals.handbrake > 0.5,
        )

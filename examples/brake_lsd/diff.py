"""A limited slip made with the brakes.

No clutch: an open differential gives both sides one torque, so braking one side drives the other.
"""

from racer.api import DiffCommand, Differential, Signals, clamp


class BrakeLsd(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        lead = signals.speed_difference * (-1 if signals.gear < 0 else 1)
        brake = clamp((abs(lead) - p.threshold_rad_s) * p.gain_nm_s, 0, p.max_brake_nm) * (
            signals.throttle > 0
        )
        self.publish(braking=brake)
        self.mode = "braking" if brake else "open"
        return DiffCommand(
            lock=brake / p.max_brake_nm,
            capacity_nm=0.0,
            brake_first_nm=brake if lead > 0 else 0.0,
            brake_second_nm=brake if lead < 0 else 0.0,
        )

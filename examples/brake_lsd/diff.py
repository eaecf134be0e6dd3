"""A limited slip made with the brakes.

There is no clutch. An open differential gives both sides equal torque, so braking one side drives the other.
"""

from racer.api import DiffCommand, Differential, Signals, clamp


class BrakeLsd(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        # How much faster the first output turns than the second, in the direction of travel.
        lead = -signals.speed_difference if signals.gear < 0 else signals.speed_difference
        brake = 0.0
        if signals.throttle > 0:
            brake = clamp((abs(lead) - p.threshold_rad_s) * p.gain_nm_s, 0, p.max_brake_nm)
        self.publish(braking=brake)
        self.mode = "braking" if brake else "open"
        return DiffCommand(
            lock=brake / p.max_brake_nm,
            capacity_nm=0.0,
            brake_first_nm=brake if lead > 0 else 0.0,
            brake_second_nm=brake if lead < 0 else 0.0,
        )

"""A rallycross car's mechanical limited-slip centre differential.

Pulling the handbrake disconnects the rear axle, and also opens the engine's clutch.
"""

from racer.api import DiffCommand, Differential, Signals


class RxLsd(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        torque = signals.input_torque
        pulled = signals.handbrake > p.handbrake_release
        self.publish(auto_clutch=pulled and self.position == "center")
        if pulled or signals.clutch > p.clutch_release:
            self.mode = "released"
            return DiffCommand(lock=0.0, capacity_nm=0.0, split=p.split, disconnect=True, declutch=pulled)
        self.mode = "power" if torque >= 0 else "coast"
        ramp = p.power_ramp if torque >= 0 else p.coast_ramp
        split = p.split
        larger_share = split if split > 0.5 else 1.0 - split
        lock = ramp / larger_share if ramp < larger_share else 1.0
        return DiffCommand(lock=lock, capacity_nm=p.preload_nm + ramp * abs(torque), split=split)

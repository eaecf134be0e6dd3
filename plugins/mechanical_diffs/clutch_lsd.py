"""A clutch-plate limited-slip differential, whose locking torque grows with the input torque.

It has one strength (ramp) under power and another when coasting. The `lock` that it reports is the usual
locking percentage of the ramp in use.
"""

from racer.api import DiffCommand, Differential, Signals


class ClutchLsd(Differential):
    def update(self, signals: Signals, dt: float) -> DiffCommand:
        p = self.params
        torque = signals.input_torque
        if torque >= 0.0:
            self.mode = "power"
            ramp = p.power_ramp
        else:
            self.mode = "coast"
            ramp = p.coast_ramp
        split = p.split if self.position == "center" else 0.5
        larger_share = split if split > 0.5 else 1.0 - split
        lock = ramp / larger_share if ramp < larger_share else 1.0
        return DiffCommand(lock=lock, capacity_nm=p.preload_nm + ramp * abs(torque), split=split)
